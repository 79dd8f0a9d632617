"""Stored files in an S3 bucket. No local copy is used before the bucket has confirmed it."""

import errno
import os
import threading
import time
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import cache
from io import RawIOBase
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeVar, cast

import boto3
from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from botocore.session import Session

from labs.errors import InputError
from labs.storage.base import STALE_SECONDS, UPLOADS, Address, Entry, StorageError
from labs.storage.cache import Cache, confirm
from labs.storage.folder import delete, walk

AT_ONCE = 8  # requests
_SURVEY_SECONDS = 3600
_PARTS = TransferConfig(multipart_threshold=64 * 2**20, multipart_chunksize=16 * 2**20)

Item = TypeVar("Item")


@cache
def connect(address: Address) -> Any:
    """From the address alone: no profile, no search for credentials, no default endpoint."""
    empty = (None, None, os.devnull, None)  # no setting, no variable, and this as the default
    unread = {"profile": (None,) * 4, "config_file": empty, "credentials_file": empty}
    session: Any = boto3.Session(botocore_session=Session(session_vars=unread))
    return session.client(
        "s3",
        endpoint_url=address.endpoint,
        region_name=address.region,
        aws_access_key_id=address.access_key,
        aws_secret_access_key=address.secret_key,
        config=Config(
            # "auto", which a variable can choose, would ask the instance's metadata address.
            defaults_mode=cast(Any, "standard"),
            signature_version="s3v4",
            connect_timeout=5,
            read_timeout=60,
            retries={"mode": "standard", "total_max_attempts": 3},
            max_pool_connections=64,
            # Many servers other than Amazon's refuse the newer checksums.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        ),
    )


@contextmanager
def _asking() -> Iterator[None]:
    """The SDK's own messages hold keys, which may hold a name."""
    try:
        yield
    except (BotoCoreError, Boto3Error, ClientError) as error:
        cause = error.__context__ if isinstance(error, Boto3Error) else error
        if not isinstance(cause, ClientError):
            text = f"the storage bucket cannot be reached ({type(error).__name__})"
            raise StorageError(errno.EIO, text) from error
        code = cause.response.get("Error", {}).get("Code")
        if code in ("404", "NoSuchKey"):
            raise FileNotFoundError(errno.ENOENT, "The bucket has no such file") from None
        raise StorageError(errno.EIO, f"the storage bucket refuses ({code})") from error


def _each(work: Callable[[Item], None], items: Iterable[Item]) -> None:
    with ThreadPoolExecutor(AT_ONCE) as pool:
        list(pool.map(work, items))


def _entry(name: str, size: int, facts: Mapping[str, Any]) -> Entry:
    # The bucket's times are whole seconds. The fraction tells apart contents of the same second.
    fraction = zlib.crc32(facts["ETag"].strip('"').encode()) % 9_000_000 * 100
    return Entry(name, size, int(facts["LastModified"].timestamp()) * 10**9 + fraction)


class _Body(RawIOBase):
    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def read(self, size: int = -1) -> bytes:
        with _asking():
            return bytes(self._stream.read(size if size >= 0 else None))

    def close(self) -> None:
        self._stream.close()


class Bucket:
    def __init__(self, address: Address, root: Path) -> None:
        self._client, self._address = connect(address), address
        self._cache = Cache(root, address.cache_bytes)
        self._fetching = [threading.Lock() for _ in range(256)]
        self._next_survey = 0.0

    def _at(self, name: str) -> dict[str, str]:
        return {"Bucket": self._address.bucket, "Key": self._address.prefix + name}

    def entry(self, name: str) -> Entry | None:
        with suppress(FileNotFoundError), _asking():
            if name:
                facts = self._client.head_object(**self._at(name))
                # Servers that keep real folders answer for those too.
                if "directory" not in facts.get("ContentType", "") and facts.get("ETag"):
                    return _entry(name, facts["ContentLength"], facts)
        return None

    def under(self, name: str, page: int = 1000) -> Iterator[Entry]:
        prefix = self._address.prefix
        pages = self._client.get_paginator("list_objects_v2").paginate(
            Bucket=self._address.bucket,
            Prefix=prefix + (name and f"{name}/"),
            PaginationConfig={"PageSize": page},
        )
        with _asking():
            for found in pages:
                for facts in found.get("Contents", ()):
                    if not facts["Key"].endswith("/"):
                        yield _entry(facts["Key"].removeprefix(prefix), facts["Size"], facts)

    def exists(self, name: str) -> bool:
        return bool(self.entry(name) or next(self.under(name, 5), None))

    def missing(self, names: Collection[str]) -> set[str]:
        if len(names) < 50:
            return {name for name in names if not self.exists(name)}
        folders = {name.rpartition("/")[0] for name in names}
        return set(names).difference(e.name for folder in folders for e in self.under(folder))

    def open(self, name: str) -> tuple[Entry, IO[bytes]]:
        with _asking():
            facts = self._client.get_object(**self._at(name))
        return _entry(name, facts["ContentLength"], facts), cast(IO[bytes], _Body(facts["Body"]))

    def path(self, name: str) -> Path:
        root = self._cache.files
        if entry := self.entry(name):
            self._fetch(root, entry)
        elif entries := list(self.under(name)):
            root = self._cache.batches if name.startswith(f"{UPLOADS}/") else root
            self._fetch_folder(root, name, entries)
        else:
            self._cache.drop(name)
        return root / name

    def _fetch(self, root: Path, entry: Entry) -> None:
        copy = root / entry.name
        if confirm(copy, entry):
            return
        # Raters who ask for a video together wait for one download.
        with self._fetching[hash(entry.name) % len(self._fetching)]:
            if confirm(copy, entry):
                return
            try:
                entry, content = self.open(entry.name)
            except FileNotFoundError:
                delete(copy)
                return
            with closing(content):
                self._cache.add(copy, entry, content)

    def _fetch_folder(self, root: Path, name: str, entries: list[Entry]) -> None:
        names = {entry.name for entry in entries}
        if both := names & {str(folder) for each in names for folder in Path(each).parents}:
            raise InputError(f"A file and a folder are both named {Path(min(both)).name}.")
        for known, _ in walk(root / name, name and f"{name}/"):
            if known not in names:
                delete(root / known)
        _each(lambda entry: self._fetch(root, entry), entries)
        for entry in entries:  # the first must not look idle, however long the last took
            confirm(root / entry.name, entry)

    def _upload(self, pair: tuple[str, Path]) -> None:
        name, draft = pair
        with _asking(), draft.open("rb") as content:
            if draft.stat().st_size < _PARTS.multipart_threshold:
                self._client.put_object(**self._at(name), Body=content)
            else:
                self._client.upload_file(str(draft), **self._at(name), Config=_PARTS)

    def put(self, drafts: dict[str, Path]) -> None:
        folders = [name for name, draft in drafts.items() if draft.is_dir()]
        pairs = [
            (f"{name}/{inner}", drafts[name] / inner)
            for name in folders
            for inner, _ in walk(drafts[name])
        ]
        pairs += [pair for pair in drafts.items() if pair[0] not in folders]
        _each(self._upload, pairs[:-1])
        if pairs:
            self._upload(pairs[-1])

    def mark(self, name: str) -> None:
        with _asking():
            self._client.put_object(**self._at(name), Body=b"")

    def copy(self, name: str, to: str) -> None:
        with _asking():
            self._client.copy(self._at(name), **self._at(to), Config=_PARTS)

    def _delete(self, entry: Entry) -> None:
        with suppress(FileNotFoundError), _asking():
            self._client.delete_object(**self._at(entry.name))

    def remove(self, *names: str) -> None:
        _each(self._remove, names)

    def _remove(self, name: str) -> None:
        if entry := self.entry(name):
            self._delete(entry)
        else:
            while entries := list(islice(self.under(name), 1000)):
                _each(self._delete, entries)
        self._cache.drop(name)

    def _tidy(self) -> None:
        self._cache.trim()
        for batch in (self._cache.batches / UPLOADS).glob("*"):
            if not self.exists(f"{UPLOADS}/{batch.name}"):
                delete(batch)

    def remove_stale(self) -> None:
        self._tidy()
        if time.monotonic() < self._next_survey:
            return
        self._next_survey, now = time.monotonic() + _SURVEY_SECONDS, time.time()
        newest: dict[str, int] = {}
        for entry in self.under(UPLOADS):
            batch = entry.name.split("/")[1]
            newest[batch] = max(newest.get(batch, 0), entry.stamp // 10**9)
        for batch, written in newest.items():
            if written < now - STALE_SECONDS:
                self.remove(f"{UPLOADS}/{batch}")
        where = {"Bucket": self._address.bucket, "Prefix": self._address.prefix}
        with suppress(FileNotFoundError), _asking():
            # The parts that a killed process has sent are invisible, but take up room.
            for begun in self._client.list_multipart_uploads(**where).get("Uploads", ()):
                if "Initiated" in begun and begun["Initiated"].timestamp() < now - 24 * 3600:
                    self._client.abort_multipart_upload(
                        Bucket=where["Bucket"], Key=begun["Key"], UploadId=begun["UploadId"]
                    )


@cache
def bucket_at(address: Address, root: Path) -> Bucket:
    return Bucket(address, root)


# A forked worker must not share its parent's connections.
os.register_at_fork(after_in_child=bucket_at.cache_clear)
os.register_at_fork(after_in_child=connect.cache_clear)
