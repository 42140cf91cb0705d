//! Turns inventions into concepts of the taxonomy.

use itertools::Itertools;

use super::Accepted;
use crate::dataset::Dataset;
use crate::logic::{Body, Class, Fact, Literal, Ontology, lgg};
use crate::model::Definition;
use crate::taxonomy::Cycle;

/// The dataset with a category for each of `accepted`.
///
/// An invention lies between its members and their minimal upper bounds. A join lies below its
/// parts, and each document that has all of them is classified under it.
pub fn refined(dataset: &Dataset, accepted: &[Accepted]) -> Result<Dataset, Cycle> {
    let ontology @ Ontology { types, categories } = dataset.ontology();
    let mut builder = categories.to_builder();
    for Accepted { name, definition, .. } in accepted {
        let (members, bounded) = match definition {
            Definition::Any(class) => (class.members(), std::slice::from_ref(class)),
            Definition::All(parts) => (&[][..], &parts[..]),
        };
        if let [only] = members {
            builder.keyword(categories.id(*only), name);
            continue;
        }
        members.iter().for_each(|&member| _ = builder.edge(categories.id(member), name));
        for parent in bounded.iter().flat_map(|class| class.minimal_upper_bounds(categories)) {
            builder.edge(name, categories.id(parent));
        }
    }
    let mut refined = dataset.over(Ontology { types: types.clone(), categories: builder.build()? });
    for (Accepted { name, definition, .. }, document) in
        accepted.iter().cartesian_product(dataset.documents())
    {
        if let (Definition::All(parts), Some(category)) =
            (definition, refined.ontology().categories.get(name))
        {
            let sorts = sorts(ontology, parts, document.facts);
            refined
                .classify(document.name, sorts.into_iter().map(|fact| Fact { category, ..fact }));
        }
    }
    Ok(refined)
}

/// For each lowest type t such that `t$(a+b+...)` holds of the document, the fact `t$_`.
fn sorts(ontology: &Ontology, parts: &[Class], document: &[Fact]) -> Vec<Fact> {
    let each = parts.iter().map(|part| {
        let own = document.iter().filter(|fact| part.contains(&ontology.categories, fact.category));
        let sorts = own.map(|&fact| Fact { ty: fact.ty, ..Fact::TOP }).collect_vec();
        (!sorts.is_empty()).then(|| Body::of(ontology, &sorts))
    });
    let common = each
        .collect::<Option<Vec<_>>>()
        .and_then(|each| each.into_iter().reduce(|a, b| lgg(ontology, &a, &b)));
    common
        .iter()
        .flat_map(|body| {
            body.literals().iter().flat_map(Literal::facts).pad_using(1, |_| Fact::TOP)
        })
        .collect()
}
