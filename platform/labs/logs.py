"""What may reach a log."""

import logging
import traceback


class Discreet(logging.Filter):
    """Say where a fault arose, but not its message or address: they may hold a name or a secret."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name == "django.request":
            match = getattr(getattr(record, "request", None), "resolver_match", None)
            record.msg, record.args = "error at /%s", (match.route if match else "...",)
        if record.exc_info and record.exc_info[0]:
            kind, _, trail = record.exc_info
            record.exc_text = "".join(traceback.format_tb(trail)) + kind.__name__
            record.exc_info = None
        return True
