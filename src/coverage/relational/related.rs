//! The relations in which some documents stand.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use itertools::{Itertools, izip};
use rustc_hash::FxHashMap;

use super::{grammar::Grammar, scale::Scale, tree::Tree};
use crate::coverage::Cover;
use crate::dataset::{DocumentId, Relations};
use crate::logic::relational::{
    Component, Condition, Language, Query, Test, TooSlow, Value, Variable,
};
use crate::logic::{Body, Ontology, bottom_clause};

/// A bottom clause is used if it has at most so many relations, and takes at most so many proofs of
/// a literal to try on all examples. Larger ones would take longer than all the rest of a search.
const BOTTOM: usize = 64;
const BOTTOM_PROOFS: usize = 100_000;
/// The tree is grown on so many documents, or on 16 times the root of their number if that is more.
const SAMPLE: usize = 4_096;

type Proved = OnceLock<Result<Cover, TooSlow>>;

pub(crate) struct Related {
    pub relations: Arc<Relations>,
    /// `None` for one that stands in no relation.
    documents: Vec<Option<DocumentId>>,
    /// The most steps of one proof. A component that takes more covers nothing.
    pub steps: usize,
    covers: Mutex<FxHashMap<Component, Arc<Proved>>>,
    bottoms: Vec<OnceLock<Option<Body>>>,
    tree: OnceLock<Tree>,
    /// The documents and their arguments in the order of those, in which facts lie in memory too.
    in_order: OnceLock<(Vec<u32>, Vec<Value>)>,
    /// The documents that the tree is grown on, in ascending order, and how many each stands for.
    pub members: Vec<u32>,
    pub weights: Vec<f64>,
}

impl fmt::Debug for Related {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Related").field("documents", &self.documents).finish_non_exhaustive()
    }
}

impl Related {
    pub fn new(
        relations: Arc<Relations>,
        documents: Vec<Option<DocumentId>>,
        steps: usize,
    ) -> Self {
        let (bottoms, covers) = (vec![OnceLock::new(); documents.len()], Mutex::default());
        let (tree, in_order, members, weights) = Default::default();
        let mut related =
            Self { relations, documents, steps, covers, bottoms, tree, in_order, members, weights };
        related.members = related.examples().map(|own| own.0).collect();
        related.weights = vec![1.0; related.members.len()];
        related
    }

    /// Grows the tree on a sample, if there are many documents, with equally many of either class as far
    /// as there are so many. What the tree proposes is still proved and judged on all.
    pub fn sampled(mut self, is_liked: impl Fn(usize) -> bool) -> Self {
        let size = SAMPLE.max((16.0 * (self.members.len() as f64).sqrt()) as usize);
        let classes: [Vec<u32>; 2] =
            <(_, _)>::into(self.members.iter().partition(|&&own| is_liked(own as usize)));
        let each = classes.iter().flat_map(|class| {
            let quota = class
                .len()
                .min((size / 2).max(size.saturating_sub(self.members.len() - class.len())));
            (0..quota).map(move |rank| {
                (class[rank * class.len() / quota], class.len() as f64 / quota as f64)
            })
        });
        (self.members, self.weights) = each.sorted_by_key(|own| own.0).unzip();
        self
    }

    pub fn arguments(&self, document: usize) -> Option<&[Value]> {
        self.relations.arguments.get(self.documents[document]?.index()).map(Vec::as_slice)
    }

    /// Takes out of `cover` the documents of which the component does not hold.
    pub fn restrict(&self, cover: &mut Cover, component: &Component) {
        let known = || self.covers.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = known().entry(component.clone()).or_default().clone();
        match slot.get_or_init(|| self.prove(component)) {
            Ok(own) => cover.intersect_with(own),
            Err(TooSlow) => cover.clear(),
        }
    }

    fn prove(&self, component: &Component) -> Result<Cover, TooSlow> {
        let mut query = Query::new(&self.relations.database, component.conditions());
        let mut cover = Cover::with_capacity(self.documents.len());
        let (documents, values) = self.in_order.get_or_init(|| {
            let sorted = self.examples().sorted_unstable_by_key(|own| own.1).collect_vec();
            (
                sorted.iter().map(|own| own.0).collect(),
                sorted.iter().flat_map(|own| own.1).copied().collect(),
            )
        });
        let arity = self.relations.language.head.len().max(1);
        for (&document, arguments) in izip!(documents, values.chunks(arity)) {
            cover.set(document as usize, query.holds(arguments, self.steps)?);
        }
        Ok(cover)
    }

    fn examples(&self) -> impl Iterator<Item = (u32, &[Value])> {
        (0..self.documents.len()).filter_map(|own| Some((own as u32, self.arguments(own)?)))
    }

    /// A document's bottom clause, to the greatest depth at which it is small enough to work with.
    pub fn bottom(&self, ontology: &Ontology, document: usize) -> Option<&Body> {
        let Relations { database, language, .. } = &*self.relations;
        let limit = BOTTOM.min(BOTTOM_PROOFS / self.documents.len());
        let to_depth = |depth| {
            let language = Language { depth, ..language.clone() };
            bottom_clause(ontology, database, &language, self.arguments(document)?, limit)
        };
        self.bottoms[document]
            .get_or_init(|| (1..=language.depth).map_while(to_depth).last())
            .as_ref()
    }

    pub fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| {
            let examples = self.members.iter().filter_map(|&own| self.arguments(own as usize));
            Tree::new(Grammar::new(self.relations.clone()), &examples.collect_vec())
        })
    }

    /// The description length of a component in nats.
    pub fn length(&self, component: &Component) -> f64 {
        self.tree().grammar.length(component)
    }

    /// The body without the conditions that the modes cannot run.
    pub fn well_moded(&self, ontology: &Ontology, body: Body) -> Body {
        let Relations { database, language, .. } = &*self.relations;
        let kept = language.well_moded(database, body.conditions().collect());
        if kept.len() == body.len() { body } else { Body::of_conditions(ontology, kept) }
    }

    /// The body with one threshold moved to a value nearby, in each way.
    pub fn shifted(&self, ontology: &Ontology, body: &Body) -> Vec<Body> {
        let each = self.tests(body).flat_map(|(place, variable, test, scale)| {
            scale.neighbours(test).into_iter().map(move |test| {
                let mut all = body.conditions().collect_vec();
                all[place] = Condition::Test(variable, test);
                Body::of_conditions(ontology, all)
            })
        });
        each.collect()
    }

    /// The body with the roundest thresholds that cover the same.
    pub fn rounded(&self, ontology: &Ontology, body: &Body) -> Body {
        let mut all = body.conditions().collect_vec();
        for (place, variable, test, scale) in self.tests(body) {
            all[place] = Condition::Test(variable, scale.rounded(test).unwrap_or(test.clone()));
        }
        Body::of_conditions(ontology, all)
    }

    /// The components' tests, with their places and variables among the body's conditions, and the
    /// scales of those variables.
    fn tests<'a>(
        &'a self,
        body: &'a Body,
    ) -> impl Iterator<Item = (usize, Variable, &'a Test, &'a Scale)> {
        let grammar = &self.tree().grammar;
        let each =
            body.components().iter().flat_map(|own| own.conditions().iter().map(move |c| (own, c)));
        let renamed = body.conditions().enumerate().skip(body.literals().len());
        izip!(each, renamed).filter_map(|((component, condition), (place, renamed))| {
            let (Condition::Test(own, test), Condition::Test(variable, _)) = (condition, renamed)
            else {
                return None;
            };
            Some((place, variable, test, grammar.scale(grammar.source(component, *own)?)))
        })
    }

    /// How many candidates were passed over, since they would take too long to prove.
    pub fn passed_over(&self) -> usize {
        let known = self.covers.lock().unwrap_or_else(PoisonError::into_inner);
        known.values().filter(|own| matches!(own.get(), Some(Err(_)))).count()
            + self.tree.get().map_or(0, |tree| tree.passed_over.load(Relaxed))
    }
}
