"""`vitalflow init`: a configuration to start from."""

import shlex
from pathlib import Path

from vitalflow.errors import UserError
from vitalflow.experiment.configuration import workflow_folder


def init(path: Path) -> None:
    starter = (workflow_folder() / "config" / "starter.yaml").read_bytes()
    try:
        with path.open("xb") as file:
            file.write(starter)
    except FileExistsError:
        raise UserError(f"{path} exists already; remove it or give another name") from None
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None
    print(f"Wrote {path}. Run it with: vitalflow run --configfile {shlex.quote(str(path))}")
