import io

import nbclient
import nbformat
import pandas as pd
import pytest

from conftest import ROOT
from oyster import Dataset, Model, subsumes, truncations

LIBRARY = "fixtures/library"


@pytest.mark.parametrize("path", [LIBRARY, "fixtures/trains/trains.b", "fixtures/citations"])
def test_files_are_the_command_lines(command, tmp_path, path):
    dataset = Dataset(path)
    dataset.learn(seed=3, max_clauses=6).save(tmp_path / "m.pl")
    assert (tmp_path / "m.pl").read_text() == command("learn", path, "--seed=3", "--max-clauses=6")
    model = Model.load(tmp_path / "m.pl", dataset)
    assert model.to_prolog(with_documents=True) == command(
        "export", tmp_path / "m.pl", path, "--with-documents"
    )
    user = model.clauses.user[0]
    assert model.explain(user) == command("explain", tmp_path / "m.pl", path, "--user", user)
    printed = pd.read_csv(io.StringIO(command("predict", tmp_path / "m.pl", path)), sep="\t")
    assert model.predict().score.tolist() == pytest.approx(printed.score.tolist())


def test_measures_are_the_command_lines(command):
    printed = pd.read_csv(io.StringIO(command("evaluate", LIBRARY, "--folds=3")), sep="\t")
    assert Dataset(LIBRARY).evaluate(folds=3).auc.tolist() == pytest.approx(
        printed.auc[:-1].tolist(), nan_ok=True
    )


def test_frames_make_the_dataset_that_files_do(tmp_path):
    frames = {own.stem: pd.read_csv(own, sep="\t") for own in (ROOT / LIBRARY).glob("*.tsv")}
    dataset = Dataset.from_frames(**frames)
    assert dataset.learn(check="off") == Dataset(ROOT / LIBRARY).learn(check="off")
    dataset.save(tmp_path)
    assert repr(Dataset(tmp_path)) == repr(dataset)
    with pytest.raises(FileExistsError):
        dataset.save(tmp_path)


def family():
    parents = pd.DataFrame([(f"P {own // 2}", f"P {own}") for own in range(1, 60)])
    positives, negatives = (
        [(f"P {own // by}", f"P {own}") for own in range(4, 60)] for by in (4, 2)
    )
    return Dataset.from_facts("grandparent", positives, negatives, {"parent": parents})


def test_a_task_is_built_from_frames():
    model = family().learn()
    assert model.clauses.body.tolist() == ["", "parent(A, C), parent(C, B)"]


def test_a_python_function_is_an_operator():
    dataset = Dataset(ROOT / LIBRARY)

    def one_literal(clause):
        above = truncations(clause, dataset.ontology)
        assert all(subsumes(own, clause, dataset.ontology) for own in above)
        return "a_CxT(D, _$diving)"

    alone = {"objective": "weighted", "without": ["lgg", "truncation", "invention"], "check": "off"}
    assert set(dataset.learn(operators=[one_literal], **alone).clauses.body) == {"", "_$diving"}
    with pytest.raises(ZeroDivisionError):
        dataset.learn(operators=[lambda clause: 1 / 0])
    with pytest.raises(ValueError, match="divng"):
        dataset.learn(operators=[lambda clause: "a_CxT(D, _$divng)"])


@pytest.mark.parametrize(
    "rules", ["p(X) :- q(X", ":- modeh(1, t(+a)), modeb(1, p(+a)).\np(X) :- call(X)."]
)
def test_bad_rules_raise(rules):
    with pytest.raises(ValueError, match="task.b"):
        Dataset.from_facts("t", ["a"], ["b"], {"q": ["a"]}, rules)


def test_a_rule_that_never_ends_is_left_out():
    rules = ":- modeh(1, t(+a)), modeb(1, p(+a)).\np(X) :- p(X)."
    with pytest.warns(UserWarning, match="does not finish"):
        Dataset.from_facts("t", ["a"], ["b"], {"q": ["a"]}, rules)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_in_the_docs_run(page, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    blocks = [own.split("```")[0] for own in (ROOT / page).read_text().split("```python")[1:]]
    exec("".join(blocks), {})
    assert "weight" in capsys.readouterr().out


def test_the_example_notebook_runs():
    notebook = nbformat.read(ROOT / "docs/study.ipynb", as_version=4)
    nbclient.execute(notebook)
    outputs = [own.get("data", {}) for cell in notebook.cells for own in cell.get("outputs", [])]
    assert any("image/png" in own for own in outputs)
    assert any("<code>" in own.get("text/html", "") for own in outputs)
