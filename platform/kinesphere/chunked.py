"""Bodies that come without a length, which Django would read as empty.

granian ends one that was cut off just as it ends a whole one. So we take only JSON and multipart
forms, which show their own end.
"""

import json
from collections.abc import Iterable
from tempfile import TemporaryFile
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.utils.http import parse_header_parameters

from frontend.middleware import MAX_BODY

BLOCK = 2**16
TAIL = 256  # bytes; a boundary has 70 at most


def _refuse(start_response: StartResponse, status: str, code: str, why: str) -> Iterable[bytes]:
    start_response(status, [("Content-Type", "application/json")])
    return [json.dumps({"detail": why, "code": code, "errors": {}}).encode()]


def answer(
    application: WSGIApplication, environ: WSGIEnvironment, start_response: StartResponse
) -> Iterable[bytes]:
    kind, options = parse_header_parameters(environ.get("CONTENT_TYPE", ""))
    form = kind == "multipart/form-data"
    shows_end = (form or kind == "application/json") and environ["REQUEST_METHOD"] != "PUT"
    with TemporaryFile() as body:
        tail = b""
        while block := environ["wsgi.input"].read(BLOCK):
            if not shows_end or body.tell() + len(block) > MAX_BODY:
                why = "Send this body with a Content-Length."
                return _refuse(start_response, "411 Length Required", "length_required", why)
            body.write(block)
            tail = (tail + block)[-TAIL:]
        if form and f"--{options.get('boundary')}--".encode() not in tail:
            why = "The form did not arrive whole."
            return _refuse(start_response, "400 Bad Request", "invalid", why)
        del environ["HTTP_TRANSFER_ENCODING"]
        if environ["REQUEST_METHOD"] != "PUT":
            environ["CONTENT_LENGTH"] = str(body.tell())
        environ["wsgi.input"] = body
        body.seek(0)
        return application(environ, start_response)
