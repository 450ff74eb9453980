"""After any series of edits to the config, the data and the results, a run gives what a clean run gives."""

import os
import random
import shutil

import pandas as pd

from tests.studies import STOCKS

SETTINGS = [
    {},
    {"transforms": {"winsor": [0.05, 0.95]}},
    {"label": STOCKS["label"] | {"quantile": 0.7}},
    {"model": {"encoding": "woe"}},
    {"split": STOCKS["split"] | {"folds": 2}},
    {"features": STOCKS["features"] | {"numeric": ["pe"]}},
]


def some_file(study, pattern, rng):
    return rng.choice(sorted(path for path in study.path.glob(pattern) if path.is_file()))


def edit_config(study, rng):
    study.config = STOCKS | rng.choice(SETTINGS) | rng.choice(SETTINGS)


def edit_data(study, rng):
    path = study / "data/panel.parquet"
    panel, stat = pd.read_parquet(path), path.stat()
    panel.loc[rng.randrange(len(panel)), rng.choice(["pe", "cap"])] *= 3
    panel.to_parquet(path)
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def edit_result(study, rng):
    path = some_file(study, "results/*/*", rng)
    stat = path.stat()
    path.write_bytes(path.read_bytes()[::-1])
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def delete_result(study, rng):
    some_file(study, "results/**/*", rng).unlink()


def damage_state(study, rng):
    for _ in range(10):
        path = some_file(study, ".knowable/[cs]*/**/*", rng)
        path.write_bytes(path.read_bytes()[:40])


def lose_metadata(study, rng):
    shutil.rmtree(study / ".snakemake", ignore_errors=True)


def test_each_step_of_a_random_series_equals_a_clean_run(study, tmp_path):
    rng = random.Random(1)
    edits = [edit_config, edit_data, edit_result, delete_result, damage_state, lose_metadata] * 2
    rng.shuffle(edits)
    clean_results = {}
    for step in range(0, len(edits), 2):
        for edit in edits[step : step + 2]:
            edit(study, rng)
        study.run()
        inputs = (study / "config/config.yaml").read_bytes(), (study / "data/panel.parquet").read_bytes()
        if inputs not in clean_results:
            clean = study.inputs_only(tmp_path / f"clean{step}")
            clean.run()
            clean_results[inputs] = clean.results()
        assert study.results() == clean_results[inputs], [edit.__name__ for edit in edits[: step + 2]]
        assert not study.manifest["stale"]
