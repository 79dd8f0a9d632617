"""How this project compiles numerical loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Fast arithmetic, except for the flags that assume that no value is NaN or infinite.
_FAST_MATH = {"arcp", "contract", "afn", "nsz", "reassoc"}


def compiled(function: Function) -> Function:
    """Compile with numba at first use, cache the result on disk and keep the signature's types."""
    jit = numba.njit(cache=True, nogil=True, fastmath=_FAST_MATH, error_model="numpy")
    return cast(Function, jit(function))
