"""Loops compiled once, and kept between runs."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """It releases the GIL, so threads share the cores.

    numba renews its cache only when the function's own file changes, so a compiled function calls no other
    file's, and reads no other file's constants.
    """
    return cast(F, numba.njit(function, cache=True, nogil=True, error_model="numpy"))
