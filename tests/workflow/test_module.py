"""Another Snakefile imports the workflow, as the manual shows."""

import subprocess
import sys

from tests.manual import code_block
from tests.workflow.running import read_table


def test_the_documented_import_builds_under_its_prefix_and_only_once(radar_download, tmp_path):
    (tmp_path / "PhysDrive").symlink_to(radar_download)
    (tmp_path / "Snakefile").write_text(code_block("docs/install.md", "module bench"))
    command = [sys.executable, "-m", "snakemake", "--cores", "2"]
    runs = [subprocess.run(command, cwd=tmp_path, capture_output=True, text=True) for _ in "12"]
    assert [run.returncode for run in runs] == [0, 0], runs[0].stderr
    assert "Nothing to be done" in runs[1].stderr
    table = read_table(tmp_path / "bench", "paper", "table2")
    assert table.query("method == 'radar-phase' and metric == 'mae'")["value"].notna().all()
    assert not (tmp_path / "results" / "paper").exists()
