"""Buckets on an S3 server on loopback: moto's, or the one at KINESPHERE_TEST_S3_ENDPOINT."""

import logging
import os
import uuid
from functools import cache
from urllib.parse import urlsplit

from labs.storage.base import Address
from labs.storage.bucket import connect

KEYS = "test-access", "test-secret"


@cache
def endpoint():
    if given := os.environ.get("KINESPHERE_TEST_S3_ENDPOINT"):
        assert urlsplit(given).hostname == "127.0.0.1"
        return given
    from moto.server import ThreadedMotoServer

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    return f"http://127.0.0.1:{server.get_host_and_port()[1]}"


@cache
def _bucket():
    name = f"test-{uuid.uuid4().hex}"
    connect(Address(name, "", endpoint(), "us-east-1", *KEYS, 0)).create_bucket(Bucket=name)
    return name


def empty(cache_bytes=2**30):
    """A value for `settings.BUCKET`."""
    return Address(_bucket(), f"{uuid.uuid4().hex}/", endpoint(), "us-east-1", *KEYS, cache_bytes)


def variables(address):
    return {
        "KINESPHERE_S3_URL": f"s3://{address.bucket}/{address.prefix}",
        "KINESPHERE_S3_ENDPOINT": address.endpoint,
        "KINESPHERE_S3_ACCESS_KEY": address.access_key,
        "KINESPHERE_S3_SECRET_KEY": address.secret_key,
    }
