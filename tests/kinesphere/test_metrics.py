import io
import json

import pytest
from prometheus_client.parser import text_string_to_metric_families

from kinesphere import chunked, metrics, timing
from labs import jobs
from tests.factories import run_jobs


def application(environ, start_response):
    start_response(environ.get("status", "200 OK"), [])
    return [environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH", 0)))]


def serve(timed, **environ):
    timed({"wsgi.input": io.BytesIO(), **environ}, lambda *_: None)
    timed.share()


def samples():
    families = text_string_to_metric_families(metrics.text().decode())
    return {(s.name, *s.labels.values()): s.value for each in families for s in each.samples}


def test_requests_add_up_over_processes_and_outlast_them(db, settings, tmp_path):
    settings.RUN_FOLDER = tmp_path
    one, other, heir = (timing.Timed(application, metrics.requests_folder()) for _ in range(3))
    route = {"kinesphere.route": 'p/<slug:token>/"\\'}
    serve(one, **route)
    serve(other, **route)
    serve(other, status="404 Not Found")
    one._slot.close()  # as its death would
    serve(heir, **route)
    found = samples()
    assert found["kinesphere_request_seconds_count", route["kinesphere.route"], "2xx"] == 3
    assert found["kinesphere_request_seconds_bucket", "60.0", "other", "4xx"] == 1
    assert len(list(metrics.requests_folder().glob("*.json"))) == 2


def test_queues_and_job_times_are_counted(cast):
    jobs.enqueue(cast.lab, "render-part", "A job", stimuli=[])
    found = samples()
    assert [found["kinesphere_queue_depth", queue] for queue in ("render", "analysis")] == [1, 0]
    assert found["kinesphere_queue_oldest_wait_seconds", "render"] > 0
    run_jobs()
    cast.lab.jobs.all().delete()
    assert samples()["kinesphere_job_seconds_count", "render-part", "done"] == 1


@pytest.mark.parametrize(
    ("token", "url", "environ", "allowed"),
    [
        ("", "", {}, True),
        ("", "", {"REMOTE_ADDR": "192.0.2.1"}, False),
        ("", "", {"HTTP_X_FORWARDED_FOR": "192.0.2.1"}, False),
        ("", "https://example.org", {}, False),
        ("secret", "", {}, False),
        ("secret", "", {"HTTP_AUTHORIZATION": "Bearer sécret"}, False),
        ("secret", "https://example.org", {"HTTP_AUTHORIZATION": "Bearer secret"}, True),
    ],
)
def test_who_may_read_the_metrics(settings, token, url, environ, allowed):
    settings.METRICS_TOKEN, settings.PUBLIC_URL = token, url
    assert metrics.may_read({"REMOTE_ADDR": "127.0.0.1", **environ}) is allowed


@pytest.mark.parametrize(
    ("method", "kind", "body", "status"),
    [
        ("POST", "application/json; charset=utf-8", json.dumps([1] * 50_000).encode(), "200"),
        ("POST", "", b"", "200"),
        ("POST", "application/json", b" " * 300_000, "411"),
        ("POST", "application/x-www-form-urlencoded", b"count=12", "411"),
        ("PUT", "application/json", b"{", "411"),
        ("POST", "multipart/form-data; boundary=b", b"--b\r\n\r\nhalf a sheet", "400"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_chunked_body_is_taken_only_if_it_shows_its_end(monkeypatch, method, kind, body, status):
    monkeypatch.setattr(chunked, "MAX_BODY", 200_000)
    environ = {"REQUEST_METHOD": method, "CONTENT_TYPE": kind, "wsgi.input": io.BytesIO(body)}
    environ["HTTP_TRANSFER_ENCODING"], said = "chunked", []
    [answer] = chunked.answer(application, environ, lambda status, _: said.append(status[:3]))
    assert (said, answer == body) == ([status], status == "200")
