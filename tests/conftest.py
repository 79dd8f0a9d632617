import os

import pytest
from hypothesis import settings

from benchmarks import realdata

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def unavailable(reason):
    """Skip a test that lacks something, except in CI, where everything must be there."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def real_data():
    """Call it with a corpus's name for the folder of its unpacked files."""
    if realdata.source() is None:
        unavailable(realdata.MISSING)
    return realdata.unpacked
