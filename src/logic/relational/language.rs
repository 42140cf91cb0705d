//! The language bias: which conditions may be learned.

use itertools::{Itertools, izip};

use super::condition::{Argument, Condition, Variable};
use super::database::Database;
use crate::taxonomy::{Concept, Type};

/// A relation is followed backwards, or from another argument than its first, only if that gives at
/// most so many answers on average.
const FAN_OUT: f64 = 16.0;

/// How an argument is filled, as in Progol's mode declarations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// `+`: by a variable that is already bound.
    Input,
    /// `-`: by any variable.
    Output,
    /// `#`: by a constant.
    Constant,
}

/// One argument of a [`Mode`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// How it is filled.
    pub direction: Direction,
    /// Only arguments of one type can share a variable.
    pub ty: usize,
    /// Whether its value may be tested against constants.
    pub is_nominal: bool,
    /// Whether, as a number, it may be tested against thresholds.
    pub is_ordered: bool,
}

impl Place {
    /// A place whose value may be tested only if it is that of a constant.
    pub fn new(direction: Direction, ty: usize) -> Self {
        let is_constant = direction == Direction::Constant;
        Self { direction, ty, is_nominal: is_constant, is_ordered: is_constant }
    }
}

/// One way to use a relation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mode {
    /// The relation's number in the database.
    pub relation: usize,
    /// Its arguments.
    pub places: Vec<Place>,
}

impl Mode {
    /// The positions that have a direction.
    pub fn positions(&self, direction: Direction) -> Vec<usize> {
        self.places.iter().positions(|place| place.direction == direction).collect()
    }

    /// For a relation whose directions are not given: the modes with up to two more inputs than this
    /// one, as far as they have few answers or start from the first argument.
    pub fn directed(&self, database: &Database) -> Vec<Self> {
        let (given, outputs) =
            (self.positions(Direction::Input), self.positions(Direction::Output));
        let added = (0..=2).flat_map(|size| outputs.iter().copied().combinations(size));
        let modes = added.filter_map(|added| {
            let inputs = given.iter().chain(&added).copied().sorted().collect_vec();
            let is_first = !given.is_empty() && added.is_empty() || inputs == [0];
            let is_open = inputs.len() < self.places.len()
                && inputs.iter().any(|&own| own == 0 || !self.places[own].is_ordered)
                && database.relation(self.relation).fan_out(&inputs).mean <= FAN_OUT;
            let mut mode = self.clone();
            added.iter().for_each(|&own| mode.places[own].direction = Direction::Input);
            (is_first || is_open).then_some(mode)
        });
        modes.collect()
    }
}

/// The clauses that a search may consider.
#[derive(Clone, Debug, PartialEq)]
pub struct Language {
    /// The arguments of an example.
    pub head: Vec<Place>,
    /// The ways to use relations.
    pub modes: Vec<Mode>,
    /// The most relations on the way from the head to a variable.
    pub depth: usize,
    /// The most literals in a clause.
    pub max_literals: usize,
    /// Whether a category may stand only with a type, as a table's value only with its column.
    pub needs_types: bool,
}

impl Language {
    /// The language of these modes, to a depth of 3.
    pub fn new(head: Vec<Place>, modes: Vec<Mode>) -> Self {
        Self { head, modes, depth: 3, max_literals: usize::MAX, needs_types: false }
    }

    /// Whether a clause may name this type.
    pub fn allows(&self, ty: Type) -> bool {
        !self.needs_types || ty != Type::TOP
    }

    /// Those of the conditions that some mode can run, given the ones that are kept before them.
    pub fn well_moded(
        &self,
        database: &Database,
        mut conditions: Vec<Condition>,
    ) -> Vec<Condition> {
        let mut bound = Vec::new();
        conditions.retain(|condition| {
            let is_bound = |own: &Variable| !own.is_local() || bound.contains(own);
            let can_run = match condition {
                Condition::Test(variable, _) => is_bound(variable),
                Condition::Relation(name, arguments) => {
                    let relation = database.find(name, arguments.len());
                    self.modes.iter().filter(|mode| Some(mode.relation) == relation).any(|mode| {
                        izip!(&mode.places, arguments).all(|own| match own {
                            (
                                Place { direction: Direction::Input, .. },
                                Argument::Variable(own),
                            ) => is_bound(own),
                            _ => true,
                        })
                    })
                }
            };
            bound.extend(condition.variables().filter(|_| can_run));
            can_run
        });
        conditions
    }
}
