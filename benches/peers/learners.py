"""The peers, with their settings. Only fitting is timed."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from imodels import RuleFitClassifier
from lightgbm import LGBMClassifier
from mlrl.boosting.learners import BoomerClassifier
from mlrl.common.cython.rule_model import RuleModelVisitor
from mlrl.seco.learners import SeCoClassifier
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier
from wittgenstein import RIPPER

from features import Matrix
from harness import run_aleph

Vector = NDArray[Any]
# The literals of our scorecard, to which the weighted rule learners are held.
SIZE = 24


@dataclass
class Outcome:
    """What a learner made of one user's test documents."""

    verdicts: Vector
    scores: Vector | None
    literals: float | None
    seconds: float
    # The time that choosing the setting took.
    searching: float = 0.0


def timed(fit: Callable[[], object]) -> float:
    start = time.process_time()
    fit()
    return time.process_time() - start


def scikit(model: Any, x: Matrix, y: Vector, test: Matrix) -> Outcome:  # noqa: ANN401
    features = x.astype(np.float32)
    seconds = timed(lambda: model.fit(features, y))
    scores = model.predict_proba(test.astype(np.float32))[:, -1]
    return Outcome(scores > 0.5, scores, None, seconds)


def tree(x: Matrix, y: Vector, test: Matrix, least_gain: float = 5) -> Outcome:
    """Its literals are the conditions on the ways to its liked leaves."""
    model = DecisionTreeClassifier(
        min_samples_leaf=3, min_impurity_decrease=least_gain / len(y), random_state=0
    )
    outcome = scikit(model, x, y, test)
    nodes = model.tree_
    is_liked = (nodes.children_left < 0) & (nodes.value[:, 0, -1] > nodes.value[:, 0, 0])
    outcome.literals = (nodes.compute_node_depths()[is_liked] - 1).sum()
    return outcome


def logistic(x: Matrix, y: Vector, test: Matrix, c: float = 0.1) -> Outcome:
    return scikit(LogisticRegression(C=c, max_iter=1000), x, y, test)


def sparse_logistic(x: Matrix, y: Vector, test: Matrix, c: float) -> Outcome:
    """The lasso picks at most SIZE features, by bisecting its penalty, and a ridge refits them."""
    start, features = time.process_time(), csr_array(x, dtype=float)
    low, high, kept = -2.5, 1.0, np.array([0])
    for _ in range(6):
        middle = (low + high) / 2
        lasso = LogisticRegression(
            C=10**middle, penalty="l1", solver="liblinear", tol=1e-3, random_state=0
        )
        used = np.flatnonzero(lasso.fit(features, y).coef_)
        if len(used) > SIZE:
            high = middle
        else:
            low, kept = middle, used if len(used) else kept
    outcome = logistic(x[:, kept], y, test[:, kept], c)
    return replace(outcome, literals=len(kept), seconds=time.process_time() - start)


def forest(x: Matrix, y: Vector, test: Matrix, leaf: int) -> Outcome:
    return scikit(RandomForestClassifier(200, min_samples_leaf=leaf, random_state=0), x, y, test)


def boosting(x: Matrix, y: Vector, test: Matrix, setting: tuple[int, float]) -> Outcome:
    leaves, rate = setting
    model = LGBMClassifier(
        num_leaves=leaves,
        learning_rate=rate,
        min_child_samples=5,
        colsample_bytree=0.3,
        n_jobs=1,
        verbose=-1,
    )
    return scikit(model, x, y, test)


def boomer(x: Matrix, y: Vector, test: Matrix, setting: tuple[int, float]) -> Outcome:
    conditions, shrinkage = setting
    model = BoomerClassifier(
        max_rules=1 + SIZE // conditions,
        rule_induction=f"top-down-greedy{{max_conditions={conditions}}}",
        shrinkage=shrinkage,
        feature_sampling="none",
        holdout="none",
        parallel_rule_refinement="false",
    )
    features, labels = np.asfortranarray(x, dtype=np.float32), y.astype(np.uint8).reshape(-1, 1)
    seconds = timed(lambda: model.fit(features, labels))
    scores = model.predict_proba(test.astype(np.float32))[:, -1]
    return Outcome(scores > 0.5, scores, count_conditions(model), seconds)


def rulefit(x: Matrix, y: Vector, test: Matrix, rules: int) -> Outcome:
    """It chooses its penalty by a cross-validation of its own."""
    model = RuleFitClassifier(max_rules=rules, tree_size=3, random_state=0)
    outcome = scikit(model, x, y, test)
    linear = int(np.count_nonzero(model.coef[: x.shape[1]]))
    return replace(outcome, literals=linear + sum(len(rule.agg_dict) for rule in model.rules_))


def ripper(x: Matrix, y: Vector, test: Matrix, passes: int) -> Outcome:
    """It prunes on held-out labels of its own."""
    model, table, new = RIPPER(k=passes, random_state=0), pd.DataFrame(x), pd.DataFrame(test)
    seconds = timed(lambda: model.fit(table, y.astype(int), pos_class=1))
    literals = sum(len(rule.conds) for rule in model.ruleset_.rules)
    return Outcome(np.array(model.predict(new)), None, literals, seconds)


class Conditions(RuleModelVisitor):
    """Counts the conditions of SeCo's or BOOMER's rules."""

    count = 0

    def visit_conjunctive_body(self, body: Any) -> None:  # noqa: ANN401
        parts = (getattr(body, name) for name in dir(body) if name.endswith("_indices"))
        self.count += sum(len(part) for part in parts if part is not None)

    def skip(self, _: object) -> None:
        return None

    visit_empty_body = visit_complete_head = visit_partial_head = skip


def count_conditions(model: Any) -> int:  # noqa: ANN401
    conditions = Conditions()
    model.model_.visit_used(conditions)
    return conditions.count


def seco(x: Matrix, y: Vector, test: Matrix, setting: tuple[int, float]) -> Outcome:
    conditions, coverage = setting[0], max(2, int(setting[1] * len(y)))
    induction = f"top-down-greedy{{max_conditions={conditions},min_coverage={coverage}}}"
    model = SeCoClassifier(
        heuristic="m-estimate",
        rule_induction=induction,
        rule_pruning="none",
        instance_sampling="none",
    )
    features, labels = np.asfortranarray(x, dtype=np.float32), y.astype(np.uint8).reshape(-1, 1)
    seconds = timed(lambda: model.fit(features, labels))
    verdicts = np.asarray(model.predict(test.astype(np.float32))).ravel() > 0
    return Outcome(verdicts, None, count_conditions(model), seconds)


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


PEERS: dict[str, tuple[Callable[[Matrix, Vector, Matrix, Any], Outcome], list[Any]]] = {
    "RIPPER": (ripper, [2]),
    "SeCo": (seco, [(1, 0.01), (3, 0.01), (3, 0.03), (3, 0.1)]),
    "tree": (tree, [0.5, 1, 2, 5]),
    "RuleFit": (rulefit, [SIZE * 2 // 3]),
    "BOOMER": (boomer, [(1, 0.3), (1, 0.6), (1, 1.0), (2, 0.6)]),
    "L1 logistic": (sparse_logistic, [0.1, 0.3, 1, 3]),
    "logistic": (logistic, [0.01, 0.03, 0.1, 1]),
    "forest": (forest, [2]),
    "boosting": (boosting, [(2, 0.1), (4, 0.03), (8, 0.03), (8, 0.1)]),
}


def tuned(name: str, x: Matrix, y: Vector, test: Matrix, by_ranking: bool) -> Outcome:
    """Fits the setting that does best on five folds, by AUC or else by accuracy."""
    (fit, settings), searching = PEERS[name], 0.0

    def held_out(setting: object) -> float:
        nonlocal searching
        scores, verdicts = np.zeros(len(y)), np.zeros(len(y), dtype=bool)
        for known, new in StratifiedKFold(5, shuffle=True, random_state=0).split(x, y):
            own = fit(x[known], y[known], x[new], setting)
            scores[new] = own.verdicts if own.scores is None else own.scores
            verdicts[new] = own.verdicts
            searching += own.seconds
        return float(roc_auc_score(y, scores) if by_ranking else np.mean(verdicts == y))

    best = max(settings, key=held_out) if settings[1:] else settings[0]
    return replace(fit(x, y, test, best), searching=searching)
