"""Settings for a process that is premsel's own. They must be made before numpy is imported."""

import gc
import os


def prepare_process() -> None:
    # Our matrices are small, and idle BLAS threads spin on the cores that provers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A library is millions of small objects with no cycles; the default setting rescans them often.
    gc.set_threshold(100_000, 20, 100)
