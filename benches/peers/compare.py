"""Accuracy, model size and learning time of oyster and its peers, as means over users."""

import subprocess
import tempfile
import warnings
import zlib
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import learners
from features import Fact, Feedback, matrices, read_documents, read_feedback
from harness import SHARED, build_oyster, read_table, run
from learners import Outcome, Vector

MOVIELENS = (
    "u427 u469 u131 u323 u562 u528 u448 u361 u522 u41 u64 u288 u559 u22 u342 "
    "u184 u98 u317 u579 u82 u223 u368 u187 u166 u384 u517 u6 u19 u408 u479"
).split()
EVERYONE = ["Aleph", *learners.ON_MATRICES]
# Labels, seeds, the peers that finish in minutes, and Aleph's seconds.
PLANTED = [
    (500, range(101, 111), ["Aleph", "RIPPER", "SeCo", "tree"], 30),
    (5_000, range(101, 104), ["Aleph", "SeCo", "tree"], 30),
    (50_000, range(101, 102), ["Aleph", "SeCo", "tree"], 120),
]

Rows = dict[str, list[list[float]]]


class Task(NamedTuple):
    """A dataset's folder, its test labels' file, the users to report, and Aleph's time limit."""

    folder: Path
    test: Path
    users: list[str]
    seconds: int = 30


def measure(outcome: Outcome, training: Vector, truth: Vector) -> list[float]:
    """Balanced accuracy is at the base rate where there are scores."""
    scores = outcome.scores
    balanced = outcome.verdicts if scores is None else scores >= training.mean()
    return [
        np.mean(outcome.verdicts == truth),
        balanced_accuracy_score(truth, balanced),
        np.nan if scores is None else roc_auc_score(truth, scores),
        np.nan if outcome.literals is None else outcome.literals,
        1000 * outcome.seconds,
    ]


def fit_peers(
    names: list[str],
    facts: list[list[set[Fact]]],
    labels: Vector,
    test: list[str],
    task: tuple[Path, int],
) -> dict[str, Outcome]:
    warnings.simplefilter("ignore")
    x, new = matrices(*facts)
    outcomes = {name: learners.ON_MATRICES[name](x, labels, new) for name in names[1:]}
    return {"Aleph": learners.aleph(*task, test)} | outcomes


def fit_oyster(task: Task, test: Feedback, scratch: Path) -> dict[str, Outcome]:
    """On one thread. A user's time includes their share of tuning, indexing and borrowing."""
    command = [
        str(build_oyster()),
        "evaluate",
        str(task.folder),
        f"--test={task.test}",
        "--threads=1",
    ]
    run([*command, f"--save-predictions={scratch}/scores.tsv"], scratch / "users.tsv")
    rows = read_table(scratch / "scores.tsv")
    scores = {(row["user"], row["document"]): float(row["score"]) for row in rows}
    outcomes = {}
    for row in read_table(scratch / "users.tsv"):
        own = np.array([scores[row["user"], document] for document, _ in test.get(row["user"], [])])
        outcomes[row["user"]] = Outcome(
            own >= 0.5, own, float(row["literals"]), float(row["seconds"])
        )
    return outcomes


def compare(task: Task, names: list[str], rows: Rows) -> None:
    documents, test = read_documents(task.folder), read_feedback(task.test)
    feedback = read_feedback(task.folder / "feedback.tsv")
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor() as pool:
        ours, jobs = fit_oyster(task, test, Path(name)), []
        for number, user in enumerate(task.users):
            tested = set(test[user])
            parts = [[label for label in feedback[user] if label not in tested], test[user]]
            facts = [[documents[document] for document, _ in part] for part in parts]
            labels, truth = (np.array([liked for _, liked in part]) for part in parts)
            files = Path(name) / str(number)
            options = [f"--user={user}", f"--test={task.test}", "--to=aleph", f"--output={files}"]
            subprocess.run(
                [build_oyster(), "export", task.folder, *options], check=True, capture_output=True
            )
            job = pool.submit(
                fit_peers, names, facts, labels, [d for d, _ in test[user]], (files, task.seconds)
            )
            jobs.append((user, job, labels, truth))
        for user, job, labels, truth in jobs:
            for learner, outcome in ({"oyster": ours[user]} | job.result()).items():
                rows[learner].append(measure(outcome, labels, truth))


def real(name: str, scratch: Path) -> Task:
    folder, users, lines = SHARED / "data" / name, [], ["user\tdocument\tlabel\n"]
    for user, labels in read_feedback(folder / "feedback.tsv").items():
        test = [(d, liked) for d, liked in labels if zlib.crc32(f"{user}\t{d}".encode()) % 10 < 3]
        lines += [f"{user}\t{document}\t{'-+'[liked]}\n" for document, liked in test]
        likes = sum(liked for _, liked in labels)
        is_large = len(labels) >= 60 and min(likes, len(labels) - likes) >= 15
        is_usable = is_large and len({liked for _, liked in test}) == 2
        users += [user] * (user in MOVIELENS if name == "movielens-small" else is_usable)
    (scratch / "test.tsv").write_text("".join(lines))
    return Task(folder, scratch / "test.tsv", users)


def show(data: str, rows: Rows) -> None:
    for learner, own in rows.items():
        *shares, literals, milliseconds = np.mean(own, axis=0)
        cells = [*(f"{share:.4f}" for share in shares), f"{literals:.1f}", f"{milliseconds:.1f}"]
        print(
            data,
            len(own),
            learner,
            *(cell.replace("nan", "") for cell in cells),
            sep="\t",
            flush=True,
        )


def main(scratch: Path) -> None:
    print("data\tusers\tlearner\taccuracy\tbalanced\tauc\tliterals\tms")
    for name in ["movielens-small", "cohen-mesh", "debian-blends"]:
        rows: Rows = defaultdict(list)
        compare(real(name, scratch), EVERYONE, rows)
        show(name, rows)
    for labels, seeds, names, seconds in PLANTED:
        rows = defaultdict(list)
        for seed in seeds:
            world = scratch / f"{labels}-{seed}"
            run(
                [build_oyster(), "generate", f"--labels={labels}", f"--seed={seed}", "-o", world],
                scratch / "out",
            )
            compare(Task(world, world / "test.tsv", ["u1"], seconds), names, rows)
        show(f"planted, {labels} labels", rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
