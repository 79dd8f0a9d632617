"""A bucket for the stored files, in place of a folder. See docs/storage.md."""

import re
from importlib.util import find_spec

from kinesphere.settings.environment import env
from labs.errors import InputError
from labs.storage.base import Address


def _required(name: str) -> str:
    if not (value := env.str(name, "").strip()):
        raise InputError(f"KINESPHERE_S3_URL needs {name} as well")
    return str(value)


def _address(url: str) -> Address:
    parts = re.fullmatch(r"s3://([\w.-]+)((?:/\w[\w.-]*)*)/?", url, re.ASCII)
    if not parts:
        raise InputError("KINESPHERE_S3_URL must look like s3://bucket or s3://bucket/prefix")
    if not find_spec("boto3"):
        raise InputError("KINESPHERE_S3_URL needs the s3 extra: pip install '.[s3]' in the clone")
    endpoint = _required("KINESPHERE_S3_ENDPOINT")
    if not re.fullmatch(r"https?://[^\s/@]+(/\S*)?", endpoint):
        raise InputError("KINESPHERE_S3_ENDPOINT must look like https://storage.example.org")
    gigabytes = env.str("KINESPHERE_CACHE_GB", "") or "10"
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", gigabytes):
        raise InputError("KINESPHERE_CACHE_GB must be a number, such as 10")
    return Address(
        bucket=parts[1],
        prefix=f"{parts[2]}/".lstrip("/"),
        endpoint=endpoint,
        region=env.str("KINESPHERE_S3_REGION", "") or "us-east-1",
        access_key=_required("KINESPHERE_S3_ACCESS_KEY"),
        secret_key=_required("KINESPHERE_S3_SECRET_KEY"),
        cache_bytes=int(float(gigabytes) * 2**30),
    )


_url = env.str("KINESPHERE_S3_URL", "").strip()
BUCKET = _address(_url) if _url else None
