"""Timed comparisons. Run one as `python -m tests.benchmarks.NAME`; none is a test."""

from premsel.process import prepare_process

prepare_process()
