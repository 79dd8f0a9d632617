import base64
import json
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from frontend.api import corpora, throttling
from labs.models import Token
from labs.tokens import create_token


def error_of(response):
    body = json.loads(response.getvalue())
    assert response["Content-Type"] == "application/json"
    assert body.keys() == {"detail", "code", "errors"}
    assert body["detail"]
    return response.status_code, body["code"]


def test_every_error_has_one_form(api_as, cast, monkeypatch):
    api = api_as(cast.owner, raise_request_exception=False)
    assert error_of(api.get("nothing/")) == (404, "not_found")
    assert error_of(api_as().get("nothing")) == (404, "not_found")
    assert error_of(api.get(f"corpora/{10**30}/")) == (404, "not_found")
    assert error_of(api.get(f"studies/{10**30}/ratings.csv")) == (404, "not_found")
    assert error_of(api.get("corpora/?name=a%00")) == (400, "invalid")
    assert error_of(api.get("runs/1/files/a%00")) == (400, "invalid")
    assert error_of(api_as().get("corpora/")) == (401, "not_authenticated")
    assert error_of(api.delete("corpora/")) == (405, "method_not_allowed")
    assert error_of(api.post("docs/")) == (405, "method_not_allowed")
    assert error_of(api.post("corpora/", "a", "text/plain")) == (415, "unsupported_media_type")
    assert error_of(api.send("corpora/", name="a" * 3 * 2**20)) == (413, "too_large")
    assert error_of(api.post("imports/", CONTENT_LENGTH=str(2**30))) == (413, "too_large")
    chunked = api.post("corpora/", headers={"Transfer-Encoding": "chunked"})
    assert error_of(chunked) == (411, "length_required")
    assert api.post("corpora").status_code == 308
    monkeypatch.setattr(corpora.Corpora, "refined", lambda *_: {}["zebra"])
    broken = api.get("corpora/")
    assert error_of(broken) == (500, "internal_server_error")
    assert "zebra" not in broken.text


def test_json_that_no_database_holds_is_refused(api):
    names = [r'"a\u0000"', r'"\ud800"', "1e999", "NaN", "9" * 30, "9" * 5000, "[" * 9999]
    bodies = [f'{{"name": {name}}}'.encode() for name in names]
    for body in (*bodies, rb'{"\udc00": 1}', b"[]", b"{", b'{"name": "\xff"}'):
        assert error_of(api.post("corpora/", body, "application/json")) == (400, "parse_error")
    assert api.send("corpora/", name="Walks", labb=1).json()["errors"].keys() == {"labb"}
    assert api.send("corpora/?dry_run=1", name="Walks").json()["errors"].keys() == {"dry_run"}
    assert api.rows("corpora/") == []


def test_a_bad_filter_is_named(api):
    forged = base64.b64encode(b"p=abc").decode()
    for query in (
        *("lab=", "lab=1.5", "lab=x", f"lab={2**63}", "lab=1&lab=2", "open=maybe", "state=asleep"),
        *("chain=1", "page_size=0", "page_size=1001", "page_size=x", "cursor=x", "Lab=1"),
        f"cursor={forged}",
    ):
        response = api.get(f"jobs/?{query}")
        assert error_of(response) == (400, "invalid"), query
        assert list(response.json()["errors"]) == [query.partition("=")[0]]


def test_paging_meets_each_row_once_while_rows_are_added(api, cast):
    made = [cast.lab.corpora.create(name=f"{n}").pk for n in range(7)]
    seen, address = [], "corpora/?page_size=3"
    while address:
        page = api.get(address).json()
        seen, address = seen + [row["id"] for row in page["results"]], page["next"]
        cast.lab.corpora.create(name=f"late {len(seen)}")
    assert seen == made[::-1]


def test_a_runaway_caller_alone_is_told_when_to_return(api, api_as, cast, settings, monkeypatch):
    monkeypatch.setattr(throttling, "_allowances", throttling.OrderedDict())
    settings.API_ALLOWANCES = {"account": (3, 0.1), "anonymous": (1, 0.1)}
    *allowed, refused = (api.get("labs/") for _ in range(4))
    assert [each.status_code for each in allowed] == [200] * 3
    assert error_of(refused) == (429, "throttled")
    assert 0 < int(refused["Retry-After"]) <= 10
    assert api_as(cast.owner).get("labs/").status_code == 200
    assert [api_as().get("releases/").status_code for _ in range(2)] == [200, 429]
    later = throttling.time.monotonic() + 10
    monkeypatch.setattr(throttling.time, "monotonic", lambda: later)
    assert api.get("labs/").status_code == 200


@pytest.mark.parametrize("end", ["revoked", "expired"])
def test_a_token_is_safe_by_default_and_ends(console, api_as, cast, end):
    page = console.post("/account/tokens/", {"name": "Laptop", "days": 7})
    secret, token = re.search(r"ks_[\w-]+", page.text)[0], Token.objects.get()
    assert secret not in str(vars(token)) + console.get("/account/tokens/").text
    assert round((token.expires_at - timezone.now()) / timedelta(days=1)) == 7
    api, headers = api_as(), {"Authorization": f"Bearer {secret}"}
    assert api.get("releases/", headers=headers).status_code == 200
    assert error_of(api.get("corpora/", headers=headers)) == (403, "scope")
    if end == "revoked":
        console.post(f"/account/tokens/{token.pk}/revoke/")
    else:
        Token.objects.update(expires_at=timezone.now())
    assert api.get("releases/", headers=headers).status_code == 401


def test_nobody_else_revokes_a_token(console, cast):
    create_token(cast.owner, "Theirs")
    assert console.post(f"/account/tokens/{Token.objects.get().pk}/revoke/").status_code == 404


def test_use_is_noted_without_a_write_on_every_request(api, console):
    assert "Not yet" in console.get("/account/tokens/").text
    api.get("labs/")
    assert "Not yet" not in console.get("/account/tokens/").text
    with CaptureQueriesContext(connection) as captured:
        api.get("labs/")
    assert all(query["sql"].startswith("SELECT") for query in captured)
