import pytest

from corpus.motion.reading import read_file


@pytest.mark.parametrize("actor", ["k", "t"])
def test_a_sad_walk_is_slower_and_more_bowed_than_an_angry_one(real_data, measure, actor):
    sad, angry = (
        measure(read_file(real_data("gait") / f"{actor}_walk_{emotion}.bvh"))
        for emotion in ("sad", "angry")
    )
    for cue in ("Sagittal-LowerBody", "Sagittal-Arms", "Flexion-Knees", "Flexion-Elbows"):
        assert sad[f"Speed-{cue}"] < 0.8 * angry[f"Speed-{cue}"]
        assert sad[f"Acc-{cue}"] < 0.8 * angry[f"Acc-{cue}"]
    head, torso = "Post-Downward.Flexion-Head", "Post-Downward.Flexion-Torso"
    assert sad[head] > angry[head] + 0.1
    # The torso alone does not tell them apart: one actor leans into the angry walk.
    assert sad[head] + sad[torso] > angry[head] + angry[torso] + 0.1


@pytest.mark.parametrize("actor", ["k", "t"])
def test_a_sad_walk_travels_less_with_a_lower_head(real_data, measure, actor):
    sad, angry = (
        measure(read_file(real_data("gait") / f"{actor}_walk_{emotion}.bvh"), ["extended"])
        for emotion in ("sad", "angry")
    )
    for name in ("P50-Travel", "Cadence-Gait", "StepLength-Gait"):
        assert sad[name] < 0.9 * angry[name]
    assert sad["P50-Pitch-Head"] > angry["P50-Pitch-Head"] + 0.1
