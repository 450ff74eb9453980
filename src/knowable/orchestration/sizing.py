"""What a job asks of a scheduler, from the size of its data."""

import sys
from collections.abc import Callable
from typing import Any

MOST_THREADS = 16
EXPANSION = 10  # from compressed files to the frames and copies in memory


def threads_for(granted: Any, data_mb: float) -> int:
    """All of --cores; on a cluster, where that is open-ended, two and one more for each 100 MB of data."""
    is_open_ended = granted.cores in (None, sys.maxsize)
    threads = min(2 + int(data_mb // 100), MOST_THREADS) if is_open_ended else granted.cores
    return min(threads, granted.max_threads or threads)


def needs(fits: int = 0) -> dict[str, Callable[..., int]]:
    """Memory and minutes for a job that makes this many model fits. Both double with each retry."""

    def size_mb(input: Any) -> float:
        return input.size_mb if isinstance(input.size_mb, float) else 0  # unknown until its inputs exist

    def mem_mb(wildcards: Any, input: Any, threads: int, attempt: int) -> int:
        copies = 1 + min(fits, threads)
        return int(1500 + EXPANSION * copies * size_mb(input)) * 2 ** (attempt - 1)

    def runtime(wildcards: Any, input: Any, threads: int, attempt: int) -> int:
        return int(15 + size_mb(input) / 100 * (1 + fits / threads)) * 2 ** (attempt - 1)

    return {"mem_mb": mem_mb, "runtime": runtime}
