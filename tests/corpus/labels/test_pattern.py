import pytest

from corpus.labels.pattern import from_pattern
from corpus.labels.sheet import from_sheet
from labs.errors import InputError


@pytest.mark.parametrize(
    ("pattern", "name", "labels"),
    [
        (
            "emilya",
            "Emilya.zip/PerAction/Simple Walk/Panic Fear/One/take.BVH",
            {"actor": "One", "emotion": "panic fear", "action": "simple walk"},
        ),
        (
            "Glasgow",
            "abc_knock_ha_2_fin.ptd",
            {"actor": "abc", "emotion": "happy", "action": "knock", "take": "2"},
        ),
        ("{actor}\\**\\{emotion}", "p1.tar.gz/joy.bvh", {"actor": "p1", "emotion": "joy"}),
        ("{emotion}/*_{take}.bvh", "joy/a_b_07.bvh", None),
        ("{Actor}/{actor}_{emotion}.*", "p1/p1_joy.c3d", {"actor": "p1", "emotion": "joy"}),
    ],
)
def test_labels_from_a_path(pattern, name, labels):
    result = from_pattern(pattern, [name])
    assert result.labels.get(name) == labels
    assert bool(result.problems) == (labels is None)


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("{mood}/*.bvh", "labels are: actor"),
        ("emilia", "none of the presets"),
        ("{actor}{emotion}.bvh", "something between"),
        ("{actor}/{emotion}/*.c3d", "fits no file"),
    ],
)
def test_a_pattern_that_cannot_be_used_says_why(pattern, message):
    with pytest.raises(InputError, match=message):
        from_pattern(pattern, ["a/b/c.bvh"])


@pytest.mark.parametrize("name", ["mpi", "bandai"])
def test_presets_give_the_labels_of_the_real_sheets(real_data, name):
    folder = real_data(name)
    names = {path.relative_to(folder).as_posix(): str(path) for path in folder.rglob("*.bvh")}
    expected = from_sheet((folder / "labels.csv").read_bytes(), "labels.csv", names).labels
    assert len(expected) == len(names) > 500
    assert from_pattern(name, names).labels == expected


def test_an_archive_that_may_stand_for_a_folder_is_not_guessed_at():
    wrapped = ["all.zip/anger/Ann/1.bvh", "takes/anger/Ann.zip/Ann/2.bvh", "anger/Ann.zip/3.bvh"]
    doubtful, labels = "takes/anger/Ann.zip/4.bvh", {"emotion": "anger", "actor": "Ann"}
    result = from_pattern("{emotion}/{actor}/*.bvh", [*wrapped, doubtful])
    assert result.labels == dict.fromkeys(wrapped, labels)
    assert "Ann.zip may or may not count as a folder" in result.problems[doubtful]
    assert from_pattern("{emotion}/{actor}.zip/*.bvh", [doubtful]).labels == {doubtful: labels}


def test_a_pattern_longer_than_can_be_stored_is_refused():
    with pytest.raises(InputError, match="200 characters at most"):
        from_pattern("x" * 200 + "{actor}", [])


def test_a_name_with_endless_ways_to_split_it_fails_alone():
    names = ["a_" * 100 + ".bvh", "x_" * 100 + "/ann_1_2_3_4_5_6_joy.c3d"]
    result = from_pattern("{actor}_*_*_*_*_*_*_{emotion}.c3d", names)
    assert result.labels == {names[1]: {"actor": "ann", "emotion": "joy"}}
    assert "too many ways" in result.problems[names[0]]
    deep = "a/" * 200 + "b"
    assert "too many ways" in from_pattern("**/a/**/a/**/a/**/{take}.c3d", [deep]).problems[deep]
