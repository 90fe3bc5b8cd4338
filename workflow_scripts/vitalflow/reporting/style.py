"""The look of every figure."""

import base64
import math
from io import BytesIO

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

INK, MUTED, RULE = "#1f2933", "#7b8794", "#e4e7eb"
# Okabe and Ito's colours, which stay apart for colour-blind readers.
PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]
MODALITY_COLOURS = dict(zip(["rgb", "nir", "mmwave", "rgb+mmwave"], PALETTE, strict=False))
WIDTH_IN = 10.0

mpl.rcParams.update(
    {
        "font.size": 9,
        "text.color": INK,
        "axes.titlesize": 9,
        "axes.titlelocation": "left",
        "axes.edgecolor": MUTED,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "grid.color": RULE,
        "axes.axisbelow": True,
        "legend.frameon": False,
        # A dollar sign in a name is text, not mathematics.
        "text.parse_math": False,
        "svg.hashsalt": "vitalflow",
    }
)


def panels(
    count: int, columns: int, height_in: float, simulated: bool
) -> tuple[Figure, list[Axes]]:
    """A grid of panels, each `height_in` tall. Simulated data says so on the figure itself."""
    rows = math.ceil(count / columns)
    figure = Figure((WIDTH_IN, rows * height_in + 0.2), layout="constrained")
    if simulated:
        figure.suptitle("Simulated data", x=1, ha="right", fontsize=8, color=PALETTE[1])
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def data_uri(figure: Figure) -> str:
    svg = BytesIO()
    figure.savefig(svg, format="svg", dpi=150, metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
