import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from django.urls import reverse

from analysis import vectors
from analysis.features.sets import SETS
from analysis.models import FeatureVector
from corpus.models import Consent, Corpus, Segment
from frontend.console.catalogue.plot import COLUMNS, plot
from tests.factories import imported, run_jobs


def page(console, corpus, **query):
    return console.get(reverse("catalogue", args=[corpus.pk]), query)


def download(console, corpus, name):
    response = console.get(reverse("feature-table", args=[corpus.pk]), {"set": name})
    return b"".join(response.streaming_content).decode()


def test_a_clip_s_value_and_cue(console, corpus):
    clip = Segment.objects.clips(corpus).last()
    shown = page(console, corpus, set="extended", feature="P50-Travel", clip=clip.pk).context
    extended = SETS["extended"]
    value = extended.compute(clip.motion())[extended.names.index("P50-Travel")]
    assert (shown["clip"], shown["value"]) == (clip, f"{value:.4g}")
    assert [line.label for line in shown["plot"].lines] == [
        "the pelvis's speed over the floor (reach/s)"
    ]


def test_every_cue_can_be_plotted(corpus):
    motion = Segment.objects.clips(corpus).first().motion().cut(0, 20)
    for feature in {f.cue: f for each in SETS.values() for f in each.features}.values():
        assert all(line.path.startswith("M0.00") for line in plot(feature, motion).lines)
    unseen = replace(motion, measured=~motion.measured)
    assert plot(SETS["mlbns"].features[0], unseen) is None


def test_a_long_plot_stays_small_and_shows_its_gaps(corpus):
    motion = Segment.objects.clips(corpus).first().motion()
    frames = np.arange(6000) % motion.frames
    measured = motion.measured[frames]
    measured[3000:3100] = False
    arrays = {"positions": motion.positions[frames], "orientations": motion.orientations[frames]}
    (line,) = plot(SETS["mlbns"].features[0], replace(motion, measured=measured, **arrays)).lines
    assert line.path.count("M") == 2
    assert line.path.count("L") < 2 * COLUMNS


def test_search_takes_names_definitions_and_levels(console, corpus):
    shown = page(console, corpus, q="KNEES posture").context
    assert [feature.name for feature, _ in shown["rows"]] == ["Post-Downward.Flexion-Knees"]
    assert page(console, corpus, q="<b>", find="<b>").status_code == 200


def test_only_the_corpus_s_own_clips_are_plotted(console, corpus, cast, takes):
    foreign = Segment.objects.clips(imported(cast.outsider.memberships.get().lab, takes).corpus)
    for query in ({"clip": foreign.first().pk}, {"clip": "x"}, {"clip": "9" * 30}, {"set": "x"}):
        assert page(console, corpus, **query).status_code == 404


def test_an_empty_corpus_still_lists_the_features(console, cast):
    text = page(console, Corpus.objects.create(lab=cast.lab, name="Empty")).text
    assert "Post-Outside-Arms" in text
    assert "Add recordings, and" in text


def test_a_job_computes_what_the_table_lacks(console, corpus, monkeypatch):
    monkeypatch.setattr(vectors, "PART_SIZE", 3)
    assert set(FeatureVector.objects.values_list("feature_set", flat=True)) == {"mlbns"}
    early = console.get(reverse("feature-table", args=[corpus.pk]), {"set": "temporal"})
    assert early.url == reverse("catalogue", args=[corpus.pk], query={"set": "temporal"})
    console.post(early.url)
    assert page(console, corpus, set="temporal").context["job"].open
    run_jobs()
    rows = list(csv.DictReader(io.StringIO(download(console, corpus, "temporal"))))
    clips = Segment.objects.clips(corpus).order_by("pk")
    assert [(int(row["clip"]), row["actor"]) for row in rows] == list(
        clips.values_list("pk", "recording__actor__code")
    )
    values = [float(rows[-1][name] or "nan") for name in SETS["temporal"].names]
    np.testing.assert_array_equal(values, SETS["temporal"].compute(clips.last().motion()))
    assert (rows[0]["synthetic"], rows[0]["feature_set"]) == ("true", "temporal")


def test_the_table_holds_no_name_and_nobody_who_withdrew(console, corpus):
    stays, leaves = corpus.actors.all()
    corpus.actors.filter(pk=leaves.pk).update(consent=Consent.WITHDRAWN)
    text = download(console, corpus, "mlbns")
    assert stays.name not in text
    assert {row["actor"] for row in csv.DictReader(io.StringIO(text))} == {stays.code}


def test_a_new_version_is_computed_anew(corpus, monkeypatch):
    ids = list(Segment.objects.clips(corpus).values_list("pk", flat=True))
    stored = vectors.feature_table(ids, lambda *_: pytest.fail("computed twice"))
    monkeypatch.setitem(SETS, "mlbns", replace(SETS["mlbns"], version=99))
    assert vectors.lacking(corpus.pk).count() == len(ids)
    np.testing.assert_array_equal(vectors.feature_table(ids[::-1], lambda *_: None), stored[::-1])
    assert not vectors.lacking(corpus.pk).exists()
