"""What happens between two runs: changed data, a kill, damaged files."""

import json
import re

import pytest

from knowable.errors import StudyError
from knowable.federated import alignment, paillier
from knowable.federated.folders import COUNTS, EXCHANGE
from knowable.federated.ledger import Ledger
from knowable.federated.messages import decode


@pytest.mark.parametrize(("step", "column"), [(2, "entity"), (4, "salary"), (4, "province"), (5, "label")])
def test_data_that_changed_in_mid_exchange_are_refused(after, step, column):
    pair = after(step)
    side = pair.sender(step + 1)
    sound = side.rows
    side.rows = sound.assign(**{column: sound[column].to_numpy()[::-1]})
    with pytest.raises(StudyError, match="have changed since this exchange began"):
        pair.deliver(step)
    side.rows = sound.sample(frac=1, random_state=0)  # another order is no change
    side.run()
    assert Ledger(side.folder).step > step - (step == 5)


def test_a_setting_that_changed_in_mid_exchange_is_refused(after):
    pair = after(4)
    pair.vendor.set(min_bin_rows=1)
    with pytest.raises(StudyError, match="min_bin_rows is 1, and was 20"):
        pair.deliver(4)


def test_a_finished_exchange_outlasts_a_change_of_data(after):
    bank = after(6).bank
    counts = (bank.folder / COUNTS).read_bytes()
    (bank.folder / COUNTS).unlink()
    bank.rows = bank.rows.head(10)
    assert "have changed since" in bank.run()
    assert (bank.folder / COUNTS).read_bytes() == counts


def interrupt(*arguments, **keywords):
    raise KeyboardInterrupt


@pytest.mark.parametrize("point", [(alignment.Rsa, "own_tags"), (Ledger, "commit")])
def test_a_killed_offer_resumes_with_its_key(fresh, monkeypatch, point):
    vendor = fresh().vendor
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(*point, interrupt)
        vendor.run()
    assert not vendor.files("outbox")
    p, q = Ledger(vendor.folder).recall("key-rsa-2048")
    vendor.run()
    assert decode(vendor.sent(1).read_bytes()).content.key[0] == p * q


def test_a_killed_encryption_resumes_with_its_key(after, history, monkeypatch):
    pair = after(3)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(paillier.PrivateKey, "encrypt", interrupt)
        pair.deliver(3)
    monkeypatch.setattr(paillier.PrivateKey, "generate", interrupt)
    for step in (3, 4, 5):
        pair.deliver(step)
    assert (pair.bank.folder / COUNTS).read_bytes() == (history[6].bank.folder / COUNTS).read_bytes()


@pytest.mark.parametrize(
    "name", ["ledger.json", "key-paillier-2048.json", "shared.json", "message-1.knowable"]
)
def test_damaged_private_files_are_named(after, name):
    pair = after(5)
    path = pair.bank.folder / EXCHANGE / name
    path.write_bytes(re.sub(rb"\d(\D*)\Z", rb"\g<0>0\1", path.read_bytes()))
    with pytest.raises(StudyError, match=f"{name} is missing or damaged"):
        pair.deliver(5)


def test_a_ledger_of_a_later_release_is_left_alone(after):
    bank = after(2).bank
    (bank.folder / EXCHANGE / "ledger.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(StudyError, match="Upgrade knowable"):
        bank.run()
