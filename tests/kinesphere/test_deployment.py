"""The production stack, from docker-compose.yml, with its parts killed in turn."""

import json
import re
import signal
import time
from contextlib import closing
from functools import partial
from urllib.request import Request, urlopen

import psycopg2
import pytest

from tests.kinesphere.deployment import OURS, ROOT, SERVICES, deployed, until

SIGNED_IN = """
import json
from django.test import Client
from labs.models import Lab, Role, User
user = User.objects.create(email="owner@example.org")
user.memberships.create(lab=Lab.objects.create(name="Ours"), role=Role.OWNER)
client = Client()
client.force_login(user)
client.get("/account/", secure=True, HTTP_HOST="localhost")
print(json.dumps({name: cookie.value for name, cookie in client.cookies.items()}))
"""


@pytest.fixture(scope="module")
def stack():
    with deployed() as stack:
        # The worst order: all of ours meet an empty database at the same moment.
        stack.start("proxy", *OURS)
        stack.create_database()
        until(lambda: all("waiting for the database" in stack.log(name) for name in OURS))
        stack.start("postgres", "redis")
        until(lambda: all('"service"' in stack.log(name) for name in OURS))
        cookies = stack.python(SIGNED_IN)
        stack.signed_in = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
            "X-CSRFToken": next(value for name, value in cookies.items() if "csrf" in name),
            "Origin": "https://localhost",
        }
        yield stack


def sql(stack, statement, *values):
    address = stack.environment("web")["DATABASE_URL"]
    with closing(psycopg2.connect(address)) as connection, connection.cursor() as cursor:
        connection.autocommit = True
        cursor.execute(statement, values)
        return cursor.fetchall()


def ask_for(stack, name, kind="render-catch", hold=False):
    """Queue a job through the proxy, by running a cancelled one again."""
    if hold:
        (stack.site / f"{name}.hold").touch()
    [(pk,)] = sql(
        stack,
        "INSERT INTO labs_job (lab_id, kind, title, params, chain, state, done, total, error,"
        " attempts, due_at, cancel, created_at) SELECT min(id), %s, 'A job', %s, gen_random_uuid(),"
        " 'cancelled', 0, 0, '', 0, now(), true, now() FROM labs_lab RETURNING id",
        kind,
        json.dumps({"name": name}),
    )
    form = {"Content-Type": "application/x-www-form-urlencoded", **stack.signed_in}
    assert stack.request("POST", f"/jobs/{pk}/steer/", "resume=1", **form).status == 302
    return pk


def runs(stack, name, step):
    return len(list(stack.site.glob(f"{name}.{step}.*")))


def finish(stack, pk, name):
    """How often it was started, and how often finished."""
    (stack.site / f"{name}.hold").unlink(missing_ok=True)
    until(lambda: sql(stack, "SELECT state FROM labs_job WHERE id = %s", pk) == [("done",)])
    return runs(stack, name, "started"), runs(stack, name, "finished")


def test_only_the_proxy_is_published_and_no_secret_has_a_default():
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["proxy"]
    assert all({"healthcheck", "restart", "logging"} <= set(each) for each in SERVICES.values())
    text = (ROOT / "docker-compose.yml").read_text()
    assert set(re.findall(r"\$\{(?:\w+_PASSWORD|KINESPHERE_SECRET_KEY)(..)", text)) == {":?"}
    example = (ROOT / "deploy/example.env").read_text()
    assert set(re.findall(r"\$\{(\w+)", text)) <= set(re.findall(r"(\w+)=", example))
    assert not re.search(r"^\w+=.", example, re.MULTILINE)


def test_every_service_passes_its_health_check(stack):
    for name in SERVICES:
        until(partial(stack.healthy, name))
    done = stack.execute("web", "kinesphere", "check", "--json")
    checks = json.loads(done.stdout)["checks"]
    assert {name: each["detail"] for name, each in checks.items() if not each["ok"]} == {}
    assert (done.returncode, checks["django"]["detail"]) == (0, "deployment checks pass")


def test_migrations_were_applied_once(stack):
    twice = "SELECT app, name FROM django_migrations GROUP BY 1, 2 HAVING count(*) > 1"
    assert sql(stack, twice) == []
    assert [name for name in OURS if stack.processes[name].poll() is not None] == []


def test_each_queue_finishes_a_job_and_the_metrics_count_it(stack):
    assert finish(stack, ask_for(stack, "video"), "video") == (1, 1)
    assert finish(stack, ask_for(stack, "report", "align"), "report") == (1, 1)
    token = {"Authorization": f"Bearer {stack.secrets['KINESPHERE_METRICS_TOKEN']}"}
    address = f"http://127.0.0.1:{stack.ports['8000']}/metrics"
    counted = {
        'kinesphere_job_seconds_count{kind="align",outcome="done"} 1.0',
        'kinesphere_request_seconds_count{route="jobs/<int:pk>/steer/",status="3xx"} 2.0',
    }

    def lines():
        with urlopen(Request(address, headers=token)) as response:
            return set(response.read().decode().splitlines())

    until(lambda: counted <= lines())  # another web process shares its counts a moment later
    assert stack.request("GET", "/metrics", **token).status == 404


def test_a_form_without_a_length_arrives(stack):
    [(pk,)] = sql(stack, "UPDATE labs_job SET state = 'failed' WHERE kind = 'align' RETURNING id")
    chunks = [b'--b\r\nContent-Disposition: form-data; name="resume"\r\n\r\n', b"1\r\n--b--\r\n"]
    form = {"Content-Type": "multipart/form-data; boundary=b", **stack.signed_in}
    assert stack.request("POST", f"/jobs/{pk}/steer/", iter(chunks[:1]), **form).status == 400
    assert stack.request("POST", f"/jobs/{pk}/steer/", iter(chunks), **form).status == 302
    assert finish(stack, pk, "report") == (2, 2)


def test_a_killed_workers_job_is_finished_once(stack):
    pk = ask_for(stack, "killed", hold=True)
    until(lambda: runs(stack, "killed", "started"))
    stack.kill("render")
    assert not stack.healthy("render")
    stack.start("render")
    sql(stack, "UPDATE labs_job SET due_at = now() WHERE id = %s RETURNING id", pk)
    assert finish(stack, pk, "killed") == (2, 1)


def test_a_job_is_queued_while_redis_is_silent_and_runs_when_it_is_back_empty(stack):
    stack.processes["redis"].send_signal(signal.SIGSTOP)
    pk = ask_for(stack, "unheard", "align")
    stack.kill("redis")
    stack.start("redis")
    assert finish(stack, pk, "unheard") == (1, 1)


def test_a_job_that_ends_while_the_database_is_dead_is_not_run_again(stack):
    pk = ask_for(stack, "orphan", "align", hold=True)
    until(lambda: runs(stack, "orphan", "started"))
    stack.kill("postgres")
    (stack.site / "orphan.hold").unlink()
    until(lambda: runs(stack, "orphan", "finished"))
    assert stack.request("GET", "/healthz").status == 503
    stack.start("postgres")
    until(lambda: stack.healthy("postgres"))
    assert finish(stack, pk, "orphan") == (1, 1)
    assert finish(stack, ask_for(stack, "later"), "later") == (1, 1)
    until(lambda: stack.healthy("sweep"))


def test_a_request_waits_out_a_killed_web_server(stack):
    stack.kill("web")
    stack.start("web")
    began = time.monotonic()
    status = stack.request("GET", "/healthz").status
    # A busy machine may take longer to start it than the proxy waits.
    assert status == 200 or time.monotonic() - began > 19
    until(lambda: stack.request("GET", "/healthz").status == 200)


def test_the_logs_are_json_and_hold_no_secret_or_address(stack):
    stack.request("GET", "/p/a-private-key/?worker=a-private-id")
    stack.request("GET", "/jobs/", Host="a-private-host")
    for name in ("proxy", *OURS):
        text = stack.log(name)
        assert all(isinstance(json.loads(line), dict) for line in text.splitlines())
        assert not [word for word in ["a-private", *stack.secrets.values()] if word in text]
    entries = map(json.loads, stack.log("analysis").splitlines())
    assert any((each.get("kind"), each.get("outcome")) == ("align", "done") for each in entries)
