import json
import re

import pytest

from labs.errors import InputError
from studies.design import TEMPLATES, from_template
from studies.design.file import export_design, import_design
from studies.design.model import cleaned
from studies.languages import LANGUAGES, texts
from studies.questions import Multiple, Single, Slider, Text

EMILYA = from_template("emilya", ["anger", "joy"])


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("template", TEMPLATES)
def test_every_template_survives_its_file(template, language):
    design = from_template(template, ["anger", "joy"], language)
    assert import_design(export_design(design).encode("utf-16")).dump() == design.dump()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_every_text_with_its_blanks(language):
    def shape(part):
        if isinstance(part, dict):
            return {key: shape(value) for key, value in part.items()}
        return len(part) if isinstance(part, list) else sorted(re.findall(r"\{\w+\}", part))

    assert shape(texts(language)) == shape(texts("en"))


def test_every_emotion_gets_a_column_of_its_own():
    design = from_template("emilya", ["other", "a b", "a-b", "怒り", "?", "!"])
    names = [column.name for column in design.columns()]
    assert len(set(names)) == len(names) == 6 + 2 + 8


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ratings_per_clip": 0}, "ratings per clip: Input should be greater"),
        (
            {"questions": [{"type": "slider", "key": "a"}]},
            "questions 1 slider prompt: Field required",
        ),
        ({"demographics": [{"type": "text", "key": "rater", "prompt": "?"}]}, "'rater' is taken"),
        ({"allocation": "adaptive"}, "needs a single choice"),
        ({"label_key": "cue_speed"}, "only a question with options"),
        ({"factors": [{"name": "viewpoint", "levels": ["0", "left"]}]}, "'left' is no number"),
        ({"factors": [{"name": "display", "levels": ["sticks", "x"]}]}, "display must be one of"),
        ({"factors": [{"name": "viewpoint", "levels": ["90", "90.0"]}]}, "listed twice"),
        ({"questions": [{"type": "text", "key": "rater_age", "prompt": "?"}]}, "is taken"),
        ({"style": {"\ud800": 1}}, "not a design file"),
        ({"style": {"colour": "red"}}, "no setting colour"),
        ({"consent": "a\0b"}, "NUL"),
        ({"surprise": 1}, "surprise: Extra inputs"),
        ({"format": "other"}, "not a design file"),
    ],
)
def test_a_design_file_that_cannot_be_used_says_why(change, message):
    with pytest.raises(InputError, match=message):
        import_design(json.dumps(json.loads(export_design(EMILYA)) | change).encode())


def test_an_endless_number_is_no_design():
    with pytest.raises(InputError, match="not a design file"):
        import_design(b"9" * 5000)


def test_answers_of_each_type():
    options = {"prompt": "?", "options": ["anger = Colère", "joy"], "other": True}
    questions = [
        Single(key="one", dont_know=True, **options),
        Multiple(key="some", **options),
        Slider(key="line", prompt="?", low="a", high="b"),
        Text(key="why", prompt="?"),
    ]
    raw = {
        "one": "anger",
        "one_other_text": "ignored",
        "some_joy": "on",
        "line": "0",
        "why_text": " x ",
    }
    assert cleaned(questions, raw) == {
        "one": "anger",
        "one_dont_know": False,
        "one_other": False,
        "one_other_text": "",
        "some_anger": False,
        "some_joy": True,
        "some_other": False,
        "some_other_text": "",
        "line": 0,
        "why_text": "x",
    }
    assert cleaned(questions, raw | {"one": ""})["one_other_text"] == "ignored"
    assert cleaned(questions, raw | {"one_dont_know": "on"})["one"] is None
    for wrong in (
        {"one": "Colère"},
        {"some_joy": ""},
        {"line": None},
        {"line": 101},
        {"line": "٣"},
    ):
        with pytest.raises(InputError, match="Please answer"):
            cleaned(questions, raw | wrong)


def test_the_context_line_names_the_action_or_stays_away():
    assert EMILYA.context_line({}, "walk") == "Action: walk"
    assert EMILYA.context_line({}, "") == EMILYA.context_line({"context": "(none)"}, "walk") == ""
    assert EMILYA.context_line({"context": "{0} {action}"}, "walk") == "{0} walk"
