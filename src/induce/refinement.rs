//! The search from the general end: a beam among the first-order bodies that hold of one example.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{objective::Stake, operator::Operator, round::Round};
use crate::coverage::{Node, Related, Tree};
use crate::logic::{Body, Ontology};

const WIDTH: usize = 3;
/// The search ends after so many steps in a row that find no better body.
const PATIENCE: usize = 2;
const REDRAWS: usize = 1_000;

/// Grows a body from the empty one, by a relation, a shared variable, a constant, a sort or a
/// threshold at a time. Where documents stand in no relations, it does nothing.
#[derive(Clone, Copy, Debug)]
pub struct Refinement;

/// A conjunction of components.
#[derive(Clone)]
struct Candidate<'a> {
    parts: SmallVec<&'a Node, 4>,
    stake: Stake,
    /// What the beam ranks by.
    promise: f64,
}

impl Operator for Refinement {
    fn name(&self) -> &'static str {
        "refinement"
    }

    fn generalize(&self, body: &Body, round: &mut Round) -> Option<Body> {
        let related = round.sample().index().related()?;
        // An example outside the tree's sample gives way to one within it.
        let mut seeds = round.seed.into_iter().chain((0..REDRAWS).map_while(|_| round.draw()));
        let seed = seeds.find_map(|own| related.members.binary_search(&(own as u32)).ok());
        round.drawn.drain(..round.drawn.len().saturating_sub(1));
        let found = body_of(round.ontology(), related.tree(), &search(related, seed?, round)?);
        let is_usable = (1..=round.max_literals()).contains(&body.len());
        (!is_usable || round.gain(&found) > round.gain(body)).then_some(found)
    }
}

fn search<'a>(related: &'a Related, seed: usize, round: &mut Round<'a>) -> Option<Candidate<'a>> {
    let (tree, objective, expanded, max_literals) =
        (related.tree(), round.objective(), round.expanded, round.max_literals());
    let stakes = round.tree_stakes(related);
    let [all, _] = stakes.within(&stakes.kept);
    // Where the objective rules clauses out, its gain would lead to the smallest pure one, so the beam
    // goes by FOIL's information gain instead.
    let purity = |Stake { pull, drag }: Stake| (pull / (pull + drag)).ln();
    let base_purity = (!objective.admits(all)).then(|| purity(all));

    let empty = Candidate { parts: SmallVec::new(), stake: all, promise: 0.0 };
    let (mut beam, mut best, mut idle) = (vec![empty], (f64::NEG_INFINITY, None), 0);
    let mut holding = FxHashMap::<usize, Vec<usize>>::default();
    while idle < PATIENCE && !beam.is_empty() {
        idle += 1;
        for parent in std::mem::take(&mut beam) {
            let mut cover = stakes.kept.clone();
            parent.parts.iter().for_each(|part| cover.intersect_with(&part.cover));
            let length: f64 = parent.parts.iter().map(|part| part.length()).sum();
            let literals: usize = parent.parts.iter().map(|part| part.literals()).sum();
            if best.1.is_some() && objective.gain(stakes.within(&cover)[1], all, length) <= best.0 {
                continue;
            }
            // Refining the root adds a component.
            for (place, &part) in parent.parts.iter().chain([&&tree.root]).enumerate() {
                let Some(children) = expanded.children(tree, part) else { continue };
                let (room, sums) =
                    (max_literals - (literals - part.literals()), stakes.of(children, &cover));
                let of_seed = || {
                    children
                        .matrix
                        .sums_over([(seed, 1u8)])
                        .iter()
                        .positions(|&own| own > 0)
                        .collect()
                };
                for &child in
                    &*holding.entry(std::ptr::from_ref(part).addr()).or_insert_with(of_seed)
                {
                    let (stake, (own_length, own_literals)) = (sums[child], children.sizes[child]);
                    if own_literals > room || stake == parent.stake && place > 0 {
                        continue;
                    }
                    let length = length - part.length() + own_length;
                    let gain = objective.gain(stake, all, length);
                    let promise = base_purity
                        .map_or(gain, |base| stake.pull * (purity(stake) - base) - 1e-6 * length);
                    let candidate = || {
                        let mut parts = parent.parts.clone();
                        parts.splice(place..parts.len().min(place + 1), [&children.nodes[child]]);
                        Candidate { parts, stake, promise }
                    };
                    if gain > best.0 {
                        (best, idle) = ((gain, Some(candidate())), 0);
                    }
                    if beam.get(WIDTH - 1).is_none_or(|last: &Candidate| promise > last.promise) {
                        admit(&mut beam, candidate());
                    }
                }
            }
        }
    }
    best.1
}

/// Candidates of one stake nearly always have one cover, so only the best of them gets a place.
fn admit<'a>(beam: &mut Vec<Candidate<'a>>, candidate: Candidate<'a>) {
    beam.insert(beam.partition_point(|own| own.promise >= candidate.promise), candidate);
    let mut stakes = SmallVec::<Stake, 4>::new();
    beam.retain(|own| {
        stakes.push(own.stake);
        !stakes[..stakes.len() - 1].contains(&own.stake)
    });
    beam.truncate(WIDTH);
}

fn body_of(ontology: &Ontology, tree: &Tree, Candidate { parts, .. }: &Candidate) -> Body {
    let bodies =
        parts.iter().map(|part| Body::of_conditions(ontology, tree.conditions(part).to_vec()));
    let bodies = bodies.collect_vec();
    let literals = bodies.iter().flat_map(|own| own.literals().to_vec());
    Body::new(ontology, literals).with(bodies.iter().flat_map(|own| own.components().to_vec()))
}
