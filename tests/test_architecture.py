import subprocess
import sys
from pathlib import Path

import vitalflow
from vitalflow.experiment.fingerprints import modules_reached

PACKAGE = Path(vitalflow.__file__).parent
# A package may import only those on lower lines, directly or not.
LAYERS = [
    ["steps", "commands"],
    ["estimation"],
    ["training", "reporting", "simulation"],
    ["methods", "scoring"],
    ["video", "radar", "datasets"],
    ["signals"],
]


def test_imports_point_one_way():
    for height, layer in enumerate(LAYERS):
        above = {package for higher in LAYERS[:height] for package in higher}
        for path in (path for package in layer for path in (PACKAGE / package).rglob("*.py")):
            module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
            assert not {name.split(".")[1] for name in modules_reached(module)} & above, module


def test_planning_imports_no_heavy_library(tmp_path):
    script = (
        "import sys; from vitalflow.experiment.workflow import Experiment, Plan;"
        "Plan(Experiment.from_config({})).report().fingerprint;"
        "print(*{'torch', 'pandas', 'scipy', 'cv2', 'av', 'neurokit2'} & sys.modules.keys())"
    )
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True
    )
    assert result.stdout.strip() == b""
