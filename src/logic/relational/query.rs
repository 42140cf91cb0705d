//! Proves conditions of an example.

use itertools::izip;
use smallvec::SmallVec;

use super::condition::{Argument, Condition, MAX_ARITY, Test, Variable};
use super::database::Database;
use super::relation::{Relation, Value};

const UNBOUND: Value = Value::MAX;

/// Conditions with their names looked up in a database.
pub struct Query<'a> {
    database: &'a Database,
    goals: Vec<Goal<'a>>,
    slots: usize,
}

enum Goal<'a> {
    Relation(&'a Relation, SmallVec<Term, 6>),
    Test(usize, &'a Test),
    /// It names a predicate or a constant that the database lacks.
    False,
}

#[derive(Clone, Copy)]
enum Term {
    Slot(usize),
    Value(Value),
}

/// The values with which a query was proved.
#[derive(Clone, Debug)]
pub struct Bindings(SmallVec<Value, 64>);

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
    /// Looks the conditions up.
    pub fn new(database: &'a Database, conditions: &'a [Condition]) -> Self {
        let term = |argument: &Argument| match argument {
            Argument::Variable(variable) => Some(Term::Slot(slot(*variable))),
            Argument::Constant(constant) => database.value(constant.text()).map(Term::Value),
        };
        let goal = |condition: &'a Condition| match condition {
            Condition::Test(variable, test) => Some(Goal::Test(slot(*variable), test)),
            Condition::Relation(name, arguments) => Some(Goal::Relation(
                database.relation(database.find(name, arguments.len())?),
                arguments.iter().map(term).collect::<Option<_>>()?,
            )),
        };
        let goals = conditions.iter().map(|own| goal(own).unwrap_or(Goal::False)).collect();
        let variables = conditions.iter().flat_map(Condition::variables);
        Self {
            database,
            goals,
            slots: variables.map(|own| slot(own) + 1).fold(MAX_ARITY, usize::max),
        }
    }

    /// One proof for the example with these arguments, if there is any, in at most so many steps.
    pub fn prove(&self, example: &[Value], mut steps: usize) -> Result<Option<Bindings>, TooSlow> {
        let mut values: SmallVec<_, 64> = std::iter::repeat_n(UNBOUND, self.slots).collect();
        izip!(&mut values[..MAX_ARITY], example).for_each(|(slot, &value)| *slot = value);
        let mut open: SmallVec<_, 16> = self.goals.iter().collect();
        Ok(self.solve(&mut open, &mut values, &mut steps)?.then_some(Bindings(values)))
    }

    /// Backtracks, always over the goal with the fewest candidates.
    fn solve(
        &self,
        open: &mut [&Goal],
        values: &mut [Value],
        steps: &mut usize,
    ) -> Result<bool, TooSlow> {
        let mut fewest: Option<(usize, &[u32])> = None;
        for (place, goal) in open.iter().enumerate() {
            match self.candidates(goal, values) {
                Some([]) => return Ok(false),
                Some(rows) if fewest.is_none_or(|own| rows.len() < own.1.len()) => {
                    fewest = Some((place, rows));
                    if rows.len() == 1 {
                        break;
                    }
                }
                _ => {}
            }
        }
        let Some((place, rows)) = fewest else { return Ok(open.is_empty()) };
        open.swap(0, place);
        let (&mut goal, rest) = open.split_first_mut().expect("a goal was chosen");
        let Goal::Relation(relation, terms) = goal else { return self.solve(rest, values, steps) };
        let free = terms.iter().filter_map(|term| match *term {
            Term::Slot(slot) if values[slot] == UNBOUND => Some(slot),
            _ => None,
        });
        let free: SmallVec<_, 6> = free.collect();
        for &row in rows {
            *steps = steps.checked_sub(1).ok_or(TooSlow)?;
            let unifies = izip!(terms, relation.row(row)).all(|(term, &value)| match *term {
                Term::Value(own) => own == value,
                Term::Slot(slot) if values[slot] == UNBOUND => {
                    values[slot] = value;
                    true
                }
                Term::Slot(slot) => values[slot] == value,
            });
            if unifies && self.solve(rest, values, steps)? {
                return Ok(true);
            }
            free.iter().for_each(|&slot| values[slot] = UNBOUND);
        }
        Ok(false)
    }

    /// The rows to try. A test has one if it passes, and `None` while its variable is unbound.
    fn candidates<'g>(&self, goal: &'g Goal, values: &[Value]) -> Option<&'g [u32]> {
        Some(match goal {
            Goal::False => &[],
            Goal::Test(slot, _) if values[*slot] == UNBOUND => return None,
            Goal::Test(slot, test) => {
                &[0][..usize::from(self.database.passes(values[*slot], test))]
            }
            Goal::Relation(relation, terms) => {
                let each = terms.iter().map(|term| match *term {
                    Term::Value(value) => value,
                    Term::Slot(slot) => values[slot],
                });
                relation.candidates(each.enumerate().filter(|&(_, value)| value != UNBOUND))
            }
        })
    }
}

fn slot(variable: Variable) -> usize {
    match variable {
        Variable::Head(position) => position,
        Variable::Local(number) => MAX_ARITY + number,
    }
}
