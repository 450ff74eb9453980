import pytest

from tests.factors.market import of_bars
from tests.studies import Folder


@pytest.fixture(scope="session")
def ranked(built):
    return built("returns", of_bars, Folder.run)


@pytest.fixture
def copied(ranked, tmp_path):
    return ranked.copy(tmp_path / "study")
