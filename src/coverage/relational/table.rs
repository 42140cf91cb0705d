//! The bindings of a component: a row for each of its proofs.
//!
//! A relation with at most one answer adds no rows, so its outputs are put in as columns beforehand.
//! It becomes part of the component only once one of them is used.

use std::sync::Arc;

use itertools::{Itertools, izip};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::grammar::{Grammar, Link, Source};
use crate::logic::relational::{
    Argument, Condition, Direction, Place, Postings, Relation, Test, Value, Variable,
};

/// In a column, for a row on which its relation has no answer.
pub(super) const NONE: Value = Value::MAX;
/// How many determinate relations in a row are put in beforehand.
const LOOKAHEAD: usize = 2;

/// Some columns, by number.
pub(super) type Columns = SmallVec<usize, 4>;

/// One way to make a component more specific.
#[derive(Clone, Debug)]
pub(super) enum Step {
    /// A further relation: a link, and its inputs.
    Join(usize, Columns),
    /// The column must have a value.
    Require(usize),
    Test(usize, Test),
    /// Two columns are one variable.
    Unify(usize, usize),
}

#[derive(Clone)]
pub(super) struct Column {
    /// For the rows that there were when it was added, which are a frame.
    values: Arc<[Value]>,
    frame: usize,
    pub place: Place,
    pub source: Source,
    /// The goal that binds it; `None` in the head.
    goal: Option<usize>,
    depth: usize,
}

#[derive(Clone)]
struct Goal {
    link: usize,
    /// One for each argument.
    columns: Columns,
    is_used: bool,
}

#[derive(Clone)]
pub(super) struct Table {
    /// The example of each row, in ascending order.
    pub examples: Vec<u32>,
    /// Each after those that it depends on.
    pub columns: Vec<Column>,
    /// For each frame, its row for each of today's.
    frames: Vec<Vec<u32>>,
    goals: Vec<Goal>,
    tests: Vec<Step>,
    tried: FxHashSet<(usize, Columns)>,
}

pub(super) struct Lookup<'a> {
    relation: &'a Relation,
    /// Of the most selective input, which is the key.
    index: &'a Postings,
    key: Input<'a>,
    others: Vec<Input<'a>>,
}

/// A position of a relation, and the column that binds it.
struct Input<'a> {
    position: usize,
    values: &'a [Value],
    rows: &'a [u32],
}

impl Lookup<'_> {
    /// The rows of the relation that agree with one of the table's.
    #[inline]
    pub fn answers(&self, row: usize) -> impl Iterator<Item = &[Value]> {
        let value = move |input: &Input| input.values[input.rows[row] as usize];
        let rows = self.index.rows(value(&self.key)).iter().map(|&own| self.relation.row(own));
        rows.filter(move |answer| self.others.iter().all(|own| answer[own.position] == value(own)))
    }
}

impl Table {
    /// The table of the empty component, for examples with these arguments.
    pub fn new(grammar: &Grammar, examples: &[(u32, &[Value])]) -> Self {
        let columns =
            grammar.relations.language.head.iter().enumerate().map(|(position, &place)| {
                let values = examples.iter().map(|(_, arguments)| arguments[position]).collect();
                Column { values, frame: 0, place, source: (None, position), goal: None, depth: 0 }
            });
        let (goals, tests, tried) = Default::default();
        let (columns, frames) = (columns.collect(), vec![Vec::from_iter(0..examples.len() as u32)]);
        let examples = examples.iter().map(|own| own.0).collect();
        Self { examples, columns, frames, goals, tests, tried }.extended(grammar)
    }

    pub fn values(&self, column: usize) -> impl ExactSizeIterator<Item = Value> {
        let Column { values, frame, .. } = &self.columns[column];
        self.frames[*frame].iter().map(|&row| values[row as usize])
    }

    fn value(&self, column: usize, row: usize) -> Value {
        let Column { values, frame, .. } = &self.columns[column];
        values[self.frames[*frame][row] as usize]
    }

    /// A link's relation, to be looked up with some of our columns.
    pub fn lookup<'a>(&'a self, grammar: &'a Grammar, link: &Link, inputs: &[usize]) -> Lookup<'a> {
        let relation = grammar.relations.database.relation(link.relation);
        let inputs = izip!(&link.inputs, inputs).map(|(&position, &own)| {
            let Column { values, frame, .. } = &self.columns[own];
            Input { position, values, rows: &self.frames[*frame] }
        });
        let mut others = inputs.sorted_by_key(|own| relation.distinct(own.position)).collect_vec();
        let key = others.pop().expect("a link has an input");
        Lookup { relation, index: relation.postings(key.position), key, others }
    }

    /// The table after a step. `None` if it would have over `limit` rows.
    pub fn after(&self, grammar: &Grammar, step: &Step, limit: usize) -> Option<Self> {
        let (all, database) = (0..self.examples.len(), &grammar.relations.database);
        let (mut answers, lookup) = (Vec::new(), std::cell::OnceCell::new());
        let (rows, used): (Vec<usize>, &[usize]) = match step {
            Step::Require(own) => {
                (all.filter(|&row| self.value(*own, row) != NONE).collect(), &[*own])
            }
            Step::Test(own, test) => {
                let passes = |value| value != NONE && database.passes(value, test);
                (self.values(*own).positions(passes).collect(), &[*own])
            }
            &Step::Unify(a, b) => (
                izip!(self.values(a), self.values(b))
                    .positions(|(a, b)| a == b && a != NONE)
                    .collect(),
                &[a, b],
            ),
            Step::Join(link, inputs) => {
                let link = &grammar.links[*link];
                let lookup = lookup.get_or_init(|| self.lookup(grammar, link, inputs));
                let each = all.flat_map(|row| {
                    let own = lookup.answers(row).map(move |answer| (row, answer));
                    own.take(if link.is_test() { 1 } else { usize::MAX })
                });
                let rows;
                (rows, answers) = each.take(limit.saturating_add(1)).unzip();
                (rows, inputs)
            }
        };
        if rows.len() > limit {
            return None;
        }
        let picked = |own: &Vec<u32>| rows.iter().map(|&row| own[row]).collect_vec();
        let frames = self.frames.iter().map(picked).chain([Vec::from_iter(0..rows.len() as u32)]);
        let (columns, goals) = (self.columns.clone(), self.goals.clone());
        let (examples, tests, tried) =
            (picked(&self.examples), self.tests.clone(), self.tried.clone());
        let mut table = Self { examples, columns, frames: frames.collect(), goals, tests, tried };
        self.unused(used).into_iter().for_each(|goal| table.goals[goal].is_used = true);
        match step {
            Step::Join(link, inputs) => {
                let column =
                    |position| answers.iter().map(|answer: &&[Value]| answer[position]).collect();
                table.add(grammar, *link, inputs, grammar.links[*link].outputs().map(column), true);
            }
            _ => table.tests.push(step.clone()),
        }
        Some(table.extended(grammar))
    }

    /// With the columns of the determinate relations that have come within reach.
    fn extended(mut self, grammar: &Grammar) -> Self {
        for _ in 0..LOOKAHEAD {
            let is_near = |own: usize| self.distance(own) < LOOKAHEAD;
            let links = grammar.links.iter().enumerate().filter(|(_, link)| link.is_determinate);
            let calls = links.flat_map(|(number, link)| {
                self.assignments(grammar, link, is_near)
                    .into_iter()
                    .map(move |inputs| (number, inputs))
            });
            for (number, inputs) in calls.filter(|call| !self.tried.contains(call)).collect_vec() {
                let link = &grammar.links[number];
                let outputs = self.outputs(grammar, link, &inputs);
                let is_known = |(position, values): (usize, &Vec<Value>)| {
                    let mut alike = self
                        .columns
                        .iter()
                        .positions(|own| own.place.ty == link.places[position].ty);
                    alike.any(|own| self.values(own).eq(values.iter().copied()))
                };
                if outputs[0].iter().any(|&own| own != NONE)
                    && !link.outputs().zip(&outputs).all(is_known)
                {
                    self.add(grammar, number, &inputs, outputs.into_iter().map_into(), false);
                }
                self.tried.insert((number, inputs));
            }
        }
        self
    }

    /// The columns of a determinate link.
    fn outputs(&self, grammar: &Grammar, link: &Link, inputs: &[usize]) -> Vec<Vec<Value>> {
        let (lookup, positions) =
            (self.lookup(grammar, link, inputs), link.outputs().collect_vec());
        let mut columns = vec![vec![NONE; self.examples.len()]; positions.len()];
        for row in 0..self.examples.len() {
            if let Some(answer) = lookup.answers(row).next() {
                izip!(&mut columns, &positions)
                    .for_each(|(column, &own)| column[row] = answer[own]);
            }
        }
        columns
    }

    fn add(
        &mut self,
        grammar: &Grammar,
        link: usize,
        inputs: &[usize],
        outputs: impl Iterator<Item = Arc<[Value]>>,
        is_used: bool,
    ) {
        let (own, frame, goal) =
            (&grammar.links[link], self.frames.len() - 1, Some(self.goals.len()));
        let depth = 1 + inputs.iter().map(|&input| self.columns[input].depth).fold(0, usize::max);
        let mut columns: Columns = own.places.iter().map(|_| 0).collect();
        izip!(&own.inputs, inputs).for_each(|(&position, &input)| columns[position] = input);
        for (position, values) in own.outputs().zip(outputs) {
            let (place, source) = (own.places[position], (Some(own.relation), position));
            columns[position] = self.columns.len();
            self.columns.push(Column { values, frame, place, source, goal, depth });
        }
        self.goals.push(Goal { link, columns, is_used });
    }

    /// The ways to give a link distinct inputs from among the `eligible` columns. Where its mode
    /// has an output, and it goes on to bind more, only a variable of the component will do.
    pub fn assignments(
        &self,
        grammar: &Grammar,
        link: &Link,
        eligible: impl Fn(usize) -> bool,
    ) -> Vec<Columns> {
        let binds = link.outputs().any(|own| link.places[own].direction == Direction::Output);
        link.inputs.iter().fold(vec![Columns::new()], |starts, position| {
            let fitting = self.columns.iter().enumerate().filter(|&(number, own)| {
                own.place.ty == link.places[*position].ty
                    && own.place.direction != Direction::Constant
                    && (!binds || own.depth < grammar.relations.language.depth)
                    && (link.is_test() || !link.shared.contains(position) || self.is_used(number))
                    && eligible(number)
            });
            let pairs = starts.iter().cartesian_product(fitting.map(|own| own.0).collect_vec());
            let distinct = pairs.filter(|(start, own)| !start.contains(own));
            distinct.map(|(start, own)| start.iter().copied().chain([own]).collect()).collect()
        })
    }

    /// The links of its goals.
    pub fn links<'a>(&self, grammar: &'a Grammar) -> impl Iterator<Item = &'a Link> {
        self.goals.iter().map(|goal| &grammar.links[goal.link])
    }

    /// Whether a column is a local variable that has not been equated with anything.
    pub fn is_free(&self, column: usize) -> bool {
        self.columns[column].goal.is_some()
            && !self.tests.iter().any(|step| match *step {
                Step::Unify(a, b) => a == column || b == column,
                Step::Test(own, Test::OneOf(_)) => own == column,
                _ => false,
            })
    }

    /// Whether a column is a variable of the head or the component.
    pub fn is_used(&self, column: usize) -> bool {
        self.columns[column].goal.is_none_or(|goal| self.goals[goal].is_used)
    }

    /// Whether a condition on a column would belong to the component, and not start another.
    pub fn is_attached(&self, column: usize) -> bool {
        self.columns[column].goal.is_some()
            && (self.is_used(column) || self.inputs(column).any(|input| self.is_attached(input)))
    }

    /// How many unused relations lie on the longest way to a column.
    fn distance(&self, column: usize) -> usize {
        let inputs = self.inputs(column).map(|input| self.distance(input));
        if self.is_used(column) { 0 } else { 1 + inputs.fold(0, usize::max) }
    }

    fn inputs(&self, column: usize) -> impl Iterator<Item = usize> {
        let goal = self.columns[column].goal;
        let all = goal.into_iter().flat_map(|goal| self.goals[goal].columns.iter().copied());
        all.filter(move |&own| self.columns[own].goal != goal)
    }

    /// The goals that using these columns would add to the component.
    fn unused(&self, columns: &[usize]) -> Columns {
        let (mut open, mut goals) = (Columns::from_iter(columns.iter().copied()), Columns::new());
        while let Some(column) = open.pop() {
            if let Some(goal) = self.columns[column]
                .goal
                .filter(|own| !self.is_used(column) && !goals.contains(own))
            {
                goals.push(goal);
                open.extend(self.inputs(column));
            }
        }
        goals
    }

    /// Their nats, and their number.
    pub fn cost(&self, grammar: &Grammar, columns: &[usize]) -> (f64, usize) {
        let goals = self.unused(columns);
        let inputs = goals.iter().map(|&goal| grammar.links[self.goals[goal].link].inputs.len());
        (inputs.map(|own| grammar.relation_length(own)).sum(), goals.len())
    }

    /// The component.
    pub fn conditions(&self, grammar: &Grammar) -> Vec<Condition> {
        let variable = |own: usize| {
            self.columns[own].goal.map_or(Variable::Head(own), |_| Variable::Local(own))
        };
        let mut terms =
            (0..self.columns.len()).map(|own| Argument::Variable(variable(own))).collect_vec();
        let mut tests = Vec::new();
        for step in &self.tests {
            let (old, new) = match step {
                &Step::Unify(a, b)
                    if let Argument::Variable(Variable::Local(_)) = terms[a.max(b)] =>
                {
                    (terms[a.max(b)].clone(), terms[a.min(b)].clone())
                }
                &Step::Unify(a, b) => (terms[a.min(b)].clone(), terms[a.max(b)].clone()),
                Step::Test(own, Test::OneOf(only))
                    if let Argument::Variable(Variable::Local(_)) = terms[*own] =>
                {
                    (terms[*own].clone(), Argument::Constant(only[0].clone()))
                }
                Step::Test(own, test) => {
                    tests.push((*own, test));
                    continue;
                }
                _ => continue,
            };
            terms.iter_mut().filter(|own| **own == old).for_each(|own| *own = new.clone());
        }
        let relations =
            self.goals.iter().filter(|goal| goal.is_used).map(|Goal { link, columns, .. }| {
                let relation = grammar.relations.database.relation(grammar.links[*link].relation);
                Condition::Relation(
                    relation.name.clone(),
                    columns.iter().map(|&own| terms[own].clone()).collect(),
                )
            });
        let tests = tests.into_iter().filter_map(|(own, test)| match terms[own] {
            Argument::Variable(variable) => Some(Condition::Test(variable, test.clone())),
            Argument::Constant(_) => None,
        });
        relations.chain(tests).collect()
    }
}
