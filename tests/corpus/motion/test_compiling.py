import os
import runpy
import tempfile

import numba
import pytest


@pytest.mark.parametrize(("mode", "cached"), [(0o700, True), (0o777, False)])
def test_with_no_other_place_the_cache_is_a_private_temporary_folder(
    tmp_path, monkeypatch, mode, cached
):
    # Files where the usual folders would be, which stop even root.
    for name in ("__pycache__", "home"):
        (tmp_path / name).touch()
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (folder := tmp_path / f"kinesphere-numba-{os.getuid()}").mkdir()
    folder.chmod(mode)
    (source := tmp_path / "kernel.py").write_text(
        "from corpus.motion.compiling import compiled\n@compiled\ndef twice(x): return 2 * x"
    )
    twice = runpy.run_path(str(source))["twice"]
    assert (twice.py_func(2), any(folder.iterdir())) == (4, cached)
