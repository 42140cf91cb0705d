"""The Python package's time beside the library's, and one prediction beside a tree's."""

import re
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from harness import OYSTER
from oyster import OysterClassifier


def table(rows: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Ten numbers a row, and a class that three of them decide, with 5% noise."""
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.integers(100, size=(rows, 10)).astype(float)).add_prefix("x")
    return x, ((x.x0 > 60) & (x.x1 < 50) | (x.x2 > 90)).to_numpy() ^ (random.random(rows) < 0.05)


def library_seconds(x: pd.DataFrame, y: np.ndarray) -> float:
    """What the command says that learning took, which leaves out reading the file."""
    with tempfile.TemporaryDirectory() as name:
        x.assign(y=y).to_csv(Path(name, "rows.csv"), index=False)
        command = [str(OYSTER), "learn", "rows.csv", "--target=y", "--check=off"]
        summary = subprocess.run(command, cwd=name, capture_output=True, text=True, check=True)
    return float(re.findall(r"Learned .* in ([\d.]+) s", summary.stderr)[0])


def compare(rows: int, repeats: int) -> None:
    x, y = table(rows)
    model = OysterClassifier(check="off")
    fit = min(timeit.repeat(lambda: model.fit(x, y), number=1, repeat=repeats))
    start = time.perf_counter()
    model.predict_proba(x)
    predict = time.perf_counter() - start
    library = min(library_seconds(x, y) for _ in range(repeats))
    print(f"{rows} rows: fit {fit:.3f} s, the library {library:.2f} s; predict {predict:.4f} s")


def one_row() -> None:
    x, y = table(2_000)
    for form, rows in [("frame", x), ("array", x.to_numpy())]:
        for model in [OysterClassifier(), DecisionTreeClassifier(max_depth=5)]:
            names = {"predict": model.fit(rows, y).predict, "row": rows[:1]}
            seconds = min(timeit.repeat("predict(row)", globals=names, number=200)) / 200
            print(f"one row of a {form}, {type(model).__name__}: {1e6 * seconds:.0f} µs")


if __name__ == "__main__":
    one_row()
    compare(200, repeats=5)
    compare(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, repeats=1)
