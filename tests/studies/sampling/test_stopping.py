from hypothesis import given
from hypothesis import strategies as st

from studies.sampling.stopping import ratings_wanted


def test_clear_clips_stop_early_and_close_ones_go_on():
    assert ratings_wanted([], 0, 3, 32) == ratings_wanted([4], 4, 3, 32) == 4
    assert ratings_wanted([4], 4, 6, 32) == 6
    assert ratings_wanted([5, 5], 10, 3, 32) > 12
    assert ratings_wanted([16, 16], 32, 3, 32) == 32


def test_it_stops_when_the_rest_of_the_panel_could_not_change_the_label():
    assert ratings_wanted([5, 3], 8, 3, 9) == 8


@given(st.lists(st.integers(0, 4), min_size=48, max_size=48), st.integers(3, 48))
def test_asking_for_several_at_once_takes_no_more_than_one_by_one(votes, panel):
    def wanted(given):
        return ratings_wanted([votes[:given].count(option) for option in range(4)], given, 3, panel)

    given = 0
    while wanted(given) > given:
        given = wanted(given)
    assert given == next(n for n in range(panel + 1) if wanted(n) == n)
    assert 3 <= given <= panel
