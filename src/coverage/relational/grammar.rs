//! A language, compiled into the ways in which a clause can grow and what each costs.

use std::f64::consts::LN_2;
use std::sync::{Arc, OnceLock};

use itertools::{Itertools, izip};
use rustc_hash::FxHashMap;

use super::scale::Scale;
use crate::dataset::Relations;
use crate::logic::Fact;
use crate::logic::relational::{
    Argument, Component, Condition, Direction, Mode, Place, Test, Variable,
};

/// The nats of using a variable once more than it takes to attach a relation.
pub(super) const SHARING: f64 = LN_2;

/// A relation with the arguments that are bound when it is called.
pub(super) struct Link {
    pub relation: usize,
    pub places: Vec<Place>,
    pub inputs: Vec<usize>,
    /// Those of the inputs that its mode calls outputs.
    pub shared: Vec<usize>,
    /// Whether it has at most one answer.
    pub is_determinate: bool,
}

/// An argument of a relation or, without one, of the head.
pub(super) type Source = (Option<usize>, usize);

pub(super) struct Grammar {
    pub relations: Arc<Relations>,
    pub links: Vec<Link>,
    /// The nats of naming a relation.
    naming: f64,
    scales: FxHashMap<Source, OnceLock<Scale>>,
    /// How many objects each sort has, and those numbers summed.
    sorts: (FxHashMap<Fact, usize>, usize),
}

impl Link {
    pub fn outputs(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.places.len()).filter(|own| !self.inputs.contains(own))
    }

    /// Whether it binds nothing.
    pub fn is_test(&self) -> bool {
        self.inputs.len() == self.places.len()
    }

    /// Whether it may bind its outputs in several ways.
    pub fn is_join(&self) -> bool {
        !self.is_determinate && !self.is_test()
    }

    /// A mode as it is, with any one output bound, and with all. The outputs of a determinate mode
    /// are there anyway, to be compared.
    fn all(mode: &Mode, relations: &Relations) -> Vec<Self> {
        let link = |shared: Vec<usize>| {
            let inputs =
                mode.positions(Direction::Input).into_iter().merge(shared.clone()).collect_vec();
            let is_determinate = inputs.len() < mode.places.len()
                && relations.database.relation(mode.relation).fan_out(&inputs).most <= 1;
            Self {
                relation: mode.relation,
                places: mode.places.clone(),
                inputs,
                shared,
                is_determinate,
            }
        };
        let (plain, outputs) = (link(Vec::new()), mode.positions(Direction::Output));
        let shared = outputs.iter().map(|&own| vec![own]).chain([outputs.clone()]).unique();
        let variants =
            shared.filter(|own| !own.is_empty() && !plain.is_determinate).map(link).collect_vec();
        [plain].into_iter().chain(variants).filter(|own| !own.inputs.is_empty()).collect()
    }
}

impl Grammar {
    pub fn new(relations: Arc<Relations>) -> Self {
        let Relations { database, language, .. } = &*relations;
        let modes =
            language.modes.iter().filter(|mode| !database.relation(mode.relation).is_empty());
        let links = modes
            .flat_map(|mode| Link::all(mode, &relations))
            .sorted_by_key(|own| own.shared.len());
        let links = links.unique_by(|own| {
            let places =
                own.places.iter().map(|place| (place.ty, place.direction == Direction::Constant));
            (own.relation, own.inputs.clone(), places.collect_vec())
        });
        let mut links = links.collect_vec();
        // Once a key of a relation is bound, its other arguments are there to be compared.
        let keys = links.iter().filter(|own| own.is_determinate && own.shared.is_empty());
        let keys = keys.map(|own| (own.relation, own.inputs.clone())).collect_vec();
        links.retain(|own| {
            let is_bound = |key: &[usize]| key.iter().all(|input| own.inputs.contains(input));
            own.shared.is_empty()
                || !keys.iter().any(|(relation, key)| *relation == own.relation && is_bound(key))
        });
        let naming = (links.iter().map(|own| own.relation).unique().count() as f64).ln_1p();

        let arities =
            database.relations().enumerate().map(|(number, own)| (Some(number), own.arity));
        let sources = arities.chain([(None, language.head.len())]);
        let scales =
            sources.flat_map(|(own, arity)| (0..arity).map(move |i| ((own, i), OnceLock::new())));
        let mut sorts = FxHashMap::default();
        database.all_sorts().flatten().for_each(|&sort| *sorts.entry(sort).or_default() += 1);
        let (scales, occurrences) = (scales.collect(), sorts.values().sum());
        Self { relations, links, naming, scales, sorts: (sorts, occurrences) }
    }

    pub fn scale(&self, source @ (relation, position): Source) -> &Scale {
        let Relations { database, arguments, .. } = &*self.relations;
        self.scales[&source].get_or_init(|| match relation {
            Some(own) => {
                Scale::new(database.relation(own).rows().map(|row| database.number(row[position])))
            }
            None => Scale::new(arguments.iter().map(|own| database.number(own[position]))),
        })
    }

    /// The nats of a relation that has so many bound variables.
    pub fn relation_length(&self, bound: usize) -> f64 {
        self.naming + SHARING * bound.saturating_sub(1) as f64
    }

    /// The nats of naming one of an argument's constants.
    fn constant_length(&self, (relation, position): Source) -> f64 {
        let distinct = relation.map(|own| self.relations.database.relation(own).distinct(position));
        (distinct.unwrap_or(8) as f64).ln_1p()
    }

    pub fn test_length(&self, source: Source, test: &Test) -> f64 {
        let (counts, all) = &self.sorts;
        match test {
            Test::Sort(literal) => {
                let each = literal
                    .facts()
                    .map(|own| *all as f64 / counts.get(&own).map_or(1.0, |&n| n as f64));
                each.map(|odds| odds.ln().max(1.0)).sum()
            }
            Test::OneOf(members) => members.len() as f64 * self.constant_length(source),
            _ => (2.0 * self.scale(source).cuts() as f64).ln_1p(),
        }
    }

    /// The description length of a component in nats.
    pub fn length(&self, component: &Component) -> f64 {
        let mut locals = 0;
        let each = component.conditions().iter().map(|condition| match condition {
            Condition::Test(variable, test) => self
                .source(component, *variable)
                .map_or(0.0, |source| self.test_length(source, test)),
            Condition::Relation(name, arguments) => {
                let relation = self.relations.database.find(name, arguments.len());
                let constants =
                    arguments.iter().positions(|own| matches!(own, Argument::Constant(_)));
                let bound = condition.variables().filter(|&own| {
                    let is_new = own == Variable::Local(locals);
                    locals += usize::from(is_new);
                    !is_new
                });
                self.relation_length(bound.count())
                    + constants
                        .map(|position| self.constant_length((relation, position)))
                        .sum::<f64>()
            }
        });
        each.sum()
    }

    /// The argument that binds a variable.
    pub fn source(&self, component: &Component, variable: Variable) -> Option<Source> {
        if let Variable::Head(position) = variable {
            return (position < self.relations.language.head.len()).then_some((None, position));
        }
        component.conditions().iter().find_map(|condition| {
            let Condition::Relation(name, arguments) = condition else { return None };
            let (position, _) =
                izip!(0.., arguments).find(|own| *own.1 == Argument::Variable(variable))?;
            Some((Some(self.relations.database.find(name, arguments.len())?), position))
        })
    }
}
