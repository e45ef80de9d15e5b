"""Our own threads share out large jobs. The libraries' threads stay out of the way."""

import os
from collections.abc import Callable
from contextvars import copy_context
from functools import cache, partial, wraps
from math import ceil
from threading import Lock
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from exactgeo.core.tuning import tuning

if TYPE_CHECKING:
    from concurrent.futures import Future

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_LIMITING = Lock()


def thread_count() -> int:
    """All the cores that this process may use, unless OMP_NUM_THREADS says otherwise."""
    threads = os.environ.get("OMP_NUM_THREADS", "")
    if threads.isdecimal():
        return max(1, int(threads))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(process: int) -> Any:
    """A forked process has none of its parent's threads, so each has a pool of its own."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(thread_name_prefix="exactgeo")


def _started(work: Callable[[], Value]) -> Callable[[], Value]:
    """Gives what waits for the result."""
    try:
        future: Future[Value] = _pool(os.getpid()).submit(copy_context().run, work)
    except RuntimeError as error:
        if "after" not in str(error):  # with any other error, the work may be in the queue
            raise
        return work  # after the main thread has ended, a pool takes no more
    return future.result


def shared_out(work: Callable[[Any], Value], items: Any, time: float) -> list[Value]:
    """Does `work` on slices of the items, in as many threads as `time` microseconds are worth."""
    threads = min(time // tuning.thread_time, len(items))
    if threads < 2:
        return [work(items)]
    size = ceil(len(items) / min(threads, thread_count()))
    first, *rest = (items[start : start + size] for start in range(0, len(items), size))
    others = [_started(partial(work, some)) for some in rest]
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
