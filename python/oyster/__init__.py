"""Learns readable Horn clauses from tables, relational tasks, and liked and disliked documents."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._logic import Ontology, intra_construct, lgg, reduce, subsumes, truncations

if TYPE_CHECKING:
    from ._classifier import OysterClassifier
    from ._dataset import Dataset, Model

__all__ = [
    "Dataset",
    "Model",
    "Ontology",
    "OysterClassifier",
    "intra_construct",
    "lgg",
    "reduce",
    "subsumes",
    "truncations",
]

# pandas and scikit-learn take a second to import, which the command should not wait for.
_LATER = {"OysterClassifier": "._classifier", "Dataset": "._dataset", "Model": "._dataset"}


def __getattr__(name: str) -> object:
    if name not in _LATER:
        raise AttributeError(f"module 'oyster' has no attribute '{name}'")
    return getattr(import_module(_LATER[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
