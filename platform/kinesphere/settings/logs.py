"""What is logged, and how."""

import sys
from typing import Any

from kinesphere.settings.environment import env

_jobs = "INFO" if env.bool("KINESPHERE_LOG_JOBS", False) else "WARNING"

LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"discreet": {"()": "labs.logs.Discreet"}},
    "formatters": {"lines": {"()": "labs.logs.Lines", "readable": sys.stderr.isatty()}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "lines", "filters": ["discreet"]}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "_granian": {"handlers": [], "level": "ERROR", "propagate": True},
        "labs.working": {"level": _jobs},
    },
}
