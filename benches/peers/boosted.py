"""oyster beside RDN-Boost, on the relational tasks whose background has only facts."""

import re
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score
from srlearn import Background, Database
from srlearn.rdn import BoostedRDNClassifier

from harness import SHARED
from relational import FOLDS, evaluated, write_fold

TASKS = ["uwcse/uwcse", "hepatitis/hepatitis", "mammographic/mammographic"]
# Trees and their depth. As Aleph does, it gets whichever turns out better.
SETTINGS = [(10, 3), (20, 4)]


def terms(*files: Path) -> list[str]:
    lines = (line.replace(" ", "") for file in files for line in file.read_text().splitlines())
    return [line for line in lines if re.match(r"[a-z]\w*\(", line)]


def database(folder: Path, name: str) -> Database:
    own = Database()
    own.pos, own.neg = terms(folder / f"{name}.f"), terms(folder / f"{name}.n")
    own.facts = terms(folder / "fold.b", *folder.glob("*.pl"))
    return own


def rdn_boost(folder: Path, trees: int, depth: int) -> list[float]:
    """AUC, average precision and seconds. The head's mode is the first."""
    modes = re.findall(r"mode[hb]\([^,]+, *(.*)\)\.", (folder / "fold.b").read_text())
    model = BoostedRDNClassifier(
        background=Background(modes=[f"{mode}." for mode in modes]),
        target=modes[0].split("(")[0],
        n_estimators=trees,
        max_tree_depth=depth,
        solver="SRLBoost",
    )
    start = time.perf_counter()
    model.fit(database(folder, "fold"))
    seconds = time.perf_counter() - start
    # predict_proba fails under NumPy 2. A line has its label's probability, and ! negates.
    model._run_inference(database(folder, "test"))
    results = model.file_system.files.TEST_DIR / f"results_{model.target}.db"
    lines = results.read_text().splitlines()
    truth = np.array([not line.startswith("!") for line in lines])
    own = np.array([float(line.split()[-1]) for line in lines])
    scores = np.where(truth, own, 1 - own)
    return [roc_auc_score(truth, scores), average_precision_score(truth, scores), seconds]


def compare(task: str) -> None:
    folds = []
    for fold in range(FOLDS):
        with tempfile.TemporaryDirectory() as name:
            write_fold(SHARED / "relational/aleph" / task, fold, Path(name))
            row = evaluated(Path(name), [])
            ours = [float(row[column]) for column in ("auc", "average_precision", "seconds")]
            folds.append([ours, *(rdn_boost(Path(name), *setting) for setting in SETTINGS)])
    own, *theirs = np.mean(folds, axis=0)
    best = max(theirs, key=lambda peer: peer[0])
    cells = (f"{auc:.3f}, {precision:.3f}, {time:.1f} s" for auc, precision, time in (own, best))
    print(f"| {Path(task).name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for own in TASKS:
        compare(own)
