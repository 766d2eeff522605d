"""Running a task over batches on every core.

The workers are fresh interpreters, as `spawn` makes them, but `multiprocessing` is not used: it imports
the caller's main script again in each worker, which breaks any script without a `__main__` guard.
A worker ends when its input closes, so none outlives its parent.
"""

import gc
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, TypeVar

from graphwiki.children import start_child
from graphwiki.process import usable_cores

Job = TypeVar("Job")
Batch = TypeVar("Batch")
Result = TypeVar("Result")
Progress = Callable[[str, int, int], None]
"""Told the stage's name, and how many of how many pages are done."""

_BYTES_PER_WORKER = 2_000_000
_BATCH_BYTES = 600_000
_COST_OF_A_PAGE = 1_000
_MOST_WORKERS = 16
_log = logging.getLogger(__name__)


def run_on_pages(
    stage: str,
    task: Callable[[list[Job]], Result],
    sizes: Mapping[str, int],
    job_for: Callable[[str], Job],
    progress: Progress,
) -> Iterator[Result]:
    """The task's result for each batch of the pages whose sizes are given, in order."""
    batches: list[list[str]] = []
    load = _BATCH_BYTES
    for path, size in sizes.items():
        if load >= _BATCH_BYTES:
            batches.append([])
            load = 0
        batches[-1].append(path)
        load += size + _COST_OF_A_PAGE
    jobs = (list(map(job_for, batch)) for batch in batches)
    workers = _worker_count(sum(sizes.values()) + _COST_OF_A_PAGE * len(sizes))
    done = 0
    for result, batch in zip(_run(task, jobs, workers), batches, strict=True):
        yield result
        progress(stage, done := done + len(batch), len(sizes))


def _worker_count(total_bytes: int) -> int:
    return min(usable_cores(), _MOST_WORKERS, total_bytes // _BYTES_PER_WORKER)


def _run(task: Callable[[Batch], Result], batches: Iterable[Batch], count: int) -> Iterator[Result]:
    """A small job runs in this process. So does a batch that a worker fails, so its error is seen."""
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
            if not failures:
                _log.warning(
                    "A worker failed (%r), so its pages are read in this process, more slowly.", error
                )
            failures.append(error)
            return task(batch)

    failures: list[Exception] = []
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
            self._process = start_child(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=_environment(),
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


def _environment() -> dict[str, str]:
    """A worker must import this very package, even if it is not installed."""
    folders = (str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH"))
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, folders))}


def _send(pipe: IO[bytes] | None, message: bytes) -> None:
    assert pipe
    pipe.write(message)
    pipe.flush()


def _work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to deal with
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
        result = pickle.dumps(task(inbox.get()))
        try:
            _send(sys.stdout.buffer, result)
        except OSError:  # the parent has gone
            os._exit(0)
        gc.collect(0)


if __name__ == "__main__":
    _work()
