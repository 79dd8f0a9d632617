"""SMPTE time codes, which name frames: at 29.97 and its kin they do not tell real seconds."""

import re

from labs.errors import InputError


def _frame_number(seconds: int, frames: int, nominal: int, drop_frame: bool) -> int:
    # Drop-frame counting skips two numbers (four at 59.94) each minute, except each tenth.
    minutes = seconds // 60
    skipped = nominal // 15 * (minutes - minutes // 10) if drop_frame and nominal % 30 == 0 else 0
    return seconds * nominal + frames - skipped


def seconds_until(typed: str, first: float, rate: float, drop_frame: bool) -> float:
    """The real time from a video's first frame to a typed time code, by the shorter way round.

    `first` is that frame's time code, as `corpus.video.probe` gives it.
    """
    nominal = max(1, round(rate))
    found = re.fullmatch(r"(\d\d?)[:.;](\d\d)[:.;](\d\d)[:.;,](\d\d)", typed.strip(), re.ASCII)
    if not found:
        raise InputError(
            "Write the time code as hours:minutes:seconds:frames, such as 10:42:07:12."
        )
    hours, minutes, seconds, frames = map(int, found.groups())
    if hours > 23 or minutes > 59 or seconds > 59 or frames >= nominal:
        raise InputError(f"{typed} is no time code at the video's {nominal} frames a second.")
    wanted = _frame_number(hours * 3600 + minutes * 60 + seconds, frames, nominal, drop_frame)
    begins = _frame_number(*divmod(round(first * nominal), nominal), nominal, drop_frame)
    day = _frame_number(24 * 3600, 0, nominal, drop_frame)
    ntsc = nominal / 1.001
    exact = ntsc if abs(rate - ntsc) < abs(rate - nominal) else nominal
    return ((wanted - begins + day // 2) % day - day // 2) / exact
