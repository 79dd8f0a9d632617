import json

import pytest

from analysis.classifying import analysing
from analysis.classifying.options import checked, parse_groups
from analysis.models import Run
from analysis.reports.learning import ANALYSES
from corpus.models import Consent, Segment
from labs import files
from labs.errors import InputError
from tests import factories

QUICK = {"trees": 6, "method": "forest", "action_groups": {"both": ["walk", "knock"]}}


def analysed(corpus, kind="recognition", **options):
    quick = {key: value for key, value in QUICK.items() if key in ANALYSES[kind].defaults}
    quick |= {"repeats": 2} if kind in ("trees", "permutation") else {}
    analysis = analysing.start(corpus, kind, **quick | options)
    factories.run_jobs(may_fail=True)
    return corpus.analyses.get(pk=analysis.pk)


def text_of(run):
    return " ".join(section["text"] for section in run.report["sections"])


@pytest.mark.parametrize("kind", [name for name, kind in ANALYSES.items() if not kind.needs_study])
def test_each_analysis_ends_in_a_traceable_report_with_figures(trio, kind):
    analysis = analysed(trio, kind)
    assert analysis.job.error == ""
    run = analysis.run
    assert (run.summary["clips"], run.summary["grouped_by"]) == (18, "actor")
    assert run.report["made_up"] == "Made-up data: synthetic recordings"
    assert {"inputs", "kinesphere", "features"} <= set(run.report["provenance"])
    assert ("seed" in run.settings) == (kind not in ("pca", "profiles"))
    drawn = [path.read_text() for path in files.path(run.file_name()).glob("*.svg")]
    assert drawn
    assert all("Made-up data" in each for each in drawn)
    assert "Secret" not in json.dumps(run.report)
    assert "nan" not in text_of(run).split()


def test_the_thesis_s_selection_is_a_named_choice(trio):
    run = analysed(trio, "selection", thesis=True, repeats=2, trees=3, actions=["walk"]).run
    assert "out of bag, over 2 seeds" in text_of(run)
    assert list(run.summary["selected"]) == ["all actions"]


def test_a_result_repeats_on_another_import_whose_actors_have_other_codes(trio, three_actors):
    again = factories.imported(trio.lab, three_actors, "Again").corpus
    first, second = (analysed(each, trees=3).run for each in (trio, again))
    assert (first.inputs, first.summary) == (second.inputs, second.summary)
    assert analysed(trio, trees=3, seed=1).run.summary != first.summary


def test_without_actors_the_report_says_what_it_split_by(trio):
    nobody = trio.actors.create(name="", code="A-0")
    trio.recordings.update(actor=nobody)
    run = analysed(trio).run
    assert run.summary["grouped_by"] == "action"
    assert text_of(run).startswith("These clips are split by action, not by actor.")
    assert "two actors" in analysed(trio, group_by="actor").job.error


def test_what_is_left_out_is_counted_and_withdrawn_actors_are_not_used(trio):
    trio.actors.filter(pk=trio.actors.first().pk).update(consent=Consent.WITHDRAWN)
    Segment.objects.filter(pk=Segment.objects.clips(trio).first().pk).update(emotion=None)
    run = analysed(trio).run
    assert run.summary["clips"] == 11
    assert "Left out: 1 clip without an emotion." in text_of(run)
    assert analysed(trio, actions=[" Walk"]).run.summary["clips"] in (5, 6)


def test_videos_are_counted_as_left_out(trio):
    trio.recordings.filter(pk=trio.recordings.first().pk).update(motion_digest="")
    assert "Left out: 1 clip without motion." in text_of(analysed(trio).run)
    trio.recordings.update(motion_digest="")
    assert "all videos" in analysed(trio).job.error


@pytest.mark.parametrize("kind", ["selection", "rules", "model"])
def test_two_actors_are_told_what_needs_a_third(corpus, kind):
    assert "need a third actor" in text_of(analysed(corpus, kind).run)


def test_too_little_data_gives_a_plain_sentence(corpus):
    Segment.objects.update(emotion=corpus.emotions.first())
    assert "two different labels" in analysed(corpus).job.error
    Segment.objects.update(emotion=None)
    assert analysed(corpus, "pca").job.error.startswith("No clip has an emotion yet")


def test_a_request_is_queued_once_and_a_finished_job_is_not_done_twice(corpus):
    first, second = (analysing.start(corpus, "pca") for _ in range(2))
    assert first == second
    factories.run_jobs()
    analysing.analysis_job(None, first.pk)
    assert Run.objects.count() == 1


def test_mistaken_options_are_refused_at_once(corpus):
    for kind, options, message in [
        ("tea leaves", {}, "no analysis 'tea leaves'"),
        ("pca", {"trees": 5}, "has no option 'trees'"),
        ("importance", {"trees": 0}, "between 1 and 5,000"),
        ("importance", {"seed": -1}, "seed must lie"),
        ("recognition", {"trees": 5}, "auto has no trees"),
        ("selection", {"repeats": 5}, "only the thesis's way"),
        ("recognition", {"actions": ["fly"]}, "no action 'fly'; there are: knock, walk"),
        ("actions", {"action_groups": {"walk": ["walk", "knock"]}}, "a name of its own"),
        ("actions", {"action_groups": {"one": ["walk"]}}, "two actions or more"),
        ("recognition", {"labels": "perceived"}, "no study yet"),
        ("data-selection", {}, "no study yet"),
    ]:
        with pytest.raises(InputError, match=message):
            checked(corpus, kind, options)


def test_groups_are_read_as_people_type_them():
    typed = ["arms: knock, throw,", "", "legs=walk; sit"]
    tidied = {name: [each.strip() for each in v] for name, v in parse_groups(typed).items()}
    assert tidied == {"arms": ["knock", "throw"], "legs": ["walk", "sit"]}
    with pytest.raises(InputError, match="name: action"):
        parse_groups(["knock, throw"])


def test_perceived_labels_are_the_raters_and_unclear_clips_are_left_out(trio):
    study = factories.launched(trio, clips_per_rater=18)
    assert "no ratings" in analysed(trio, labels="perceived").job.error
    seen = {"anger": ["sadness"], "sadness": ["neutral"], "neutral": ["anger", "sadness"]}
    factories.fill(study.pools.get(), perceive=seen.get)
    run = analysed(trio, "model", labels="perceived").run
    assert (run.summary["clips"], run.classifier.classes) == (12, ["neutral", "sadness"])
    assert "6 clips without one most perceived emotion" in text_of(run)
    assert run.settings["study"] == study.pk


def test_data_selection_keeps_whatever_raters_recognised(trio):
    study = factories.launched(trio, clips_per_rater=18)
    factories.fill(study.pools.get(), perceive=lambda intended: [intended][: intended != "anger"])
    odd = Segment.objects.filter(recording__actor=trio.actors.first(), action__name="walk")
    angry, sad = (odd.get(emotion__name=name) for name in ("anger", "sadness"))
    for vector in sad.vectors.all():
        angry.vectors.filter(feature_set=vector.feature_set).update(values=vector.values)
    run = analysed(trio, "data-selection", trees=30).run
    assert run.summary["kept"] < 1
    portrayals = run.report["sections"][1]["tables"][0]["rows"]
    dropped = [row[:3] for row in portrayals if not row[-1]]
    assert [trio.actors.first().code, "walk", "anger"] in dropped
    assert {emotion for *_, emotion in dropped} == {"anger"}
    assert "circular" in text_of(run)
