"""Our own threads share out large jobs. The libraries' threads stay out of the way."""

import os
from collections.abc import Callable
from contextvars import copy_context
from functools import cache, wraps
from math import ceil
from threading import Lock, Thread
from typing import Any, ParamSpec, TypeVar

from exactgeo.core.tuning import tuning

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_LIMITING = Lock()


def thread_count() -> int:
    """All the cores that this process may use, unless OMP_NUM_THREADS says otherwise."""
    threads = os.environ.get("OMP_NUM_THREADS", "")
    if threads.isdecimal():
        return max(1, int(threads))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _started(work: Callable[[Any], Value], items: Any) -> Callable[[], Value]:
    """Gives what waits for the result. A pool would fail after a fork, or the main thread's end."""
    from concurrent.futures import Future

    future = Future[Value]()

    def run() -> None:
        try:
            future.set_result(work(items))
        except BaseException as error:
            future.set_exception(error)

    Thread(target=copy_context().run, args=[run], name="exactgeo").start()
    return future.result


def shared_out(work: Callable[[Any], Value], items: Any, time: float) -> list[Value]:
    """Does `work` on slices of the items, in as many threads as `time` microseconds are worth."""
    threads = min(time // tuning.thread_time, len(items))
    if threads < 2:
        return [work(items)]
    size = ceil(len(items) / min(threads, thread_count()))
    first, *rest = (items[start : start + size] for start in range(0, len(items), size))
    others = [_started(work, some) for some in rest]
    return [work(first), *(result() for result in others)]


@cache
def libraries(module: str, kind: str) -> Any:
    """The thread pools of one kind, "blas" or "openmp", once this module has loaded its own."""
    from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

    __import__(module)
    return ThreadpoolController().select(user_api=kind)


def serial_blas(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Our products are many and small. On a busy machine, threads make them 100 times slower."""

    @wraps(function)
    def limited(*arguments: Arguments.args, **options: Arguments.kwargs) -> Value:
        if not _LIMITING.acquire(blocking=False):  # an outer call has done it
            return function(*arguments, **options)
        try:
            with libraries("numpy", "blas").limit(limits=1):
                return function(*arguments, **options)
        finally:
            _LIMITING.release()

    return limited
