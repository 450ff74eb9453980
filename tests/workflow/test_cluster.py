import pytest

from tests.studies import call

pytestmark = pytest.mark.cluster
PROMPTLY = ["--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"]


def submitted():
    """The rule and the CPUs of each job that Slurm has completed."""
    jobs = call(["squeue", "--noheader", "--states=COMPLETED", "--format=%k %C"])
    return sorted(tuple(job.removeprefix("rule_").split()) for job in jobs.splitlines())


def test_a_submitted_study_equals_a_local_one(finished, tmp_path):
    study = finished.inputs_only(tmp_path / "study")
    arguments = ["run", "--profile", "slurm", *PROMPTLY]
    study.knowable(*arguments)
    jobs = submitted()
    assert ("search", "2") in jobs and ("fit", "1") in jobs and "split_audit" not in dict(jobs)
    assert study.results() == finished.results()
    assert study.stages("computed") == set(finished.manifest["stages"])
    study.knowable("verify")

    assert "Nothing to be done" in study.knowable(*arguments)
    study.knowable(*arguments, "--forcerun", "fit")
    assert study.stages("computed") == {"fit"} and submitted() == sorted([*jobs, ("fit", "1")])

    (study / "results/model/choice.json").unlink()
    (study / "results/model/pipeline.skops").unlink()
    study.knowable(*arguments)
    assert study.stages("restored") == {"search", "fit"} and len(submitted()) == len(jobs) + 1

    study.config |= {"features": {"numeric": ["pee"]}}
    assert "'pee'" in study.knowable(*arguments, status=2).rpartition("Error in read")[2]
