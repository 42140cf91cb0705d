"""The scikit-learn estimator."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from . import _native
from ._columns import Column, Table, columns, is_frame
from ._display import clause_frame, clause_table
from ._logic import Taxonomy, edges
from ._run import Operator, run


class OysterClassifier(ClassifierMixin, BaseEstimator):
    """Learns a few weighted Horn clauses for each class.

    It takes arrays, sparse matrices, and frames of pandas or Polars. Numeric columns are tested by
    thresholds. Text, boolean and categorical ones are nominal, and a cell may list several values.
    A missing value proves nothing. With the defaults, no tuning is needed.

    Parameters
    ----------
    objective : {"auto", "consistent", "weighted", "distilled"}
        The kind of model. "auto" chooses for each class, on held-out rows.
    price : float, optional
        Fixes the price of a clause's length under "weighted". Lower gives larger models.
    size, max_clauses, max_literals : int, optional
        The most literals and clauses for a class, and the most literals in a clause.
    min_support : int
        The fewest rows of its own side that a clause may cover.
    min_precision : float
        The least share that those may have of all that it covers.
    ban : list of str, optional
        Columns and values that no clause may use.
    taxonomies : dict, optional
        For a column's name, the taxonomy of its values: a file, or each value's parent. A value
        has the same ancestors in every column.
    operators : list of callable, optional
        Functions from a clause's text to a more general one. They go before the built-in ones.
    check : {"off", "sample", "auto", "all"}
        How much of the coverage the embedded Prolog confirms.
    time_limit : float, optional
        Seconds after which the best model so far is taken.
    random_state : int, RandomState or None
        The same rows and seed give the same model, in any order and on any number of threads.
    n_jobs : int, optional
        Threads, as joblib counts them. -1 is all cores.
    progress : bool
        Whether a long fit says how far it has come.

    Attributes
    ----------
    classes_ : ndarray
        The classes, in the order of ``predict_proba``.
    clauses_ : DataFrame
        Each class's bias and clauses, with their weights in log-odds.
    """

    def __init__(
        self,
        objective: str = "auto",
        *,
        price: float | None = None,
        size: int | None = None,
        max_clauses: int | None = None,
        max_literals: int | None = None,
        min_support: int = 0,
        min_precision: float = 0.0,
        ban: Iterable[str] | None = None,
        taxonomies: Mapping[str, Taxonomy] | None = None,
        operators: Iterable[Operator] | None = None,
        check: str = "off",
        time_limit: float | None = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = -1,
        progress: bool = True,
    ) -> None:
        self.objective = objective
        self.price = price
        self.size = size
        self.max_clauses = max_clauses
        self.max_literals = max_literals
        self.min_support = min_support
        self.min_precision = min_precision
        self.ban = ban
        self.taxonomies = taxonomies
        self.operators = operators
        self.check = check
        self.time_limit = time_limit
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learns the clauses. A row of weight 2 counts as two rows."""
        if y is None:
            raise ValueError("OysterClassifier requires y to be passed, but the target y is None")
        X, target = self._validated(X, reset=True), str(getattr(y, "name", None) or "class")
        labels = column_or_1d(y, warn=True)
        if pd.isna(labels).any():
            raise ValueError("y contains NaN or another missing value")
        check_consistent_length(X, labels)
        check_classification_targets(labels)
        weights = _check_sample_weight(sample_weight, labels, dtype=np.float64)
        classes, codes = np.unique(labels, return_inverse=True)
        if np.count_nonzero(np.bincount(codes, weights)) < 2:
            raise ValueError("the rows whose weight is not zero have only one class, or none")

        headings = X.columns if is_frame(X) else (f"x{own}" for own in range(X.shape[1]))
        names = _native.Classifier.names([str(own) for own in headings])
        while target in names:
            target += "_"
        settings = self.get_params(deep=False)
        taxonomies, state, jobs = (
            settings.pop(own) for own in ("taxonomies", "random_state", "n_jobs")
        )
        if strangers := set(taxonomies or ()) - set(names):
            raise ValueError(f"taxonomies names columns that X lacks: {sorted(strangers)}")
        seed = (
            state
            if isinstance(state, int | np.integer)
            else check_random_state(state).randint(2**31)
        )

        spelled = [str(own) for own in classes]
        last = (target, spelled, np.arange(len(codes), dtype=np.int64), codes.astype(np.int64))
        self._model = _native.Classifier.fit(
            [*columns(X, enumerate(names)), last],
            weights,
            [edge for own in (taxonomies or {}).values() for edge in edges(own)],
            run(seed=seed, threads=effective_n_jobs(jobs), **settings),
        )
        self.classes_ = classes
        self._used = [(names.index(own), own) for own in self._model.columns()]
        # A class whose rows all have weight 0 is not in the model.
        self._known = {
            place: own
            for own, name in enumerate(spelled)
            if (place := self._model.position(name)) is not None
        }
        return self

    def predict_proba(self, X: Table) -> NDArray[np.float64]:
        """The probability of each class for each row."""
        rows, given = self._columns(X)
        known = np.frombuffer(self._model.probabilities(rows, given)).reshape(rows, -1)
        result = np.zeros((rows, len(self.classes_)))
        for place, own in self._known.items():
            result[:, own] = known[:, place]
        return result

    def predict(self, X: Table) -> NDArray[Any]:
        """The most likely class of each row."""
        best = self.predict_proba(X).argmax(axis=1)
        result: NDArray[Any] = self.classes_[best]
        return result

    def explain(self, X: Table, row: int = 0) -> pd.DataFrame:
        """The rows of ``clauses_`` that hold of one row of X. Their weights add up by class."""
        X = X.to_frame().T if isinstance(X, pd.Series) else X
        one = X.iloc[[row]] if isinstance(X, pd.DataFrame) else X[row : row + 1 or None]
        _, given = self._columns(one)
        return self.clauses_[self._model.holding(given)]

    @property
    def clauses_(self) -> pd.DataFrame:
        check_is_fitted(self)
        frame = clause_frame(self._model.clauses(), "class")
        places = (self._model.position(own) for own in frame["class"])
        frame["class"] = [self.classes_[self._known[own]] for own in places if own is not None]
        return frame

    def to_prolog(self) -> str:
        """A program that stands alone, as ``oyster export`` writes it."""
        check_is_fitted(self)
        return self._model.export()

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the model file, which the command line reads."""
        check_is_fitted(self)
        Path(path).write_bytes(self._model.text().encode())

    def _validated(self, X: Table, reset: bool) -> Table:
        if not is_frame(X):
            # NumPy would turn the numbers in a list of mixed rows into text.
            is_mixed = isinstance(X, list) and np.asarray(X).dtype.kind == "U"
            X = np.asarray(X, dtype=object) if is_mixed else X
            return validate_data(
                self, X, reset=reset, accept_sparse="csc", dtype=None, ensure_all_finite="allow-nan"
            )
        if 0 in X.shape:
            raise ValueError(f"X has the shape {X.shape}, but needs a row and a column")
        return validate_data(self, X, reset=reset, skip_check_array=True)

    def _columns(self, X: Table) -> tuple[int, list[Column]]:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        # The usual checks take longer than all the rest of predicting one row.
        is_plain = (
            type(X) is np.ndarray
            and X.dtype == np.float64
            and X.shape[1:] == (self.n_features_in_,)
            and len(X) > 0
            and not hasattr(self, "feature_names_in_")
        )
        X = X if is_plain else self._validated(X, reset=False)
        return X.shape[0], columns(X, self._used)

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        if not self.__sklearn_is_fitted__():
            return dict(super()._repr_mimebundle_(**options))
        return {"text/plain": repr(self), "text/html": clause_table(self.clauses_)}

    @property
    def _repr_html_(self) -> object:
        if not self.__sklearn_is_fitted__():
            return super()._repr_html_
        return lambda: clause_table(self.clauses_)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags
