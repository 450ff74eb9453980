"""What Snakemake's Slurm plugin needs to be told about a cluster."""

import subprocess
from typing import Any


def choose_status_command(executor_settings: Any) -> None:
    """The plugin asks sacct wherever it is installed, and waits for ever if the cluster keeps no accounts."""
    if getattr(executor_settings, "status_command", None) == "sacct":
        asked = subprocess.run(["sacct", "--noheader", "--starttime=now"], capture_output=True)
        if asked.returncode:
            executor_settings.status_command = "squeue"
