"""The `premsel` command."""

from premsel.process import prepare_process

prepare_process()
