import uuid

import pytest
from django.core.management import call_command

from kinesphere.backups.restoring import restore
from kinesphere.backups.writing import back_up


class Site:
    """The tests' own installation."""

    def __init__(self, settings, folder):
        self.settings, self.folder = settings, folder

    def back_up(self, progress=lambda *_: None):
        archive = self.folder / f"{uuid.uuid4().hex}.tar"
        back_up(archive, progress)
        return archive

    def empty(self, bucket=None):
        call_command("flush", interactive=False, verbosity=0)
        self.settings.MEDIA_ROOT, self.settings.BUCKET = self.folder / uuid.uuid4().hex, bucket

    def restore(self, archive):
        return restore(archive, lambda *_: None)


@pytest.fixture
def site(transactional_db, settings, tmp_path):
    settings.MEDIA_ROOT, settings.HOME = tmp_path / "stored", tmp_path
    return Site(settings, tmp_path)
