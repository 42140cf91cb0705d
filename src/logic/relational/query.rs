//! Proves conditions of an example, from left to right as Prolog does.

use itertools::{Itertools, izip};
use smallvec::SmallVec;

use super::condition::{Argument, Condition, MAX_ARITY, Test, Variable};
use super::database::Database;
use super::relation::{Postings, Relation, Value};

const UNBOUND: Value = Value::MAX;

/// Conditions, compiled for a database. Each variable and each constant has a slot for its value.
pub struct Query<'a> {
    database: &'a Database,
    /// `None` if they name something that the database lacks, or test what nothing has bound.
    goals: Option<Vec<Goal<'a>>>,
    slots: Vec<Value>,
}

enum Goal<'a> {
    Relation(Lookup<'a>),
    Test(usize, &'a Test),
}

struct Lookup<'a> {
    relation: &'a Relation,
    /// The index of the most selective bound argument, and that argument's slot.
    key: Option<(&'a Postings, usize)>,
    /// Positions with their slots: those that get a value here, and those that must agree.
    binds: SmallVec<(usize, usize), 4>,
    checks: SmallVec<(usize, usize), 4>,
    /// Whether one answer is as good as any, since no later goal uses what it binds.
    is_existential: bool,
}

/// The values with which a query was proved.
#[derive(Clone, Debug)]
pub struct Bindings(Vec<Value>);

/// A proof was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the proof takes too many steps")]
pub struct TooSlow;

impl Bindings {
    /// The value of a variable, if it has one.
    pub fn get(&self, variable: Variable) -> Option<Value> {
        self.0.get(slot(variable)).copied().filter(|&value| value != UNBOUND)
    }
}

impl<'a> Query<'a> {
    /// Compiles the conditions.
    pub fn new(database: &'a Database, conditions: &'a [Condition]) -> Self {
        let variables = conditions.iter().flat_map(Condition::variables);
        let slots = vec![UNBOUND; variables.map(|own| slot(own) + 1).fold(MAX_ARITY, usize::max)];
        let mut query = Self { database, goals: None, slots };
        let mut is_bound = Vec::from_iter((0..query.slots.len()).map(|own| own < MAX_ARITY));
        let goals = conditions.iter().enumerate().map(|(place, condition)| match condition {
            Condition::Test(own, test) => {
                is_bound[slot(*own)].then(|| Goal::Test(slot(*own), test))
            }
            Condition::Relation(name, arguments) => {
                let relation = database.relation(database.find(name, arguments.len())?);
                let later = conditions[place + 1..].iter().flat_map(Condition::variables).map(slot);
                query.lookup(relation, arguments, &mut is_bound, later).map(Goal::Relation)
            }
        });
        query.goals = goals.collect();
        query
    }

    fn lookup(
        &mut self,
        relation: &'a Relation,
        arguments: &[Argument],
        is_bound: &mut [bool],
        mut later: impl Iterator<Item = usize>,
    ) -> Option<Lookup<'a>> {
        let slots = arguments.iter().map(|argument| match argument {
            Argument::Variable(own) => Some(slot(*own)),
            Argument::Constant(own) => {
                self.slots.push(self.database.value(own.text())?);
                Some(self.slots.len() - 1)
            }
        });
        let slots: SmallVec<_, 8> = slots.collect::<Option<_>>()?;
        let keys =
            slots.iter().positions(|&own| is_bound.get(own).is_none_or(|&is_bound| is_bound));
        let key = keys.max_by_key(|&own| relation.distinct(own));
        let places = slots.iter().copied().enumerate().filter(|own| Some(own.0) != key);
        let (checks, binds): (_, SmallVec<_, 4>) = places.partition(|own| {
            is_bound.get_mut(own.1).is_none_or(|own| std::mem::replace(own, true))
        });
        let is_existential = !later.any(|used| binds.iter().any(|own| own.1 == used));
        let key = key.map(|own| (relation.postings(own), slots[own]));
        Some(Lookup { relation, key, binds, checks, is_existential })
    }

    /// Whether it can be proved of the example with these arguments, in at most so many steps.
    pub fn holds(&mut self, example: &[Value], mut steps: usize) -> Result<bool, TooSlow> {
        izip!(&mut self.slots[..MAX_ARITY], example).for_each(|(slot, &value)| *slot = value);
        let Some(goals) = &self.goals else { return Ok(false) };
        solve(self.database, goals, &mut self.slots, &mut steps)
    }

    /// One such proof, if there is any.
    pub fn prove(mut self, example: &[Value], steps: usize) -> Result<Option<Bindings>, TooSlow> {
        let variables = self.slots.iter().take_while(|&&own| own == UNBOUND).count();
        Ok(self.holds(example, steps)?.then(|| Bindings(self.slots[..variables].to_vec())))
    }
}

fn solve(
    database: &Database,
    goals: &[Goal],
    slots: &mut [Value],
    steps: &mut usize,
) -> Result<bool, TooSlow> {
    let (Lookup { relation, key, binds, checks, is_existential }, rest) = match goals {
        [] => return Ok(true),
        [Goal::Test(slot, test), rest @ ..] => {
            return Ok(database.passes(slots[*slot], test) && solve(database, rest, slots, steps)?);
        }
        [Goal::Relation(lookup), rest @ ..] => (lookup, rest),
    };
    let rows = key.map_or_else(
        || relation.candidates(None.into_iter()),
        |(index, slot)| index.rows(slots[slot]),
    );
    for row in rows.iter().map(|&own| relation.row(own)) {
        *steps = steps.checked_sub(1).ok_or(TooSlow)?;
        binds.iter().for_each(|&(position, slot)| slots[slot] = row[position]);
        if checks.iter().all(|&(position, slot)| slots[slot] == row[position]) {
            let is_proved = solve(database, rest, slots, steps)?;
            if is_proved || *is_existential {
                return Ok(is_proved);
            }
        }
    }
    Ok(false)
}

fn slot(variable: Variable) -> usize {
    match variable {
        Variable::Head(position) => position,
        Variable::Local(number) => MAX_ARITY + number,
    }
}
