"""The example, through Snakemake, and the processes of a long step."""

import json
import shutil
import subprocess
import sys

import pandas as pd
import psutil
import pytest
import yaml

from knowable import Binner
from knowable.federated.example import write_example
from knowable.federated.work import Work
from knowable.runs.job import Crash
from tests.studies import HEAVY, Folder


def snakemake(folder, *targets, status=0):
    return Folder(folder).run(*targets, status=status)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    write_example(folder)
    vendor, bank = folder / "vendor", folder / "bank"
    # Without features the bank has no study of its own to run.
    config = yaml.safe_load((bank / "config/config.yaml").read_text())
    (bank / "config/config.yaml").write_text(yaml.safe_dump(config | {"features": None}))
    said = []
    for party, other in [(vendor, bank), (bank, vendor)] * 3:
        said.append(snakemake(party, "federated"))
        shutil.copytree(party / "outbox", other / "inbox", dirs_exist_ok=True)
    return vendor, bank, said


def test_each_run_ends_by_saying_what_to_send(example):
    for step, said in enumerate(example[2], 1):
        assert f"message-{step}-" in said.splitlines()[-2]
    assert "Encrypting labels: 1,500 of 1,500" in example[2][3]


def test_the_example_gives_the_plain_ivs(example):
    vendor, bank, _ = example
    features = pd.read_csv(vendor / "simulated_features.csv", index_col="loan_id")
    shared = features.join(pd.read_csv(bank / "simulated_labels.csv", index_col="loan_id"), how="inner")
    names = ["bureau_score", "income", "debt_to_income", "housing"]
    plain = Binner(method="equal_frequency", max_bins=10, special=[-1]).fit(
        shared[names], shared.status == "default"
    )
    found = pd.read_csv(bank / "results/tables/federated_iv.csv", index_col="feature").iv
    assert found[names].to_dict() == pytest.approx(plain.iv_, abs=1e-12)
    stages = json.loads((bank / "results/manifest.json").read_bytes())["stages"]
    assert "results/tables/federated_bins.csv" in stages["federated_iv"]["outputs"]
    assert "bureau_score" in (bank / "results/report.html").read_text(encoding="utf-8")


def test_no_secret_leaves_the_private_folder(example, secrets_of):
    vendor, bank, said = example
    for party in (vendor, bank):
        files = [path for path in party.rglob("*") if path.is_file()]
        private = b"".join(path.read_bytes() for path in files if path.is_relative_to(party / "private"))
        public = b"".join(path.read_bytes() for path in files if not path.is_relative_to(party / "private"))
        public += "".join(said).encode()
        assert any(secret in private for secret in secrets_of(party))
        assert [secret for secret in secrets_of(party) if secret in public] == []


def test_a_refusal_is_a_message_with_status_2(example):
    vendor = example[0]
    [reply] = vendor.glob("inbox/message-6-*")
    reply.write_bytes(reply.read_bytes()[:-1])
    said = snakemake(vendor, "federated", status=2)
    assert f"{reply.name} is refused, as it was cut short" in said
    assert "Traceback" not in said


def test_loading_the_rules_imports_nothing_heavy(example):
    loaded = Folder(example[1]).modules_loaded("--list-rules")
    assert "knowable.federated.turn" in loaded and loaded.isdisjoint(HEAVY)


def test_workers_keep_the_order_and_end_with_a_killed_run():
    code = """if True:
        from knowable.federated.work import Work
        work = Work(2)
        print(work.map("Listing", list, range(4500)) == list(range(4500)), flush=True)
        input()
    """
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        assert run.stdout.readline().strip() == b"True"
        children = psutil.Process(run.pid).children(recursive=True)
        run.kill()
    assert len(children) >= 2
    for _ in range(100):
        _, alive = psutil.wait_procs(children, timeout=0.1)
        if not (children := [child for child in alive if child.status() != psutil.STATUS_ZOMBIE]):
            break
    assert not children


def test_an_interrupted_step_stops_at_the_next_chunk():
    seen = []
    with pytest.raises(Crash, match="stopped"):
        list(Work(is_stopped=lambda: len(seen) == 2).chunks("Counting", seen.append, range(9000)))
    assert len(seen) == 2
