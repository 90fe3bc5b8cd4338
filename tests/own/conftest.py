import pytest

from tests.own.sheets import study


@pytest.fixture
def lines(tmp_path, monkeypatch):
    """The sheet of a study in the working folder."""
    monkeypatch.chdir(tmp_path)
    return study(tmp_path)
