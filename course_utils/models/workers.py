"""Spreading work over threads, or over whatever `joblib.parallel_config` names."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from joblib import Parallel, delayed
from joblib.parallel import ThreadingBackend, get_active_backend


def n_workers(n_jobs: int | None) -> int:
    backend, default = get_active_backend(prefer="threads")
    return backend.effective_n_jobs(default if n_jobs is None else n_jobs)


def spread(
    function: Callable[[Any], Any], items: Sequence[Any], n_jobs: int | None, here: bool = False
) -> Iterator[Any]:
    """Yield `function(item)` for each item, in order. `here` keeps the work in this process."""
    count = min(n_workers(n_jobs), len(items))
    if count == 1:
        yield from map(function, items)
    elif here or isinstance(get_active_backend(prefer="threads")[0], ThreadingBackend):
        # joblib looks for its threads' results every 10 ms, longer than a small forest takes.
        pool = ThreadPoolExecutor(count)
        try:
            yield from pool.map(function, items)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    else:
        yield from Parallel(n_jobs, return_as="generator")(map(delayed(function), items))
