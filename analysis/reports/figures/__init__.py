"""Figures drawn from a report's data. A kind is a function from that data to a canvas."""

import threading
import warnings
from collections.abc import Callable
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure as Canvas

from analysis.reports.figures import estimates, grids, learning
from analysis.reports.figures.style import STYLE
from analysis.reports.model import Figure, plain

KINDS: dict[str, Callable[..., Canvas]] = {
    "confusion": grids.confusion,
    "heatmap": grids.heatmap,
    "dots": estimates.dots,
    "panels": estimates.panels,
    "lines": estimates.lines,
    "histogram": estimates.histogram,
    **learning.KINDS,
}

_UNDATED: dict[str, dict[str, None]] = {
    ".svg": {"Date": None, "Creator": None},
    ".pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
# matplotlib's settings are global, and a web server draws from several threads.
_DRAWING = threading.Lock()


def draw(figure: Figure, made_up: str, *outs: Path) -> None:
    """As SVG or PDF, by each path's suffix. It also sets `figure.area`.

    The notice on made-up data is part of the picture, so that it goes wherever that does.
    """
    with _DRAWING, mpl.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas = KINDS[figure.kind](**plain(figure.data))
        if made_up:
            canvas.suptitle(made_up, fontsize=7.5, color="#8a4b00")
        if engine := canvas.get_layout_engine():
            # Laid out once here; saving would do it for each file, after a rehearsal.
            engine.execute(canvas)
            canvas.set_layout_engine(None)
        for out in outs:
            canvas.savefig(out, metadata=_UNDATED[out.suffix])
        if figure.stimuli:
            box = canvas.axes[0].get_position()
            figure.area = [float(box.x0), float(1 - box.y1), float(box.width), float(box.height)]
