"""oyster beside other learners on attribute tables, over five stratified folds."""

import csv
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import arff
import numpy as np
import pandas as pd
import wittgenstein
from imodels import FIGSClassifier
from lightgbm import LGBMClassifier
from mlrl.seco.learners import SeCoClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from harness import OYSTER, SHARED, interval
from learners import count_conditions

FOLDS = 5


@dataclass
class Outcome:
    """Of one fold. A black box has no literals."""

    accuracy: float
    literals: float
    seconds: float


# From training rows, their classes and test rows, to predictions and literals.
Learner = Callable[[pd.DataFrame, np.ndarray, pd.DataFrame], tuple[np.ndarray, float]]


def load(path: Path) -> tuple[pd.DataFrame, np.ndarray]:
    if path.suffix == ".csv":
        frame = pd.read_csv(path, na_values="?")
    else:
        read = arff.loads(path.read_text())
        frame = pd.DataFrame(read["data"], columns=[name for name, _ in read["attributes"]])
    classes = frame.pop(frame.columns[0 if path.stem == "mushroom" else -1])
    return frame, classes.to_numpy(dtype=str)


def encoded(training: pd.DataFrame, test: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """One-hot, with the training median for a missing number."""
    both = pd.concat([training, test]).fillna(training.median(numeric_only=True))
    matrix = pd.get_dummies(both).to_numpy(dtype=float)
    return matrix[: len(training)], matrix[len(training) :]


def tree(rows: pd.DataFrame, classes: np.ndarray, test: pd.DataFrame) -> tuple[np.ndarray, float]:
    grid = {"ccp_alpha": [0, 0.0003, 0.001, 0.003, 0.01, 0.03], "criterion": ["gini", "entropy"]}
    known, new = encoded(rows, test)
    best = GridSearchCV(DecisionTreeClassifier(random_state=0), grid).fit(known, classes)
    nodes = best.best_estimator_.tree_
    return best.predict(new), (nodes.compute_node_depths() - 1)[nodes.children_left < 0].sum()


def forest(rows: pd.DataFrame, classes: np.ndarray, test: pd.DataFrame) -> tuple[np.ndarray, float]:
    known, new = encoded(rows, test)
    return RandomForestClassifier(random_state=0).fit(known, classes).predict(new), np.nan


def boosting(
    rows: pd.DataFrame, classes: np.ndarray, test: pd.DataFrame
) -> tuple[np.ndarray, float]:
    known, new = encoded(rows, test)
    model = LGBMClassifier(n_jobs=1, verbose=-1)
    best = GridSearchCV(model, {"num_leaves": [4, 31], "learning_rate": [0.05, 0.2]})
    return best.fit(known, classes).predict(new), np.nan


def figs(rows: pd.DataFrame, classes: np.ndarray, test: pd.DataFrame) -> tuple[np.ndarray, float]:
    (known, new), (names, codes) = encoded(rows, test), np.unique(classes, return_inverse=True)
    model = FIGSClassifier(max_rules=24, random_state=0).fit(known, codes)
    return names[model.predict_proba(new).argmax(axis=1)], model.complexity_


def ripper(rows: pd.DataFrame, classes: np.ndarray, test: pd.DataFrame) -> tuple[np.ndarray, float]:
    """As Cohen does: rules for the rarest class first, and the commonest is the default."""
    *rarer, default = pd.Series(classes).value_counts(ascending=True).index
    predicted, literals = np.full(len(test), None), 0
    for name in rarer:
        model = wittgenstein.RIPPER(random_state=0)
        model.fit(rows, classes == name, pos_class=True)
        predicted[np.array(model.predict(test)) & pd.isna(predicted)] = name
        literals += model.ruleset_.count_conds()
        rows, classes = rows[classes != name], classes[classes != name]
    return np.where(pd.isna(predicted), default, predicted), literals


def seco(rows: pd.DataFrame, classes: np.ndarray, test: pd.DataFrame) -> tuple[np.ndarray, float]:
    """Each class is a label. Of several the rarest wins, and of none the commonest."""
    known, new = encoded(rows, test)
    *rarer, default = pd.Series(classes).value_counts(ascending=True).index
    model = SeCoClassifier(heuristic="m-estimate", rule_pruning="none", holdout="none")
    model.fit(known, np.array([classes == name for name in rarer], dtype=np.uint8).T)
    votes = np.c_[np.reshape(model.predict(new), (len(new), -1)), np.ones(len(new))]
    return np.array([*rarer, default])[votes.argmax(axis=1)], count_conditions(model)


def oyster(rows: pd.DataFrame, classes: np.ndarray, test: pd.DataFrame) -> tuple[np.ndarray, float]:
    with tempfile.TemporaryDirectory() as name:

        def run(line: str) -> list[dict[str, str]]:
            command = [str(OYSTER), *line.split(), "--threads", "1"]
            done = subprocess.run(command, cwd=name, capture_output=True, text=True, check=True)
            return list(csv.DictReader(done.stdout.splitlines(), delimiter="\t"))

        rows.assign(target=classes).to_csv(Path(name, "rows.csv"), index=False)
        test.to_csv(Path(name, "test.csv"), index=False)
        run("learn rows.csv --target target --check off -o model.pl")
        predicted = [row["class"] for row in run("predict model.pl test.csv")]
        literals = sum(int(row["literals"]) for row in run("clauses model.pl test.csv"))
        return np.array(predicted), literals


LEARNERS: list[Learner] = [oyster, tree, ripper, seco, figs, forest, boosting]


def cross_validate(learner: Learner, rows: pd.DataFrame, classes: np.ndarray) -> Outcome:
    folds = []
    for known, new in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(rows, classes):
        start = time.perf_counter()
        predicted, literals = learner(rows.iloc[known], classes[known], rows.iloc[new])
        accuracy = float(np.mean(predicted == classes[new]))
        folds.append(Outcome(accuracy, literals, time.perf_counter() - start))
    return average(folds)


def average(all_: list[Outcome]) -> Outcome:
    return Outcome(*(mean(float(vars(own)[name]) for own in all_) for name in vars(all_[0])))


def print_row(name: str, outcomes: list[Outcome]) -> None:
    cells = (f"{own.accuracy:.3f}, {own.literals:.0f}, {own.seconds:.2f} s" for own in outcomes)
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main(names: list[str]) -> None:
    """Without names, all learners are run."""
    learners = [own for own in LEARNERS if own.__name__ in names or not names]
    results = []
    print(f"| table | {' | '.join(own.__name__ for own in learners)} |")
    for path in sorted((SHARED / "tables").iterdir()):
        results.append([cross_validate(own, *load(path)) for own in learners])
        print_row(path.stem, results[-1])
    print_row("mean", [average(list(own)) for own in zip(*results, strict=True)])
    accuracies = np.array([[own.accuracy for own in row] for row in results])
    gaps = (interval(own - accuracies[:, 0]) for own in accuracies.T)
    print(f"| less {learners[0].__name__} | {' | '.join(gaps)} |")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(sys.argv[1:])
