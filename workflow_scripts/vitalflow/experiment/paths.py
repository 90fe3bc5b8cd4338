"""Where each step writes, below `results/<experiment>/`. Braces are Snakemake's wildcards."""

from pathlib import Path

RESULTS = Path("results")
HASH_CACHE = RESULTS / ".cache" / "content.json"
CARD_LOCKS = RESULTS / ".cache" / "cards"

_RUN = "{method}/{variant}/{modality}/{train_set}"
_PATTERNS = {
    "simulate": "simulated/{dataset}/{subject}",
    "prepare_video": "prepared/{dataset}/{camera}/{subject}",
    "prepare_radar": "prepared/{dataset}/mmwave/{subject}",
    "stmap": "stmaps/{stmap}/{dataset}/{camera}/{subject}",
    "reference": "references/{dataset}/{medium}/{subject}.parquet",
    "check_exclusions": "prepared/{dataset}/{modality}.json",
    "split": "splits/{dataset}/{division}{seed}.json",
    "bundle": ".bundles/{bundle}",
    "download": "weights/imagenet/resnet18.safetensors",
    "download_tracker": "weights/face_mesh/files.json",
    "import_weights": "weights/{weights}.safetensors",
    "train": f"models/{_RUN}/seed{{seed}}.safetensors",
    "predict": f"predictions/{_RUN}/seed{{seed}}/{{test_set}}.parquet",
    "predict_validation": f"validation/{_RUN}/seed{{seed}}/{{test_set}}.parquet",
    "embed": f"embeddings/{_RUN}/seed{{seed}}/{{test_set}}.parquet",
    "apply": "predictions/{method}/{variant}/{modality}/{test_set}.parquet",
    "windows": "windows/{dataset}/{modality}/{protocol}/{reference}.parquet",
    "score": f"scores/{{test_set}}/{{protocol}}/{{reference}}/{_RUN}/seed{{seed}}.parquet",
    "fuse": "scores/fused/{table}/seed{seed}.parquet",
    "audit": "audits/{dataset}/{protocol}/{audit}.parquet",
    "cost": "costs/{method}/{variant}/{modality}.json",
    "census": "census/{dataset}.json",
    "figure": "figures/{figure}.png",
    "contact_sheet": "contact_sheets/{dataset}/{camera}/{subject}.jpg",
    "report": "report.html",
    "table": "tables/{table}.parquet",
}
# These write a folder, and the others a file.
FOLDER_STEPS = ("simulate", "prepare_video", "prepare_radar", "stmap")
HIBA_FIGURES = [f"hiba_figure{number}" for number in (1, 3, 4, 5, 7, 8)]
FIGURES = ["figure2", "figure3", *HIBA_FIGURES, "fusion_coverage"]
_GROUPS = ["default", "paper", "everything", "studies", "hiba_figures", "contact_sheets"]
RESERVED_NAMES = {*_PATTERNS, *FIGURES, *_GROUPS, "write_report"}


class Paths:
    """A workflow that imports this one may give a `prefix`. Snakemake adds it to patterns and
    names itself, so only paths have it."""

    def __init__(self, experiment: str, prefix: str = "") -> None:
        self._prefix = Path(prefix)
        self._named_root = (RESULTS / experiment).as_posix()
        self.root = self._prefix / self._named_root

    def pattern(self, step: str) -> str:
        return f"{self._named_root}/{_PATTERNS[step]}"

    def log_pattern(self, step: str) -> str:
        return f"{self._named_root}/logs/{_PATTERNS[step].partition('.')[0]}.log"

    def name(self, path: Path) -> str:
        return path.as_posix().removeprefix(f"{self._prefix.as_posix()}/")

    def output(self, step: str, **wildcards: object) -> Path:
        return Path(self._prefix, self.pattern(step).format(**wildcards))

    def beside_table(self, folder: str, table: str) -> Path:
        """A table's `exclusions` or `comparisons`."""
        return self.root / folder / f"{table}.csv"

    def record(self, output: Path) -> Path:
        """Holds the fingerprint, time and memory of the job that made `output`."""
        return self._of_job(output, "json")

    def lock(self, output: Path) -> Path:
        return self._of_job(output, "lock")

    def unfinished(self, output: Path) -> Path:
        """Where a job keeps its state between attempts. Snakemake would delete an output."""
        return self._of_job(output, "unfinished")

    def _of_job(self, output: Path, suffix: str) -> Path:
        return Path(f"{self.root}/.jobs{str(output).removeprefix(str(self.root))}.{suffix}")
