"""The time of each command on a world, and on one with ten times its documents and labels."""

import re
import tempfile
from pathlib import Path

from harness import OYSTER, run

SIZES = [1, 10]
COMMANDS = [
    "inspect {data}",
    "taxonomy {data}/categories.tsv",
    "predict {model} {data}",
    "explain {model} {data} --user u1",
    "clauses {model} {data}",
    "check {model} {data}",
    "export {model} {data} --to prolog --with-documents",
    "export {data} --to aleph --user u1 -o {data}-aleph",
    "diff {model} {data}/truth.pl {data}",
    "diff {data}/many1.pl {data}/many2.pl {data}",
    "inventions {model} {data}",
    "groups {model} {data}",
    "refine {model} {data}",
    "ask {model} {data} --user u1",
    "knowledge {data} --topic c1",
    "search {model} {data} --user u1 --query c1",
    "split {data} -o {data}-folds",
    "evaluate {data} --model {model} --test {data}/test.tsv",
]


def world(size: int, scratch: Path) -> Path:
    """Ten users with a learned model, and two models with 1,000 clauses a unit of size."""
    data = scratch / str(size)
    flags = ["--users=10", "--groups=2", "--queries=200", f"--labels={500 * size}"]
    run([OYSTER, "generate", *flags, f"--documents={10_000 * size}", "-o", data], scratch / "out")
    run([OYSTER, "learn", data, "--price=1", "--check=off"], data / "model.pl")
    names = re.findall(r"^(c\d+)\t", (data / "categories.tsv").read_text(), re.MULTILINE)
    for step in (1, 2):
        pairs = ((names[n % 1_000], names[(step * n) // 10]) for n in range(1_000 * size))
        clauses = (f"pinterest(u1, 1, D) :- a_CxT(D, _$({a}+{b})).\n" for a, b in pairs)
        (data / f"many{step}.pl").write_text("".join(clauses))
    return data


def main(scratch: Path) -> None:
    worlds = [world(size, scratch) for size in SIZES]
    for line in COMMANDS:
        lines = (line.format(data=data, model=data / "model.pl").split() for data in worlds)
        costs = (run([OYSTER, *words], scratch / "out") for words in lines)
        print(*(f"{own.seconds:.2f} s, {own.megabytes:.0f} MB" for own in costs), line, sep="\t")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
