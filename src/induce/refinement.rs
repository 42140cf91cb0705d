//! The search from the general end: a beam among the first-order bodies that hold of one example.

use itertools::{Itertools, izip};
use smallvec::SmallVec;

use super::{objective::Stake, operator::Operator, round::Round};
use crate::coverage::{Node, Tree};
use crate::logic::{Body, Ontology};

const WIDTH: usize = 3;
/// The search ends after so many steps in a row that find no better body.
const PATIENCE: usize = 2;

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
        let tree = round.sample().index().related()?.tree();
        let found = body_of(round.ontology(), tree, &search(tree, round.seed?, round)?);
        let is_usable = (1..=round.max_literals()).contains(&body.len());
        (!is_usable || round.gain(&found) > round.gain(body)).then_some(found)
    }
}

fn search<'a>(tree: &'a Tree, seed: usize, round: &mut Round<'a>) -> Option<Candidate<'a>> {
    let empty = Candidate { parts: SmallVec::new(), stake: round.all(), promise: 0.0 };
    let (mut beam, mut best, mut idle) = (vec![empty], (f64::NEG_INFINITY, None), 0);
    while idle < PATIENCE && !beam.is_empty() {
        idle += 1;
        for parent in std::mem::take(&mut beam) {
            let mut cover = tree.root.cover.clone();
            parent.parts.iter().for_each(|part| cover.intersect_with(&part.cover));
            let length: f64 = parent.parts.iter().map(|part| part.length()).sum();
            let literals: usize = parent.parts.iter().map(|part| part.literals()).sum();
            if best.1.is_some() && round.estimate(round.pulling(&cover), length) <= best.0 {
                continue;
            }
            // Refining the root adds a component.
            for (place, &part) in parent.parts.iter().chain([&&tree.root]).enumerate() {
                let room = round.max_literals() - (literals - part.literals());
                let stakes = round.stakes_of(tree, part, &cover);
                for (child, &stake) in izip!(tree.children(part), &*stakes) {
                    if !child.cover[seed]
                        || child.literals() > room
                        || stake == parent.stake && place > 0
                    {
                        continue;
                    }
                    let length = length - part.length() + child.length();
                    let (gain, promise) =
                        (round.estimate(stake, length), round.promise(stake, length));
                    let candidate = || {
                        let mut parts = parent.parts.clone();
                        parts.splice(place..parts.len().min(place + 1), [child]);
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
