from collections import Counter
from itertools import product
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from studies.sampling.allocation import Candidate, allocate, session_size
from studies.sampling.blocks import blocks_of
from studies.sampling.session import Step, plan_session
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


def test_a_clip_set_aside_gives_way_within_its_cell_only():
    candidates = [Candidate(n, CELLS[n % 32]) for n in range(96)]
    drawn = sample(candidates, 1, None, seed=1)
    (new,) = set(sample(candidates, 1, None, 1, {drawn[0]})) - set(drawn)
    assert new % 32 == drawn[0] % 32


def test_blocks_cross_two_actors_four_emotions_and_two_actions_where_they_can():
    cells = [cell for cell in product(range(12), range(8), range(7)) if cell[::2] != (0, 0)]
    blocks = blocks_of([Candidate(n, cell) for n, cell in enumerate(cells)], 16, seed=0)
    assert sorted(n for block in blocks for n in block) == list(range(664))
    assert Counter(map(len, blocks)) == {16: 41, 8: 1}
    shapes = Counter(tuple(len({cells[n][t] for n in block}) for t in range(3)) for block in blocks)
    assert shapes[2, 4, 2] >= 34


@given(st.integers())
def test_practice_comes_first_and_a_repeat_well_after_its_original(seed):
    extras = [Step(20, "catch"), Step(21, "practice")]
    steps = plan_session(range(10), extras, repeats=2, checks=2, random=Random(seed))
    assert steps[0].role == "practice"
    assert Counter(step.role for step in steps) == {
        "rating": 10,
        "repeat": 2,
        "catch": 1,
        "practice": 1,
    }
    assert [step.role for step in steps if step.instructed] == ["rating"] * 2
    items = [step.item for step in steps]
    assert all(n - items.index(s.item) >= 3 for n, s in enumerate(steps) if s.role == "repeat")


def test_no_block_is_a_stub():
    blocks = blocks_of([Candidate(n, CELLS[n]) for n in range(17)], 16, seed=0)
    assert sorted(map(len, blocks)) == [8, 9]
    assert sorted(n for block in blocks for n in block) == list(range(17))


def test_only_the_last_sessions_shrink_and_evenly():
    assert session_size(15_937, 24, 16, 1) == 16
    assert session_size(33, 2, 16, 1) == 11
    assert session_size(33, 2, 16, 2) == 12
    assert session_size(23, 3, 16, 1) == 8
