"""What one file may hold. Each limit sits above real use: an hour at 240 Hz is 864,000 frames."""

from corpus.motion.model import MotionError

MAX_BYTES = 4 * 2**30
MAX_HEADER_BYTES = 2**21
MAX_FRAMES = 2_000_000
MAX_JOINTS = 2_000  # or markers
MAX_POSITIONS = 300_000_000  # frames times joints
MAX_NESTING = 100
MIN_RATE, MAX_RATE = 1.0, 10_000.0
MAX_VALUE = 1e9  # exporters write larger numbers only to say "missing"


def check_count(count: float, limit: int, what: str) -> None:
    if count > limit:
        raise MotionError(f"the file has more than {limit:,} {what}, which is the limit")
