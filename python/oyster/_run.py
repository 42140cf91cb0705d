"""How settings reach the library."""

import json
import os
import sys
from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np

from . import _native
from ._logic import listed

#: From the text of a clause to that of a more general one, or to None to leave it.
Operator: TypeAlias = Callable[[str], str | None]


def to_json(options: object) -> str:
    """Takes paths and NumPy's numbers too."""
    return json.dumps(
        options,
        default=lambda own: (
            own.tolist() if isinstance(own, np.generic | np.ndarray) else os.fspath(own)
        ),
    )


def run(
    *,
    check: str = "auto",
    without: str | Iterable[str] = (),
    users: str | Iterable[str] = (),
    threads: int = 0,
    operators: Iterable[Operator] | None = None,
    progress: bool = True,
    **settings: object,
) -> _native.Run:
    """The settings are the options of ``oyster learn``, with ``_`` for ``-``."""
    settings |= {
        name: listed(settings[name])
        for name in ("ban", "enlarge")
        if settings.get(name) is not None
    }
    given = {name: value for name, value in settings.items() if value is not None}
    options = {
        "settings": given,
        "check": check,
        "without": listed(without),
        "users": [str(own) for own in listed(users)],
        "threads": threads,
    }
    return _native.Run(to_json(options), list(operators or ()), _show if progress else None)


def _show(stage: str, done: int, total: int) -> None:
    print(f"oyster: {stage}" + (f", {done} of {total}" if total else ""), file=sys.stderr)
