//! The paper's two signs that a taxonomy is too coarse.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use statrs::distribution::{Binomial, DiscreteCDF};

use super::extension::{Panel, cluster};
use crate::dataset::{Dataset, DocumentId};
use crate::induce::{Example, Sample, Search, Strategy, Weighted};
use crate::logic::Body;
use crate::model::{Head, Model};
use crate::random::stream;
use crate::taxonomy::{Category, Concept};

const SIGNIFICANCE: f64 = 0.01;
/// Likes are nearly disjoint if at most this share of the fewer are common.
const NEARLY_DISJOINT: f64 = 0.1;
/// So often two users of one taste may disagree, as when each errs on a label in seven.
const DISAGREEMENT: f64 = 0.25;
/// An aspect is compared with this many equivalent ones.
const PARTNERS: usize = 4;
/// Of more equivalent aspects than this, an even choice is compared.
const COMPARED: usize = 64;
const QUESTIONS: usize = 5;
const CROWDED_FACTOR: f64 = 5.0;
const CROWDED_DOCUMENTS: usize = 20;

/// A category under which far more documents are classified directly than under others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crowded {
    /// The category.
    pub category: Category,
    /// Its documents.
    pub documents: usize,
    /// Their number over the mean of the other categories that have any.
    pub factor: f64,
}

/// The crowded categories, the most crowded first.
pub fn crowded(dataset: &Dataset) -> Vec<Crowded> {
    let own = dataset.documents().flat_map(|d| d.facts.iter().map(|fact| fact.category).unique());
    let counts = own.filter(|&category| category != Category::TOP).counts();
    let (total, others) = (counts.values().sum::<usize>(), counts.len().saturating_sub(1));
    let all = counts.into_iter().map(|(category, documents)| Crowded {
        category,
        documents,
        factor: (documents * others) as f64 / (total - documents).max(1) as f64,
    });
    let crowded =
        all.filter(|own| own.factor >= CROWDED_FACTOR && own.documents >= CROWDED_DOCUMENTS);
    crowded.sorted_by_key(|own| (std::cmp::Reverse(own.documents), own.category)).collect()
}

/// How two samples under equivalent aspects differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heterogeneity {
    /// The users like different documents, and not by chance.
    Disjoint,
    /// They disagree on the documents that both labelled.
    Conflicting,
}

/// Two users whose aspects are equivalent, although their samples are heterogeneous.
#[derive(Clone, Debug, PartialEq)]
pub struct Pair<'a> {
    /// Each user with their aspect.
    pub aspects: [(&'a str, &'a str); 2],
    /// The correlation of the aspects.
    pub similarity: f64,
    /// What is wrong.
    pub sign: Heterogeneity,
    /// For each user, what tells their likes from the other's, if any classification does.
    pub concepts: [Option<Body>; 2],
    /// For each user, likes of the other that they should label.
    pub questions: [Vec<DocumentId>; 2],
}

/// One user's labels under one aspect.
struct Side<'a> {
    aspect: (&'a str, &'a str),
    labels: BTreeMap<DocumentId, bool>,
}

/// The pairs, the most similar first. Each aspect is compared with only a few of its equivalents.
pub fn pairs<'a>(dataset: &Dataset, model: &'a Model, similar: f64) -> Vec<Pair<'a>> {
    let panel = Panel::new(dataset);
    let aspects = Vec::from_iter(model.users()).into_par_iter().flat_map_iter(|(user, own)| {
        panel.of_aspects(own).into_iter().map(|(aspect, bodies, extension)| {
            let is_covered = |document| bodies.iter().any(|body| dataset.covers(body, document));
            let labels = dataset.labels(user).iter().filter(|label| is_covered(label.document));
            (
                Side {
                    aspect: (user, aspect),
                    labels: labels.map(|l| (l.document, l.liked)).collect(),
                },
                extension,
            )
        })
    });
    let (sides, extensions): (Vec<_>, Vec<_>) = aspects.unzip();
    let candidates = cluster(extensions.iter(), similar).into_iter().flat_map(|members| {
        let members =
            members.iter().copied().step_by(members.len().div_ceil(COMPARED)).collect_vec();
        let partners = |i: usize| {
            members[i + 1..].iter().take(PARTNERS).map(|&b| (members[i], b)).collect_vec()
        };
        (0..members.len()).flat_map(partners).collect_vec()
    });
    let pairs = candidates.collect_vec().into_par_iter().filter_map(|(a, b)| {
        let similarity = extensions[a].correlation(&extensions[b]);
        let documents =
            extensions[a].share().max(extensions[b].share()) * dataset.documents().len() as f64;
        let is_pair = similarity >= similar && sides[a].aspect.0 != sides[b].aspect.0;
        is_pair.then(|| compare(dataset, [&sides[a], &sides[b]], similarity, documents))?
    });
    pairs
        .collect::<Vec<_>>()
        .into_iter()
        .sorted_by(|a, b| b.similarity.total_cmp(&a.similarity))
        .collect()
}

/// `documents` is how many the aspects cover.
fn compare<'a>(
    dataset: &Dataset,
    [a, b]: [&Side<'a>; 2],
    similarity: f64,
    documents: f64,
) -> Option<Pair<'a>> {
    let both =
        a.labels.iter().filter_map(|(document, &liked)| Some((liked, *b.labels.get(document)?)));
    let both = both.filter(|&(a, b)| a || b).collect_vec();
    let conflicts = both.iter().filter(|(a, b)| a != b).count();
    let (common, [fewer, more]) = (both.len() - conflicts, {
        let [a, b] = [a, b].map(|side| side.likes().count());
        [a.min(b), a.max(b)]
    });
    let at_most = |p: f64, n: usize, k: usize| {
        Binomial::new(p.min(1.0), n as u64).map_or(1.0, |own| own.cdf(k as u64))
    };
    let is_conflicting = at_most(1.0 - DISAGREEMENT, both.len(), common) < SIGNIFICANCE;
    if !is_conflicting && common as f64 > NEARLY_DISJOINT * fewer as f64 {
        return None;
    }
    let concepts = [distinguish(dataset, a, b), distinguish(dataset, b, a)];
    // Small samples of a large aspect are disjoint by chance.
    let is_no_chance = concepts.iter().any(Option::is_some)
        || at_most(more as f64 / documents, fewer, common) < SIGNIFICANCE;
    let questions = |own: &Side, other: &Side| {
        other.likes().filter(|d| !own.labels.contains_key(d)).take(QUESTIONS).collect()
    };
    (is_conflicting || is_no_chance).then(|| Pair {
        aspects: [a.aspect, b.aspect],
        similarity,
        sign: if is_conflicting { Heterogeneity::Conflicting } else { Heterogeneity::Disjoint },
        concepts,
        questions: [questions(a, b), questions(b, a)],
    })
}

/// The strongest clause for one user's likes against the other's, at a price that chance seldom pays.
fn distinguish(dataset: &Dataset, own: &Side, other: &Side) -> Option<Body> {
    let examples =
        [(own, other, true), (other, own, false)].into_iter().flat_map(|(side, rival, liked)| {
            let likes = side.likes().filter(|document| rival.labels.get(document) != Some(&true));
            likes.map(move |document| Example::new(dataset.document(document).facts, liked))
        });
    let sample = Sample::new(dataset.ontology(), examples.collect()).only([Head::Pinterest]);
    let strategy = Strategy { max_clauses: 1, draws: 8, ..Strategy::default() };
    let induced = Search::new(&sample, &strategy, stream(0, own.aspect.0))
        .finish(&Weighted { price: 1.5, ridge: 0.1 });
    induced.model.clauses.into_iter().next().map(|clause| clause.body)
}

impl Side<'_> {
    fn likes(&self) -> impl Iterator<Item = DocumentId> {
        self.labels.iter().filter_map(|(&document, &liked)| liked.then_some(document))
    }
}
