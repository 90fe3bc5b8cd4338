"""One run at a time in an experiment's folder, with no `--unlock` after a crash."""

from pathlib import Path
from typing import IO

from vitalflow.errors import UserError
from vitalflow.experiment.paths import Paths
from vitalflow.locks import hold

_SNAKEMAKE_LOCKS = Path(".snakemake", "locks")


def lock_experiment(paths: Paths, dry_run: bool) -> IO[bytes] | None:
    """A dry run may look on while another run works, and keeps no lock."""
    lock = hold(paths.root / ".lock", wait=False)
    if lock is None and not dry_run:
        raise UserError(
            f"another run is using {paths.root}; wait for it, look on with --dry-run, "
            "or choose another `experiment`"
        )
    if lock:
        _clear_locks_of_dead_runs(paths)
        if dry_run:
            lock.close()
    return lock


def _clear_locks_of_dead_runs(paths: Paths) -> None:
    """Snakemake's locks are pairs of lists of files, which a killed run leaves behind."""
    own = f"\n{paths.root.as_posix()}/".encode()
    locks = list(_SNAKEMAKE_LOCKS.glob("*.lock"))
    dead = {path.name.partition(".")[0] for path in locks if own in b"\n" + path.read_bytes()}
    for path in locks:
        if path.name.partition(".")[0] in dead:
            path.unlink()
