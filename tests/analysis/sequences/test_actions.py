from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from analysis.features.channels import channels
from analysis.sequences import adaptation, alignment, bootstrapping, observations
from analysis.sequences.actions import learn
from analysis.sequences.observations import RATE, mirrored, mirrored_motion, observe, resampled
from analysis.sequences.parsing import agreement, cut_out, parse
from analysis.sequences.primitives import primitives
from benchmarks import sequences
from corpus.motion import synthetic
from corpus.motion.model import Joint
from corpus.motion.reading import read_file, read_motion
from corpus.motion.segmentation import Span
from corpus.motion.synthetic.joining import join
from labs.errors import InputError

ORDER = ["knock", "sit down", "throw", "lift", "knock"]


@cache
def take(actor):
    made = synthetic.continuous(ORDER, actor=actor, rate=30)
    spans = [Span(*times, action) for times, action in zip(made.trials, ORDER, strict=True)]
    return read_motion(made.bvh.encode(), "take.bvh"), spans


@cache
def clip(action, actor):
    return read_motion(synthetic.clip(action, actor=actor, rate=30).bvh.encode(), "clip.bvh")


@pytest.fixture(scope="module")
def examples():
    found = {"walk": [observe(clip("walk", actor)) for actor in range(1, 5)]}
    for motion, spans in map(take, range(1, 5)):
        for action, own in cut_out(observe(motion), spans).items():
            found.setdefault(action, []).extend(own)
    return found


@pytest.fixture(scope="module")
def models(examples):
    return learn(examples, ["knock", "lift", "throw"])


def labels(spans):
    return [span.label for span in spans]


def test_body_regions_and_topologies_come_from_the_data(models):
    chosen = {action.name: (action.region, action.hmm.cyclic) for action in models.actions}
    assert chosen["walk"] == ("lower", True)
    assert (chosen["sit down"], chosen["knock"]) == (("lower", False), ("upper", False))


def test_a_stranger_s_take_is_cut_whichever_hand_acts(models):
    motion, truth = take(5)
    for version in (motion, mirrored_motion(motion)):
        found = parse(models, observe(version))
        assert labels(found) == ORDER
        assert agreement(found, truth, motion.duration) > 0.9


def test_mirrored_observations_are_those_of_the_mirrored_body():
    motion = clip("turn", 1)
    np.testing.assert_allclose(
        mirrored(observe(motion)), observe(mirrored_motion(motion)), atol=1e-3
    )


def test_observing_in_blocks_changes_nothing(monkeypatch):
    whole = observe(take(1)[0])
    monkeypatch.setattr(observations, "_BLOCK", 70)
    assert np.abs(observe(take(1)[0]) - whole).max() < 0.02


def test_an_order_or_a_count_is_obeyed(models):
    seen = observe(take(5)[0])
    assert labels(parse(models, seen, ["lift", "lift", "walk"])) == ["lift", "lift", "walk"]
    assert labels(parse(models, seen, count=5)) == ORDER
    assert len(parse(models, seen, count=2)) == 2
    with pytest.raises(InputError, match="no clip shows the action 'bow'"):
        parse(models, seen, ["bow"])
    with pytest.raises(InputError, match="too short for 5"):
        parse(models, seen[:10], ORDER)


def test_a_walk_of_any_length_is_one_segment(models):
    motion = read_motion(
        synthetic.long_walk(straight=(30, 31), actor=5, rate=30).bvh.encode(), "w.bvh"
    )
    (span,) = parse(models, observe(motion))
    assert (span.label, span.end - span.start > 28) == ("walk", True)


def test_the_upper_and_the_lower_body_are_read_in_parallel(models):
    walk, knock = clip("walk", 5), clip("knock", 5)
    frames = min(walk.frames, knock.frames)
    seen, upper = observe(walk.cut(0, frames)), models.regions["upper"].projection.any(axis=1)
    seen[:, upper] = observe(knock.cut(0, frames))[:, upper]
    assert labels(parse(models, seen, region="upper")) == ["knock"]
    assert labels(parse(models, seen, region="lower")) == ["walk"]


def test_an_action_that_was_never_shown_is_other(examples):
    on_the_spot = learn({name: own for name, own in examples.items() if name != "walk"})
    assert parse(on_the_spot, observe(clip("walk", 5))) == []


def test_a_single_frame_holds_no_action(models):
    assert parse(models, observe(take(5)[0].cut(0, 1))) == []


def test_joined_clips_do_not_jump():
    motion, spans = join([clip("turn", 1), clip("walk", 1)], ["turn", "walk"])
    assert np.linalg.norm(np.diff(motion.positions[:, Joint.PELVIS], axis=0), axis=1).max() < 0.1
    assert (spans[0].end, spans[1].end) == (spans[1].start, motion.duration)


def test_bootstrapping_keeps_the_last_round_that_helped(examples, monkeypatch):
    rounds, scores = [], iter([0.5, 0.7, 0.6])
    monkeypatch.setattr(bootstrapping, "fidelity", lambda m, *_: rounds.append(m) or next(scores))
    kept, seen = bootstrapping.bootstrap(examples, [observe(take(a)[0]) for a in (5, 6)], ORDER)
    assert (kept, seen) == (rounds[1], [0.5, 0.7, 0.6])
    assert len(kept.actions[0].lengths) == len(examples["knock"]) + 2


def test_bootstrapping_improves_on_one_example_of_each_action():
    few = {name: own[:1] for name, own in cut_out(observe(take(1)[0]), take(1)[1]).items()}
    weak, hands = [observe(take(actor)[0]) for actor in range(6, 12)], ["knock", "lift", "throw"]
    before, after = (
        np.mean(
            [agreement(parse(m, observe(t)), s, t.duration) for t, s in map(take, range(12, 24))]
        )
        for m in (learn(few, hands), bootstrapping.bootstrap(few, weak, ORDER, hands)[0])
    )
    assert after > max(before, 0.9)


def test_a_mark_is_carried_through_a_change_of_pace():
    seen = observe(clip("lift", 1))
    half = len(seen) // 2
    takes = [np.r_[resampled(seen[:half], n), resampled(seen[half:], 80 - n)] for n in (25, 40, 55)]
    master = alignment.align(takes)
    step = int(np.abs(master.warp(takes[1]) - 0.5).argmin())
    found = [80 * alignment.carried(master.warp(each), [0, step])[1] for each in takes]
    assert found == pytest.approx([25, 40, 55], abs=0.2 * RATE)


def test_knocks_begin_and_end_with_different_primitives():
    knocks = [channels(clip("knock", 1)), channels(replace(clip("knock", 1), rate=36))]
    found = primitives(knocks)
    for at in (0, 1):
        first, *_, last = (stroke.primitive for stroke in found if stroke.take == at)
        assert first < last


def test_each_level_of_adaptation_undoes_its_kind_of_shift():
    random = np.random.default_rng(0)
    people, emotions = np.repeat(range(4), 12), np.tile([0, 1], 24)

    def sample(shift=0, way=1):
        table = random.normal(size=(48, 5)) + way * 4 * emotions[:, None] + shift
        return adaptation.Sample(table, people, emotions)

    def right(found):
        return list((adaptation.votes(sample(), found, 2).argmax(axis=2) == emotions).mean(1) > 0.9)

    assert right(sample()) == [True] * 4
    assert right(sample(8)) == [False, True, True, True]
    assert right(sample(10 * people[:, None])) == [False, False, True, True]
    assert right(sample(way=-1)) == [False, False, False, True]


def test_a_stranger_s_slow_walk_is_not_taken_for_walking_backwards(real_data):
    taught = {}
    for path in sorted(real_data("bandai").glob("*/*.bvh")):
        taught.setdefault(path.name.split("_")[1], []).append(observe(read_file(path)))
    models = learn(taught)
    for name in ("k_walk_sad", "k_walk_slow", "t_walk_sad", "t_walk_slow"):
        seen = observe(read_file(real_data("gait") / f"{name}.bvh"))
        found = set(labels(parse(models, seen)))
        assert found
        assert found <= {"walk", "walk-left", "walk-right"}  # the last two are diagonal


def test_real_actions_in_unseen_styles(real_data, monkeypatch):
    monkeypatch.setattr(sequences, "SHUFFLES", 1)
    figures = sequences.bandai()[0]
    assert figures["action_accuracy"] >= 0.95
    assert figures["frame_agreement"] >= 0.95  # from a quarter of the benchmark's sequences
