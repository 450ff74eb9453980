"""The memory that a run may use, and its sharing among stages."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from knowable.errors import StudyError

MB = 1e6
CGROUP_LIMITS = [Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes")]


def granted_mb() -> float:
    """The least of the machine's memory, its container's and its Slurm job's."""
    limits = [psutil.virtual_memory().total]
    limits += [
        int(text) for path in CGROUP_LIMITS if path.exists() and (text := path.read_text().strip()).isdigit()
    ]
    per_node, per_cpu, cpus = (
        int(os.environ.get(f"SLURM_{name}", 0)) for name in ("MEM_PER_NODE", "MEM_PER_CPU", "CPUS_ON_NODE")
    )
    if slurm_mib := per_node or per_cpu * max(cpus, 1):
        limits.append(slurm_mib * 2**20)
    return min(limits) / MB


class Budget:
    """A stage waits until its memory is free."""

    def __init__(self, memory_gb: float | None) -> None:
        self.total = self.free = memory_gb * 1000 if memory_gb else granted_mb()
        self.origin = "resources.memory_gb is" if memory_gb else "this machine has"
        self._freed = threading.Condition()

    def refuse_more(self, needed_mb: float) -> None:
        if needed_mb > self.total:
            raise StudyError(
                f"This study needs about {needed_mb / 1000:.1f} GB at once, and {self.origin} "
                f"{self.total / 1000:.1f}. Give it more memory, or a panel with fewer entities or dates."
            )

    @contextmanager
    def holding(self, needed_mb: float) -> Iterator[None]:
        self.refuse_more(needed_mb)
        with self._freed:
            self._freed.wait_for(lambda: self.free >= needed_mb or self.free == self.total)
            self.free -= needed_mb
        try:
            yield
        finally:
            with self._freed:
                self.free += needed_mb
                self._freed.notify_all()
