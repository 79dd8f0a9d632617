import csv
import io
import re

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from python_calamine import CalamineWorkbook

from corpus.models import Segment
from studies.models import Study
from tests import factories


@pytest.fixture
def draft(corpus):
    return factories.drafted(corpus, catch_clips=1, instructed_checks=1)


def plan():
    return Study.objects.first().plan


def test_questions_are_added_moved_changed_and_removed(console, draft):
    address = f"/studies/{draft.pk}/questions/"
    new = {
        "prompt": "Which?",
        "options": "anger\n\nsadness = Gloom\n",
        "key": "emotion",
        "is_label": "on",
    }
    assert "is taken" in console.post(f"{address}edit/?type=single", new).text
    console.post(f"{address}edit/?type=single", new | {"key": "pick"})
    console.post(f"{address}?key=pick", {"up": ""})
    console.post(f"{address}?key=emotion", {"remove": ""})
    console.post(f"{address}edit/?key=pick", new | {"key": "choice"})
    assert [question.key for question in plan().questions][-2:] == ["choice", "cue_straightness"]
    assert plan().label_question.choices[1] == ("choice_sadness", "sadness", "Gloom")
    factories.run_jobs()
    assert list(draft.items.get(role="catch").expected) == ["cue_power"]


def test_saving_each_page_untouched_changes_nothing(console, draft):
    for page in ("texts", "rules", "conditions", "clips"):
        form = console.get(f"/studies/{draft.pk}/{page}/").context["form"]
        values = {field.name: field.value() for field in form}
        values |= {name: "within" for name in values if name.endswith("_within")}
        posted = {name: value for name, value in values.items() if value is not None}
        assert console.post(f"/studies/{draft.pk}/{page}/", posted).status_code == 302, page
    saved = Study.objects.get()
    assert (saved.design, saved.selection, saved.title) == (
        draft.design,
        draft.selection,
        draft.title,
    )


def test_a_design_file_starts_a_study(console, draft):
    file = SimpleUploadedFile(
        "design.json", console.get(f"/studies/{draft.pk}/design.json").content
    )
    address = f"/corpora/{draft.corpus_id}/studies/new/"
    initial = console.get(address).context["form"].initial
    posted = {name: value for name, value in initial.items() if value is not None}
    console.post(
        address,
        posted | {"title": "Second", "template": "forced-choice", "language": "de", "file": file},
    )
    assert Study.objects.get(title="Second").design == draft.design


def test_a_clip_becomes_practice_and_back(console, draft):
    for role, rated in (("practice", 7), ("rating", 8)):
        console.post(
            f"/studies/{draft.pk}/clips/role/",
            {"segment": Segment.objects.first().pk, "role": role},
        )
        factories.run_jobs()
        assert draft.items.filter(role="rating").count() == rated


def test_the_preview_runs_to_its_end_and_stores_nothing(console, draft):
    def rows():
        return {m: list(m.objects.values()) for m in apps.get_app_config("studies").get_models()}

    before, given = rows(), factories.answers(draft)
    session = console.post(f"/studies/{draft.pk}/preview/", {"consent": "on", "adult": "on"}).url
    state = console.get(session).context["state"]
    for _ in range(5):
        trial = state["trials"][0]
        assert console.get(session + trial["video"]).getvalue()[4:8] == b"ftyp"
        state = console.post(session + trial["answer"], given, "application/json").json()
    assert state["trials"] == []
    assert "PREVIEW" in console.get(session + state["end"]).text
    assert rows() == before


def test_the_monitor_and_the_lab_s_own_table(console, corpus):
    factor = {"name": "context", "levels": ["=a", "b"]}
    study = factories.launched(corpus, factors=[factor], ratings_per_clip=1)
    evidence = {"watch_ms": 4000, "answer_ms": 6000, "replays": 1, "stalls": "many"}
    factories.fill(study.pools.get(), emotion_other_text="=cmd() <b>", _playback=evidence)
    participant = study.participants.first()
    console.post(f"/participants/{participant.pk}/", {"exclude": "", "reason": "A reason"})
    page = console.get(f"/studies/{study.pk}/monitor/?show=excluded")
    assert "Coverage: 12 of 16 valid" in page.text
    assert "Time a clip: 10.0 s" in page.text
    assert list(page.context["page"]) == [participant]
    assert "=cmd() &lt;b&gt;" in console.get(f"/participants/{participant.pk}/").text
    rows = list(
        csv.DictReader(
            io.StringIO(console.get(f"/studies/{study.pk}/trials.csv").getvalue().decode())
        )
    )
    assert {row["context"] for row in rows} == {"'=a", "b"}
    assert [row["valid"] for row in rows].count("false") == 4
    shown = ("emotion_other_text", "playback_replays", "playback_stalls")
    assert [rows[0][name] for name in shown] == ["'=cmd() <b>", "1", ""]
    assert "1 replay " in console.get(f"/participants/{participant.pk}/").text
    workbook = console.get(f"/studies/{study.pk}/trials.xlsx").content
    book = CalamineWorkbook.from_filelike(io.BytesIO(workbook))
    header, *cells = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert (header, len(cells)) == (list(rows[0]), len(rows))
    assert {row[header.index("emotion_other_text")] for row in cells} == {"=cmd() <b>"}


def test_the_clips_tab_shows_posters_and_keeps_its_page(console, draft):
    address = f"/studies/{draft.pk}/clips/"
    posters = re.findall('poster="(.+?)"', console.get(address).text)
    assert [console.get(poster)["Content-Type"] for poster in posters] == ["image/jpeg"] * 9
    left_out = {"segment": Segment.objects.first().pk, "role": "out"}
    assert console.post(f"{address}role/?page=2", left_out).url == f"{address}?page=2"


def test_a_filter_that_names_nothing_is_refused(console, draft):
    page = console.post(f"/studies/{draft.pk}/clips/", {"emotions": "9" * 30})
    assert "Select a valid choice" in page.text
