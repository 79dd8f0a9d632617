"""What the participant's browser reports about a trial's playback."""

from collections.abc import Mapping

EVIDENCE = {
    "load_ms": "waiting for the clip",
    "watch_ms": "from the clip's start to its first end",
    "answer_ms": "from then until the answers were sent",
    "replays": "further viewings",
    "stalls": "times that playback halted by itself",
    "dropped_frames": "frames that the device did not draw",
    "hidden": "times that the tab was hidden",
    "width": "of the video on screen, in CSS pixels",
}
_MOST = 10**9


def clean_evidence(raw: object) -> dict[str, int]:
    """What is not a plain count is left out: evidence never costs anyone their rating."""
    given = raw if isinstance(raw, Mapping) else {}
    counts = {name: given.get(name) for name in EVIDENCE}
    return {name: n for name, n in counts.items() if type(n) is int and 0 <= n <= _MOST}
