"""Accuracy, size and time of oyster and its tuned peers on documents, with paired intervals."""

import subprocess
import sys
import tempfile
import warnings
import zlib
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import learners
from features import Fact, Feedback, matrices, read_documents, read_feedback
from harness import OYSTER, ROOT, SHARED, interval, read_table, run
from learners import Outcome, Vector
from plots import draw

REAL = ["movielens-small", "debian-blends", "cohen-mesh"]
MOVIELENS = (
    "u427 u469 u131 u323 u562 u528 u448 u361 u522 u41 u64 u288 u559 u22 u342 "
    "u184 u98 u317 u579 u82 u223 u368 u187 u166 u384 u517 u6 u19 u408 u479"
).split()
SPLITS = 3
# These run on the first split only.
SLOW = {"Aleph", "RIPPER", "RuleFit", "SeCo"}
# For a number of labels, the seeds and the peers that finish in minutes.
PLANTED = {
    500: (range(101, 107), ["Aleph", "SeCo", "tree", "boosting"]),
    5_000: (range(101, 103), ["Aleph", "tree", "boosting"]),
    50_000: (range(101, 102), ["Aleph", "tree"]),
}
ALEPH_SECONDS = 30

Row = dict[str, str | float]


class Task(NamedTuple):
    """A dataset's folder, its test labels' file, the users to report, and the peers to run."""

    folder: Path
    test: Path
    users: list[str]
    peers: list[str]
    is_real: bool


def measure(outcome: Outcome, truth: Vector) -> Row:
    scores = outcome.verdicts if outcome.scores is None else outcome.scores
    return {
        "accuracy": np.mean(outcome.verdicts == truth),
        "auc": roc_auc_score(truth, scores),
        "literals": np.nan if outcome.literals is None else outcome.literals,
        "fit": 1000 * outcome.seconds,
        "tuned": 1000 * (outcome.seconds + outcome.searching),
    }


def fit_peers(
    task: Task, facts: list[list[set[Fact]]], labels: Vector, test: list[str], files: Path
) -> dict[str, Outcome]:
    warnings.simplefilter("ignore")
    x, new = matrices(*facts)
    return {
        name: learners.aleph(files, ALEPH_SECONDS, test)
        if name == "Aleph"
        else learners.tuned(name, x, labels, new, by_ranking=task.is_real)
        for name in task.peers
    }


def fit_oyster(task: Task, test: Feedback, scratch: Path, *options: str) -> dict[str, Outcome]:
    """On one thread. A user's time includes their share of selection, indexing and borrowing."""
    command = [str(OYSTER), "evaluate", str(task.folder), f"--test={task.test}", "--threads=1"]
    run([*command, *options, f"--save-predictions={scratch}/scores.tsv"], scratch / "users.tsv")
    rows = read_table(scratch / "scores.tsv")
    scores = {(row["user"], row["document"]): float(row["score"]) for row in rows}
    outcomes = {}
    for row in read_table(scratch / "users.tsv"):
        own = np.array([scores[row["user"], document] for document, _ in test.get(row["user"], [])])
        outcomes[row["user"]] = Outcome(
            own >= 0.5, own, float(row["literals"]), float(row["seconds"])
        )
    return outcomes


def item_means(training: Feedback, test: Feedback) -> dict[str, Outcome]:
    """Each document's share of likes, with one like and one dislike added."""
    labels: dict[str, list[bool]] = defaultdict(lambda: [True, False])
    for document, liked in (label for own in training.values() for label in own):
        labels[document].append(liked)
    shares = {user: np.array([np.mean(labels[d]) for d, _ in own]) for user, own in test.items()}
    return {user: Outcome(own > 0.5, own, None, np.nan) for user, own in shares.items()}


def compare(task: Task, scratch: Path) -> Iterator[Row]:
    documents, test = read_documents(task.folder), read_feedback(task.test)
    training = read_feedback(task.folder / "feedback.tsv")
    for user, own in test.items():
        tested = set(own)
        training[user] = [label for label in training[user] if label not in tested]
    given = ["--objective=distilled"] if task.is_real else ["--objective=weighted", "--price=1"]
    for_all = {
        "oyster": fit_oyster(task, test, scratch),
        "oyster, one setting": fit_oyster(task, test, scratch, *given, "--borrow=off"),
    } | ({"item mean": item_means(training, test)} if task.is_real else {})
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor() as pool:
        jobs = []
        for number, user in enumerate(task.users):
            parts, files = [training[user], test[user]], Path(name) / str(number)
            facts = [[documents[document] for document, _ in part] for part in parts]
            labels, truth = (np.array([liked for _, liked in part]) for part in parts)
            if "Aleph" in task.peers:
                options = [f"--user={user}", f"--test={task.test}", "--to=aleph", f"-o{files}"]
                export = [str(OYSTER), "export", str(task.folder), *options]
                subprocess.run(export, check=True, capture_output=True)
            job = pool.submit(fit_peers, task, facts, labels, [d for d, _ in test[user]], files)
            jobs.append((user, job, truth))
        for user, job, truth in jobs:
            outcomes = {learner: own[user] for learner, own in for_all.items()} | job.result()
            for learner, outcome in outcomes.items():
                yield {"user": user, "learner": learner} | measure(outcome, truth)


def real(name: str, scratch: Path) -> Iterator[Row]:
    """A split tests on 30% of each user's labels. Users with few labels only lend."""
    folder = SHARED / "data" / name
    for split in range(SPLITS):
        users, lines = [], ["user\tdocument\tlabel\n"]
        for user, labels in read_feedback(folder / "feedback.tsv").items():
            test = [(d, y) for d, y in labels if is_tested(split, user, d)]
            lines += [f"{user}\t{document}\t{'-+'[liked]}\n" for document, liked in test]
            likes = sum(liked for _, liked in labels)
            is_large = len(labels) >= 60 and min(likes, len(labels) - likes) >= 15
            is_usable = is_large and len({liked for _, liked in test}) == 2
            users += [user] * (user in MOVIELENS if name == "movielens-small" else is_usable)
        (scratch / "test.tsv").write_text("".join(lines))
        peers = [own for own in ["Aleph", *learners.PEERS] if split == 0 or own not in SLOW]
        task = Task(folder, scratch / "test.tsv", users, peers, is_real=True)
        yield from (row | {"split": split} for row in compare(task, scratch))


def is_tested(split: int, user: str, document: str) -> bool:
    return zlib.crc32(f"{user}\t{document}\t{split}".encode()) % 10 < 3


def planted(labels: int, scratch: Path) -> Iterator[Row]:
    seeds, peers = PLANTED[labels]
    for seed in seeds:
        world = scratch / f"{labels}-{seed}"
        options = [f"--labels={labels}", f"--seed={seed}", f"-o{world}"]
        run([OYSTER, "generate", *options], scratch / "out")
        task = Task(world, world / "test.tsv", ["u1"], peers, is_real=False)
        yield from (row | {"user": seed, "split": 0} for row in compare(task, scratch))


def show(data: str, rows: pd.DataFrame, measure: str) -> None:
    """A difference is paired on each split, and averaged within a user."""
    values = rows.pivot(index=["user", "split"], columns="learner", values=measure)
    for learner, own in rows.groupby("learner", sort=False):
        gaps = (values[learner] - values["oyster"]).groupby("user").mean().dropna()
        mean = own.mean(numeric_only=True)
        cells = [f"{mean.accuracy:.4f}", f"{mean.auc:.4f}", interval(gaps)]
        cells += [f"{mean[column]:.1f}" for column in ("literals", "fit", "tuned")]
        print(data, len(gaps), learner, *cells, sep="\t", flush=True)


def main(names: list[str], scratch: Path) -> None:
    """A name is that of a dataset or a number of planted labels."""
    print("data\tusers\tlearner\taccuracy\tauc\tless ours\tliterals\tms a fit\tms tuned")
    results = {}
    for name in names:
        if name in REAL:
            results[name] = pd.DataFrame(real(name, scratch))
            show(name, results[name], "auc")
        else:
            show(f"planted {name}", pd.DataFrame(planted(int(name), scratch)), "accuracy")
    if list(results) == REAL:
        draw(results, ROOT / "docs/peers.svg")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1:] or [*REAL, *map(str, PLANTED)], Path(folder))
