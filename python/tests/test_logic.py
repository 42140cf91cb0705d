import pytest
from hypothesis import given
from hypothesis import strategies as st

from oyster import Ontology, intra_construct, lgg, reduce, subsumes, truncations

TERMS = st.sampled_from(["X", "Y", "Z", "a", "b"])
GOALS = st.builds("{}({}, {})".format, st.sampled_from("pq"), TERMS, TERMS)
CLAUSES = st.lists(GOALS, min_size=1, max_size=3).map(lambda own: "h(X) :- " + ", ".join(own))


@given(CLAUSES, CLAUSES)
def test_the_lgg_subsumes_both(a, b):
    assert subsumes(lgg(a, b), a) and subsumes(lgg(a, b), b)


@given(CLAUSES)
def test_truncation_generalizes_and_reduction_keeps_the_meaning(clause):
    assert all(subsumes(own, clause) for own in truncations(clause))
    assert subsumes(reduce(clause), clause) and subsumes(clause, reduce(clause))


def test_taxonomies_order_the_literals():
    ontology = Ontology({"cats": "pets", "dogs": "pets", "eels": "pets"})
    cats, dogs = "a_CxT(D, _$cats)", "a_CxT(D, _$dogs)"
    assert lgg(cats, dogs, ontology) == "a_CxT(D, _$pets)"
    assert intra_construct([cats, dogs], ontology) == "a_CxT(D, _$any([cats, dogs]))"


@pytest.mark.parametrize("other", ["g(X) :- p(X, a)", "h(X) :- p(", "h(X) :- a_CxT(X, _$yak)"])
def test_bad_clauses_raise(other):
    with pytest.raises(ValueError):
        lgg("h(X) :- p(X, a)", other)
