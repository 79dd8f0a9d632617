"""The mark that tells a made-up recording from a real one, whatever the file is called."""

import re

ROOT_NAME = "SyntheticHips"

_ROOT = re.compile(rb"\bROOT\s+" + ROOT_NAME.encode() + rb"\b", re.IGNORECASE)


def is_synthetic(data: bytes) -> bool:
    """Whether a file, or its first kilobyte, comes from the procedural generator."""
    # Without its zero bytes, a file that an editor saved as UTF-16 reads like any other.
    return _ROOT.search(data[:1024].replace(b"\0", b"")) is not None
