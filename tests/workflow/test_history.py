import hashlib
import json
import shutil

import pandas as pd
import pytest

from tests.studies import STOCKS

CHANGED = STOCKS | {
    "model": {"grid": {"C": [0.001, 1.0]}, "class_weight": "none"},
    "transforms": {"winsor": [0.1, 0.9]},
}


@pytest.fixture(scope="module")
def twice(built, finished):
    def make(path):
        study = finished.copy(path)
        (study / "output.txt").unlink()
        study.config = CHANGED
        return study

    return built("twice", make)


def test_runs_lists_each_run_with_its_cause_scores_and_looks(twice):
    first, second = twice.knowable("runs").splitlines()[-2:]
    assert "first run" in first and first.split()[-1] == "1"
    assert "model.class_weight" in second and second.split()[-1] == "2"
    assert f"{twice.table('holdout')['value'][0]:.4f}" in second


def test_diff_gives_the_causes_and_then_the_rows_matched_by_key(twice, finished):
    found = json.loads(twice.knowable("diff", "--json", status=1))
    assert {"key": "transforms.winsor", "old": [0.01, 0.99], "new": [0.1, 0.9]} in found["config"]
    assert found["inputs"] == found["code"] == found["libraries"] == []
    assert found["tables"].keys().isdisjoint({"split_audit", "woe_bins", "parallel_timing", "resource_plan"})

    search = found["tables"]["grid_search"]
    assert [(row["C"], row["class_weight"]) for row in search["added"]] == [(0.001, "none")]
    assert len(search["removed"]) == 3
    assert {(c["key"]["C"], c["column"]) for c in search["changed"]} == {(1.0, "roc_auc"), (1.0, "pr_auc")}

    old, new = (
        study.table("winsor_audit").set_index("feature").loc["pe", "upper"] for study in (finished, twice)
    )
    (upper,) = (
        c
        for c in found["tables"]["winsor_audit"]["changed"]
        if (c["key"], c["column"]) == ({"feature": "pe"}, "upper")
    )
    assert (upper["old"], upper["new"], upper["change"]) == pytest.approx((old, new, new - old))
    assert found["artifacts"]["data/predictions.parquet"] == {
        "added": 0,
        "removed": 0,
        "changed": {"probability": 360},
    }


def test_diff_takes_ids_studies_and_results_folders_alike(twice, finished):
    by_id = twice.knowable("diff", "1", "2", "--json", status=1)
    assert twice.knowable("diff", finished.path, "results", "--json", status=1) == by_id
    assert "no differences" in twice.knowable("diff", "1", finished.path)
    loose = json.loads(twice.knowable("diff", "--json", "--tolerance", "1000", status=1))["tables"]
    assert loose.keys() == {"grid_search", "winsor_sensitivity"}  # whose rows came and went


def test_diff_prints_causes_first_for_a_terminal_and_for_a_pull_request(twice):
    for flags in ([], ["--markdown"]):
        text = twice.knowable("diff", *flags, status=1)
        assert (
            text.index("transforms.winsor")
            < text.index("holdout: changed")
            < text.index("predictions.parquet")
        )
    assert "| metric | column | old | new | change |" in text


def test_a_bad_call_exits_with_2(finished, tmp_path):
    assert "takes two" in finished.knowable("diff", status=2)
    assert "'7'" in finished.knowable("diff", "1", "7", status=2)
    assert "run it first" in finished.knowable("verify", tmp_path, status=2)
    assert "exists" in finished.knowable("init", ".", status=2)


def test_prune_frees_older_runs_and_keeps_the_last_one_and_the_looks(twice, tmp_path):
    study = twice.copy(tmp_path / "study")
    assert "Freed 0.0 MB" in study.knowable("prune", "--keep", "2")
    study.knowable("diff", status=1)
    study.knowable("prune", "--keep", "1")
    assert "pruned" in study.knowable("diff", status=2)
    shutil.rmtree(study / "results")
    assert "so far: 2." in study.run()
    assert not study.stages("computed") and study.results() == twice.results()


def test_a_study_written_by_a_later_release_is_refused_and_left_alone(study):
    later = json.dumps(study.manifest | {"format": 2})
    (study / "results/manifest.json").write_text(later)
    assert "Upgrade knowable" in study.run(status=2)
    assert (study / "results/manifest.json").read_text() == later


def test_a_changed_input_is_a_cause_and_its_rows_are_counted(study):
    panel = pd.read_parquet(study / "data/panel.parquet")
    panel.loc[1:2, "pe"] += 1
    panel.drop(index=40).to_parquet(study / "data/panel.parquet")
    study.run("results/data/panel.parquet")
    found = json.loads(study.knowable("diff", "--json", status=1))
    assert [change["path"] for change in found["inputs"]] == ["data/panel.parquet"]
    assert found["artifacts"]["data/panel.parquet"] == {"added": 0, "removed": 1, "changed": {"pe": 2}}
    assert not found["tables"]  # they are stale, and were not made again

    # The stale results are still the first run's, and going back must not cost a recompute.
    study.knowable("prune", "--keep", "1")
    kept = {path.name for path in (study / ".knowable/cache/objects").iterdir()}
    assert hashlib.sha256((study / "results/tables/holdout.csv").read_bytes()).hexdigest() in kept


def test_a_table_that_a_spreadsheet_saved_again_is_named(study, finished):
    table = study / "results/tables/woe_bins.csv"
    table.write_bytes(table.read_text(encoding="utf-8-sig").encode("gbk"))
    assert "woe_bins.csv is damaged" in study.knowable("diff", finished.path, "results", status=2)
