"""What Snakemake's Slurm plugin needs to be told about a cluster."""

import re
import subprocess
from typing import Any

from knowable.errors import StudyError

MIN_JOB_AGE = 6  # seconds; three looks, two seconds apart


def choose_status_command(executor_settings: Any) -> None:
    """The plugin asks sacct wherever it is installed, and waits for ever if the cluster keeps no accounts.

    Told to use squeue, it still turns to sacct if finished jobs are forgotten within three of its looks.
    """
    if not hasattr(executor_settings, "status_command") or _has_accounting():
        return
    executor_settings.status_command = "squeue"
    config = subprocess.run(["scontrol", "show", "config"], capture_output=True, text=True).stdout
    age = int(found[1]) if (found := re.search(r"MinJobAge\s*=\s*(\d+)", config)) else 0
    if age < MIN_JOB_AGE:
        raise StudyError(
            f"This cluster keeps no accounts, and its MinJobAge is {age}, so no job's end could be seen. Ask "
            f"for a MinJobAge of {MIN_JOB_AGE} or more, or submit the whole run as one job: sbatch --wrap "
            "'knowable run'."
        )
    interval = executor_settings.init_seconds_before_status_checks
    executor_settings.init_seconds_before_status_checks = min(interval, age // 3)


def _has_accounting() -> bool:
    try:
        return not subprocess.run(["sacct", "--noheader", "--starttime=now"], capture_output=True).returncode
    except FileNotFoundError:
        return False
