//! The least general generalization.

use itertools::iproduct;

use super::{Body, Class, Literal, Ontology};

/// The most specific body that subsumes both.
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
pub fn lgg_with(ontology: &Ontology, invented: &[Class], a: &Body, b: &Body) -> Body {
    let Ontology { types, categories } = ontology;
    let invented = invented.iter().chain(a.inventions()).chain(b.inventions());
    let invented: Vec<&Class> = invented.collect();

    let mut bounds = Vec::new();
    for (x, y) in iproduct!(a.literals(), b.literals()) {
        let members = x.class.members().iter().chain(y.class.members());
        let Some(both) = Class::any(categories, members.copied()) else {
            continue;
        };
        let given = both.minimal_upper_bounds(categories).into_iter();
        let invented = invented.iter().filter(|high| both.is_a(categories, high));
        let classes = given.map(Class::from).chain(invented.copied().cloned());
        let sorts = types.minimal_upper_bounds(x.ty, y.ty);
        bounds.extend(iproduct!(classes, sorts).map(|(class, ty)| Literal { ty, class }));
    }
    Body::new(ontology, bounds)
}
