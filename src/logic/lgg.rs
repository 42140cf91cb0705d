//! The least general generalization.

use indexmap::IndexSet;
use itertools::{Itertools, iproduct, izip};

use super::relational::{Argument, Condition, Test, Variable};
use super::subsumption::{reduce, tests_of};
use super::{Body, Class, Literal, Ontology};

/// The most specific body that subsumes both, after Plotkin.
///
/// Each pair of literals contributes *all* its minimal upper bounds, which makes the result
/// unique where a taxonomy is no lattice. It invents nothing, but may keep an invented
/// category of `a` or `b`.
pub fn lgg(ontology: &Ontology, a: &Body, b: &Body) -> Body {
    lgg_with(ontology, &[], a, b)
}

/// The [`lgg`] in a language that also has the categories `invented`.
///
/// "Least" is relative to a language, so the operation is associative on bodies with invented
/// categories only if `invented` lists them all.
///
/// ```text
/// p(D, a), q(a, 3)
/// p(D, b), q(b, 5)    becomes    p(D, X), q(X, Y), Y >= 3, Y =< 5
/// ```
pub fn lgg_with(ontology: &Ontology, invented: &[Class], a: &Body, b: &Body) -> Body {
    let invented = invented.iter().chain(a.inventions()).chain(b.inventions()).collect_vec();
    let [own, other] = [a, b].map(|body| body.conditions().collect_vec());

    // Each pair of terms that differ gets a variable, the same wherever the pair occurs.
    let mut pairs = IndexSet::new();
    let relations = iproduct!(&own, &other).filter_map(|pair| match pair {
        (Condition::Relation(p, xs), Condition::Relation(q, ys))
            if (p, xs.len()) == (q, ys.len()) =>
        {
            let arguments = izip!(xs, ys).map(|(x, y)| match x {
                Argument::Constant(_) | Argument::Variable(Variable::Head(_)) if x == y => {
                    x.clone()
                }
                _ => {
                    Argument::Variable(Variable::Local(pairs.insert_full((x.clone(), y.clone())).0))
                }
            });
            Some(Condition::Relation(p.clone(), arguments.collect()))
        }
        _ => None,
    });
    let mut conditions = relations.collect_vec();

    let heads = own.iter().flat_map(Condition::variables).filter(|own| !own.is_local()).unique();
    let heads = heads.map(|own| (own, (Argument::Variable(own), Argument::Variable(own))));
    for (variable, (x, y)) in heads.chain((0..).map(Variable::Local).zip(pairs)) {
        for (x, y) in iproduct!(tests_of(&x, &own), tests_of(&y, &other).collect_vec()) {
            let tests = upper_bounds(ontology, &invented, x, y);
            conditions.extend(tests.into_iter().map(|test| Condition::Test(variable, test)));
        }
    }
    reduce(ontology, &Body::of_conditions(ontology, conditions))
}

/// Some tests that both imply, among which are the minimal ones.
fn upper_bounds(ontology: &Ontology, invented: &[&Class], x: Test, y: Test) -> Vec<Test> {
    let (Test::Sort(x), Test::Sort(y)) = (&x, &y) else {
        let is_bound = |high: &Test| x.implies(ontology, high) && y.implies(ontology, high);
        return [x.clone(), y.clone()].into_iter().filter(is_bound).collect();
    };
    let Ontology { types, categories } = ontology;
    let members = x.class.members().iter().chain(y.class.members());
    let Some(both) = Class::any(categories, members.copied()) else { return Vec::new() };
    let given = both.minimal_upper_bounds(categories).into_iter();
    let invented = invented.iter().filter(|high| both.is_a(categories, high));
    let classes = given.map(Class::from).chain(invented.copied().cloned());
    let sorts = types.minimal_upper_bounds(x.ty, y.ty);
    iproduct!(classes, sorts).map(|(class, ty)| Test::Sort(Literal { ty, class })).collect()
}
