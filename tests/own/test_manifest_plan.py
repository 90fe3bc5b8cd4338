import pytest

from tests.own.sheets import blank_video, changed, fingerprints_of, planned, write
from vitalflow.errors import UserError
from vitalflow.experiment.rows import planned_rows


def rows_of(plan, table):
    return {row.declared.method: row for row in planned_rows(plan.experiment, table)}


def test_the_ready_table_follows_the_sheet(lines):
    plan = planned()
    table = plan.experiment.tables[plan.experiment.default_table]
    assert (table.tasks, table.group_by, table.protocol) == (["hr"], ["room_light"], None)
    rows = rows_of(plan, "manifest")
    assert list(rows) == ["constant", "green", "chrom", "pos"]
    assert {row.seeds for row in rows.values()} == {(0,)}
    assert rows_of(planned(methods=["pos", "physnet"]), "manifest")["physnet"].seeds == (*range(5),)


def test_single_rates_are_scored_per_recording(lines, tmp_path):
    write(tmp_path, {"sheet.csv": "subject,rgb,hr,rr\na,v0.mp4,60,12\nb,v1.mp4,70,"})
    table = planned().experiment.tables["manifest"]
    assert (table.tasks, table.protocol) == (["hr", "rr"], "recording")


def test_an_edit_reruns_exactly_what_depends_on_it(lines, tmp_path):
    def rerun(files):
        before = fingerprints_of("manifest", methods=["pos", "physnet"])
        write(tmp_path, files)
        return changed(before, fingerprints_of("manifest", methods=["pos", "physnet"]))

    def of_step(step, keys):
        return [key[-1] for key in keys if key[0] == step]

    assert (
        rerun({"sheet.csv": "Title\n" + "\n".join([lines[0], *lines[:0:-1]]).replace(",", ";")})
        == set()
    )
    lines[1] = lines[1].replace("Bright", "Dark")
    assert {key[0] for key in rerun({"sheet.csv": "\n".join(lines)})} == {
        "windows",
        "score",
        "table",
    }
    lines[2] = lines[2].replace("60", "64")
    for files, subject in [({"sheet.csv": "\n".join(lines)}, "s1"), ({"p2.csv": "5\n6\n"}, "s2")]:
        keys = rerun(files)
        assert (of_step("reference", keys), of_step("prepare_video", keys)) == ([subject], [])
        assert len(of_step("train", keys)) == 4 and not of_step("apply", keys)
    assert of_step("prepare_video", rerun({"v3.mp4": blank_video(20)})) == ["s3"]


def test_conditions_can_be_named_as_the_sheet_spells_them(lines):
    table = {"title": "T", "rows": ["pos"], "group_by": ["Room light", "task"], "train_set": "dim"}
    dim = {"datasets": "manifest", "where": {"Room Light": "dark"}}
    plan = planned(tables={"mine": table}, training_sets={"dim": dim})
    assert plan.experiment.tables["mine"].group_by == ["room_light", "task_condition"]
    assert plan.settings.training_sets["dim"].where == {"room_light": ["Dark"]}
    assert rows_of(plan, "mine")["pos"].seeds
    with pytest.raises(UserError, match="did you mean 'room_light'"):
        planned(tables={"mine": table | {"group_by": ["light"], "train_set": "none"}})
    with pytest.raises(UserError, match="did you mean 'Dark'"):
        planned(training_sets={"dim": dim | {"where": {"room_light": "drak"}}})


def test_folds_balance_a_condition(lines):
    experiment = planned(manifest={"balance": "Room light"}).experiment
    for fold in range(5):
        tested = experiment.divide("manifest", "folds", fold)["test"]
        assert sorted(int(name[1:]) % 2 for name in tested) == [0, 1]


def test_stated_folds_are_used_or_refused(lines, tmp_path):
    sheet = [f"{lines[0]},Fold", *(f"{line},{1 + (at > 2)}" for at, line in enumerate(lines[1:]))]
    write(tmp_path, {"sheet.csv": "\n".join(sheet)})
    assert planned(folds=2).experiment.divide("manifest", "folds", 0)["test"] == ["s0", "s1", "s2"]
    with pytest.raises(UserError, match="its folds are 1, 2"):
        planned()


def test_a_manifest_can_stand_for_a_papers_dataset(lines):
    plan = planned(manifest={"stands_for": "physdrive"})
    row = rows_of(plan, "table2")["rhythmnet"]
    assert (row.train_set, row.test_set, len(row.seeds)) == ("manifest", "manifest", 5)
    for name, table in plan.experiment.tables.items():
        if table.has_runs:
            for row in planned_rows(plan.experiment, name):
                assert "physdrive" not in row.note.replace("-for-physdrive", ""), name
                assert not (row.seeds and row.declared.published)
    assert plan.report().fingerprint


def test_a_manifest_can_be_tested_across_datasets(lines, tmp_path):
    labels = "1 2\n60 60\n0 1\n"
    for number in range(1, 4):
        folder = f"ubfc/subject{number}"
        write(tmp_path, {f"{folder}/vid.avi": str(number), f"{folder}/ground_truth.txt": labels})
    rows = [
        {"method": "physnet", "train_set": a, "test_set": b}
        for a, b in [("ubfc", "manifest"), ("manifest", "ubfc")]
    ]
    datasets = {"manifest": "sheet.csv", "ubfc": "ubfc"}
    plan = planned(datasets=datasets, tables={"across": {"title": "T", "rows": rows}})
    assert all(row.seeds for row in planned_rows(plan.experiment, "across"))
    write(tmp_path, {"sheet.csv": "subject,rgb\nx,ubfc/subject1/vid.avi"})
    with pytest.raises(UserError, match="is in both manifest and ubfc"):
        planned(datasets=datasets)
