import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.own.sheets import scan, write
from vitalflow.datasets import manifest
from vitalflow.datasets.manifest.conditions import TAKEN, condition_name
from vitalflow.datasets.recording import ImageFolder, RadarCapture, RadarClip, VideoFile
from vitalflow.errors import UserError
from vitalflow.names import file_name

CLEAN = "subject,rgb,hr_bpm,skin tone\n007,clips/a.mp4,61.5,dark\n7,b.mp4,70,dark\n"
SAVED = {
    "clean": CLEAN,
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("61.5", "61,5"),
    "tabs": CLEAN.replace(",", "\t"),
    "quoted decimal comma": CLEAN.replace("61.5", '"61,5"'),
    "title and blank rows": "Subject list, 2024,,\n,,,\n\n" + CLEAN.replace("\n", "\n,,,\n"),
    "letter case": "Subject ID,RGB,HR (bpm),Skin Tone\n007,CLIPS/A.MP4,61.5,dark\n7,b.mp4,70,DARK",
    "spaces and empty margins": ", " + CLEAN.replace(",", " , ").replace("\n", ",\n, "),
    "backslashes": CLEAN.replace("clips/", ".\\clips\\"),
    "another computer's drive": CLEAN.replace("clips/", "D:\\Study 1\\clips\\"),
    "units": CLEAN.replace("61.5", "61.5 bpm"),
    "a repeated header": CLEAN.replace("\n7", "\nsubject,rgb,hr_bpm,skin tone\n7"),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, text):
    found = scan(tmp_path, text, {"clips/a.mp4": None})
    assert not found.problems
    assert [(r.subject, r.sources, r.label_values, r.conditions) for r in found.recordings] == [
        (name, {"rgb": VideoFile(tmp_path / file)}, {"hr_bpm": bpm}, {"skin_tone": "dark"})
        for name, file, bpm in [("007", "clips/a.mp4", 61.5), ("7", "b.mp4", 70)]
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,rgb\nx,a.mp4", "needs a header with a subject column"),
        ("subject,rgb\nx,a.mp4\n,b.mp4", "row 3: its subject is empty"),
        ("subject,rgb\nx,a.mp4\ny,./a.mp4", "row 3: .*a.mp4 is in row 2"),
        ("subject,rgb,hr\nx,a.mp4,61,5", "row 2 has more cells than the header"),
        ("subject,rgb,hr,heart rate\nx,a.mp4,61,62", "hr and heart_rate mean the same"),
        ("subject,rgb,Light,light\nx,a.mp4,a,b", "two columns called light"),
        ("subject,rgb,hr\nx,a.mp4,1.2", "hr_bpm is 1.2, outside 36 to 198"),
        ("subject,rgb,pulse\nx,a.mp4,72", "put a rate under hr_bpm"),
        ("subject;rgb;rate_hz\nx;a.mp4;1.000", "thousands separator"),
        ("subject,rgb,rate_hz\nx,a.mp4,fast", "rate_hz is 'fast'"),
        ("subject,rgb\nx,.", "state its rate under fps"),
        ("subject,recording,rgb\nx,r,a.mp4\nx,R,b.mp4", "another row is also called"),
        ('subject,rgb,note\nx,a.mp4,"open\ny,b.mp4,', "row 2 opens a quote"),
        ("subject,rgb\nMüller,a.mp4".encode("cp1252"), "row 2: it is not UTF-8"),
        ("subject,rgb\nx,a.mp4".encode("utf-16"), "not UTF-8"),
    ],
)
def test_an_ambiguous_sheet_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        scan(tmp_path, text)


def test_every_kind_of_source_is_found(tmp_path):
    parts = ("r/adc_Raw_0.bin", "r/adc_Raw_1.bin")
    files = dict.fromkeys([*parts, "r/radar.cfg", "clip.mat", "frames/1.png"], "")
    text = (
        "subject,rgb,nir,radar,radar_config,fps,hr\n"
        "x,frames,a.mp4,r/adc_Raw_1.bin,r/radar.cfg,25,60\ny,,,clip.mat,,,60"
    )
    first, second = scan(tmp_path, text, files).recordings
    assert first.sources == {
        "rgb": ImageFolder(tmp_path / "frames", 25),
        "nir": VideoFile(tmp_path / "a.mp4"),
        "mmwave": RadarCapture(tuple(tmp_path / p for p in parts), tmp_path / "r/radar.cfg"),
    }
    assert second.sources == {"mmwave": RadarClip(tmp_path / "clip.mat")}
    beside = scan(tmp_path, text.replace("r/radar.cfg", ""), {"r/radar.cfg": "profileCfg 0"})
    assert beside.recordings[0] == first


def test_what_is_missing_is_listed_and_the_rest_is_kept(tmp_path):
    found = scan(tmp_path, "subject,video,ppg\nx,a.mp4,gone.csv\ny,gone.mp4,\nTotal,,")
    assert [(r.name, r.label_files) for r in found.recordings] == [("x_a", {})]
    assert {(p.path.name, re.search(r"row \d", p.reason)[0]) for p in found.problems} == {
        *[("gone.csv", "row 2"), ("gone.mp4", "row 3")],
        *[("sheet.csv", "row 3"), ("sheet.csv", "row 4")],
    }


def test_one_person_is_one_subject_and_files_of_one_name_stay_apart(tmp_path):
    files = {"rest/vid.mp4": None, "run/vid.mp4": None}
    found = scan(tmp_path, "subject,rgb\nNa,rest/vid.mp4\nNA ,run/vid.mp4", files).recordings
    assert [(r.subject, r.name) for r in found] == [("Na", "Na_rest_vid"), ("Na", "Na_run_vid")]


def test_a_folder_stands_for_its_only_sheet(tmp_path):
    listed = scan(tmp_path, CLEAN, {"pulse.csv": "time,pulse\n0,1"})
    assert manifest.scan([tmp_path]) == listed
    write(tmp_path, {"copy.csv": CLEAN})
    with pytest.raises(UserError, match="name the sheet itself"):
        manifest.scan([tmp_path])


TEXTS = st.text(
    st.characters(categories=["L", "N", "P", "S"], exclude_characters="\ufffd"), min_size=1
)


@given(TEXTS, TEXTS)
def test_any_name_is_kept_and_gives_safe_paths(tmp_path_factory, subject, column):
    text = io.StringIO()
    csv.writer(text).writerows([["subject", "rgb", f"my {column}"], [subject, "a.mp4", "all"]])
    (recording,) = scan(tmp_path_factory.mktemp("any"), text.getvalue()).recordings
    assert recording.subject.encode() and recording.subject == manifest.tidy_text(subject)
    assert re.fullmatch(r"\w[\w-]{0,79}", recording.name, re.ASCII)
    assert file_name(subject) != file_name(subject + "/")
    assert condition_name(column) not in TAKEN
    assert "all" not in recording.conditions.values()
