"""What callers may count on, in a folder and in a bucket."""

import errno
import importlib
import io
import os
import socket
import subprocess
import sys
import threading
import time
import uuid
from dataclasses import replace
from types import SimpleNamespace

import pytest
from django.db import connection

from frontend.delivery import send
from kinesphere.sweeping import Sweep
from labs import files, uploads
from labs.errors import InputError
from labs.storage import bucket, cache, folder, scratch
from studies.stimuli.locking import holding
from tests import buckets


@pytest.fixture
def machine(settings, tmp_path):
    """Call it with a name to be on that machine. All share a bucket, and no disk."""
    settings.BUCKET = buckets.empty()

    def move(name):
        settings.MEDIA_ROOT = tmp_path / name

    move("a")
    return move


@pytest.fixture(params=["folder", "bucket"])
def either(request, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    settings.BUCKET = buckets.empty() if request.param == "bucket" else None


def store(name, text):
    with files.saving() as draft_of:
        draft_of(name).write_text(text)


def on_disk(root):
    return sorted(path.read_text() for path in root.rglob("*") if path.is_file())


def test_files_and_folders_are_stored_read_and_removed(either):
    with files.saving() as draft_of:
        (draft_of("labs/r") / "inner").mkdir(parents=True)
        (draft_of("labs/r") / "inner/é + %20?.csv").write_text("one")
        (draft_of("labs/r") / "b").touch()
        draft_of("labs/r2").write_text("beside")
    assert files.listed("labs/r") == {"b": 0, "inner/é + %20?.csv": 3}
    assert (files.path("labs/r/") / "inner/é + %20?.csv").read_text() == "one"
    assert [files.exists(n) for n in ("labs/r", "labs/r/b", "labs/r/i")] == [True, True, False]
    wanted = {f"labs/r{number}" for number in range(60)}
    assert files.missing(wanted) == wanted - {"labs/r2"}
    files.remove("labs/r/b")
    assert [path.name for path in files.path("labs/r").iterdir()] == ["inner"]
    for name in ("labs/r/", "labs/never"):
        files.remove(name)
        assert (files.exists(name), files.path(name).exists()) == (False, False)
    assert (files.size("labs/r2"), files.path("labs/r2").read_text()) == (6, "beside")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux")  # noqa: PTH110
def test_a_full_disk_is_named_and_the_earlier_file_stands(either, settings):
    def write():
        with files.saving() as draft_of:
            draft_of("labs/a").symlink_to("/dev/full")
            draft_of("labs/a").write_text("new")

    store("labs/a", "old")
    with pytest.raises(files.StorageError, match="disk for stored files is full") as raised:
        write()
    assert (raised.value.errno, files.path("labs/a").read_text()) == (errno.ENOSPC, "old")
    assert not list((settings.MEDIA_ROOT / files.SCRATCH).iterdir())


def test_the_sweep_takes_a_killed_process_s_drafts_and_no_others(settings, tmp_path, monkeypatch):
    settings.MEDIA_ROOT = tmp_path
    monkeypatch.setattr(scratch, "YOUNG_SECONDS", -1)
    script = (
        "import pathlib, sys; from labs.storage import scratch\n"
        "with scratch.folder(pathlib.Path(sys.argv[1])) as at:\n"
        "    (at / 'draft').write_text('half'); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], **pipes) as writer:
        writer.stdout.readline()
        files.remove_stale()
        assert "half" in on_disk(tmp_path)
        writer.kill()
    files.remove_stale()
    assert on_disk(tmp_path) == []


def test_an_upload_that_was_never_submitted_goes(either, monkeypatch):
    store("uploads/1-a/x", "left")
    store("labs/x", "kept")
    for stale in (3600, -3600):
        assert files.exists("uploads/1-a")
        bucket.bucket_at.cache_clear()
        monkeypatch.setattr(files, "_next_sweep", 0)
        for module in (bucket, folder):
            monkeypatch.setattr(module, "STALE_SECONDS", stale)
        files.remove_stale()
    assert (files.exists("uploads/1-a"), files.exists("labs/x")) == (False, True)


def test_no_machine_serves_what_another_has_replaced_or_removed(machine, rf, tmp_path):
    def served(where):
        machine(where)
        response = send(rf.get("/"), "labs/a.csv")
        return response.getvalue(), response["ETag"]

    store("labs/a.csv", "first")
    assert served("b") == served("c")
    machine("a")
    store("labs/a.csv", "other")  # of the same size, and most likely in the same second
    assert served("b")[0] == b"other"
    machine("a")
    files.remove("labs/a.csv")
    machine("b")
    assert not files.path("labs/a.csv").exists()
    assert on_disk(tmp_path / "b") == []


def test_a_removed_file_leaves_a_machine_that_never_asks_again(machine, tmp_path, monkeypatch):
    for name in ("labs/a", "uploads/1-gone/x", "uploads/1-in-use/x"):
        store(name, name)
    machine("b")
    for name in ("labs/a", "uploads/1-gone", "uploads/1-in-use"):
        files.path(name)
    machine("a")
    files.remove("labs/a")
    files.remove("uploads/1-gone")
    machine("b")
    monkeypatch.setattr(cache, "IDLE_SECONDS", 0)
    monkeypatch.setattr(files, "_next_sweep", 0)
    Sweep(whole=False).turn()
    assert on_disk(tmp_path / "b") == ["uploads/1-in-use/x"]


def test_the_cache_keeps_the_latest_used_within_its_limit(machine, settings, monkeypatch):
    settings.BUCKET = replace(settings.BUCKET, cache_bytes=25)
    monkeypatch.setattr(cache, "IN_USE_SECONDS", 0)
    for letter in "abcd":
        store(f"labs/{letter}", letter * 10)
    for letter in "abacad":
        files.path(f"labs/{letter}")
    assert on_disk(settings.MEDIA_ROOT) == [letter * 10 for letter in "acd"]


def test_a_large_file_goes_in_parts(machine, monkeypatch):
    for size in ("multipart_threshold", "multipart_chunksize"):
        monkeypatch.setattr(bucket._PARTS, size, 5 * 2**20)
    store("labs/large", "0123456789" * 600_000)
    assert files.path("labs/large").read_text() == "0123456789" * 600_000
    assert files.store().entry("labs/large") == next(files.store().under("labs"))


def test_a_bucket_that_is_down_is_not_taken_for_an_empty_one(machine, settings, monkeypatch):
    monkeypatch.setattr("botocore.endpoint.time", SimpleNamespace(sleep=lambda _: None))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{closed.getsockname()[1]}"
        settings.BUCKET = replace(settings.BUCKET, endpoint=endpoint)
        for ask in (files.exists, files.path, files.remove):
            with pytest.raises(files.StorageError, match=r"^the storage bucket cannot be reached"):
                ask("labs/a")
        with pytest.raises(files.StorageError):
            uploads.receive(SimpleNamespace(pk=1), uuid.uuid4(), "a.bvh", io.BytesIO(b"x"), 1)
        monkeypatch.setattr(files, "_next_sweep", 0)
        files.remove_stale()


def test_a_misspelt_bucket_is_named(machine, settings):
    settings.BUCKET = replace(settings.BUCKET, bucket="never-made")
    with pytest.raises(files.StorageError, match="NoSuchBucket"):
        files.exists("labs/a")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("KINESPHERE_S3_URL", "https://bucket", "must look like s3://bucket"),
        ("KINESPHERE_S3_ENDPOINT", "", "needs KINESPHERE_S3_ENDPOINT"),
        ("KINESPHERE_S3_SECRET_KEY", "", "needs KINESPHERE_S3_SECRET_KEY"),
        ("KINESPHERE_CACHE_GB", "lots", "must be a number"),
        ("boto3", None, "needs the s3 extra"),
    ],
)
def test_settings_that_cannot_work_are_refused(monkeypatch, name, value, message):
    from kinesphere.settings import storage

    address = buckets.empty(10 * 2**30)
    for pair in buckets.variables(address).items():
        monkeypatch.setenv(*pair)
    assert address == importlib.reload(storage).BUCKET
    monkeypatch.setitem(sys.modules if value is None else os.environ, name, value)
    with pytest.raises(InputError, match=message):
        importlib.reload(storage)


def test_one_at_a_time_holds_a_stimulus_s_lock(transactional_db, machine):
    order = []

    def second():
        with holding("key", lambda: order.append("waits")):
            order.append("second")
        connection.close()

    with holding("key"):
        if connection.vendor == "postgresql":
            machine("b")
        thread = threading.Thread(target=second)
        thread.start()
        while not order:
            time.sleep(0.01)
        order.append("first")
    thread.join()
    assert [step for step in order if step != "waits"] == ["first", "second"]
