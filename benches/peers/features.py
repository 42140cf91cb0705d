"""A dataset as the peers see it: ancestor-closed (type, category) pairs."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from harness import read_table

Matrix = NDArray[np.uint8]
Fact = tuple[str, str]
# For each user, their documents and whether each is liked.
Feedback = dict[str, list[tuple[str, bool]]]


def read_ancestors(path: Path, kind: str) -> Callable[[str], frozenset[str]]:
    parents: dict[str, list[str]] = defaultdict(list)
    for row in read_table(path) if path.exists() else []:
        parents[row[kind]] += [row["parent"]] * bool(row["parent"])

    @cache
    def ancestors(concept: str) -> frozenset[str]:
        return frozenset({concept, ""}).union(*map(ancestors, parents[concept]))

    return ancestors


def read_documents(folder: Path) -> dict[str, set[Fact]]:
    types = read_ancestors(folder / "types.tsv", "type")
    categories = read_ancestors(folder / "categories.tsv", "category")
    documents: dict[str, set[Fact]] = defaultdict(set)
    for row in read_table(folder / "documents.tsv"):
        above = categories(row["category"])
        documents[row["document"]].update((t, c) for t in types(row["type"]) for c in above)
    return documents


def read_feedback(path: Path) -> Feedback:
    feedback: Feedback = defaultdict(list)
    for row in read_table(path):
        feedback[row["user"]].append((row["document"], row["label"] == "+"))
    return feedback


def matrices(training: list[set[Fact]], test: list[set[Fact]]) -> tuple[Matrix, Matrix]:
    """Facts of at least two training documents and one in 200, with identical columns merged."""
    counts = Counter(fact for facts in training for fact in facts)
    common = sorted(f for f, count in counts.items() if count >= max(2, len(training) // 200))
    column = {fact: position for position, fact in enumerate(common)}
    both = np.zeros((len(training) + len(test), len(column)), dtype=np.uint8)
    for row, facts in enumerate(training + test):
        both[row, [column[fact] for fact in facts if fact in column]] = 1
    distinct = {own.tobytes(): i for i, own in enumerate(np.packbits(both[: len(training)].T, 1))}
    both = both[:, sorted(distinct.values())]
    return both[: len(training)], both[len(training) :]
