"""The `collml` command: one module a subcommand.

Threads are settled here, before any command loads polars or NumPy.
"""

import os
import resource
import sys

M_ARENA_MAX = -8  # of glibc's malloc.h

# Tables are read a megabyte at a time, which gives more threads little to do.
os.environ.setdefault("POLARS_MAX_THREADS", "2")

# Batch queues limit address space. Each thread reserves 64 MB of it for its own heap, and polars
# alone starts ten, however few it is told to compute with.
if sys.platform == "linux" and resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
    import ctypes

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(M_ARENA_MAX, 1)
