//! Makes a query mean what it means to one user.

use itertools::Itertools;

use super::{Collection, Query, terms::terms};
use crate::logic::Class;
use crate::model::{Clause, Head, UserModel};
use crate::taxonomy::{Category, Concept};
use crate::text::words;

const MAX_QUERIES: usize = 5;
/// Each further word narrows what a web engine finds.
const MAX_ADDED: usize = 3;

/// A query for each aspect that fits, the strongest first; the plain query if the model has none.
///
/// A `pinterest` clause fits if it covers a document of the collection that has the words, or if
/// they name a category at or below one of its own. If the dataset knows nothing of the words, all fit.
pub fn refine(collection: &Collection, model: &UserModel, text: &str) -> Vec<Query> {
    let (plain, ontology) = (Query::plain(text), collection.dataset().ontology());
    let categories = &ontology.categories;
    let (documents, named) =
        (collection.matching(&plain.words).collect_vec(), collection.named(&plain.words));
    let is_named = |member: Category| named.iter().any(|&own| categories.is_a(own, member));
    let fits = |clause: &&Clause| {
        documents.iter().any(|document| collection.dataset().covers(&clause.body, document.id))
            || classes(clause).flat_map(Class::members).any(|&member| is_named(member))
    };
    let interests =
        model.clauses.iter().filter(|c| c.head == Head::Pinterest && classes(c).next().is_some());
    let interests = interests.sorted_by(|a, b| b.weight.total_cmp(&a.weight)).collect_vec();
    let is_new = documents.is_empty() && named.is_empty();

    let own = terms(&plain.words).collect_vec();
    let keyword = |class: &Class| {
        let category = class.members().iter().copied().find_or_first(|&member| is_named(member))?;
        let name = categories
            .keywords(category)
            .first()
            .map_or(categories.label(category), String::as_str);
        terms(name).any(|term| !own.contains(&term)).then(|| words(name).join(" "))
    };
    let fitting = interests
        .into_iter()
        .filter(|clause| is_new || fits(clause))
        .unique_by(|clause| &clause.aspect);
    let queries = fitting.map(|clause| {
        let added = classes(clause).filter_map(keyword).unique().take(MAX_ADDED).collect();
        Query { aspect: clause.aspect.clone(), added, ..plain.clone() }
    });
    queries
        .unique_by(|query| query.added.clone())
        .take(MAX_QUERIES)
        .pad_using(1, |_| plain.clone())
        .collect()
}

fn classes(clause: &Clause) -> impl Iterator<Item = &Class> {
    clause
        .body
        .literals()
        .iter()
        .map(|literal| &literal.class)
        .filter(|class| class.members() != [Category::TOP])
}
