"""The paper's population against a tree for each user, growth, and the Prolog check's rate."""

import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import learners
from features import matrices, read_documents, read_feedback
from harness import OYSTER, SHARED, Cost, run

USERS, LABELS, SLICE = 32_866, 187, 300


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
    for labels in list(read_feedback(world / "feedback.tsv").values())[:SLICE]:
        x, _ = matrices([documents[document] for document, _ in labels], [])
        seconds += learners.tree(x, np.array([liked for _, liked in labels]), x).seconds
    print(f"a tree for each user: {seconds * users / SLICE:.1f} s, scaled up from {SLICE} users")
    cost = learn(world)
    print(f"oyster, from files to model: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB", flush=True)


def growth(scratch: Path) -> None:
    base = {"users": 100, "labels": LABELS, "groups": 5, "documents": 2_000}
    for name, small in [
        ("users", base),
        ("categories", base | {"categories": 3_400}),
        ("labels", {"labels": 5_000}),
    ]:
        sizes = [small, small | {name: 10 * small[name]}]
        worlds = [generate(scratch / f"{name}{own[name]}", **own) for own in sizes]
        before, after = (learn(world) for world in worlds)
        time, memory = after.seconds / before.seconds, after.megabytes / before.megabytes
        print(f"ten times {small[name]} {name}: {time:.1f}x time, {memory:.1f}x memory")
        if name == "users":
            print(
                f"the second core: {learn(worlds[1], '--threads=1').seconds / after.seconds:.2f}x"
            )


def check_rate(scratch: Path) -> None:
    for data in [
        SHARED / "data/cohen-mesh",
        SHARED / "data/movielens-small",
        scratch / "labels50000",
    ]:
        command = [str(OYSTER), "learn", str(data), "--check=all"]
        summary = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        [(pairs, seconds)] = re.findall(r"checked all (\d+) .* in ([\d.]+) s", summary)
        print(f"Prolog check on {data.name}: {int(pairs) / float(seconds):.0f} pairs a second")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        growth(Path(folder))
        check_rate(Path(folder))
        population(Path(folder) / "grouped", USERS, groups=50, documents=2_000)
        population(Path(folder) / "unrelated", 2_000, groups=2_000)
