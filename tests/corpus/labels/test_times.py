import pytest

from corpus.labels.times import decimal_marks, seconds
from labs.errors import InputError


def read(text, unit="", duration=600, beside=()):
    return seconds(text, unit, 120, duration, decimal_marks([text, *beside]))


@pytest.mark.parametrize(
    ("text", "unit", "expected"),
    [
        ("83.5", "", 83.5),
        ("83,5", "seconds", 83.5),
        (",5", "", 0.5),
        ("\uff11\uff0e\uff15", "", 1.5),
        ("83.5 s", "frames", 83.5),
        ("1:23", "", 83),
        ("01:23,25", "", 83.25),
        ("0:01:23.250", "", 83.25),
        ("1899-12-31 00:01:23.250000", "", 83.25),
        ("1.5E+01", "", 15),
        ("1500", "milliseconds", 1.5),
        ("1500ms", "", 1.5),
        ("1 500", "milliseconds", 1.5),
        ("1.500,5", "milliseconds", 1.5005),
        ("240.0", "frames", 2),
        ("1,200", "frames", 10),
        ("1,500", "", 1.5),
        ("0.500", "", 0.5),
    ],
)
def test_a_time_as_it_is_typed(text, unit, expected):
    assert read(text, unit) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "unit", "cause"),
    [
        ("soon", "", "is no time"),
        ("-2", "", "is no time"),
        ("1.2.3", "", "is no time"),
        ("3 min", "", "is no time"),
        ("nan", "", "is no time"),
        ("1:75", "", "up to 59"),
        ("01:30:00", "", "type 0:01:30"),
        ("00:00:01:12", "", "time code"),
        ("1:30", "frames", "headed as frames"),
        ("1.5", "frames", "not a whole number"),
        ("1.500", "milliseconds", "could be 1500 or 1.5"),
    ],
)
def test_what_is_no_time_or_could_be_two_is_refused(text, unit, cause):
    with pytest.raises(InputError, match=cause):
        read(text, unit)


def test_the_sheets_other_numbers_settle_a_separator():
    with pytest.raises(InputError, match="could be 1500 or"):
        read("1,500", duration=3600)
    assert read("1,500", duration=3600, beside=["0,25"]) == 1.5
    assert read("1,500", duration=3600, beside=["0.25"]) == 1500
