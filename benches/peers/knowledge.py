"""Times `oyster knowledge` against NLTK on a made-up log of the paper's size."""

import random
import re
import shutil
import tempfile
import time
import warnings
from collections import defaultdict
from itertools import accumulate
from pathlib import Path

import nltk
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader

from harness import OYSTER, read_table, run

WORDNET = Path("/usr/share/wordnet")
TOPICS = "health lottery travel money malonylurea vacation university school".split()
USERS, QUERIES, SLICE = 32_866, 187, 1_000
HEADER = "AnonID\tQuery\tQueryTime\tItemRank\tClickURL\n"
PHRASE_WORDS = 4


class Reader(WordNetCorpusReader):
    """NLTK's reader, without the mapping between versions that needs a download."""

    def map_wn(self, version: str = "wordnet") -> None:
        return None


def open_wordnet(scratch: Path) -> Reader:
    """Debian leaves out the names of the lexicographers' files, which NLTK wants."""
    folder = scratch / "wordnet"
    shutil.copytree(WORDNET, folder)
    (folder / "lexnames").write_text("".join(f"{n} file{n} 0\n" for n in range(45)))
    nltk.data.path.append(str(scratch))
    warnings.filterwarnings("ignore", "The multilingual functions")
    return Reader(str(folder), None)


def vocabulary(wordnet: Reader) -> list[str]:
    """Entries and plurals on which NLTK's look-up is WordNet's own.

    NLTK also strips "ss", "ves" and two-letter nouns, and tells "x-ray" from "x ray".
    """
    names = sorted(wordnet.all_lemma_names())
    marked = {re.sub(r"[\W_]+", "_", name).strip("_") for name in names if re.search(r"\W", name)}
    plain = [name for name in names if re.fullmatch(r"[a-z]{3,}(_[a-z]{3,})?", name)]
    forms = plain + [name + "s" for name in plain[::4] if "_" not in name]
    return [
        form.replace("_", " ")
        for form in forms
        if not re.search(r"(ss|ves|ful)(_|$)", form) and not {form, form[:-1]} & marked
    ]


def write_log(path: Path, entries: list[str], users: int) -> None:
    """Word frequencies follow Zipf's law. A third of the queries have a second click."""
    chance = random.Random(1)
    entries = chance.sample(entries, len(entries))
    for rank, topic in enumerate(TOPICS, start=2):
        entries.insert(rank**3, topic)
    weights = list(accumulate(1 / (rank + 20) for rank in range(len(entries))))
    with path.open("w") as log:
        log.write(HEADER)
        for user in range(users):
            for _ in range(QUERIES):
                words = chance.choices(entries, cum_weights=weights, k=chance.randint(1, 3))
                row = f"{user}\t{' '.join(words)}\t2006-03-01 07:17:12\t1\thttp://example.org\n"
                log.write(row * chance.choice([1, 1, 2]))


def neighbourhoods(wordnet: Reader, topic: str) -> list[set[Synset]]:
    """S_0 to S_5."""
    levels = [set(wordnet.synsets(topic, "n"))]
    for _ in range(5):
        related = {
            wordnet.synset_from_pos_and_offset(part, offset)
            for synset in levels[-1]
            for symbol, targets in synset._pointers.items()
            if symbol not in ("~", "~i")
            for part, offset in targets
        }
        levels.append(levels[-1] | related)
    return levels


def score_with_nltk(wordnet: Reader, log: Path) -> dict[tuple[str, str], float]:
    histories = defaultdict(set)
    for row in read_table(log):
        histories[row["AnonID"]].add(row["Query"])
    topics = {topic: neighbourhoods(wordnet, topic) for topic in TOPICS}
    scores = {}
    for user, queries in histories.items():
        active: set[Synset] = set()
        for words in map(str.split, queries):
            for start in range(len(words)):
                for end in range(start + 1, min(start + PHRASE_WORDS, len(words)) + 1):
                    active.update(wordnet.synsets("_".join(words[start:end])))
        for topic, levels in topics.items():
            terms = (0.5**n * (1 - 0.5 ** len(level & active)) for n, level in enumerate(levels))
            scores[user, topic] = sum(terms)
    return scores


def main(scratch: Path) -> None:
    wordnet = open_wordnet(scratch)
    entries = vocabulary(wordnet)
    logs = [scratch / f"{users}.tsv" for users in (USERS, SLICE)]
    write_log(logs[0], entries, USERS)
    write_log(logs[1], entries, SLICE)

    output = scratch / "scores.tsv"
    arguments = ["knowledge", "--wordnet", str(WORDNET), "--queries", str(logs[0]), "--topic"]
    ours = run([OYSTER, *arguments, *TOPICS], output)
    scores = {(row["user"], row["topic"]): float(row["knowledge"]) for row in read_table(output)}

    # The first pass fills NLTK's cache of synsets, as it would be for most of a whole log.
    score_with_nltk(wordnet, logs[1])
    start = time.perf_counter()
    expected = score_with_nltk(wordnet, logs[1])
    theirs = (time.perf_counter() - start) * USERS / SLICE
    agreeing = sum(abs(scores[key] - score) < 1e-9 for key, score in expected.items())

    print(f"{USERS} users, {USERS * QUERIES} queries, {len(TOPICS)} topics")
    print(f"oyster: {ours.seconds:.1f} s, {ours.megabytes:.0f} MB")
    print(f"NLTK: {theirs:.0f} s, scaled up from {SLICE} users; {theirs / ours.seconds:.0f}x")
    print(f"{agreeing} of their {len(expected)} scores agree")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
