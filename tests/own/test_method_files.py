import shutil
import sys

import numpy as np
import pytest

from tests.own.sheets import EXAMPLES, changed, fingerprints_of, planned, write
from vitalflow.commands.methods import methods
from vitalflow.errors import BadData, UserError
from vitalflow.experiment import method_files
from vitalflow.experiment.configuration import load_recipes
from vitalflow.experiment.recipes import Code
from vitalflow.experiment.rows import planned_rows
from vitalflow.methods.loading import estimate_with
from vitalflow.training.checkpoints import Description, load_checkpoint, save_checkpoint
from vitalflow.training.model import Model

RECIPE = 'RECIPE = {"outputs": ["pulse_wave"]}\n'
WORKS = f"""{RECIPE}from vitalflow.signals.series import Wave
def estimate(recording):
    return {{"pulse_wave": Wave(recording * gain, 30)}}
"""


def methods_in(plan, table):
    return [row.declared.method for row in planned_rows(plan.experiment, table)]


def test_the_examples_are_short():
    for name in ("green_red.py", "tiny_net.py"):
        assert len((EXAMPLES / name).read_text().splitlines()) < 40


def test_a_file_joins_the_tables_without_being_run(lines, tmp_path):
    write(tmp_path, {"mine.py": RECIPE + "raise SystemExit"})
    files = ["mine.py", EXAMPLES / "tiny_net.py"]
    own = {"own": {"title": "T", "rows": ["mine", "radar-phase"]}}
    plan = planned(method_files=files, add_rows={"table3": "mine"}, tables=own)
    for table in ("manifest", "table2", "table3", "own"):
        assert methods_in(plan, table).count("mine") == 1 and plan.table(table).fingerprint
    assert "tiny_net" in methods_in(plan, "learning_check")
    assert plan.experiment.tables["own"].rows[1].modality == "mmwave"
    assert "mine" in methods_in(
        planned(method_files=files, table_methods={"table2": ["pos"]}), "table2"
    )


def test_editing_a_file_or_its_helper_reruns_its_jobs_alone(lines, tmp_path):
    write(tmp_path, {"code/mine.py": WORKS + "from gains import gain", "code/gains.py": "gain = 1"})
    config = {"method_files": ["code/mine.py", EXAMPLES / "green_red.py"]}
    for edit in ({"code/gains.py": "gain = 2"}, {"code/mine.py": WORKS + "gain = 3"}):
        before = fingerprints_of("manifest", **config)
        write(tmp_path, edit)
        keys = changed(before, fingerprints_of("manifest", **config))
        assert sorted(key[0] for key in keys) == ["apply", "score", "table"]
        assert all("mine" in key or key[0] == "table" for key in keys)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    files = {
        "lab_methods/__init__.py": "",
        "lab_methods/video.py": WORKS + "from .gains import gain",
        "lab_methods/gains.py": "gain = 2",
        "lab-1.dist-info/METADATA": "Name: lab\nVersion: 1",
        "lab-1.dist-info/entry_points.txt": "[vitalflow.methods]\nlab-net = lab_methods.video",
    }
    write(tmp_path / "site", files)
    monkeypatch.syspath_prepend(tmp_path / "site")
    method_files._installed.cache_clear()
    yield tmp_path / "site"
    method_files._installed.cache_clear()


def test_an_entry_point_is_planned_without_importing_its_package(installed, lines):
    assert "lab-net" not in methods_in(planned(), "table2")
    before = fingerprints_of("manifest", methods=["lab-net"])
    write(installed, {"lab_methods/gains.py": "gain = 3"})
    keys = changed(before, fingerprints_of("manifest", methods=["lab-net"]))
    assert sorted(key[0] for key in keys) == ["apply", "score", "table"]
    assert "lab_methods" not in sys.modules
    wave = estimate_with(load_recipes()["lab-net"]["default"], np.ones(4))["pulse_wave"]
    assert wave.samples.tolist() == [3] * 4


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("mine.py", "x = 1", "needs a line such as RECIPE"),
        ("mine.py", "\ndef (", "mine.py, line 2"),
        ("mine.py", "RECIPE = {'outputs': OUTPUTS}", "dict of plain values"),
        ("mine.py", "RECIPE = {'output': []}", "did you mean 'outputs'"),
        ("mine.py", RECIPE.replace("]", "], 'model': {'code': 'os.getcwd'}"), "give its bare name"),
        ("mine.py", RECIPE, "no function or class called estimate"),
        ("mine.py", RECIPE + "import absent_library", "No module named 'absent_library'"),
        ("mine.py", RECIPE + "def estimate(r): return r", "must return a dict of pulse_wave"),
        ("mine.py", RECIPE + "def estimate(r): return {'pulse_wave': r}", "as a Wave"),
        ("pos.py", RECIPE, "the name pos is taken"),
        ("my method.py", RECIPE, "letters, digits"),
    ],
)
def test_a_mistake_in_a_file_is_named(tmp_path, name, text, cause):
    write(tmp_path, {name: text})
    with pytest.raises(UserError, match=cause):
        estimate_with(load_recipes(method_files=[tmp_path / name])["mine"]["default"], np.ones(4))


def test_a_checkpoint_never_chooses_the_code(tmp_path):
    file, checkpoint = tmp_path / "tiny_net.py", tmp_path / "net.safetensors"
    shutil.copy(EXAMPLES / "tiny_net.py", file)
    write(tmp_path, {"other.py": "raise SystemExit"})
    recipe = load_recipes(method_files=[file])["tiny_net"]["default"]
    claimed = recipe.model_copy(update={"model": Code(code=f"{tmp_path}/other.py:Net", taps=5)})
    about = {"variant": "default", "modality": "rgb", "preparation": {}, "trained_on": []}
    description = Description(method="tiny_net", recipe=claimed, **about)
    save_checkpoint(checkpoint, Model(recipe, "rgb"), description)
    for own in (False, True):
        with pytest.raises(BadData, match="name its Python file"):
            load_checkpoint(checkpoint, own)
        model, loaded = load_checkpoint(checkpoint, own, [file])
        assert type(model.network).__name__ == "TinyNet" and loaded.recipe.model == recipe.model


def test_the_methods_command_lists_a_file(capsys, monkeypatch):
    monkeypatch.setattr("vitalflow.experiment.configuration._stems", lambda _: [])
    methods(True, [EXAMPLES / "tiny_net.py"])
    # Five taps for each colour, and a bias.
    assert f'"parameters": {3 * 5 + 1}' in capsys.readouterr().out
