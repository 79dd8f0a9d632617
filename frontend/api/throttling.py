"""Limits that stop a runaway script, and that a download of any size stays below.

Each web process counts in its own memory, so they cost no query and need no Redis.
"""

import threading
import time
from collections import Counter, OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

REMEMBERED = 10_000  # callers

_lock = threading.Lock()
_allowances: OrderedDict[object, tuple[float, float]] = OrderedDict()  # requests left, and when
_streams: Counter[object] = Counter()


class Allowance(BaseThrottle):
    """A token bucket for each account, or for each address of those who have none."""

    def allow_request(self, request: Request, view: Any) -> bool:
        known = request.user.is_authenticated
        caller = request.user.pk if known else self.get_ident(request)
        most, per_second = settings.API_ALLOWANCES["account" if known else "anonymous"]
        with _lock:
            now = time.monotonic()
            left, then = _allowances.pop(caller, (most, now))
            left = min(most, left + (now - then) * per_second)
            _allowances[caller] = (left - 1 if left >= 1 else left, now)
            if len(_allowances) > REMEMBERED:
                _allowances.popitem(last=False)
        self.seconds = float((1 - left) / per_second)
        return bool(left >= 1)

    def wait(self) -> float:
        return self.seconds


@contextmanager
def streaming(caller: object) -> Iterator[None]:
    """Each table on its way holds one of the threads that raters need too."""
    with _lock:
        if _streams[caller] >= settings.API_STREAMS:
            raise Throttled(5, f"An account downloads {settings.API_STREAMS} tables at once.")
        _streams[caller] += 1
    try:
        yield
    finally:
        with _lock:
            _streams[caller] -= 1
