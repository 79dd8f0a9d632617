import pytest

from analysis.perception.labels import perceived
from analysis.perception.sheet import read_ratings
from labs.errors import InputError

HEAD = "rater,stimulus,intended,"


def read(text):
    return read_ratings(text.encode(), "r.csv").ratings


def test_a_sheet_as_people_type_it():
    ratings = read(
        "Pilot\n\nParticipant;Clip;Intended;Response;Speed;RT\n"
        "1;a;joy;Joy ;2,5;900\n;;;;;\n2;a;;don't know;NA;700\n1;b;fear;JOY;4;800\n"
    )
    assert perceived(ratings, ratings.label)["joy"].tolist() == [True, False, True]
    assert ratings.frame["intended"].tolist() == ["joy", "joy", "fear"]
    assert ratings.numbers(*ratings.cues).fillna(0).to_dict("list") == {"Speed": [2.5, 0, 4]}


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("joy,fear\n1,a,joy,4,5\n1,b,fear,3,4", "agreement"),
        ("joy,fear\n1,a,joy,TRUE,TRUE\n1,b,fear,FALSE,TRUE", "multiple"),
        ("response\n1,a,joy,joy|fear\n1,b,fear,fear", "multiple"),
    ],
)
def test_several_emotions_a_rating(body, kind):
    ratings = read(HEAD + body)
    assert ratings.label.kind == kind
    assert perceived(ratings, ratings.label).to_dict("list") == {
        "joy": [True, False],
        "fear": [True, True],
    }


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("speed\n1,a,joy,1\n2,a,joy,2\n3,a,joy,x", "line 4: 'x' under 'speed' is no number"),
        ("response\n1,a,joy,joy\n2,a,fear,joy", "line 3: stimulus 'a' has 'fear'"),
        ("response\n1,a,anger,angry\n1,b,joy,joy", "spell them alike"),
        ("response\n,a,joy,joy", "line 2 names no rater"),
        ('response,note\n1,a,joy,joy,"oh\n2,a,joy,joy,no', "quote left open"),
        ("note\n1,a,joy,fine", "no answers were found"),
    ],
)
def test_a_mistake_is_named(body, cause):
    with pytest.raises(InputError, match=cause):
        read(HEAD + body)


def column(*cells, beside="1"):
    rows = (f"{rater};a;{cell};{beside}" for rater, cell in enumerate(cells))
    return read("\n".join(["rater;stimulus;x;y", *rows])).frame["answer:x"].tolist()


def test_numbers_are_read_by_the_sheets_own_decimal_mark():
    assert column("950", "1,050", beside="0.5") == column("950", "1.050", beside="0,5")
    assert column("950", "1.050", beside="0,5") == column("950", "1\xa0050") == [950, 1050]
    assert column("2", "1,125", beside="0,5") == column("2", "1.125") == [2, 1.125]
    assert column("50%", "100 %") == column("0.5", "WAHR") == [0.5, 1]
    for cells in (("950", "1.050"), ("2", "1,050")):
        with pytest.raises(InputError, match=r"line 3: .* could be 1050 or 1\.05"):
            column(*cells)


def test_one_rater_and_one_answer_in_several_spellings():
    frame = read(HEAD + "response\n01,a,joy,joy\n1,b,fear,Joy.\n1.0,c,joy,\uff4a\uff4f\uff59").frame
    assert (frame["rater"].nunique(), set(frame["response"])) == (1, {"joy"})


@pytest.mark.parametrize(
    "text",
    [
        "clip,intended,joy,fear,other\na,joy,3,1,0\nb,fear,0,2,1\nTotal,,3,3,1",
        "clip,intended,other,fear,joy,Total\na,joy,0,1,3,4\nb,fear,1,2,0,3",
        "clip,intended,joy,fear,other,panel,N raters\na,joy,3,1,0,4,5\nb,fear,0,2,1,3,5",
    ],
)
def test_totals_are_not_votes(text):
    sheet = read_ratings(text.encode(), "votes.csv")
    assert sheet.ratings.frame["clip"].tolist() == list("aaaabbb")
    assert sheet.ratings.frame["response"].tolist() == [
        "fear",
        "joy",
        "joy",
        "joy",
        "fear",
        "fear",
        "other",
    ]
    assert sheet.remarks[-1] == "Columns that were taken for votes too: other."


def test_a_subtotal_among_votes_is_refused():
    with pytest.raises(InputError, match="line 3 holds totals"):
        read("clip,intended,joy,fear\na,joy,3,1\nSubtotal,,3,1\nb,fear,0,2")
