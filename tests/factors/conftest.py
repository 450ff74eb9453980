import pytest


@pytest.fixture
def copied(ranked, tmp_path):
    return ranked.copy(tmp_path / "study")
