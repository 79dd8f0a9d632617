"""What holds for every endpoint that the schema lists."""

import os
import uuid
from itertools import count

import hypothesis
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.db import close_old_connections, connection, models, transaction
from django.db.models import F, Value
from django.db.models.functions import Concat
from django.test.utils import CaptureQueriesContext
from django.urls import resolve
from hypothesis import strategies as st
from schemathesis.specs.openapi import checks

from corpus.models import Import
from labs.models import Job, Lab, Role
from studies.models import Participant

EXAMPLES = int(os.environ.get("KINESPHERE_TEST_EXAMPLES", "2"))
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
REFERENCES = {"corpus": "corpora", "study": "studies", "pool": "pools", "lab": "labs"}
_numbers = count(1000)


def test_the_schema_is_valid_and_has_no_warnings(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")


def test_every_text_list_and_number_in_a_request_has_a_limit(schema):
    def unlimited(place, field):
        limits = {"string": "maxLength", "array": "maxItems", "integer": "maximum"}
        limit = limits.get(str(field.get("type")))
        if limit and not field.keys() & {limit, "enum", "format", "const"}:
            yield place
        if "items" in field:
            yield from unlimited(f"{place}[]", field["items"])

    bodies = {k: v for k, v in schema["components"]["schemas"].items() if k.endswith("Request")}
    del bodies["AccessRequest"]  # an answer
    assert len(bodies) > 20
    fields = [(f"{k}.{n}", f) for k, v in bodies.items() for n, f in v["properties"].items()]
    assert " ".join(place for each in fields for place in unlimited(*each)) == ""


def with_real_ids(case, ids):
    word = case.path.split("/")[3]
    for name in case.path_parameters or {}:
        case.path_parameters[name] = "report.json" if name == "name" else ids[word]
    for values in (case.body, case.query):
        for name in REFERENCES.keys() & values if isinstance(values, dict) else ():
            values[name] = ids[REFERENCES[name]]


def test_schemathesis_finds_no_fault(api, schema, ids, request):
    # As Django's test client does, since the test's transaction must outlive each request.
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
        request.addfinalizer(lambda signal=signal: signal.connect(close_old_connections))
    contract = schemathesis.openapi.from_wsgi(
        "/api/v1/schema/", WSGIHandler(), headers={"Host": "localhost"}
    )
    headers, reached, faults = {"Authorization": f"Bearer {api.token}"}, set(), []

    def fuzz(operation, mode):
        @hypothesis.settings(
            max_examples=EXAMPLES,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(operation.as_strategy(generation_mode=mode), st.integers(0, 9))
        def attempt(case, chance):
            if chance < 9:
                with_real_ids(case, ids)
            with transaction.atomic():
                response = case.call(headers={"Host": "localhost", **headers})
                transaction.set_rollback(True)
            if response.status_code not in (401, 403, 404):
                reached.add(operation.label)
            try:
                case.validate_response(response, checks=CHECKS)
            except schemathesis.errors.FailureGroup as failure:
                faults.append(f"{operation.label}: {failure}")

        attempt()

    operations = [each.ok() for each in contract.get_all_operations()]
    # A change may remove files, which no rollback restores, so reading comes first.
    for operation in sorted(operations, key=lambda each: each.method.lower() != "get"):
        fuzz(operation, schemathesis.GenerationMode.POSITIVE)
        if operation.body or operation.query:
            fuzz(operation, schemathesis.GenerationMode.NEGATIVE)
    assert not faults, "\n".join(faults)
    # That release has no file of the run's name.
    missed = {operation.label for operation in operations} - reached
    assert missed <= {"GET /api/v1/releases/{id}/files/{name}"}


def twin(row):
    """A copy that differs in a field of each set that must be unique."""
    meta, number = row._meta, next(_numbers)
    copy = type(row)(**{f.attname: getattr(row, f.attname) for f in meta.concrete_fields})
    sets = [
        [field.name] for field in meta.concrete_fields if field.unique and not field.primary_key
    ]
    sets += [
        c.fields or ["name"] for c in meta.constraints if isinstance(c, models.UniqueConstraint)
    ]
    values = {
        models.EmailField: f"{number}@example.org",
        models.CharField: f"{number}",
        models.PositiveSmallIntegerField: number,
        models.PositiveIntegerField: number,
        models.JSONField: {"context": f"{number}"},
        models.UUIDField: uuid.uuid4(),
    }
    for names in sets:
        if any(getattr(row, name) is None for name in names):
            continue
        fields = [meta.get_field(name) for name in names]
        if plain := [field for field in fields if type(field) in values and not field.choices]:
            setattr(copy, plain[0].name, values[type(plain[0])])
        else:
            parent = [field for field in fields if field.is_relation][-1].name
            setattr(copy, parent, twin(getattr(row, parent)))
    copy.pk = None
    return type(row).objects.bulk_create([copy])[0]


def test_every_list_takes_as_many_queries_at_300_rows_as_at_3(api_as, cast, readable):
    api = api_as(cast.owner)
    lists = [
        address
        for address, operation in readable.items()
        if "cursor" in [each["name"] for each in operation.get("parameters", [])]
    ]
    assert len(lists) >= 25

    def queries(address, size):
        with CaptureQueriesContext(connection) as captured:
            assert len(api.rows(address, page_size=size)) == size, address
        return len(captured)

    for address in lists:
        view = resolve(address).func.cls
        model = getattr(view, "model", None) or view.queryset.model
        first = api.rows(address)[0]
        row = model.objects.get(pk=first["id"]) if "id" in first else model.objects.first()
        with transaction.atomic():
            for _ in range(300):
                copy = twin(row)
                if model is Lab:
                    copy.memberships.create(user=cast.owner, role=Role.ANALYST)
            assert queries(address, 300) == queries(address, 3), address
            assert api.get(address, {"colour": "red"}).json()["errors"].keys() == {"colour"}
            transaction.set_rollback(True)


def test_each_scope_reaches_what_the_schema_says_and_no_names(
    api_as, cast, study, schema, readable
):
    def planted(field):
        return {field: Concat(Value("zebra"), F("pk"), output_field=models.TextField())}

    corpus = study.corpus
    corpus.actors.update(**planted("name"))
    corpus.recordings.update(notes=[{"text": "zebra:Hips"}], **planted("source_name"))
    Import.objects.update(pattern="zebra/{actor}/*.bvh", sheet_name="zebra.csv")
    Participant.objects.update(submission="zebra", completion_code="zebra", **planted("worker"))
    Job.objects.update(title="zebra", error="zebra")
    study.pools.update(code="zebra")
    scopes, naming = ["releases", "read", "write"], {}
    for scope in scopes:
        api, naming[scope] = api_as(cast.owner, scope), set()
        for address, operation in readable.items():
            response = api.get(address)
            allowed = scopes.index(operation["x-scope"]) <= scopes.index(scope)
            assert (response.status_code != 403) == allowed, (scope, address)
            if b"zebra" in response.getvalue():
                naming[scope].add(address)
    assert naming["releases"] == naming["read"] == set()
    assert {"/api/v1/actors/", "/api/v1/participants.csv", "/api/v1/pools/"} <= naming["write"]
    reader = api_as(cast.owner, "read")
    assert reader.get("participants/", {"worker": "zebra1"}).json()["code"] == "scope"
    for path, operations in schema["paths"].items():
        address = path.format(id=1, name="x", batch=uuid.uuid4())
        for method in operations.keys() - {"get"}:
            assert reader.generic(method, address).json()["code"] == "scope", (method, path)
