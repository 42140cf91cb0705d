//! The lgg as an operator of the search.

use itertools::{Itertools, iproduct};

use super::{operator::Operator, round::Round};
use crate::logic::relational::{Condition, Symbol};
use crate::logic::{Body, asymmetric_lgg, lgg};

/// Takes the [`lgg`] with a second example, or of two clauses.
#[derive(Clone, Copy, Debug)]
pub struct Lgg;

/// Two random examples seldom belong to one clause, so the best of several is taken, as in Golem.
const PARTNERS: usize = 4;
/// A bottom clause is generalized by up to so many examples, one after the other.
const RELATIONAL_PARTNERS: usize = 6;
/// The most conditions of a clause that is tried on all examples.
const TRIED: usize = 20;
/// Plotkin's lgg has a literal for each pair of one predicate, and reducing it is NP-hard.
const PAIRS: usize = 12;

impl Operator for Lgg {
    fn name(&self) -> &'static str {
        "lgg"
    }

    fn generalize(&self, body: &Body, round: &mut Round) -> Option<Body> {
        if body.is_relational() && round.is_thorough {
            return of_bottom_clause(body, round);
        }
        let (ontology, index) = (round.ontology(), round.sample().index());
        let body = Some(body).filter(|own| !own.literals().is_empty())?;
        let partners = (0..PARTNERS).map_while(|_| round.draw()).collect_vec();
        let above = round.above(body);
        let lggs = partners
            .into_iter()
            .unique()
            .map(|partner| (partner, index.common(&above, &[partner])));
        let lggs = lggs.filter(|(_, common)| common.len() > 1);
        let gains = lggs
            .map(|(partner, common)| (round.gross_gain(&index.cover_of(&common)), partner, common));
        let (_, partner, common) =
            gains.filter(|own| own.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let best = match body.inventions().next() {
            Some(_) => lgg(ontology, body, index.body_of(partner)),
            None => index.lowest(&common),
        };
        round.drawn = vec![partner];
        Some(best)
    }

    fn merge(&self, a: &Body, b: &Body, round: &mut Round) -> Option<Body> {
        let (ontology, index) = (round.ontology(), round.sample().index());
        if a.is_relational() || b.is_relational() {
            let pairs = iproduct!(predicates(a), predicates(b)).filter(|(a, b)| a == b);
            return (pairs.count() <= PAIRS).then(|| lgg(ontology, a, b));
        }
        Some(index.lgg_of_bodies(a, b).unwrap_or_else(|| lgg(ontology, a, b)))
    }

    /// The lgg of the examples that the body covers, less what holds of every example.
    fn narrow(&self, body: &Body, round: &mut Round) -> Option<Body> {
        let (sample, index) = (round.sample(), round.sample().index());
        let examples = sample.training_cover(body).ones().collect_vec();
        let &first = examples.first().filter(|_| body.inventions().next().is_none())?;
        let mut common = index.common(index.holding(first), &examples);
        common.retain(|&fact| !index.is_vacuous(fact));
        round.drawn = examples;
        Some(index.lowest(&common).with(body.components().to_vec()))
    }
}

fn predicates(body: &Body) -> Vec<Symbol> {
    let name = |own| if let Condition::Relation(name, _) = own { Some(name) } else { None };
    body.conditions().filter_map(name).collect()
}

/// Takes the [`asymmetric_lgg`] with drawn examples: with any while it is too long to try on the
/// sample, and then with those by which it gains. If it stays too long, its last conditions go.
fn of_bottom_clause(bottom: &Body, round: &mut Round) -> Option<Body> {
    let (ontology, index) = (round.ontology(), round.sample().index());
    let related = index.related()?;
    let (mut best, mut gain, mut taken) = (bottom.clone(), 0.0, Vec::new());
    for partner in (0..RELATIONAL_PARTNERS).map_while(|_| round.draw()).collect_vec() {
        let database = &related.relations.database;
        let Some(Ok(both)) = related
            .arguments(partner)
            .map(|own| asymmetric_lgg(ontology, database, &best, own, related.steps))
        else {
            break;
        };
        let both = related.well_moded(ontology, both);
        let new = (both.len() <= TRIED).then(|| round.gross_gain(&index.cover(&both)));
        if new.is_none_or(|new| new > gain) {
            (best, gain) = (both, new.unwrap_or(gain));
            taken.push(partner);
        }
    }
    round.drawn = taken;
    Some(Body::of_conditions(ontology, best.conditions().take(TRIED).collect_vec()))
}
