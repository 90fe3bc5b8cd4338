"""Where each step writes, below `results/<experiment>/`. Braces are Snakemake's wildcards."""

from pathlib import Path

RESULTS = Path("results")
HASH_CACHE = RESULTS / ".cache" / "content.json"

_RUN = "{method}/{variant}/{modality}/{train_set}"
_PATTERNS = {
    "simulate": "simulated/{dataset}/{subject}",
    "prepare_video": "prepared/{dataset}/{camera}/{subject}",
    "prepare_radar": "prepared/{dataset}/mmwave/{subject}",
    "stmap": "stmaps/{stmap}/{dataset}/{camera}/{subject}",
    "reference": "references/{dataset}/{medium}/{subject}.parquet",
    "split": "splits/{dataset}/{division}{seed}.json",
    "bundle": ".bundles/{bundle}",
    "download": "weights/imagenet/resnet18.safetensors",
    "import_weights": "weights/{weights}.safetensors",
    "train": f"models/{_RUN}/seed{{seed}}.safetensors",
    "predict": f"predictions/{_RUN}/seed{{seed}}/{{test_set}}.parquet",
    "embed": f"embeddings/{_RUN}/seed{{seed}}/{{test_set}}.parquet",
    "apply": "predictions/{method}/{variant}/{modality}/{test_set}.parquet",
    "windows": "windows/{dataset}/{modality}/{protocol}/{reference}.parquet",
    "score": f"scores/{{test_set}}/{{protocol}}/{{reference}}/{_RUN}/seed{{seed}}.parquet",
    "audit": "audits/{dataset}/{protocol}/{audit}.parquet",
    "cost": "costs/{method}/{variant}/{modality}.json",
    "census": "census/{dataset}.json",
    "figure": "figures/{figure}.png",
    "contact_sheet": "contact_sheets/{dataset}/{camera}/{subject}.jpg",
    "report": "report.html",
    "table": "tables/{table}.parquet",
}
HIBA_FIGURES = [f"hiba_figure{number}" for number in (1, 3, 4, 5, 7, 8)]
FIGURES = ["figure2", "figure3", *HIBA_FIGURES]
_GROUPS = ["default", "paper", "everything", "hiba_figures", "contact_sheets"]
RESERVED_NAMES = {*_PATTERNS, *FIGURES, *_GROUPS, "write_report"}


class Paths:
    def __init__(self, experiment: str) -> None:
        self.root = RESULTS / experiment

    def pattern(self, step: str) -> str:
        return f"{self.root.as_posix()}/{_PATTERNS[step]}"

    def log_pattern(self, step: str) -> str:
        return f"{self.root.as_posix()}/logs/{_PATTERNS[step].partition('.')[0]}.log"

    def output(self, step: str, **wildcards: object) -> Path:
        return Path(self.pattern(step).format(**wildcards))

    def beside_table(self, folder: str, table: str) -> Path:
        """A table's `exclusions` or `comparisons`."""
        return self.root / folder / f"{table}.csv"

    def record(self, output: Path) -> Path:
        """Holds the fingerprint of the job that last made `output`."""
        return self.root / ".fingerprints" / output.relative_to(self.root)
