import pytest

from vitalflow.datasets.physdrive.recorder import read_recorder
from vitalflow.datasets.text_numbers import read_numbers
from vitalflow.datasets.text_table import read_column, read_table
from vitalflow.errors import BadData


def as_column(path, cells):
    path.write_text("\n".join(cells))
    return read_column(path, "wave")


def as_row(path, cells):
    path.write_text("\n".join(";".join(row * 20) for row in (cells, ["5000"] * len(cells))))
    return read_table(path).values[0, : len(cells)]


def as_recorder(path, cells):
    rows = (f"2025-01-26 10:00:0{at};{cell}" for at, cell in enumerate(cells))
    path.write_text("\n".join(["StorageTime;ECG", *rows]))
    return read_recorder(path)[1]["ecg"].samples


@pytest.mark.parametrize("read", [as_column, as_row, as_recorder, lambda _, c: read_numbers(c)])
@pytest.mark.parametrize("mark", ",.")
def test_a_mark_that_may_separate_thousands_is_refused(tmp_path, read, mark):
    def numbers(*cells):
        return read(tmp_path / "wave.csv", [cell.replace(",", mark) for cell in cells]).tolist()

    with pytest.raises(BadData, match=f"'1{mark}016' may hold a thousands separator"):
        numbers("984", "1,016", "990")
    assert numbers("984", "1,016", "0,5") == pytest.approx([984, 1.016, 0.5])
    assert numbers("2", "1,016", "1,984") == pytest.approx([2, 1.016, 1.984])
