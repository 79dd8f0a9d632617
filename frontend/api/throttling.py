"""A limit that stops a runaway script, and that a download of any size stays below.

Each web process counts in its own memory, so it costs no query and needs no Redis.
"""

import threading
import time
from collections import OrderedDict
from typing import Any

from django.conf import settings
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from frontend.network import network_of

REMEMBERED = 10_000  # callers

_lock = threading.Lock()
_allowances: OrderedDict[object, tuple[float, float]] = OrderedDict()  # requests left, and when


class Allowance(BaseThrottle):
    """A token bucket for each account, or for each address of those who have none."""

    def allow_request(self, request: Request, view: Any) -> bool:
        known = request.user.is_authenticated
        caller = request.user.pk if known else network_of(request)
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
