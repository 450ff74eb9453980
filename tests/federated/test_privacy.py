"""What the messages hold, searched byte by byte."""

import hashlib
import os
import random
import struct

import numpy as np
import pytest

from knowable.federated.ledger import Ledger
from knowable.federated.messages import decode


def messages(pair):
    return b"".join(pair.sender(step).sent(step).read_bytes() for step in range(1, 6))


def content(pair, step):
    return decode(pair.sender(step).sent(step).read_bytes()).content


def test_no_id_value_name_or_cut_is_in_a_message(history):
    pair = history[6]
    ids = [text.encode() for text in [*pair.vendor.rows.entity, *pair.bank.rows.entity]]
    hashed = [hashlib.new(name, text).digest() for text in ids for name in ("sha256", "sha384")]
    columns = pair.joined[["bureau_score", "salary", "amount", "age"]]
    values = [*columns.stack().dropna(), *columns.quantile([0.25, 0.5, 0.75]).stack()]
    written = [
        form for v in values for form in (repr(v)[:9].encode(), struct.pack("<d", v), struct.pack(">d", v))
    ]
    words = [text.encode() for text in ["bureau_score", "salary", "province", "amount", "Jiangsu"]]
    sent = messages(pair)
    assert [text for text in [*ids, *hashed, *written, *words] if text in sent] == []
    assert b"feature_1" in sent


def test_no_secret_is_in_a_message(history, secrets_of):
    sent = messages(history[6])
    for side in (history[6].vendor, history[6].bank):
        assert [secret for secret in secrets_of(side.folder) if secret in sent] == []


def test_labels_travel_as_distinct_full_size_ciphertexts(history):
    message = content(history[6], 4)
    assert len(set(message.labels)) == 200
    assert min(message.labels).bit_length() > 4000
    # Without randomness, 1 + mn would be 1 modulo n.
    assert len({label % message.key[0] for label in message.labels}) == 200


def test_the_order_of_ids_is_not_the_files(history):
    tags, order = content(history[6], 1).tags, Ledger(history[6].bank.folder).recall("blinding")["order"]
    assert tags == sorted(tags)
    assert abs(np.corrcoef(order, range(len(order)))[0, 1]) < 0.5


@pytest.mark.parametrize(
    ("step", "fields"), [(1, ["ids"]), (3, ["labels", "values"]), (4, ["counts", "products"])]
)
def test_a_step_run_twice_from_one_seed_shares_no_number(history, tmp_path, step, fields):
    """For message 5, whose sums are otherwise determined, this is the re-randomisation."""
    answers = []
    for attempt in "12":
        pair = history[step].copied(tmp_path / attempt)
        if step == 3:  # with one key both times
            key = "private/exchange/key-paillier-2048.json"
            (pair.bank.folder / key).write_bytes(history[6].bank.files("private")[key])
        random.seed(42)
        np.random.seed(42)
        pair.deliver(step)
        answers.append({number for field in fields for number in getattr(content(pair, step + 1), field)})
    assert answers[0] and answers[0].isdisjoint(answers[1])


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_secrets_are_for_their_owner_only(history):
    private = history[6].bank.folder / "private"
    assert private.stat().st_mode & 0o777 == 0o700
    assert (private / "exchange/key-paillier-2048.json").stat().st_mode & 0o777 == 0o600
    assert (private / ".gitignore").read_text() == "*\n"
