import pytest

from benchmarks.fuzzing.targets import TARGETS
from labs.errors import InputError


# The other two start a site of their own.
@pytest.mark.parametrize("name", sorted(TARGETS.keys() - {"answers", "ranges"}))
def test_a_target_accepts_its_seeds_and_refuses_nonsense(name, tmp_path, monkeypatch):
    monkeypatch.delenv("KINESPHERE_TEST_DATA", raising=False)
    target = TARGETS[name][0](tmp_path)
    for seed in target.seeds:
        target.read(seed)
    with pytest.raises(InputError):
        target.read(b"nonsense")
