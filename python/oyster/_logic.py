"""The generalization operators, on clauses that are written as text.

A clause is Prolog such as ``"uncle(X, Y) :- brother(X, Z), parent(Z, Y)"``, or the goals of a
clause about a document ``D``, such as ``"a_CxT(D, paper$logic)"``.
"""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TypeAlias

from . import _native

#: A file, each concept's parent or parents, or pairs of a concept and a parent.
Taxonomy: TypeAlias = (
    str | PathLike[str] | Mapping[str, str | Iterable[str] | None] | Iterable[tuple[str, str]]
)


def edges(taxonomy: Taxonomy) -> list[tuple[str, str, str]]:
    """Each concept with a parent, and its label."""
    if isinstance(taxonomy, str | PathLike):
        return _native.read_taxonomy(taxonomy)
    pairs = taxonomy.items() if isinstance(taxonomy, Mapping) else taxonomy
    return [
        (str(child), str(parent), "")
        for child, parents in pairs
        for parent in listed(parents) or ["_"]
    ]


def listed(items: object) -> list[object]:
    """Nothing, one item or several, as a list."""
    if isinstance(items, Iterable) and not isinstance(items, str):
        return list(items)
    return [] if items is None else [items]


class Ontology:
    """Taxonomies of categories and of types, for the literals ``a_CxT(D, type$category)``."""

    def __init__(self, categories: Taxonomy = (), types: Taxonomy = ()) -> None:
        self._native = _native.Ontology(edges(categories), edges(types))


_FLAT = Ontology()


def subsumes(general: str, specific: str, ontology: Ontology = _FLAT) -> bool:
    """Whether ``general`` θ-subsumes ``specific``, and so covers all that it covers."""
    return ontology._native.subsumes(general, specific)


def lgg(a: str, b: str, ontology: Ontology = _FLAT) -> str:
    """Plotkin's least general generalization of two clauses, reduced."""
    return ontology._native.lgg(a, b)


def reduce(clause: str, ontology: Ontology = _FLAT) -> str:
    """The clause without each literal that it means the same without."""
    return ontology._native.reduce(clause)


def truncations(clause: str, ontology: Ontology = _FLAT) -> list[str]:
    """The clauses one step more general: with a literal dropped, a sort lifted or a term freed."""
    return ontology._native.truncations(clause)


def intra_construct(clauses: Iterable[str], ontology: Ontology = _FLAT) -> str | None:
    """One clause with an invented category, if the clauses differ in one category or constant."""
    return ontology._native.intra_construct(list(clauses))
