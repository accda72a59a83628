"""Compiled inner loops over integer ids. Importing these costs a quarter of a second."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, without the GIL so that plain threads use every core.

    numba caches the machine code beside the source or, where that is read-only, in the user's
    cache folder. With nowhere to write it refuses, and each process then compiles for itself.
    """
    try:
        return cast(Function, numba.njit(function, nogil=True, cache=True))
    except RuntimeError:
        return cast(Function, numba.njit(function, nogil=True))
