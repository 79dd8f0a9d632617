"""One process at a time writes or removes a stimulus's files."""

import fcntl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from labs import files


@contextmanager
def holding(key: str, waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Wait for the key's lock. The system frees a file lock at once when its holder is killed."""
    # Keys share 4,096 lock files, which stay: removing one that is waited for would make two.
    name = files.path(f"locks/{key[:3]}")
    name.parent.mkdir(parents=True, exist_ok=True)
    with name.open("ab") as lock:
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                waiting()
                time.sleep(0.02)
        yield
