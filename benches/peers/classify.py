"""Measures `oyster classify` on held-out titles, beside TF-IDF and a linear SVM."""

import tempfile
import time
import warnings
import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from harness import OYSTER, SHARED, read_table, run

# For each document, its categories with their scores.
Scores = dict[str, dict[str, float]]


def report(
    name: str, scores: Scores, truth: dict[str, set[str]], cut: float, seconds: float
) -> None:
    """Micro-F1 at the classifier's own decision and at its best one, and precision at 1 and 3."""
    pairs = [(s, c in truth[d]) for d, own in scores.items() for c, s in own.items()]
    pairs.sort(key=lambda pair: -pair[0])
    wanted = sum(len(truth[document]) for document in scores)
    found = np.cumsum([right for _, right in pairs])
    f1: NDArray[np.float64] = 2 * found / (wanted + np.arange(1, len(pairs) + 1))
    own_f1 = f1[sum(score >= cut for score, _ in pairs) - 1]
    ranked = {d: sorted(own, key=lambda c: -own[c]) for d, own in scores.items()}
    tops = [
        np.mean([len(truth[d] & set(own[:k])) / k for d, own in ranked.items()]) for k in (1, 3)
    ]
    print(
        name, *(f"{value:.3f}" for value in [own_f1, f1.max(), *tops]), f"{seconds:.1f}", sep="\t"
    )


def compare(name: str, scratch: Path) -> None:
    folder = SHARED / "data" / name
    titles: dict[str, str] = defaultdict(str)
    truth: dict[str, set[str]] = defaultdict(set)
    for row in read_table(folder / "documents.tsv"):
        titles[row["document"]] += row["title"] * (not titles[row["document"]])
        truth[row["document"]] |= {row["category"]} - {""}
    usable = [document for document in titles if titles[document] and truth[document]]
    test = [document for document in usable if zlib.crc32(document.encode()) % 10 < 3]
    training = sorted(set(usable) - set(test))

    rows = (f"{d}\t{category}\t{titles[d]}\n" for d in training for category in sorted(truth[d]))
    (scratch / "training.tsv").write_text("document\tcategory\ttitle\n" + "".join(rows))
    (scratch / "test.tsv").write_text(
        "document\ttitle\n" + "".join(f"{d}\t{titles[d]}\n" for d in test)
    )
    command = [str(OYSTER), "classify", str(scratch / "test.tsv"), "--min-probability=0"]
    command += [f"--categories={folder}/categories.tsv", f"--documents={scratch}/training.tsv"]
    for learner, flags in [("oyster", []), ("oyster, untrained", ["--untrained"])]:
        cost = run(command + flags, scratch / "out.tsv")
        scores: Scores = {document: {} for document in test}
        for row in read_table(scratch / "out.tsv"):
            if row["category"]:
                scores[row["document"]][row["category"]] = float(row["probability"])
        report(f"{name}\t{learner}", scores, truth, 0.5, cost.seconds)

    start = time.perf_counter()
    words, classes = TfidfVectorizer(sublinear_tf=True), MultiLabelBinarizer(sparse_output=True)
    features = words.fit_transform(titles[document] for document in training)
    machines = OneVsRestClassifier(LinearSVC(), n_jobs=-1)
    machines.fit(features, classes.fit_transform(truth[document] for document in training))
    margins = machines.decision_function(words.transform(titles[document] for document in test))
    seconds = time.perf_counter() - start
    best = np.argsort(-margins)[:, :100]
    scores = {d: {classes.classes_[c]: margins[i, c] for c in best[i]} for i, d in enumerate(test)}
    report(f"{name}\tTF-IDF, linear SVM", scores, truth, 0.0, seconds)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print("data\tclassifier\tF1\tbest F1\tP@1\tP@3\tseconds")
    with tempfile.TemporaryDirectory() as scratch:
        for dataset in ["debian-blends", "cohen-mesh"]:
            compare(dataset, Path(scratch))
