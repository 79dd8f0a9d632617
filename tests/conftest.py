import os
from dataclasses import dataclass

import pytest
from django.db import connection
from hypothesis import settings as hypothesis_settings

from benchmarks import realdata
from labs import working
from labs.models import Lab, Role, User
from tests import factories

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=25, database=None
)
hypothesis_settings.load_profile("seeded")


def unavailable(reason):
    """Skip a test that lacks something, except in CI, where everything must be there."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def pytest_configure(config):
    config.addinivalue_line("markers", "once: the database makes no difference, so CI runs it once")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        uses_database = {"db", "transactional_db"} & set(item.fixturenames)
        if (
            uses_database
            and "page" not in item.fixturenames
            and not item.get_closest_marker("once")
        ):
            item.add_marker(pytest.mark.services)


@pytest.fixture(scope="session")
def real_data():
    """Call it with a corpus's name for the folder of its unpacked files."""
    if realdata.source() is None:
        unavailable(realdata.MISSING)
    return realdata.unpacked


@dataclass
class Cast:
    lab: Lab
    owner: User
    experimenter: User
    analyst: User
    outsider: User  # the owner of another lab


@pytest.fixture
def cast(db, settings, tmp_path, monkeypatch):
    if connection.in_atomic_block:
        # A heartbeat has a connection of its own, which would wait for the test's transaction.
        monkeypatch.setattr(working, "HEARTBEAT_SECONDS", 3600)
    settings.MEDIA_ROOT = tmp_path / "stored"
    lab, other = Lab.objects.create(name="Ours"), Lab.objects.create(name="Theirs")
    members = [factories.member(lab, role, role.label.lower()) for role in reversed(Role)]
    return Cast(lab, *members, factories.member(other, Role.OWNER, "outsider"))


@pytest.fixture(scope="session")
def takes(tmp_path_factory):
    """A folder of eight made-up takes with their labels.csv. Tests must leave it as it is."""
    from corpus.motion.synthetic import write_corpus

    folder = tmp_path_factory.mktemp("takes")
    write_corpus(
        folder, actors=2, rate=30, emotions=("anger", "sadness"), actions=("walk", "knock")
    )
    return folder


@pytest.fixture
def corpus(cast, takes):
    return factories.imported(cast.lab, takes).corpus


@pytest.fixture
def study(corpus):
    """Running, with 8 clips, 2 ratings a clip and 4 clips a rater."""
    return factories.launched(corpus)


@pytest.fixture
def console(client, cast):
    """A client signed in as the experimenter."""
    client.force_login(cast.experimenter)
    return client
