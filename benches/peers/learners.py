"""The peers, with their settings. Only fitting is timed."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from mlrl.common.cython.rule_model import RuleModelVisitor
from mlrl.seco.learners import SeCoClassifier
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier
from wittgenstein import RIPPER

from features import Matrix
from harness import run_aleph

Vector = NDArray[Any]


@dataclass
class Outcome:
    """What a learner made of one user's test documents."""

    verdicts: Vector
    scores: Vector | None
    literals: float | None
    seconds: float


def timed(fit: Callable[[], object]) -> float:
    start = time.process_time()
    fit()
    return time.process_time() - start


def scikit(model: Any, x: Matrix, y: Vector, test: Matrix) -> Outcome:  # noqa: ANN401
    features = x.astype(np.float32)
    seconds = timed(lambda: model.fit(features, y))
    return Outcome(model.predict(test), model.predict_proba(test)[:, -1], None, seconds)


def tree(x: Matrix, y: Vector, test: Matrix) -> Outcome:
    """Its literals are the conditions on the ways to its liked leaves."""
    model = DecisionTreeClassifier(
        min_samples_leaf=3, min_impurity_decrease=5 / len(y), random_state=0
    )
    outcome = scikit(model, x, y, test)
    nodes = model.tree_
    is_liked = (nodes.children_left < 0) & (nodes.value[:, 0, -1] > nodes.value[:, 0, 0])
    outcome.literals = (nodes.compute_node_depths()[is_liked] - 1).sum()
    return outcome


def logistic(x: Matrix, y: Vector, test: Matrix) -> Outcome:
    return scikit(LogisticRegression(C=0.1, max_iter=1000), x, y, test)


def forest(x: Matrix, y: Vector, test: Matrix) -> Outcome:
    return scikit(RandomForestClassifier(200, min_samples_leaf=2, random_state=0), x, y, test)


def ripper(x: Matrix, y: Vector, test: Matrix) -> Outcome:
    model, table, new = RIPPER(random_state=0), pd.DataFrame(x), pd.DataFrame(test)
    seconds = timed(lambda: model.fit(table, y.astype(int), pos_class=1))
    literals = sum(len(rule.conds) for rule in model.ruleset_.rules)
    return Outcome(np.array(model.predict(new)), None, literals, seconds)


class Conditions(RuleModelVisitor):
    """Counts the conditions of SeCo's rules."""

    count = 0

    def visit_conjunctive_body(self, body: Any) -> None:  # noqa: ANN401
        parts = (getattr(body, name) for name in dir(body) if name.endswith("_indices"))
        self.count += sum(len(part) for part in parts if part is not None)

    def skip(self, _: object) -> None:
        return None

    visit_empty_body = visit_complete_head = visit_partial_head = skip


def seco(x: Matrix, y: Vector, test: Matrix) -> Outcome:
    induction = f"top-down-greedy{{max_conditions=3,min_coverage={max(2, len(y) // 100)}}}"
    model = SeCoClassifier(
        heuristic="m-estimate",
        rule_induction=induction,
        rule_pruning="none",
        instance_sampling="none",
    )
    features, labels = np.asfortranarray(x, dtype=np.float32), y.astype(np.uint8).reshape(-1, 1)
    seconds = timed(lambda: model.fit(features, labels))
    conditions = Conditions()
    model.model_.visit_used(conditions)
    verdicts = np.asarray(model.predict(test.astype(np.float32))).ravel() > 0
    return Outcome(verdicts, None, conditions.count, seconds)


def aleph(task: Path, limit: int, test: list[str]) -> Outcome:
    """Runs on what `oyster export --to aleph` wrote. At the time limit, its rules so far count."""
    goal = (
        "set(verbosity, 0), read_all(task), T0 is cputime,"
        f"catch(call_with_time_limit({limit}, induce), time_limit_exceeded, true),"
        "T is cputime - T0, format('~n@@~w~n', [T]),"
        "forall(('$aleph_global'(theory, theory(_, _, (pinterest(D) :- B), _, _))),"
        "(comma_list(B, L), length(L, N), format('@@~w', [N]),"
        "forall(distinct(D, B), format('\\t~w', [D])), nl))"
    )
    output = run_aleph(task, goal)
    (seconds,), *rules = (line[2:].split("\t") for line in output.split("\n") if line[:2] == "@@")
    covered = {document for _, *documents in rules for document in documents}
    verdicts = np.array([document in covered for document in test])
    return Outcome(verdicts, None, sum(int(rule[0]) for rule in rules), float(seconds))


ON_MATRICES = {"RIPPER": ripper, "SeCo": seco, "tree": tree, "logistic": logistic, "forest": forest}
