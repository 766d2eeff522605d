"""Running a task over batches on every core.

The workers are fresh interpreters, as `spawn` makes them, but `multiprocessing` is not used: it imports
the caller's main script again in each worker, which breaks any script without a `__main__` guard.
A worker ends when its input closes, so none outlives its parent.
"""

import gc
import logging
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_BYTES_PER_WORKER = 2_000_000
_MOST_WORKERS = 16
_log = logging.getLogger(__name__)


def _worker_count(total_bytes: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS, total_bytes // _BYTES_PER_WORKER)


def run_batches(
    task: Callable[[Batch], Result], batches: Iterable[Batch], total_bytes: int
) -> Iterator[Result]:
    """The task's result for each batch, in order. Small jobs, and any that a worker fails, run here."""
    count = _worker_count(total_bytes)
    if count < 2:
        yield from map(task, batches)
        return
    workers = [_Worker(task) for _ in range(count)]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(batch: Batch) -> Any:
        worker = idle.get()
        try:
            return worker.run(batch)
        finally:
            idle.put(worker)

    def finish(batch: Batch, future: Future[Result]) -> Result:
        try:
            return future.result()
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            _log.debug("A worker failed (%r), so its batch runs in this process.", error)
            return task(batch)

    pending: deque[tuple[Batch, Future[Result]]] = deque()
    with ThreadPoolExecutor(count) as threads:
        try:
            for batch in batches:
                pending.append((batch, threads.submit(run, batch)))
                if len(pending) > 3 * count:
                    yield finish(*pending.popleft())
            while pending:
                yield finish(*pending.popleft())
        finally:
            threads.shutdown(cancel_futures=True)
            for worker in workers:
                worker.stop()


class _Worker:
    def __init__(self, task: object) -> None:
        self._task = pickle.dumps(task)
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, batch: object) -> Any:
        if self._process is None:
            # -P keeps the working directory, which may be the wiki, off the import path.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={
                    **os.environ,
                    "PYTHONPATH": os.pathsep.join(
                        [*_package_parent(), os.environ.get("PYTHONPATH", "")]
                    ).rstrip(os.pathsep),
                },
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            _send(self._process.stdin, self._task)
        _send(self._process.stdin, pickle.dumps(batch))
        assert self._process.stdout
        return pickle.load(self._process.stdout)

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            with suppress(OSError), self._process:
                pass


def _package_parent() -> list[str]:
    return [os.path.dirname(os.path.dirname(os.path.dirname(__file__)))]


def _send(pipe: IO[bytes] | None, message: bytes) -> None:
    assert pipe
    pipe.write(message)
    pipe.flush()


def _work() -> None:
    gc.disable()
    inbox: SimpleQueue[Any] = SimpleQueue()

    def receive() -> None:
        try:
            while True:
                inbox.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    threading.Thread(target=receive, daemon=True).start()
    task = inbox.get()
    while True:
        _send(sys.stdout.buffer, pickle.dumps(task(inbox.get())))
        gc.collect(0)


if __name__ == "__main__":
    _work()
