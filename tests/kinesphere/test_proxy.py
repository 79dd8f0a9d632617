"""The real proxy with our Caddyfile, in front of a small application."""

import gzip
import json
import os
import subprocess
import threading
from contextlib import closing
from datetime import UTC, datetime
from hashlib import sha256
from socketserver import ThreadingMixIn
from types import SimpleNamespace
from urllib.parse import urlencode
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import pytest
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpResponse
from django.test import override_settings

from frontend.catalogue import serving
from frontend.delivery import send, send_blind
from tests.kinesphere.deployment import deployed, until

VIDEO = os.urandom(5000)
TABLE = b"stimulus,emotion\n" * 500
ODD = "a b%20c?d#{e}é+.csv"
FUTURE, PAST = "Fri, 01 Jan 2100 00:00:00 GMT", "Sat, 01 Jan 2000 00:00:00 GMT"
SUM = sha256(TABLE).hexdigest()
RELEASE = SimpleNamespace(
    folder="release",
    files=[{"name": name, "sha256": SUM} for name in ("labels.csv", "report.html")],
    published_at=datetime(2020, 1, 1, tzinfo=UTC),
)


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class Quiet(WSGIRequestHandler):
    def parse_request(self):
        return b"/break" not in self.raw_requestline and super().parse_request()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def proxy():
    def application(environ, start_response):
        request = WSGIRequest(environ)
        proxy.seen.append(environ)
        response = HttpResponse(request.read())
        if name := request.GET.get("file"):
            response = (send_blind if "blind" in request.GET else send)(request, name)
        elif name := request.GET.get("released"):
            request.user = None
            response = serving.send_file(request, RELEASE, name, inline=name.endswith(".html"))
        proxy.ours = response.getvalue()
        response["Content-Length"] = len(proxy.ours)
        start_response(f"{response.status_code} {response.reason_phrase}", [*response.items()])
        return [proxy.ours]

    with deployed() as proxy:
        proxy.seen, stored = [], proxy.folder / "data" / "files"
        (stored / RELEASE.folder).mkdir(parents=True)
        for file in RELEASE.files:
            (stored / RELEASE.folder / file["name"]).write_bytes(TABLE)
        for name, data in {"clip.mp4": VIDEO, "table.csv": TABLE, ODD: TABLE}.items():
            (stored / name).write_bytes(data)
        with (
            override_settings(MEDIA_ROOT=stored, PROXY_SENDS_FILES=True),
            make_server("127.0.0.1", proxy.ports["8000"], application, Server, Quiet) as server,
        ):
            threading.Thread(target=server.serve_forever, daemon=True).start()
            proxy.start("proxy")
            until(proxy.answers)
            yield proxy
            server.shutdown()


def test_a_stored_file_is_sent_with_our_headers_and_in_ranges(proxy):
    whole = proxy.request("GET", "/?file=clip.mp4")
    assert (whole.body, whole.getheader("Content-Type")) == (VIDEO, "video/mp4")
    assert (whole.getheader("Cache-Control"), proxy.ours) == ("private, no-cache", b"")
    assert whole.getheader("X-Accel-Redirect") is None
    part = proxy.request("GET", "/?file=clip.mp4", Range="bytes=10-19")
    assert (part.status, part.body) == (206, VIDEO[10:20])
    again = proxy.request("GET", "/?file=clip.mp4", If_None_Match=whole.getheader("ETag"))
    assert again.status == 304
    assert proxy.request("GET", f"/?{urlencode({'file': ODD})}").body == proxy.ours == TABLE


def test_a_release_s_file_goes_by_its_checksum_and_is_logged_rightly(proxy, monkeypatch):
    def fetch(**headers):
        logged = []
        monkeypatch.setattr(serving, "log_download", lambda *_, whole: logged.append(whole))
        answer = proxy.request("GET", "/?released=labels.csv", **headers)
        assert (answer.getheader("ETag"), proxy.ours) == (tag, b"")
        return answer.status, answer.body, logged

    tag, date = f'"{SUM}"', "Wed, 01 Jan 2020 00:00:00 GMT"
    assert fetch() == (200, TABLE, [True])
    assert fetch(If_None_Match=tag) == (304, b"", [])
    assert fetch(If_Match=tag) == (200, TABLE, [True])
    for condition in ({}, {"If-Range": tag}, {"If-Range": date}):
        assert fetch(Range="bytes=10-", **condition) == (206, TABLE[10:], [False])
    assert fetch(Range="bytes=10-", If_Range='"another"') == (200, TABLE, [True])
    assert fetch(Range=f"bytes={len(TABLE)}-")[0] == 416
    page = proxy.request("GET", "/?released=report.html")
    assert page.getheader("Content-Security-Policy").startswith("sandbox ")
    assert page.getheader("Content-Type") == "text/html; charset=utf-8"
    assert page.getheader("Last-Modified") == date


@pytest.mark.parametrize(
    "condition",
    [{}, {"If-Modified-Since": FUTURE}, {"If-Unmodified-Since": PAST}, {"If-Range": PAST}],
)
def test_nothing_tells_a_rater_the_time_of_a_video(proxy, condition):
    part = proxy.request("GET", "/?file=clip.mp4&blind", Range="bytes=10-19", **condition)
    assert (part.status, part.body) == (206, VIDEO[10:20])
    assert (part.getheader("ETag"), part.getheader("Last-Modified")) == (None, None)


def test_no_file_is_sent_but_at_the_applications_word(proxy):
    assert proxy.request("GET", "/clip.mp4", X_Accel_Redirect="/clip.mp4").body == b""


def test_text_is_compressed_but_not_a_video_or_a_range(proxy):
    table = proxy.request("GET", "/?file=table.csv", Accept_Encoding="gzip")
    assert gzip.decompress(table.body) == TABLE
    assert proxy.request("GET", "/?file=clip.mp4", Accept_Encoding="gzip").body == VIDEO
    part = proxy.request("GET", "/?file=table.csv", Accept_Encoding="gzip", Range="bytes=0-999")
    assert part.body == TABLE[:1000]


def test_a_slow_form_reaches_the_application_only_when_it_is_whole(proxy):
    with closing(proxy.connect()) as slow:
        slow.request("POST", "/slow", b"first", {"Content-Length": "9"})
        proxy.request("GET", "/quick")
        assert "/slow" not in [each["PATH_INFO"] for each in proxy.seen]
        slow.send(b"last")
        assert slow.getresponse().read() == b"firstlast"


def test_a_large_upload_over_http_2_keeps_its_length(proxy):
    upload = proxy.folder / "upload"
    upload.write_bytes(b"x" * 3 * 2**20)
    own = ["--cacert", proxy.authority, "--noproxy", "*", "--http2", "-H", "X-Forwarded-For: other"]
    address = f"https://localhost:{proxy.ports['https']}/upload"
    command = ["curl", "-sS", *own, "-T", upload, "-w", "%{http_version}", address]
    assert subprocess.check_output(command) == upload.read_bytes() + b"2"
    assert proxy.seen[-1]["HTTP_X_FORWARDED_FOR"] == "127.0.0.1"
    assert proxy.seen[-1]["HTTP_X_FORWARDED_PROTO"] == "https"


def test_a_failure_is_logged_without_the_visitor_or_the_page(proxy):
    before = len(proxy.log("proxy"))
    assert proxy.request("POST", "/p/a-private-key/break", b"x").status == 502
    [line] = until(lambda: proxy.log("proxy")[before:].splitlines())
    assert json.loads(line)["status"] == 502
    assert ("a-private" in line, "127.0.0.1" in line) == (False, False)
