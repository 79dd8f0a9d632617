"""What an installation gives: its rows, its files, and what its pages and readers make of them."""

import ast
import hashlib
import json
from importlib import import_module
from pathlib import Path

import numpy as np
from django.apps import apps
from django.test import Client
from django.urls import URLResolver, get_resolver

from analysis.learning.saving import load
from analysis.models import FeatureVector, Release, Run
from analysis.models.classifiers import Classifier
from analysis.reports.model import Report
from corpus.models import Segment
from labs import files
from labs.models import User
from studies.models import Participant, Stimulus
from studies.stimuli import shown_motions
from tests.upgrade.sample import OWNER

OURS = ("labs", "corpus", "studies", "analysis")


def digest(value):
    if not isinstance(value, bytes):

        def plain(each):
            return bytes(each).hex() if isinstance(each, bytes | memoryview) else str(each)

        # PostgreSQL's JSON has no -0.0.
        equal = json.loads(json.dumps(value, default=plain), parse_float=lambda t: float(t) + 0.0)
        value = json.dumps(equal, sort_keys=True).encode()
    return hashlib.sha256(value).hexdigest()[:12]


def migration(app, name):
    """A digest of its code, whatever its layout and comments."""
    source = Path(import_module(f"{app}.migrations.{name}").__file__).read_text()
    return digest(ast.unparse(ast.parse(source)))


def our_models():
    every = apps.get_models(include_auto_created=True)
    return [model for model in every if model._meta.app_label in OURS]


def columns():
    found = {}
    for model in our_models():
        fields, rows = model._meta.concrete_fields, model._base_manager.order_by("pk").values_list()
        for at, field in enumerate(fields if rows else ()):
            found[f"{model._meta.db_table}.{field.column}"] = digest([row[at] for row in rows])
    return found


def stored():
    return {name: digest(files.path(f"labs/{name}").read_bytes()) for name in files.listed("labs")}


def readings():
    """Each kind of stored data, through the code that uses it."""
    found = {}
    for clip in Segment.objects.exclude(recording__motion_digest=""):
        found[f"motion of clip {clip.pk}"] = digest(clip.motion().positions.tobytes())
    for stimulus in Stimulus.objects.filter(kind="rendered").exclude(duration=None):
        shown = b"".join(motion.positions.tobytes() for motion in shown_motions(stimulus))
        found[f"motion of stimulus {stimulus.pk}"] = digest(shown)
    for classifier in Classifier.objects.all():
        ((name, version),) = classifier.feature_sets
        vectors = FeatureVector.objects.filter(feature_set=name, version=version).order_by("pk")
        table = np.array([np.frombuffer(each.values, "<f8") for each in vectors])
        answers = load(files.path(classifier.file_name)).probabilities(table)
        found[f"answers of classifier {classifier.pk}"] = digest(answers.round(6).tolist())
    return found


def browser():
    client = Client(SERVER_NAME="localhost", raise_request_exception=True)
    client.force_login(User.objects.get(email=OWNER))
    return client


def _routes(patterns, before=""):
    for each in patterns:
        route = before + str(each.pattern)
        yield from _routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def pages(client):
    """Those that open for the first thing of each kind, and a rater's own."""
    routes = (
        f"/{route}".replace("<int:pk>", "1") for route in _routes(get_resolver().url_patterns)
    )
    # Neither holds stored data, and both are slow.
    addresses = [a for a in routes if "<" not in a and not a.endswith(("preview.png", "schema/"))]
    addresses += [f"/runs/{run.pk}/" for run in Run.objects.all()]
    token = Participant.objects.get(state="active").token
    addresses += [f"/p/{token}/{end}" for end in ("", "state", "trials/1/video")]
    return [each for each in sorted(set(addresses)) if client.get(each).status_code == 200]


def downloads(client):
    """The releases' files and the reports' tables, which must stay the same to the byte."""
    addresses = [
        f"/api/v1/releases/{release.pk}/files/{file['name']}"
        for release in Release.objects.all()
        for file in release.files
    ] + [
        f"/api/v1/runs/{run.pk}/files/{table.name}.csv"
        for run in Run.objects.all()
        for table in Report.load(run.report).tables
    ]
    return {address: fetch(client, address) for address in addresses}


def fetch(client, address):
    response = client.get(address)
    assert response.status_code == 200, address
    return digest(response.getvalue())
