"""The real settings, in a home that lasts as long as the process."""

import os
from tempfile import TemporaryDirectory

_home = TemporaryDirectory(prefix="kinesphere-tests-")
os.environ["KINESPHERE_HOME"] = _home.name
# Tests never touch the services that a developer's own installation uses.
os.environ["DATABASE_URL"] = os.environ.get("KINESPHERE_TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = os.environ["KINESPHERE_URL"] = ""
os.environ["KINESPHERE_S3_URL"] = os.environ["EMAIL_URL"] = ""

from kinesphere.settings import *  # noqa: E402, F403
from kinesphere.settings import DATABASES, HOME  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, since threads share an in-memory database only in name.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
