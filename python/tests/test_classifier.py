import io
import pickle
import signal
import threading
import time

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from distributed import Client
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from oyster import OysterClassifier


def numbers(rows, columns=4, noise=0.0):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, columns)).round(2)
    return X, ((X[:, 0] > 0.3) & (X[:, 1] < 0.5)) ^ (random.random(rows) < noise)


@parametrize_with_checks([OysterClassifier()])
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_it_scores_as_the_command_line_does(command, tmp_path):
    X, y = numbers(300, noise=0.1)
    frame = pd.DataFrame(X, columns=["a", "b", "c", "d"]).mask(X > 1.8)
    frame["colour"] = np.array(["red", "blue", None])[(X[:, 2] > 0).astype(int) + (X[:, 3] > 1)]
    y = pd.Series(np.where(y, "p", np.where(frame.colour == "red", "q", "r")), name="y")
    frame.assign(y=y).to_csv(tmp_path / "t.csv", index=False)
    fitted = OysterClassifier(check="all").fit(frame, y)
    fitted.save(tmp_path / "m.pl")
    assert (tmp_path / "m.pl").read_text() == command("learn", tmp_path / "t.csv", "--target", "y")
    printed = pd.read_csv(
        io.StringIO(command("predict", tmp_path / "m.pl", tmp_path / "t.csv")), sep="\t"
    )
    np.testing.assert_allclose(fitted.predict_proba(frame), printed[["p_p", "p_q", "p_r"]])
    assert fitted.to_prolog() == command("export", tmp_path / "m.pl", tmp_path / "t.csv")


def test_all_containers_give_one_model(crops):
    X, y = crops
    expected = OysterClassifier().fit(X, y).clauses_
    assert "plot" not in " ".join(expected.body)
    for other in (
        pl.DataFrame(X.to_dict("list")),
        X.convert_dtypes(),
        X.astype({"soil": "category"}),
        X[::-1],
    ):
        labels = y[other.index] if isinstance(other, pd.DataFrame) else y
        pd.testing.assert_frame_equal(OysterClassifier().fit(other, labels).clauses_, expected)
    X, y = numbers(100)
    dense, thin = (OysterClassifier().fit(own, y).clauses_ for own in (X, sparse.csr_array(X)))
    pd.testing.assert_frame_equal(dense, thin)


def test_a_cell_may_list_values_and_values_may_have_a_taxonomy():
    animals = ["cat", "dog", "eel", "cod", "ant", "bee"]
    pets = [[animals[own % 6], animals[own // 6 % 6]][: own % 5] for own in range(120)]
    y = [bool({"eel", "cod"} & set(own)) for own in pets]
    taxonomy = {"eel": "fish", "cod": "fish", "ray": "fish"}
    for frame in pd.DataFrame, pl.DataFrame:
        fitted = OysterClassifier(taxonomies={"pets": taxonomy}).fit(frame({"pets": pets}), y)
        new = frame({"pets": [["cat", "ray"], ["yak"], [], None]})
        assert fitted.predict(new).tolist() == [True, False, False, False]


def test_the_reasons_for_a_row_sum_to_its_score(crops):
    X, y = crops
    fitted = pickle.loads(pickle.dumps(OysterClassifier().fit(X, y)))
    for row in range(10):
        scores = 1 / (1 + np.exp(-fitted.explain(X, row).groupby("class").weight.sum()))
        np.testing.assert_allclose(scores / scores.sum(), fitted.predict_proba(X)[row])


def test_the_notebook_table_keeps_names_as_text():
    X = pd.DataFrame({"a": ["<script>", "b"] * 20})
    html = OysterClassifier().fit(X, X.a)._repr_html_()
    assert "&lt;script&gt;" in html and "<script>" not in html and "width:" in html


def test_a_grid_search_runs_on_dask():
    X, y = numbers(120)
    search = GridSearchCV(
        make_pipeline(StandardScaler(), OysterClassifier()),
        {"oysterclassifier__max_literals": [2, 4]},
        cv=2,
        n_jobs=2,
    )
    with (
        Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None),
        joblib.parallel_config(backend="dask"),
    ):
        assert search.fit(X, y).best_score_ > 0.9


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"objective": "best"}, "best"),
        ({"size": 0}, "nonzero"),
        ({"ban": ["rian"]}, "rain"),
        ({"taxonomies": {"dirt": {}}}, "dirt"),
        ({"taxonomies": {"soil": {"a": "b", "b": "a"}}}, "cycle"),
    ],
)
def test_bad_settings_raise_their_cause(crops, settings, cause):
    with pytest.raises(ValueError, match=cause):
        OysterClassifier(**settings).fit(*crops)


def test_bad_cells_raise_their_cause(crops):
    X, y = crops
    with pytest.raises(ValueError, match="'wet' is no number"):
        OysterClassifier().fit(X, y).predict(X.assign(rain="wet"))
    with pytest.raises(ValueError, match="'inf' is no finite"):
        OysterClassifier().fit(X.assign(rain=X.rain.replace(X.rain[0], np.inf)), y)


def test_other_threads_run_during_a_fit_and_ctrl_c_ends_it():
    called = []

    def endless(clause):
        called.append(clause)
        time.sleep(0.01)

    def interrupt():
        while not called:
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    # A process that a shell starts in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        OysterClassifier(operators=[endless]).fit(*numbers(2000, noise=0.2))
