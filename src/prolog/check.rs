//! Has the embedded Prolog confirm the coverage that the bitsets claim.

use std::collections::BTreeSet;

use itertools::Itertools;
use rand::seq::IteratorRandom;
use rustc_hash::FxHashSet;
use scryer_prolog::Term;

use super::engine::{Engine, EngineError};
use super::notation::{Notation, Style};
use super::program::program;
use crate::coverage::{Cover, Index};
use crate::dataset::{Dataset, DocumentId};
use crate::model::{Clause, Model, ModelError, UserModel};
use crate::random::stream;
use crate::taxonomy::Concept;

const DRIVER: &str = include_str!("../../prolog/check.pl");
/// A machine's memory only grows, so each one gets about this many clauses.
const CLAUSES_PER_MACHINE: usize = 2_000;
/// Longer lists in a query overflow Scryer's stack.
const ITEMS_PER_QUERY: usize = 1_000;

/// Which of some documents each of a user's clauses is said to cover.
#[derive(Clone, Debug)]
pub struct Claim {
    /// Whose clauses they are.
    pub user: String,
    /// The documents in question.
    pub documents: Vec<DocumentId>,
    /// Each clause with the positions in `documents` that it covers.
    pub covers: Vec<(Clause, Cover)>,
}

impl Claim {
    /// What `index` says, whose first entries are `documents`.
    pub fn new(user: &str, model: &UserModel, documents: Vec<DocumentId>, index: &Index) -> Self {
        let covers = model.clauses.iter().map(|c| (c.clone(), index.cover(&c.body)));
        Self { user: user.to_owned(), documents, covers: covers.collect() }
    }
}

/// How many (clause, document) pairs to check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Every pair.
    All,
    /// Every pair if there are no more than this. Otherwise a seeded sample of about this size,
    /// with covered and uncovered documents for every clause.
    UpTo(usize),
}

impl Default for Extent {
    fn default() -> Self {
        Self::UpTo(2_000_000)
    }
}

/// The size of a check that passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checked {
    /// The clauses, each of which was checked.
    pub clauses: usize,
    /// The pairs that Prolog confirmed.
    pub pairs: usize,
    /// The pairs that there are.
    pub of: usize,
}

/// Why a check failed.
#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    /// Prolog contradicts a claim.
    #[error("Prolog finds that clause {clause} of user '{user}' {} document '{document}', but the opposite was claimed", if *claimed { "does not cover" } else { "covers" })]
    Disagreement {
        /// Whose clause it is.
        user: String,
        /// Its position among that user's clauses, from 1.
        clause: usize,
        /// The document's name.
        document: String,
        /// Whether the claim was that it covers the document.
        claimed: bool,
    },
    /// A clause is not valid.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// Prolog gave no answer.
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// One clause, and the positions of the documents to try it on.
struct Probe<'a> {
    claim: &'a Claim,
    clause: usize,
    positions: Option<Vec<usize>>,
}

/// Runs the program that [`export`](super::export) writes, with numbers for names, and compares.
///
/// `progress` hears how many pairs are confirmed, and how many there will be.
pub fn check(
    dataset: &Dataset,
    claims: &[Claim],
    extent: Extent,
    seed: u64,
    mut progress: impl FnMut(usize, usize),
) -> Result<Checked, CheckError> {
    let clauses: usize = claims.iter().map(|claim| claim.covers.len()).sum();
    let of = claims.iter().map(|c| c.covers.len() * c.documents.len()).sum();
    let quota = match extent {
        Extent::UpTo(budget) if of > budget => Some((budget / clauses).max(2)),
        _ => None,
    };
    let probes = claims.iter().flat_map(|claim| probes(claim, quota, seed)).collect_vec();
    let pairs = probes.iter().map(|probe| probe.positions().count()).sum();

    let mut done = 0;
    for batch in probes.chunks(CLAUSES_PER_MACHINE) {
        let engine = Engine::consult(batch_program(dataset, batch)?, String::new())?;
        let numbered = batch.iter().enumerate().collect_vec();
        // Clauses that are tried on the same documents share their queries.
        let groups = numbered.chunk_by(|(_, a), (_, b)| {
            std::ptr::eq(a.claim, b.claim) && a.positions == b.positions
        });
        for group in groups.flat_map(|group| group.chunks(ITEMS_PER_QUERY)) {
            for positions in group[0].1.positions().collect_vec().chunks(ITEMS_PER_QUERY) {
                compare(dataset, &engine, group, positions)?;
                done += group.len() * positions.len();
                progress(done, pairs);
            }
        }
    }
    Ok(Checked { clauses, pairs, of })
}

fn probes(claim: &Claim, quota: Option<usize>, seed: u64) -> impl Iterator<Item = Probe<'_>> {
    let mut random = stream(seed, &claim.user);
    let documents = 0..claim.documents.len();
    (claim.covers.iter().enumerate()).map(move |(clause, (_, cover))| {
        let positions = quota.filter(|&quota| quota < documents.len()).map(|quota| {
            let (covered, others): (Vec<_>, Vec<_>) = documents.clone().partition(|&d| cover[d]);
            let half = (quota / 2).max(quota.saturating_sub(others.len()));
            let mut chosen = covered.into_iter().choose_multiple(&mut random, half);
            chosen.extend(others.into_iter().choose_multiple(&mut random, quota - chosen.len()));
            chosen
        });
        Probe { claim, clause, positions }
    })
}

impl Probe<'_> {
    fn positions(&self) -> impl Iterator<Item = usize> {
        let all = if self.positions.is_some() { 0 } else { self.claim.documents.len() };
        (0..all).chain(self.positions.iter().flatten().copied())
    }
}

fn batch_program(dataset: &Dataset, batch: &[Probe]) -> Result<String, ModelError> {
    let ontology = dataset.ontology();
    let mut model = Model::default();
    let mut documents = BTreeSet::new();
    for (number, probe) in batch.iter().enumerate() {
        let Clause { head, body, .. } = &probe.claim.covers[probe.clause].0;
        let alone = UserModel::new(vec![Clause::new(*head, body.clone())]);
        model.insert(ontology, &number.to_string(), alone)?;
        documents.extend(probe.positions().map(|position| probe.claim.documents[position]));
    }
    let documents =
        documents.iter().map(|&id| (id.index().to_string(), dataset.document(id).facts));
    let facts = documents.clone().flat_map(|(_, facts)| facts);
    let occurring: FxHashSet<_> = facts.map(|fact| fact.category.index()).collect();
    let notation = Notation::styled(ontology, &model, Style::Numbers);
    Ok(program(notation, documents, |category| occurring.contains(&category)) + DRIVER)
}

fn compare(
    dataset: &Dataset,
    engine: &Engine,
    group: &[(usize, &Probe)],
    positions: &[usize],
) -> Result<(), CheckError> {
    let claim = group[0].1.claim;
    let clauses = group.iter().map(|(number, _)| number).format(",");
    let documents = positions.iter().map(|&p| claim.documents[p].index()).format(",");
    let answers = engine.ask(format!("covered([{clauses}],[{documents}],C,D)."))?;
    let proved = answers.iter().map(|bindings| {
        let integer = |variable| match bindings.get(variable) {
            Some(Term::Integer(value)) => usize::try_from(value).ok(),
            _ => None,
        };
        (integer("C").zip(integer("D")))
            .ok_or_else(|| EngineError::Exception(format!("{bindings:?}")))
    });
    let proved: FxHashSet<_> = proved.try_collect()?;

    for (&(number, probe), &position) in group.iter().cartesian_product(positions) {
        let (document, claimed) =
            (claim.documents[position], claim.covers[probe.clause].1[position]);
        if claimed != proved.contains(&(number, document.index())) {
            return Err(CheckError::Disagreement {
                user: claim.user.clone(),
                clause: probe.clause + 1,
                document: dataset.document(document).name.to_owned(),
                claimed,
            });
        }
    }
    Ok(())
}
