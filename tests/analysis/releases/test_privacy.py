import csv
import logging
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis import erasing
from analysis.releases import texts
from analysis.releases.groups import MERGED, demographics, public_pools
from analysis.releases.names import KnownNames
from analysis.releases.publishing import publish
from analysis.releases.screening import public_design
from analysis.releases.settings import Settings
from corpus.models import Consent, Recording
from labs.errors import InputError
from studies import taking
from studies.design import from_template
from studies.models import Participant, Stimulus, new_secret
from studies.recruiters.base import Arrival
from studies.selection import Selection
from tests import factories
from tests.analysis.releases.reading import every_byte, found_in, table, text

ACTORS = {"synthetic-01": "Plantada Zürchová", "synthetic-02": "Quirinius"}
GENDER = {"type": "single", "key": "gender", "prompt": "Gender", "options": ["woman", "man", "x"]}


def planted_folder(takes, folder):
    folder.mkdir()
    rows = list(csv.DictReader((takes / "labels.csv").read_text().splitlines()))
    for at, row in enumerate(rows):
        content = (takes / row["file"]).read_text().replace("ROOT ", "ROOT Headerson:")
        assert "Headerson" in content
        row |= {"file": f"Filewright_{at}.bvh", "actor": ACTORS[row["actor"]], "take": "Takeshita"}
        (folder / row["file"]).write_text(content)
    pd.DataFrame(rows).to_csv(folder / "labels.csv", index=False)
    return folder


def test_planted_names_reach_no_byte_of_a_release_or_of_the_logs(
    cast, takes, tmp_path, caplog, capfd
):
    caplog.set_level(logging.DEBUG)
    corpus = factories.imported(cast.lab, planted_folder(takes, tmp_path / "in"), "Corpusby").corpus
    study = factories.launched(
        corpus,
        consent="Ask Consentino.",
        debriefing="Thanks from Debriefer.",
        instructions="Write to mailbert@example.org or call +44 20 7946 0000.",
        demographics=[GENDER | {"other": True}, {"type": "text", "key": "job", "prompt": "Job"}],
    )
    corpus.actors.update(consent=Consent.MOTION)
    study.pools.update(name="Poolman's class")
    for at, said in enumerate(["Textor did this", "Textor again", "weary", "Textor"]):
        rater = taking.enrol(study.pools.get(), new_secret(), Arrival(f"Workerov{at}", "Submitsky"))
        taking.describe(rater, {"gender_other_text": "Demografin", "job_text": "Jobsworth"})
        factories.rate_all(rater, emotion_other_text=said)
    found = {each.text: each.key for each in texts.free_texts(study, False)}
    texts.review(study, False, found.values(), [found["weary"]])
    with pytest.raises(InputError) as refusal:
        publish(study, False, Settings(title="By Quirinius"))
    release = factories.released(study, whole_report=True)

    secrets = [
        *("Plantada", "Zürchová", "Quirinius", "Headerson", "Filewright", "Takeshita", "Corpusby"),
        *("Workerov", "Submitsky", "Textor", "Demografin", "Jobsworth", "Poolman"),
        *("Consentino", "Debriefer", "mailbert", "7946 0000", tmp_path.name),
        *(
            each
            for row in Participant.objects.values_list("token", "completion_code")
            for each in row
        ),
        *Recording.objects.values_list("digest", flat=True),
        *Stimulus.objects.values_list("key", flat=True),
        release.built_by.hex,
    ]
    content = every_byte(release)
    assert found_in(content, secrets) == []
    # The search does reach into Parquet, the archives and the report's embedded tables.
    inside = ["'weary'", "JOINT LeftCollar", "Intended,anger,sadness"]
    assert found_in(content, inside) == inside
    assert table(release, "ratings")["emotion_other_text"].value_counts().to_dict() == {"weary": 4}
    logged = "".join([caplog.text, *capfd.readouterr(), str(refusal.value)])
    assert found_in(logged.encode(), [s for s in secrets if s != tmp_path.name]) == []


def test_known_names_are_found_however_they_are_written(study):
    first, second = study.corpus.actors.all()
    for actor, name in ((first, "Zoë van Dijk"), (second, "Isa")):
        study.corpus.actors.filter(pk=actor.pk).update(name=name)
    for at, name in enumerate(["P1", "07", "Actor 3", "山田太郎", "Anna-Lena", ""]):
        study.corpus.actors.create(name=name, code=f"A-{at}")
    taking.enrol(study.pools.get(), new_secret(), Arrival("5f3a9c0e1b", "48213"))
    study.corpus.recordings.filter(pk=study.corpus.recordings.first().pk).update(
        source_name="day 2/walk.bvh"
    )
    known = KnownNames(study)
    named = ["ZOE", "angry_dijk2", "ZoeVanDijk", "zoevandijk", "by Isa.", "actor_3", "lena's"]
    named += ["これは山田太郎です", "id 5F3A9C0E1B", "no. 48213", "see walk.bvh"]
    assert [each for each in named if not known.found_in(each)] == []
    harmless = ["this is a walk", "a van", "disappointed", "P1 at 07", "the actor", "Zoetrope"]
    assert [each for each in harmless if known.found_in(each)] == []
    assert not KnownNames(study, ["van Dijk, Zoë"]).found_in("van Dijk, Zoë")


def test_a_name_in_anything_typed_is_refused_until_the_lab_allows_it(study):
    factories.fill(study.pools.get(), emotion_other_text="like joy")
    actor = study.corpus.actors.first()
    study.corpus.actors.filter(pk=actor.pk).update(name="Joy")

    def refusal(**settings):
        with pytest.raises(InputError, match=f"holds the name of actor {actor.code}") as error:
            publish(study, False, Settings(before_deadline=True, **settings))
        return str(error.value).partition(" holds")[0]

    assert refusal(title="Joy walks") == "The title"
    assert refusal(authors=["Joy"]) == "The list of authors"
    assert refusal(funding="Joy did") == "The answer to “Who paid for it?”"
    study.pools.update(name="Friends of Joy")
    assert refusal(pool_names=True) == "A pool's name"
    keys = [each.key for each in texts.free_texts(study, False)]
    texts.review(study, False, keys, keys)
    assert refusal() == "An approved free text"
    study.corpus.emotions.filter(name="anger").update(name="joy")
    assert refusal() == "An emotion's label"
    assert "joy" in set(table(factories.released(study, not_names=["joy"]), "labels")["intended"])


def test_contact_details_leave_the_instructions_and_other_numbers_stay():
    typed = "Rate 1-5 in 0.5 s, 120 clips. See https://a.example/x, a.b@c.example, (020) 7946-0000."
    design = from_template("emilya", ["joy"]).changed(instructions=typed)
    assert public_design(design, Settings()).instructions == (
        "Rate 1-5 in 0.5 s, 120 clips. See (…) (…), (…)."
    )
    assert public_design(design, Settings(consent_text=True)) == design


@given(st.lists(st.integers(1, 30), min_size=1, max_size=6))
def test_no_group_under_the_minimum_is_stated_or_left_over(sizes):
    answers = [f"a{at}" if at else None for at, size in enumerate(sizes) for _ in range(size)]
    counts = [row[2] for row in demographics(pd.DataFrame({"Age": answers}), 10)]
    assert all(count >= 10 for count in counts)
    assert sum(counts) in (0, len(answers))
    if min(sizes) >= 10:
        assert sorted(counts) == sorted(sizes)


def test_a_small_pool_is_merged_with_the_next_smallest():
    pools = Counter({"Crowd": 40, "Students": 12, "Colleagues": 2})
    ratings = pd.DataFrame({"pool": list(pools.elements())}).assign(rater=range(54))
    assert public_pools(ratings, 10, False) == {
        "Crowd": "pool 1",
        "Students": MERGED,
        "Colleagues": MERGED,
    }


def test_demographics_are_withheld_when_two_versions_differ_by_a_few_raters(corpus):
    study = factories.launched(
        corpus, selection=Selection(most=1), ratings_per_clip=12, demographics=[GENDER]
    )
    for gender in ["woman"] * 6 + ["man"] * 5 + ["x"]:
        rater = taking.enrol(study.pools.get(), new_secret())
        taking.describe(rater, {"gender": gender})
        factories.rate_all(rater)
    sheet = text(factories.released(study, min_group=5), "DATASHEET.md")
    assert f"| Gender | woman | 6 |\n| Gender | {MERGED} | 6 |\n\n" in sheet
    erasing.withdraw(rater)
    sheet = text(factories.released(study, min_group=5), "DATASHEET.md")
    assert ("| Gender |" in sheet, "Demographics are withheld" in sheet) == (False, True)
