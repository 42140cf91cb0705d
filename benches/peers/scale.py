"""Populations against a tree for each user, growth, and the Prolog check's share of a run."""

import tempfile
from pathlib import Path

import numpy as np

import learners
from features import matrices, read_documents, read_feedback
from harness import OYSTER, SHARED, Cost, run

# The paper has 32,866 users of 187 labels.
USERS, LABELS = 1_000, 187


def generate(folder: Path, **settings: int) -> Path:
    flags = [f"--{name}={value}" for name, value in settings.items()]
    run([OYSTER, "generate", "--test-labels=0", *flags, "-o", folder], Path("/dev/null"))
    return folder


def learn(world: Path, *flags: str) -> Cost:
    return run([OYSTER, "learn", world, *flags], world / "model.pl")


def population(world: Path, users: int, **settings: int) -> None:
    print(f"{users} users, with {settings}")
    generate(world, users=users, labels=LABELS, **settings)
    documents, seconds = read_documents(world), 0.0
    for labels in read_feedback(world / "feedback.tsv").values():
        x, _ = matrices([documents[document] for document, _ in labels], [])
        seconds += learners.tree(x, np.array([liked for _, liked in labels]), x).seconds
    print(f"a tree for each user: {seconds:.1f} s")
    cost = learn(world)
    print(f"oyster, from files to model: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB", flush=True)


def growth(scratch: Path) -> None:
    base = {"users": 20, "labels": LABELS, "groups": 5, "documents": 2_000}
    for name, small in [
        ("users", base),
        ("categories", base | {"categories": 3_400}),
        ("labels", {"labels": 5_000}),
    ]:
        sizes = [small, small | {name: 10 * small[name]}]
        worlds = [generate(scratch / f"{name}{own[name]}", **own) for own in sizes]
        for objective in ["auto", "weighted", "distilled"]:
            before, after = (learn(world, f"--objective={objective}") for world in worlds)
            time, memory = after.seconds / before.seconds, after.megabytes / before.megabytes
            print(f"10 x {small[name]} {name}, {objective}: {time:.1f}x time, {memory:.1f}x memory")
    for name in ["users20", "labels50000"]:
        one, two = (learn(scratch / name, f"--threads={threads}").seconds for threads in (1, 2))
        print(f"the second core on {name}: {one / two:.2f}x", flush=True)


def check_share(scratch: Path) -> None:
    inputs: list[list[Path | str]] = [
        [SHARED / "data/cohen-mesh"],
        [SHARED / "data/movielens-small"],
        [SHARED / "tables/credit.g.arff", "--target=class"],
        [SHARED / "relational/aleph/mutagenesis/mutagenesis.b"],
    ]
    for data in inputs:
        command = [str(OYSTER), "learn", *map(str, data)]
        checked, unchecked = (
            min(run(command + flags, scratch / "out").seconds for _ in range(3))
            for flags in ([], ["--check=off"])
        )
        print(f"the check on {data[0]}: {1 - unchecked / checked:.0%} of {checked:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        growth(Path(folder))
        check_share(Path(folder))
        population(Path(folder) / "grouped", USERS, groups=10, documents=2_000)
        population(Path(folder) / "unrelated", USERS // 5, groups=USERS // 5)
