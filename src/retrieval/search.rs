//! Meta search: asks several engines, merges what they find, and ranks it by a model.

use std::cell::LazyCell;

use indexmap::IndexMap;
use itertools::{Itertools, iproduct};
use url::Url;

use super::{Classifier, Query};
use crate::dataset::Dataset;
use crate::formats::Text;
use crate::logic::covers;
use crate::model::{Clause, Judgement, UserModel};

/// A result, named by its address or by its name in the dataset.
pub type Hit = Text;

/// Anything that answers queries.
pub trait Engine: Sync {
    /// What results and messages call it.
    fn name(&self) -> String;

    /// The hits, the best first, or why there are none. It must give up in a bounded time.
    fn search(&self, query: &Query) -> Result<Vec<Hit>, String>;
}

/// An engine's name, and why it did not answer a query.
pub type Failure = (String, String);

/// A hit, as a model judges it.
#[derive(Clone, Debug)]
pub struct Ranked<'a> {
    /// The hit.
    pub hit: Hit,
    /// The engines that found it.
    pub engines: Vec<String>,
    /// What the model says.
    pub judgement: Judgement,
    /// The clauses that cover it.
    pub reasons: Vec<&'a Clause>,
}

/// Sends each query to each engine, all at once. Each list of hits comes with its engine's name.
pub fn gather(
    engines: &[&dyn Engine],
    queries: &[Query],
) -> (Vec<(String, Vec<Hit>)>, Vec<Failure>) {
    std::thread::scope(|scope| {
        let asked = iproduct!(engines, queries)
            .map(|(engine, query)| (engine.name(), scope.spawn(|| engine.search(query))));
        let answers = asked.collect_vec().into_iter().map(|(name, thread)| {
            match thread.join().unwrap_or_else(|_| Err("it panicked".into())) {
                Ok(hits) => Ok((name, hits)),
                Err(reason) => Err((name, reason)),
            }
        });
        answers.partition_result()
    })
}

/// Merges lists of hits, and sorts them by the model's score and then by their ranks in the lists.
///
/// A hit that the dataset has keeps its classifications. The others get those of at least the
/// probability `least`, from a classifier that is only made if there are any.
pub fn rank<'a, C: Classifier>(
    lists: Vec<(String, Vec<Hit>)>,
    dataset: &Dataset,
    model: &'a UserModel,
    (classifier, least): (impl FnOnce() -> C, f64),
) -> Vec<Ranked<'a>> {
    let mut merged = IndexMap::<String, (Hit, Vec<String>, f64)>::new();
    for (engine, hits) in lists {
        for (position, hit) in (1..).zip(hits) {
            let (kept, engines, fused) =
                merged.entry(identity(&hit.name)).or_insert_with(|| (hit.clone(), Vec::new(), 0.0));
            // Reciprocal rank fusion.
            *fused += 1.0 / f64::from(60 + position);
            engines.extend((!engines.contains(&engine)).then(|| engine.clone()));
            if dataset.get(&kept.name).is_none()
                && (hit.body.len() > kept.body.len() || dataset.get(&hit.name).is_some())
            {
                *kept = hit;
            }
        }
    }
    let (classifier, ontology) = (LazyCell::new(classifier), dataset.ontology());
    let ranked =
        merged.into_values().sorted_by(|a, b| b.2.total_cmp(&a.2)).map(|(hit, engines, _)| {
            let reasons = match dataset.get(&hit.name) {
                Some(known) => model.covering(dataset, known),
                None => {
                    let facts = classifier.facts(&hit, least);
                    model.clauses.iter().filter(|own| covers(ontology, &own.body, &facts)).collect()
                }
            };
            Ranked { judgement: model.judge_by(reasons.iter().copied()), reasons, hit, engines }
        });
    ranked.sorted_by(|a, b| b.judgement.log_odds.total_cmp(&a.judgement.log_odds)).collect()
}

/// The same for addresses that differ only in scheme, `www`, a last slash, a fragment or tracking.
fn identity(name: &str) -> String {
    let Some(url) = Url::parse(name).ok().filter(Url::has_host) else {
        return name.to_owned();
    };
    let host = url.host_str().unwrap_or_default();
    let query =
        url.query_pairs().filter(|(key, _)| !key.starts_with("utm_")).sorted().collect_vec();
    format!(
        "{}:{:?}{}{query:?}",
        host.trim_start_matches("www."),
        url.port(),
        url.path().trim_end_matches('/')
    )
}
