from collections import Counter
from itertools import product
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from studies.sampling.allocation import Candidate, allocate
from studies.sampling.stratified import sample

CELLS = list(product(range(4), range(4), range(2)))


@given(st.integers(1, 30), st.integers(1, 6), st.integers(1, 12), st.integers())
def test_coverage_stays_even_and_ends_on_target(clips, target, per_rater, seed):
    taken, random, raters = Counter(), Random(seed), 0
    while wanting := [Candidate(n, CELLS[n], taken[n]) for n in range(clips) if taken[n] < target]:
        given_clips = allocate(wanting, per_rater, random)
        assert len(set(given_clips)) == len(given_clips)
        taken.update(given_clips)
        raters += 1
        assert max(taken.values()) - min(taken[n] for n in range(clips)) <= 1
    assert set(taken.values()) == {target}
    assert raters == -(-clips * target // min(per_rater, clips))


@given(st.integers())
def test_a_rater_meets_every_actor_and_emotion_before_any_twice(seed):
    chosen = allocate([Candidate(n, cell) for n, cell in enumerate(CELLS)], 4, Random(seed))
    assert [len({CELLS[n][trait] for n in chosen}) for trait in range(3)] == [4, 4, 2]


def test_a_sample_takes_one_of_each_cell_and_repeats_with_its_seed():
    candidates = [Candidate(n, CELLS[n % 32]) for n in range(96)]
    drawn = sample(candidates, 1, None, seed=1)
    assert sorted(n % 32 for n in drawn) == list(range(32))
    assert drawn == sample(candidates, 1, None, seed=1) != sample(candidates, 1, None, seed=2)
    assert len(sample(candidates, None, None, seed=1)) == 96
    assert Counter(CELLS[n % 32][1] for n in sample(candidates, 1, 8, seed=1)) == dict.fromkeys(
        range(4), 2
    )
