import math

import gmpy2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from phe import paillier as phe

from knowable.federated.paillier import PrivateKey
from knowable.federated.primes import prime_and_generator
from knowable.federated.refusal import Refusal
from knowable.federated.slots import Slots

quick = settings(derandomize=True, max_examples=25, deadline=None, database=None)
SMALL = PrivateKey.generate(256)


def test_phe_decrypts_ours_and_we_decrypt_its(paillier_key):
    n = paillier_key.public.n
    public = phe.PaillierPublicKey(n)
    private = phe.PaillierPrivateKey(public, paillier_key.p, paillier_key.q)
    plaintexts = [0, 1, -1, 2**2000 + 17]
    assert n.bit_length() == 2048
    assert [private.raw_decrypt(c) for c in paillier_key.encrypt(plaintexts)] == [m % n for m in plaintexts]
    assert [paillier_key.decrypt(public.raw_encrypt(m % n)) for m in plaintexts] == plaintexts


def test_equal_labels_give_different_ciphertexts(paillier_key):
    assert len(set(paillier_key.encrypt([1] * 100))) == 100


def test_the_randomness_reaches_every_nth_power():
    key = PrivateKey(p=11, p_generator=2, q=13, q_generator=2)
    powers = {pow(r, 143, 143**2) for r in range(143) if math.gcd(r, 143) == 1}
    assert set(key.encrypt([0] * 5000)) == powers


def test_exponents_have_full_length(paillier_key, monkeypatch):
    key, limits = paillier_key, []
    monkeypatch.setattr("secrets.randbelow", lambda limit: limits.append(limit) or limit - 2)
    [mask] = key.encrypt([0])
    assert mask % key.p**2 == pow(key.p_generator, key.p * (key.p - 3), key.p**2)
    key.public.rerandomised(mask)
    assert limits == [key.p - 1, key.q - 1, key.public.n - 1]


def test_a_generator_has_full_order():
    for _ in range(10):
        prime, generator = prime_and_generator(36)
        low = [d for d in range(2, math.isqrt(prime) + 1) if (prime - 1) % d == 0]
        assert gmpy2.is_prime(prime) and prime >> 34 == 0b11
        assert all(pow(generator, d, prime) != 1 != pow(generator, (prime - 1) // d, prime) for d in low)


def test_rerandomising_keeps_the_plaintext_only():
    [ciphertext] = SMALL.encrypt([42])
    again = {SMALL.public.rerandomised(ciphertext) for _ in range(3)}
    assert len(again | {ciphertext}) == 4
    assert {SMALL.decrypt(c) for c in again} == {42}


@quick
@given(st.lists(st.tuples(*[st.integers(-(2**31), 2**31)] * 2), min_size=1), st.sampled_from([1, 70]))
def test_a_weighted_sum_is_the_dot_product(pairs, repeats):
    values, weights = zip(*pairs * repeats, strict=True)
    total = SMALL.public.weighted_sum(SMALL.encrypt(values), weights)
    assert SMALL.decrypt(total) == repeats * sum(value * weight for value, weight in pairs)


@quick
@given(st.lists(st.sampled_from([-(2**15), -1, 0, 1, 2**15 - 1]), min_size=1, max_size=50))
def test_slots_packed_under_encryption_come_back(values):
    slots, ciphertexts, found = Slots(16), SMALL.encrypt(values), []
    for run in slots.runs(len(values), SMALL.public):
        packed = slots.pack_encrypted([ciphertexts[at] for at in run], SMALL.public)
        found += slots.unpack(SMALL.decrypt(packed), len(run))
    assert found == values


@pytest.mark.parametrize("bad", [0, SMALL.p, SMALL.public.n, SMALL.public.n**2 + 1], ids=range(4))
def test_a_ciphertext_out_of_range_is_refused(bad):
    good = SMALL.encrypt([1, 2])
    SMALL.public.check(good)
    with pytest.raises(Refusal, match="out of range"):
        SMALL.public.check([good[0], bad, good[1]])
