"""The memory and the cores that this process uses."""

import ctypes
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_M_ARENA_MAX = -8


@contextmanager
def paused_collector() -> Iterator[None]:
    """For work that makes millions of objects and no cycles: collecting among them doubles its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def keep_one_heap() -> None:
    """glibc gives threads heaps of their own, and never hands back what indexing leaves in them."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def release_memory() -> None:
    """Free what an update left behind. glibc keeps freed memory for the process unless it is asked."""
    gc.collect()
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
