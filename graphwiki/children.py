"""Starting other programs, and exiting without stranding one."""

import atexit
import os
import subprocess
import threading
from collections.abc import Sequence
from typing import Any, NoReturn

_starting = threading.RLock()
"""Windows makes a child suspended and then resumes it. If its parent exits in between, it stays for ever."""


def start_child(command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    with _starting:
        return subprocess.Popen(command, creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0), **options)


def exit_at_once() -> NoReturn:
    """An ordinary exit would wait for threads whose work nobody needs any more."""
    with _starting:
        atexit._run_exitfuncs()  # temporary folders are removed by their finalizers
        os._exit(0)
