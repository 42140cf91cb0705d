"""oyster beside Aleph on relational tasks, over five folds.

Aleph's outcomes are kept in target/relational, since they take half an hour. Delete them to rerun.
"""

import csv
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean, mean

from harness import OYSTER, ROOT, SHARED, run_aleph

TASKS = {
    "mutagenesis": "mutagenesis/mutagenesis",
    "carcinogenesis": "carcinogenesis/train",
    "amine": "alzheimer/amine",
    "toxic": "alzheimer/toxic",
    "hepatitis": "hepatitis/hepatitis",
    "mammographic": "mammographic/mammographic",
}
FOLDS = 5
SECONDS = 40
SETTINGS = {
    "own": "true",
    "tolerant": "set(clauselength, 5), set(nodes, 5000), set(minacc, 0.7), set(minpos, 2),"
    "set(noise, 100000)",
}


@dataclass
class Outcome:
    """Of one fold."""

    errors: float
    examples: int
    literals: float
    seconds: float


def fold_of(example: str) -> int:
    """Sorting the arguments keeps a pair and its mirror image in one fold."""
    name, *arguments = re.split(r"[(,]", example.replace(" ", "").rstrip(").").strip())
    return zlib.crc32(f"{name}({','.join(sorted(arguments))})".encode()) % FOLDS


def write_fold(stem: Path, fold: int, folder: Path) -> None:
    for file in stem.parent.glob("*.pl"):
        shutil.copyfile(file, folder / file.name)
    shutil.copyfile(stem.with_suffix(".b"), folder / "fold.b")
    for suffix in (".f", ".n"):
        lines = [line for line in stem.with_suffix(suffix).read_text().splitlines() if "(" in line]
        for name, is_test in (("fold", False), ("test", True)):
            kept = [line for line in lines if (fold_of(line) == fold) == is_test]
            (folder / name).with_suffix(suffix).write_text("\n".join(kept) + "\n")


def aleph(folder: Path, settings: str) -> Outcome:
    """At the time limit, or where it divides by zero, its rules so far count."""
    goal = (
        f"read_all(fold), set(verbosity, 0), set(record, false), {settings}, T0 is cputime,"
        f"catch(catch(call_with_time_limit({SECONDS}, induce), time_limit_exceeded, true),"
        "error(evaluation_error(_), _), true),"
        "T is cputime - T0,"
        "findall(H-B, ('$aleph_global'(theory, theory(_, _, (H :- B), _, _)), B \\== true), Rules),"
        "aggregate_all(count, (member(_-B, Rules), comma_list(B, L), member(_, L)), Literals),"
        "read_file_to_terms('test.f', Fs, []), read_file_to_terms('test.n', Ns, []),"
        "aggregate_all(count, (member(E, Fs), \\+ (member(E-B, Rules), call(B))), Missed),"
        "aggregate_all(count, (member(E, Ns), \\+ \\+ (member(E-B, Rules), call(B))), False),"
        "Errors is Missed + False, append(Fs, Ns, All), length(All, N),"
        "format('~n@@~w ~w ~w ~w~n', [Errors, N, Literals, T])"
    )
    output = run_aleph(folder, goal)
    errors, examples, literals, seconds = map(float, output.rsplit("@@", 1)[1].split())
    return Outcome(errors, int(examples), literals, seconds)


def kept_aleph(task: str, fold: int, name: str, folder: Path) -> Outcome:
    file = ROOT / f"target/relational/{task}-{fold}-{name}.json"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(asdict(aleph(folder, SETTINGS[name]))))
    return Outcome(**json.loads(file.read_text()))


def oyster(folder: Path, arguments: list[str]) -> str:
    command = [str(OYSTER), *arguments, "--threads", "1"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def evaluated(folder: Path, options: list[str]) -> dict[str, str]:
    table = oyster(folder, ["evaluate", "fold.b", "--test", "test", *options])
    return next(csv.DictReader(table.splitlines(), delimiter="\t"))


def evaluate(folder: Path, options: list[str]) -> Outcome:
    row = evaluated(folder, options)
    examples = int(row["labels"])
    errors = round(examples * (1 - float(row["accuracy"])))
    return Outcome(errors, examples, float(row["literals"]), float(row["seconds"]))


def total(folds: list[Outcome]) -> Outcome:
    """The errors and examples of all folds, with their mean size and time."""
    return Outcome(
        sum(own.errors for own in folds),
        sum(own.examples for own in folds),
        mean(own.literals for own in folds),
        mean(own.seconds for own in folds),
    )


def cells(own: Outcome) -> str:
    return f"{1 - own.errors / own.examples:.3f} | {own.literals:.0f} | {own.seconds:.2f}"


def main(options: list[str]) -> None:
    """Options, such as --without invention, go to oyster."""
    results = []
    for task in TASKS:
        ours, processes = [], []
        theirs: dict[str, list[Outcome]] = {name: [] for name in SETTINGS}
        for fold in range(FOLDS):
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                write_fold(SHARED / "relational/aleph" / TASKS[task], fold, folder)
                for setting, outcomes in theirs.items():
                    outcomes.append(kept_aleph(task, fold, setting, folder))
                ours.append(evaluate(folder, options))
                if fold == 0:
                    start = time.perf_counter()
                    oyster(folder, ["learn", "fold.b", *options])
                    processes.append(time.perf_counter() - start)
        own, best = total(ours), min(map(total, theirs.values()), key=lambda peer: peer.errors)
        results.append((own, best, mean(processes)))
        print(f"| {task} | {cells(own)} | {mean(processes):.2f} | {cells(best)} |", flush=True)
    errors = [sum(own.errors for own in side) for side in list(zip(*results, strict=True))[:2]]
    learning = geometric_mean(best.seconds / own.seconds for own, best, _ in results)
    whole = geometric_mean(best.seconds / process for _, best, process in results)
    print(f"Errors: {errors[0]:.0f} against {errors[1]:.0f}.", end=" ")
    print(f"Learning is {learning:.1f} times as fast, and the whole process {whole:.1f} times.")


if __name__ == "__main__":
    main(sys.argv[1:])
