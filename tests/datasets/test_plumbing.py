"""MAT files, folder walks, text tables and timestamps."""

import os
import struct
from contextlib import contextmanager

import h5py
import numpy as np
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

from tests.datasets.files import clock, error, images, mat, mat73, pulse, put, reasons
from vitalflow.datasets.mat_video import frame_count, read_frames
from vitalflow.datasets.matfile import read_variable, read_vector
from vitalflow.datasets.recording import MatVideo
from vitalflow.datasets.sampling import wave_at_times
from vitalflow.datasets.text_numbers import to_number
from vitalflow.datasets.text_table import read_column, read_table
from vitalflow.datasets.walk import walk
from vitalflow.errors import BadData


def save(version, path, **variables):
    if version == 5:
        return mat(path, **variables)
    return mat73(path, **{name: values.T for name, values in variables.items()})


@pytest.mark.parametrize("version", [5, 7.3])
class TestMatFiles:
    def test_variables_keep_matlabs_axes(self, tmp_path, version):
        values = np.arange(24.0).reshape(2, 3, 4)
        both = save(version, tmp_path / "both.mat", Cube=values, other=values + 1)
        np.testing.assert_array_equal(read_variable(both, "cube"), values)
        np.testing.assert_array_equal(
            read_variable(save(version, tmp_path / "one.mat", x=values), "cube"), values
        )
        with pytest.raises(BadData, match="no variable 'ecg'; it has Cube, other"):
            read_variable(both, "ecg")
        with pytest.raises(BadData, match="one row or column"):
            read_vector(both, "cube")

    @pytest.mark.parametrize("full_scale", [1, 255])
    def test_frames_come_upright_and_in_order(self, tmp_path, version, full_scale):
        frames = np.random.default_rng(0).integers(0, 256, (70, 8, 6, 3), np.uint8)
        path = save(version, tmp_path / "a.mat", Xsub=frames / 255 * full_scale)
        source = MatVideo(path, ("RawFrames", "Xsub"))
        assert frame_count(source) == 70
        read = np.array(list(read_frames(source)))
        assert read.dtype == np.uint8
        np.testing.assert_array_equal(read, frames)


def test_absurd_sizes_are_refused_before_allocating(tmp_path):
    small = mat(tmp_path / "a.mat", x=np.zeros((3, 5)))
    put(
        small,
        small.read_bytes().replace(struct.pack("<2i", 3, 5), struct.pack("<2i", 10**6, 10**6)),
    )
    with h5py.File(tmp_path / "b.mat", "w") as file:
        file.create_dataset("x", (3, 10**4, 10**4, 10**4), "f8", chunks=(1, 1, 10, 10))
    for path in (small, tmp_path / "b.mat"):
        with pytest.raises(BadData, match="over the limit"):
            read_variable(path, "x")
    with pytest.raises(BadData, match="over the limit"):
        next(read_frames(MatVideo(tmp_path / "b.mat", ("x",))))


def test_a_type_tag_that_would_crash_scipy_is_refused(tmp_path):
    path = mat(tmp_path / "a.mat", ecg=np.ones(20))
    put(path, path.read_bytes().replace(struct.pack("<2I", 9, 160), struct.pack("<2I", 0, 160)))
    with pytest.raises(BadData, match="unknown type 0"):
        read_variable(path, "ecg")


def test_compressed_structs_are_read(tmp_path):
    data = np.random.default_rng(0).random(5000)
    variables = {"note": "text", "PPG": {"fs": 60, "peaks": [], "data": data}}
    scipy.io.savemat(tmp_path / "a.mat", variables, do_compression=True)
    np.testing.assert_array_equal(read_vector(tmp_path / "a.mat", "ppg", field="data"), data)


def test_text_is_not_taken_for_numbers(tmp_path):
    with pytest.raises(BadData, match="not an array of numbers"):
        read_variable(mat(tmp_path / "a.mat", x="text"), "x")


def test_a_walk_follows_links_without_looping(tmp_path):
    put(tmp_path / "store/blob/file")
    root = put(tmp_path / "root/p10/file").parents[1]
    for link, target in {
        "root/p2": "store/blob",
        "root/p3": "store/blob",
        "store/blob/back": "root",
        "root/up": ".",
        "root/broken": "absent",
        "root/self": "root/self",
    }.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    problems = []
    assert [f.path.name for f in walk(root, problems) if f.files] == ["p2", "p3", "p10"]
    assert [problem.path.name for problem in problems] == ["broken", "self"]


def test_a_walk_samples_frame_folders_and_reports_closed_ones(tmp_path, monkeypatch):
    images(tmp_path / "Align", [f"{number}.png" for number in range(200)])
    (tmp_path / "closed").mkdir()
    listing, listed = os.scandir, []

    @contextmanager
    def watched(path):
        if path.name == "closed":
            raise PermissionError(13, "Permission denied")
        with listing(path) as entries:
            yield (listed.append(entry) or entry for entry in entries)

    monkeypatch.setattr(os, "scandir", watched)
    problems = []
    assert [f.path.name for f in walk(tmp_path, problems) if f.holds_frames] == ["Align"]
    assert len(listed) < 20
    assert reasons(problems) == "cannot be listed: Permission denied"


@pytest.mark.parametrize(
    "text",
    [
        "A,B\r\n1.5,2\r\n-3,4e1\r\n",
        "\ufeffExport of 2024\n\na;b\n1,5;2\n;\n-3;4e1\n\n",
        ',"A","B",\n,"1.5","2",\n,"-3","40",\nEnd of data,,,\n',
        "Export\nA,B\n(mV),[s]\n1.5,2\n(3),４０\n",
        "a;b\n-;-\n1,5;2\n3-;40\n",
        "a b\n   1,5e+00   2,0e+00\n  -3,0e+00   4,0e+01\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    table = read_table(put(tmp_path / "a.csv", text))
    assert (table.column("a").tolist(), table.column("b").tolist()) == ([1.5, -3], [2, 40])


@pytest.mark.parametrize(
    "text", ["1.5\nbad\n2.5\n3.5\n", "Wave\n1,5\nnan\n2,5\n3,5", "n,wave\n0,1.5\n1,\n2,2.5\n3,3.5"]
)
def test_a_bad_cell_keeps_its_place_in_a_column(tmp_path, text):
    column = read_column(put(tmp_path / "a.csv", text), "wave")
    np.testing.assert_array_equal(column, [1.5, np.nan, 2.5, 3.5])


def test_a_damaged_first_row_is_not_taken_for_the_header(tmp_path):
    table = read_table(put(tmp_path / "a.csv", "SPO2,PULSE\n#N/A,70\n98,71\n98,72\n"))
    assert table.column("pulse").tolist() == [70, 71, 72]


@pytest.mark.parametrize("cell", ["-1,234.5", "-1.234,5", "(1 234,5)", "1'234.5-", "−1234,5"])
def test_numbers_as_spreadsheets_show_them(cell):
    assert to_number(cell) == -1234.5


@pytest.mark.parametrize(
    "cell", ["26.01.2026", "1,2,3", "12-3", "1,234,5", "-", "9" * 10**5 + "x"], ids=len
)
def test_what_is_no_number(tmp_path, cell):
    column = read_column(put(tmp_path / "a.csv", f'1\n"{cell}"\n3\n4'), "x")
    np.testing.assert_array_equal(column, [1, np.nan, 3, 4])


def test_a_clock_that_stops_is_refused():
    with pytest.raises(BadData, match="stands still"):
        wave_at_times(np.r_[clock(1, 60), (1 + clock(9, 60)) / 1000], np.ones(600))


@given(st.sampled_from([60, 250, 1000]), st.integers(1, 60), st.sampled_from([0, 1e-6]))
def test_samples_stamped_in_batches_are_spread_out(rate_hz, batch, within_batch_s):
    times_s = clock(20, rate_hz)
    places = np.arange(len(times_s)) % batch
    wave = wave_at_times(times_s - places * (1 / rate_hz - within_batch_s), pulse(times_s))
    assert wave.rate_hz == pytest.approx(rate_hz)
    assert np.isfinite(wave.samples).all() and error(wave, pulse) < 1e-6


@given(st.lists(st.floats(0, 100).map(lambda time_s: round(time_s, 3)), max_size=30).map(sorted))
def test_any_timestamps_give_a_wave_or_a_refusal(times_s):
    try:
        wave = wave_at_times(np.array(times_s), np.ones(len(times_s)))
    except BadData:
        return
    assert wave.start_s == times_s[0] and 0 < wave.rate_hz < np.inf
    assert np.nanmax(np.abs(wave.samples - 1)) < 1e-9
