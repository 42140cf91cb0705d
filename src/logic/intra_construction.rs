//! Inventing a category, and undoing that.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use super::relational::{Argument, Component, Condition, Test, Variable};
use super::{Body, Class, Literal, Ontology};
use crate::taxonomy::Type;

/// Folds bodies that share all their categories but one each into a single body.
///
/// ```text
/// p :- shared, t1$a.
/// p :- shared, t2$b.    becomes    p :- shared, t$new.    where new is a or b
/// ```
///
/// Each part takes the minimal upper bounds of its own types. If that lifts no type, the result
/// covers exactly what the bodies covered together; otherwise it covers more.
///
/// `None` unless there are two or more bodies, each with exactly one literal whose category is
/// not in all the others, and those categories are incomparable.
///
/// Bodies whose components differ are folded if they do so in one constant, or in the category of
/// one sort, and in nothing else: `atom(D, cl)` and `atom(D, br)` give `atom(D, X), one_of(X, [br, cl])`.
pub fn intra_construct(ontology: &Ontology, bodies: &[&Body]) -> Option<Body> {
    match bodies.iter().map(|body| body.components()).all_equal_value() {
        Ok(shared) => Some(of_literals(ontology, bodies)?.with(shared.to_vec())),
        Err(_) => of_components(ontology, bodies),
    }
}

fn of_literals(ontology: &Ontology, bodies: &[&Body]) -> Option<Body> {
    let in_all = |class: &Class| bodies.iter().all(|body| types_of(body, class).count() > 0);
    let own = bodies.iter().map(|body| {
        let unshared = body.literals().iter().filter(|l| !in_all(&l.class));
        unshared.exactly_one().ok()
    });
    let own: Vec<&Literal> = own.collect::<Option<_>>()?;

    let categories = &ontology.categories;
    let comparable = |a: &Class, b: &Class| a.is_a(categories, b) || b.is_a(categories, a);
    if (own.iter().array_combinations()).any(|[a, b]| comparable(&a.class, &b.class)) {
        return None;
    }
    let members = own.iter().flat_map(|literal| literal.class.members());
    let invented = Class::any(categories, members.copied())?;

    // For each part of the result, the types that it has in each of the bodies.
    let mut parts: BTreeMap<&Class, Vec<Vec<Type>>> = BTreeMap::new();
    for Literal { class, .. } in bodies[0].literals().iter().filter(|l| in_all(&l.class)) {
        let types = bodies.iter().map(|body| types_of(body, class).collect());
        parts.insert(class, types.collect());
    }
    let own_types = own.iter().map(|literal| vec![literal.ty]).collect();
    let parts = parts.into_iter().chain([(&invented, own_types)]);
    let literals = parts.flat_map(|(class, types)| {
        (upper_bounds(ontology, types).into_iter()).map(|ty| Literal::new(ty, class.clone()))
    });
    Some(Body::new(ontology, literals))
}

fn of_components(ontology: &Ontology, bodies: &[&Body]) -> Option<Body> {
    let literals = bodies.iter().map(|body| body.literals()).all_equal_value().ok()?;
    let in_all = |own: &&Component| bodies.iter().all(|body| body.components().contains(own));
    let own = bodies
        .iter()
        .map(|body| body.components().iter().filter(|own| !in_all(own)).exactly_one().ok());
    let openings = own.map(|component| component.map(openings)).collect::<Option<Vec<_>>>()?;
    let folded = openings[0].iter().find_map(|(opened, _)| {
        let tests = openings
            .iter()
            .map(|each| each.iter().find(|own| own.0 == *opened).map(|own| own.1.clone()));
        let test = tests.reduce(|a, b| either(ontology, a?, b?))??;
        let filled = opened.conditions().iter().map(|condition| match condition {
            Condition::Test(variable, Test::OneOf(gap)) if gap.is_empty() => {
                Condition::Test(*variable, test.clone())
            }
            other => other.clone(),
        });
        Some(Component::all(ontology, filled.collect()))
    })?;
    let shared = bodies[0].components().iter().filter(in_all).cloned();
    Some(Body::from_reduced(literals.to_vec()).with(shared.chain(folded)))
}

/// The component with a gap in the place of one constant or test, and the test that stood there.
/// The gap is the test that nothing passes.
fn openings(component: &Component) -> Vec<(Component, Test)> {
    let (conditions, fresh) = (component.conditions(), Variable::Local(component.locals()));
    let each = conditions.iter().enumerate().flat_map(|(place, condition)| {
        let opened = move |variable, by: Option<Condition>| {
            let mut conditions = conditions.to_vec();
            conditions.splice(place..=place, by);
            conditions.push(Condition::Test(variable, Test::OneOf(Vec::new())));
            Component::ordered(conditions)
        };
        match condition {
            Condition::Test(variable, test) => vec![(opened(*variable, None), test.clone())],
            Condition::Relation(name, arguments) => {
                Vec::from_iter((0..arguments.len()).filter_map(|position| {
                    let mut freed = arguments.clone();
                    let old = std::mem::replace(&mut freed[position], Argument::Variable(fresh));
                    let Argument::Constant(constant) = old else { return None };
                    Some((
                        opened(fresh, Some(Condition::Relation(name.clone(), freed))),
                        Test::OneOf(vec![constant]),
                    ))
                }))
            }
        }
    });
    each.collect()
}

/// The test that is passed just where one of two is, if the language has it.
fn either(ontology: &Ontology, a: Test, b: Test) -> Option<Test> {
    match (a, b) {
        (Test::OneOf(a), Test::OneOf(b)) => {
            Some(Test::OneOf(a.into_iter().merge(b).dedup().collect()))
        }
        (Test::Sort(a), Test::Sort(b)) if a.ty == b.ty => {
            let members = a.class.members().iter().chain(b.class.members()).copied();
            Some(Test::Sort(Literal::new(a.ty, Class::any(&ontology.categories, members)?)))
        }
        _ => None,
    }
}

/// The bodies without invented categories in their literals that together cover exactly what `body` covers.
pub fn unfold(ontology: &Ontology, body: &Body) -> Vec<Body> {
    let alternatives = body.literals().iter().map(|l| l.facts().collect_vec());
    let choices = alternatives.multi_cartesian_product();
    (choices.map(|facts| Body::of(ontology, &facts).with(body.components().to_vec())))
        .unique()
        .collect()
}

fn types_of(body: &Body, class: &Class) -> impl Iterator<Item = Type> {
    let literals = body.literals().iter();
    literals.filter(move |l| l.class == *class).map(|l| l.ty)
}

/// Types above some type of each list, the minimal ones among them.
fn upper_bounds(ontology: &Ontology, lists: Vec<Vec<Type>>) -> Vec<Type> {
    let bounds = lists.into_iter().reduce(|so_far, next| {
        let pairs = iproduct!(so_far, next);
        let bounds = pairs.flat_map(|(a, b)| ontology.types.minimal_upper_bounds(a, b));
        bounds.unique().collect()
    });
    bounds.unwrap_or_default()
}
