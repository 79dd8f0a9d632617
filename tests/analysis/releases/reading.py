"""Reading a release as someone who has downloaded it."""

import base64
import io
import re
import zipfile

import av
import pandas as pd
from pyarrow import parquet

from labs import files


def path(release, name):
    return files.path(f"{release.folder}/{name}")


def text(release, name):
    return path(release, name).read_text("utf-8")


def table(release, name):
    return pd.read_csv(path(release, f"{name}.csv"))


def names(release):
    return [file["name"] for file in release.files]


def _unpacked(name, content):
    yield name.encode()
    yield content
    if name.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for inner in archive.namelist():
                yield from _unpacked(inner, archive.read(inner))
    elif name.endswith(".parquet"):
        found = parquet.read_table(io.BytesIO(content))
        yield repr((found.to_pydict(), found.schema.metadata)).encode()
    elif name.endswith(".mp4"):
        with av.open(io.BytesIO(content)) as video:
            yield repr([video.metadata, *(each.metadata for each in video.streams)]).encode()
    elif name.endswith(".html"):
        yield from map(base64.b64decode, re.findall(rb";base64,([\w+/=]+)", content))


def every_byte(release):
    """With all that is compressed or encoded inside its files, and what its page shows."""
    parts = [repr((release.title, release.about, release.counts, release.folder)).encode()]
    for name in names(release):
        parts += _unpacked(name, path(release, name).read_bytes())
    return b"\0".join(parts)


def found_in(content, secrets):
    lower = content.lower()
    codecs = ("utf-8", "utf-16-le", "utf-16-be")
    return [s for s in secrets if any(s.encode(codec).lower() in lower for codec in codecs)]
