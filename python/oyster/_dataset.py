"""Datasets of many users and relational tasks, and their models."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import pandas as pd

from . import _native
from ._columns import Table
from ._display import clause_frame, clause_table
from ._logic import Ontology, listed
from ._run import run, to_json


class Dataset:
    """Documents with users' labels, a relational task, or an attribute table."""

    def __init__(
        self,
        path: str | PathLike[str] | None = None,
        *,
        model: "Model | None" = None,
        **options: object,
    ) -> None:
        """Reads whatever the command line takes as DATA, under its options with ``_`` for ``-``.

        For example ``Dataset("trains.b")`` or ``Dataset(documents="a.csv", feedback="b.csv",
        column={"user": "userId"}, positive_from=4)``. A table is read as that of ``model`` was.
        What reading leaves out comes as warnings.
        """
        given = {
            name: [f"{k}={v}" for k, v in own.items()] if isinstance(own, Mapping) else own
            for name, own in options.items()
        }
        self._native = _native.Dataset(
            to_json({"path": path, **given}), model.text if model else None
        )
        for note in self._native.notes:
            warnings.warn(note, stacklevel=2)

    @classmethod
    def from_frames(
        cls, documents: Table, feedback: Table | None = None, **options: object
    ) -> Self:
        """Takes frames with the columns of the files, also for categories, types, relations,
        attributes and queries. A cell may be a list."""
        options |= {"documents": documents, "feedback": feedback}
        with TemporaryDirectory() as folder:
            for name, own in options.items():
                if hasattr(own, "columns"):
                    frame = _pandas(own).map(
                        lambda cell: (
                            to_json(listed(cell)) if pd.api.types.is_list_like(cell) else cell
                        )
                    )
                    options[name] = Path(folder, name)
                    frame.to_csv(options[name], index=False)
            return cls(model=None, path=None, **options)

    @classmethod
    def from_facts(
        cls,
        target: str,
        positives: Table,
        negatives: Table,
        facts: Mapping[str, Table],
        rules: str = "",
    ) -> Self:
        """A task. Each frame, or list of tuples, has a row for each fact of its predicate.

        ``rules`` is Prolog, with any of Aleph's declarations. A row with a gap is no fact.
        """
        background = "".join(_facts(name, rows) for name, rows in facts.items())
        texts = {
            "b": f"{rules}\n{background}",
            "f": _facts(target, positives),
            "n": _facts(target, negatives),
        }
        with TemporaryDirectory() as folder:
            for extension, text in texts.items():
                Path(folder, f"task.{extension}").write_bytes(text.encode())
            return cls(Path(folder, "task.b"))

    @property
    def ontology(self) -> Ontology:
        """Its taxonomies, for the operators."""
        ontology = Ontology()
        ontology._native = self._native.ontology()
        return ontology

    def learn(self, **settings: Any) -> "Model":
        """Learns each user's clauses, under the options of ``oyster learn`` with ``_`` for ``-``.

        ``users`` names some of them, ``threads`` limits the threads, and ``operators`` are
        functions from a clause's text to a more general one.
        """
        return Model(self._native.learn(run(**settings)), self)

    def evaluate(
        self, folds: int = 5, holdout: float | None = None, **settings: Any
    ) -> pd.DataFrame:
        """A row of measures for each user, by cross-validation or on a share that is held out."""
        rows = self._native.evaluate(run(**{"check": "off", **settings}), folds, holdout)
        return pd.DataFrame.from_dict(dict(rows), orient="index").rename_axis("user")

    def save(self, folder: str | PathLike[str]) -> None:
        """Writes its tables into a folder that is new or empty."""
        tables = self._native.tables()
        Path(folder).mkdir(parents=True, exist_ok=True)
        if any(Path(folder).iterdir()):
            raise FileExistsError(f"{folder} is not empty")
        for name, text in tables:
            Path(folder, name).write_bytes(text.encode())

    def __repr__(self) -> str:
        sizes = ", ".join(f"{count} {what}" for what, count in self._native.sizes() if count)
        return f"<Dataset of {sizes}>"


@dataclass(frozen=True)
class Model:
    """The text of a model file, with the dataset to which it is applied unless another is named."""

    text: str = field(repr=False)
    dataset: Dataset = field(compare=False)

    @classmethod
    def load(cls, path: str | PathLike[str], dataset: Dataset) -> Self:
        """Reads a model file, learned or edited."""
        model = cls(Path(path).read_bytes().decode("utf-8-sig"), dataset)
        dataset._native.clauses(model.text)
        return model

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the model file."""
        Path(path).write_bytes(self.text.encode())

    @property
    def clauses(self) -> pd.DataFrame:
        """Each user's bias and clauses, with their weights in log-odds."""
        return clause_frame(self.dataset._native.clauses(self.text), "user")

    def predict(
        self, dataset: Dataset | None = None, users: str | Iterable[str] = ()
    ) -> pd.DataFrame:
        """The score and the verdict of each user, or of some, for each document."""
        names = [str(own) for own in listed(users)]
        columns = (dataset or self.dataset)._native.predict(self.text, names)
        return pd.DataFrame(
            dict(zip(["user", "document", "score", "verdict"], columns, strict=True))
        )

    def explain(self, user: str, document: str | None = None) -> str:
        """The clauses that cover a document, with proofs; or else all, with their examples."""
        return self.dataset._native.explain(self.text, user, document)

    def to_prolog(self, with_documents: bool = False) -> str:
        """A program that stands alone, as ``oyster export`` writes it."""
        return self.dataset._native.export(self.text, with_documents)

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return clause_table(self.clauses)


def _pandas(frame: Table) -> pd.DataFrame:
    is_polars = hasattr(frame, "to_series")
    return pd.DataFrame(frame.to_dict(as_series=False) if is_polars else frame)


def _facts(name: str, rows: Table | Sequence[object]) -> str:
    def term(cell: object) -> str:
        if isinstance(cell, bool) or not isinstance(cell, int | float | np.integer | np.floating):
            return _native.atom(str(cell))
        return str(int(cell)) if float(cell).is_integer() else f"{cell:.16e}"

    each = _pandas(rows).dropna().itertuples(index=False)
    return "".join(
        f"{_native.atom(name).strip('()')}({', '.join(map(term, row))}).\n" for row in each
    )
