"""How this project compiles numerical loops."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Fast arithmetic, except for the flags that assume that no value is NaN or infinite.
_FAST_MATH = {"arcp", "contract", "afn", "nsz", "reassoc"}


def compiled(function: Function) -> Function:
    """Compile with numba at first use, cache the result on disk and keep the signature's types."""
    jit = partial(numba.njit, nogil=True, fastmath=_FAST_MATH, error_model="numpy")
    with suppress(RuntimeError):  # neither the package's folder nor the user's home is writable
        return cast(Function, jit(cache=True)(function))
    with suppress(RuntimeError, OSError):
        numba.config.CACHE_DIR = str(_private_folder())
        return cast(Function, jit(cache=True)(function))
    return cast(Function, jit()(function))


def _private_folder() -> Path:
    """A cache holds code that is run, so no other user may have made it or be able to write it."""
    folder = Path(tempfile.gettempdir(), f"kinesphere-numba-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077 or folder.is_symlink():
        raise PermissionError(folder)
    return folder
