"""The WSGI application: Django's, timed, and /metrics, which needs no host name or session."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.db import close_old_connections

from kinesphere import startup
from kinesphere.handling import Handler

startup.load()

from kinesphere import chunked, metrics, timing  # noqa: E402 - models load once Django is set up

_timed = timing.Timed(Handler(), metrics.requests_folder())


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    if environ["PATH_INFO"] == "/metrics" and metrics.may_read(environ):
        close_old_connections()
        _timed.share()
        body = metrics.text()
        start_response("200 OK", [("Content-Type", metrics.CONTENT_TYPE)])
        return [body]
    if "HTTP_TRANSFER_ENCODING" in environ:
        return chunked.answer(_timed, environ, start_response)
    return _timed(environ, start_response)
