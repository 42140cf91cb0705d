"""Times oyster, and reads its tables."""

import csv
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
# The fresh build that `run` makes.
OYSTER = ROOT / "target/peers/oyster"


@dataclass
class Cost:
    """What a command took, from start to exit."""

    seconds: float
    megabytes: float


def run(command: Sequence[str | Path], output: Path) -> Cost:
    """Runs a command under GNU time, with its standard output in a file."""
    with output.open("w") as out, tempfile.NamedTemporaryFile("r") as usage:
        timed = ["time", "--format=%e %M", f"--output={usage.name}", *command]
        done = subprocess.run(timed, stdout=out, stderr=subprocess.PIPE, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        seconds, kilobytes = map(float, usage.read().split())
    return Cost(seconds, kilobytes / 1024)


def read_table(path: Path) -> Iterator[dict[str, str]]:
    with path.open() as table:
        yield from csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)


def run_aleph(folder: Path, goal: str) -> str:
    """What a goal prints in SWI-Prolog, with Aleph loaded in the folder of a task."""
    source = (ROOT / "target/aleph/rdm/wrappers/aleph/aleph.pl").read_text()
    (folder / "aleph.pl").write_text(source.replace("arithmetic_function(inf/0)", "true"))
    command = ["swipl", "-g", goal, "-t", "halt", "aleph.pl"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def interval(differences: ArrayLike) -> str:
    """The mean of paired differences, with Student's 95% interval if there are several."""
    own = np.asarray(differences)
    if len(own) < 2:
        return f"{own.mean():+.3f}"
    return f"{own.mean():+.3f} ± {stats.t.ppf(0.975, len(own) - 1) * stats.sem(own):.3f}"
