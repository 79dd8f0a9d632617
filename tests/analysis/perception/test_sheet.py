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
