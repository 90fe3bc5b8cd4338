from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitalflow.datasets.faults import Inaccessible
from vitalflow.errors import BadData
from vitalflow.radar.config import PHYSDRIVE, read_config, write_config

TEXT = """\
% Three transmitters
sensorStop
flushCfg
dfeDataOutputMode 1
channelCfg 15 7 0
adcCfg 2 1
adcbufCfg -1 0 1 1 1
profileCfg 0 77 20 1 65 0 0 60 1 128 4000 0 0 30
chirpCfg 0 0 0 0 0 0 0 1
chirpCfg 1 1 0 0 0 0 0 4
chirpCfg 2 2 0 0 0 0 0 2
frameCfg 0 2 128 0 50 1 0
lvdsStreamCfg -1 0 1 0
sensorStart
"""


def read(folder, text):
    (folder / "a.cfg").write_bytes(text.encode())
    return read_config(folder / "a.cfg")


def test_physdrive_has_its_known_sizes():
    assert PHYSDRIVE.frame_bytes == 786_432
    assert PHYSDRIVE.range_bin_m == pytest.approx(0.0781, abs=1e-4)
    assert PHYSDRIVE.wavelength_m == pytest.approx(3.843e-3, abs=1e-6)
    assert PHYSDRIVE.active_s == pytest.approx(0.03264)


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        "\ufeff" + TEXT[TEXT.index("channelCfg") :],
        TEXT.replace(" ", "\t "),
        TEXT.replace(" ", "\u00a0"),
        TEXT.lower(),
        TEXT.replace("\n", " % TX1 -> 5\n\n"),
        TEXT.replace("\n", "\nDone\nmmwDemo:/>"),
        TEXT.replace("frameCfg", "%frameCfg 0 0 1 0 99 1 0\nframeCfg"),
        TEXT.replace("128 0 50", "64 0 100") + TEXT,
    ],
)
def test_reads_files_as_users_save_them(tmp_path, text):
    assert read(tmp_path, text) == PHYSDRIVE


def test_fractional_period_and_a_chirp_line_for_several_chirps(tmp_path):
    text = TEXT.replace(
        "frameCfg 0 2 128 0 50", "chirpCfg 3 4 0 0 0 0 0 2\nframeCfg 3 4 8 0 33.333"
    )
    config = read(tmp_path, text)
    assert config.transmit_masks == (2, 2)
    assert config.rate_hz == pytest.approx(30, abs=0.001)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("frameCfg", "advFrameCfg", "no frameCfg"),
        ("128 0 50", "128 0 33,3", "line 12: frameCfg needs 7 numbers"),
        ("128 0 50", "128 0 nan", "line 12"),
        ("128 0 50", "128 0 0", "period"),
        ("128 0 50", "128 0 20", "chirps take"),
        ("128 0 50", "1e9 0 50", "loop count"),
        ("frameCfg 0 2", "frameCfg 0 3", "chirp 3"),
        ("128 4000", "127 4000", "even"),
        ("128 4000", "128 0", "sample rate"),
        ("0 0 60 1", "0 0 0 1", "slope"),
        ("profileCfg 0", "profileCfg 1", "profile 0"),
        ("chirpCfg 1 1 0 0", "chirpCfg 1 1 0 5", "varies the sweep"),
        ("adcCfg 2 1", "adcCfg 2 0", "complex"),
        ("-1 0 1 1 1", "-1 0 1 0 1", "interleaves"),
        ("lvdsStreamCfg -1 0", "lvdsStreamCfg -1 1", "headers"),
        ("Mode 1", "Mode 3", "subframes"),
        ("sensorStart", "%" * 1_000_001, "over 1 MB"),
    ],
    ids=lambda text: text[:20],
)
def test_names_what_is_wrong(tmp_path, old, new, cause):
    with pytest.raises(BadData, match=cause):
        read(tmp_path, TEXT.replace(old, new))


def test_missing_file(tmp_path):
    with pytest.raises(Inaccessible, match="No such file"):
        read_config(tmp_path / "none.cfg")


@given(
    st.lists(st.sampled_from([1, 2, 4]), min_size=1, unique=True),
    st.integers(1, 15),
    st.floats(40, 200),
)
def test_reads_what_it_writes(tmp_path_factory, masks, receivers, period_ms):
    config = replace(
        PHYSDRIVE, transmit_masks=tuple(masks), receiver_mask=receivers, frame_period_ms=period_ms
    )
    path = tmp_path_factory.mktemp("cfg") / "a.cfg"
    write_config(path, config)
    assert read_config(path) == config


@given(st.sampled_from(["0", "-1", "0.5", "1e308", "1e-308", "inf", "x", ""]))
def test_any_changed_word_is_usable_or_refused(tmp_path_factory, word):
    folder, words = tmp_path_factory.mktemp("cfg"), TEXT.split(" ")
    for place in range(len(words)):
        with suppress(BadData):
            config = read(folder, " ".join([*words[:place], word, *words[place + 1 :]]))
            assert min(config.frame_bytes, config.range_bin_m, config.rate_hz) > 0
