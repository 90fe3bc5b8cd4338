import re

import pytest

from vitalflow.errors import UserError
from vitalflow.experiment.configuration import load_recipes, load_settings
from vitalflow.experiment.experiment import Experiment


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"seed": 3}, "did you mean 'seeds'"),
        ({"dataset": {"physdrive": "."}}, "did you mean 'datasets'"),
        ({"datasets": {"PhysDriv": "."}}, "did you mean 'physdrive'"),
        ({"datasets": "/data"}, "write it as datasets="),
        ({"datasets": {}}, "name at least one"),
        ({"datasets": {"physdrive": "absent"}}, "absent is not a folder"),
        ({"datasets": {"physdrive": "."}}, "results would be written inside"),
        (
            {"video": {"decodr": "decord"}},
            "video: unknown setting 'decodr'; did you mean 'decoder'",
        ),
        ({"video": {"decoder": "ffmpeg"}}, "video.decoder: Input should be 'pyav' or 'decord'"),
        ({"methods": ["physnett"]}, "did you mean 'physnet'"),
        ({"seeds": 0}, "seeds: Input should be greater than or equal to 1"),
        ({"experiment": "../elsewhere"}, "experiment"),
        ({"protocol": "toolbx"}, "did you mean 'toolbox'"),
        ({"recipes": {"physnett": {}}}, "did you mean 'physnet'"),
        ({"recipes": {"physnet": {"model": {"widht": 8}}}}, "did you mean 'width'"),
        ({"recipes": {"physnet": {"model": {"width": "wide"}}}}, "expected a value like"),
        ({"recipes": {"all": {"training": {"step": 2}}}}, "did you mean 'steps'"),
        ({"recipes": {"physnet": {"training": {"steps": -1}}}}, "greater than 0"),
        ({"weights": {"old": {"method": "physnet", "path": "a.pth"}}}, "say in trained_on"),
        ({"tables": {"table2": {"title": "Mine"}}}, "taken"),
        ({"tables": {"train": {"title": "Mine"}}}, "taken"),
        (
            {"tables": {"mine": {"title": "Mine", "rows": [{"method": "poss"}]}}},
            "did you mean 'pos'",
        ),
    ],
)
def test_a_mistake_is_named_before_any_job(config, message):
    with pytest.raises(UserError, match=re.escape(message)):
        Experiment.from_config(config)


def test_naming_a_dataset_leaves_the_demo_for_the_papers_settings():
    demo, paper = load_settings({}), load_settings({"datasets": {"physdrive": "/data"}})
    assert (demo.experiment, demo.reduced, demo.simulation.datasets) == (
        "demo",
        True,
        ["physdrive"],
    )
    assert (paper.experiment, paper.reduced, paper.simulation.datasets) == ("paper", False, [])
    assert demo.seeds == paper.seeds == 5
    assert demo.simulation.subjects >= 10


def test_text_from_the_command_line_takes_the_recipes_types():
    changes = {
        "all": {"training": {"steps": "7"}},
        "physnet": {"model": {"width": "8"}, "input": {"crop_share": "0.5"}},
    }
    recipes = load_recipes(changes=changes)
    physnet = recipes["physnet"]["default"]
    assert physnet.model.arguments["width"] == 8
    assert physnet.input.arguments["crop_share"] == 0.5
    assert physnet.training.steps == recipes["rhythmnet"]["gru"].training.steps == 7
    assert recipes["pos"]["default"].training is None


def test_asking_for_epochs_overrides_a_recipes_steps():
    training = load_recipes(changes={"vitanet": {"training": {"epochs": 3}}})["vitanet"][
        "default"
    ].training
    assert (training.epochs, training.steps) == (3, None)


def test_a_snapshot_gives_back_the_same_experiment():
    experiment = Experiment.from_config({"seeds": 2})
    assert (
        Experiment.from_snapshot(experiment.save_snapshot()).model_dump() == experiment.model_dump()
    )
