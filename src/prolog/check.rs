//! Has the embedded Prolog confirm the coverage that the bitsets claim.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rand::seq::IteratorRandom;
use rayon::prelude::*;

use super::batch::{Probe, confirm};
use super::claim::{CheckError, Claim};
use crate::dataset::Dataset;
use crate::deadline::Deadline;
use crate::random::stream;

/// A machine takes a tenth of a second to start, and its memory only grows.
const PAIRS_PER_MACHINE: RangeInclusive<usize> = 50_000..=500_000;

/// A pair of a first-order clause takes about as long as so many others, with its facts.
const RELATIONAL_COST: usize = 40;

/// How many (clause, document) pairs to check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Every pair.
    All,
    /// Every pair if there are no more than this. Otherwise a seeded sample of about this size,
    /// with covered and uncovered documents for every clause. Over relations, a pair counts as 40.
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
    /// The clauses. Each was checked, unless the deadline came first.
    pub clauses: usize,
    /// The pairs that Prolog confirmed.
    pub pairs: usize,
    /// The pairs that there are.
    pub of: usize,
    /// Whether the deadline came first.
    pub is_cut_short: bool,
    /// How long it took.
    pub elapsed: Duration,
}

/// Runs the program that [`export`](super::export) writes, with numbers for names, and compares.
///
/// Pairs that are not reached by the deadline stay unchecked. `progress` hears how many pairs are confirmed, and how many there will be.
pub fn check(
    dataset: &Dataset,
    claims: &[Claim],
    extent: Extent,
    seed: u64,
    deadline: Deadline,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<Checked, CheckError> {
    let (start, clauses) =
        (Instant::now(), claims.iter().map(|claim| claim.covers.len()).sum::<usize>());
    let of = claims.iter().map(|c| c.covers.len() * c.documents.len()).sum();
    let cost = if dataset.relations().is_some() { RELATIONAL_COST } else { 1 };
    let quota = match extent {
        Extent::UpTo(budget)
            if let budget = budget / cost
                && of > budget =>
        {
            (budget / clauses).max(2)
        }
        _ => usize::MAX,
    };
    let probes: Vec<_> =
        claims.par_iter().flat_map_iter(|claim| probes(claim, quota, seed)).collect();
    let pairs: usize = probes.iter().map(|probe| probe.positions.len()).sum();

    let share = pairs
        .div_ceil(rayon::current_num_threads())
        .clamp(*PAIRS_PER_MACHINE.start(), *PAIRS_PER_MACHINE.end());
    let mut load = 0;
    let batches = probes.chunk_by(|last, _| {
        load += last.positions.len();
        let has_room = load < share;
        load *= usize::from(has_room);
        has_room
    });
    let done = AtomicUsize::new(0);
    let results = batches.collect_vec().into_par_iter().map(|batch| {
        let size = confirm(dataset, batch, deadline)?;
        progress(done.fetch_add(size, Relaxed) + size, pairs);
        Ok(())
    });
    results.collect::<Vec<_>>().into_iter().collect::<Result<(), CheckError>>()?;
    let (confirmed, elapsed) = (done.into_inner(), start.elapsed());
    Ok(Checked { clauses, pairs: confirmed, of, is_cut_short: confirmed < pairs, elapsed })
}

/// Each clause on all documents or, if there are more than `quota`, on covered and uncovered ones.
fn probes(claim: &Claim, quota: usize, seed: u64) -> impl Iterator<Item = Probe<'_>> {
    let (all, mut random) = (0..claim.documents.len() as u32, stream(seed, &claim.user));
    claim.covers.iter().enumerate().map(move |(clause, (_, cover))| {
        if all.len() <= quota {
            return Probe { claim, clause, positions: all.clone().collect() };
        }
        let (covered, others): (Vec<_>, Vec<_>) = all.clone().partition(|&own| cover[own as usize]);
        let mut positions = covered
            .into_iter()
            .sample(&mut random, (quota / 2).max(quota.saturating_sub(others.len())));
        positions.extend(others.into_iter().sample(&mut random, quota - positions.len()));
        Probe { claim, clause, positions }
    })
}
