"""The front ends that other programs talk to."""

from premsel.process import prepare_process

prepare_process()
