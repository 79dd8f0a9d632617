import json
import subprocess
import sys
from dataclasses import asdict

import pytest

from labs.errors import InputError
from studies.avatar.style import Staging, Style


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"width": 1281}, "even size"),
        ({"height": 4000}, "from 128 to 2160 pixels"),
        ({"rate": 29.97}, "whole number"),
        ({"rate": "30"}, "must be a number"),
        ({"elevation": True}, "must be a number"),
        ({"distance": float("nan")}, "from 3 to 20 metres"),
        ({"display": "skeleton"}, "one of mannequin, sticks"),
        ({"camera": ["static"]}, "one of auto"),
        ({"props": "yes"}, "true or false"),
    ],
)
def test_a_bad_value_is_refused_with_what_would_do(values, message):
    with pytest.raises(InputError, match=message):
        Style(**values)


def test_equal_styles_give_equal_json():
    assert json.dumps(asdict(Style(angle=30, rate=30.0))) == json.dumps(asdict(Style()))


def test_a_staging_survives_json_and_has_a_settled_camera():
    staging = Staging("static", "table", 0.2, 0.8)
    assert Staging(**json.loads(json.dumps(asdict(staging)))) == staging
    with pytest.raises(InputError):
        Staging("auto")


def test_styles_load_no_numerical_library():
    code = "import sys, studies.avatar.style; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
