"""What all figures share. Colours stay apart under the common kinds of colour blindness."""

import matplotlib as mpl

INK, MUTED, FAINT, ACCENT = "#22272e", "#6b737c", "#dfe2e6", "#1f5f8b"
# Okabe and Ito's palette without its yellow. Shapes repeat the colours' message in grey print.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#888888")
MARKERS = "osD^vPX*<>"

STYLE: "dict[mpl.typing.RcKeyType, object]" = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans"],
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,  # labels are users' text
    "svg.fonttype": "none",  # text stays text, in any script that the reader's fonts have
    "svg.hashsalt": "kinesphere",
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,  # spares the search for a free place, which is slow
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "grid.linewidth": 0.7,
    "legend.frameon": False,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    **dict.fromkeys(
        ("axes.spines.top", "axes.spines.right", "axes.spines.left", "axes.spines.bottom"), False
    ),
}


def short(labels: list[str], most: int = 40) -> list[str]:
    return [text if len(text) <= most else f"{text[: most - 1]}…" for text in map(str, labels)]


def inches(labels: list[str]) -> float:
    """About how wide the longest of these tick labels is."""
    return 0.072 * max(map(len, short(labels)), default=0)


def look(series: int) -> tuple[str, str]:
    """The colour and marker of a figure's nth series."""
    return COLOURS[series % len(COLOURS)], MARKERS[series % len(MARKERS)]
