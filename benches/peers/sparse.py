"""Per-user logistic regression on the splits of `benches/experiments/borrowing.toml`."""

import tempfile
import tomllib
from pathlib import Path

import numpy as np

import learners
from features import matrices, read_documents, read_feedback
from harness import OYSTER, SHARED, read_table, run

DATA = SHARED / "data/movielens-small"
SPEC = Path(__file__).parents[1] / "experiments/borrowing.toml"
SEEDS: list[int] = tomllib.loads(SPEC.read_text())["seeds"]


def mean_auc(seed: int, scratch: Path) -> float:
    flags, folds = (
        [str(DATA), "--holdout=0.3", "--labels=20", f"--seed={seed}"],
        scratch / str(seed),
    )
    run([OYSTER, "split", *flags, "-o", folds], scratch / "out")
    documents, training = read_documents(DATA), read_feedback(folds / "fold1/train.tsv")
    lines = ["user\tdocument\tscore\n"]
    for user, test in read_feedback(folds / "fold1/test.tsv").items():
        x, new = matrices(*([documents[d] for d, _ in part] for part in (training[user], test)))
        labels = np.array([liked for _, liked in training[user]])
        scores = learners.logistic(x, labels, new).scores if len(set(labels)) == 2 else None
        own = np.full(len(test), labels.mean()) if scores is None else scores
        lines += [f"{user}\t{d}\t{score}\n" for (d, _), score in zip(test, own, strict=True)]
    (scratch / "scores.tsv").write_text("".join(lines))
    run([OYSTER, "evaluate", *flags, f"--predictions={scratch}/scores.tsv"], scratch / "out")
    return float(list(read_table(scratch / "out"))[-1]["auc"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        print(f"AUC {np.mean([mean_auc(seed, Path(name)) for seed in SEEDS]):.3f}")
