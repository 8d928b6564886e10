"""The `collml` command: one module a subcommand."""

import os

# Tables are read a megabyte at a time, so more threads gain little. Each reserves address space,
# and two already end the process under a batch queue's limit of 1 GB.
os.environ.setdefault("POLARS_MAX_THREADS", "1")
