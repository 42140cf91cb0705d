//! The one-step specializations of a component, with their covers, from its table of bindings.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::{Itertools, iproduct, izip};
use rustc_hash::FxBuildHasher;

use super::grammar::{Grammar, Link, SHARING};
use super::table::{NONE, Step, Table};
use crate::coverage::{Cover, count};
use crate::logic::relational::{Direction, Test};

/// The most relations with several answers in one component. Its proofs multiply with each.
const JOINS: usize = 4;

/// Some steps, with the nats and the literals that they add.
#[derive(Clone, Default)]
pub(super) struct Growth {
    pub steps: Vec<Step>,
    pub length: f64,
    pub literals: usize,
}

pub(super) struct Specializations<'a> {
    grammar: &'a Grammar,
    /// The cover of the component itself.
    parent: &'a Cover,
    /// The shortest for each cover.
    pub found: IndexMap<Cover, Growth, FxBuildHasher>,
    /// How many had too many proofs to list.
    pub passed_over: usize,
}

impl<'a> Specializations<'a> {
    /// A specialization is a test, or a further relation together with at most one test of what it
    /// binds. That lookahead finds relations which say nothing by themselves.
    pub fn of(table: &Table, grammar: &'a Grammar, parent: &'a Cover, is_empty: bool) -> Self {
        let mut all = Self { grammar, parent, found: IndexMap::default(), passed_over: 0 };
        let is_open =
            (0..table.columns.len()).map(|own| is_empty || table.is_attached(own)).collect_vec();
        all.tests(table, &Growth::default(), |own| is_open[own], |_| true);

        let (old, links) = (table.columns.len(), grammar.links.iter().enumerate());
        let has_room = table.links(grammar).filter(|own| own.is_join()).count() < JOINS;
        for (number, link) in links.filter(|(_, link)| has_room && link.is_join()) {
            for inputs in table.assignments(grammar, link, |_| true) {
                let is_attached = inputs.iter().any(|&own| is_open[own]);
                let partners =
                    if is_attached { Vec::new() } else { all.partners(table, link, &is_open) };
                if !is_attached
                    && (partners.is_empty() || !inputs.iter().all(|&own| table.is_used(own)))
                {
                    continue;
                }
                let step = Step::Join(number, inputs);
                let Some((joined, start)) = all.after(table, &Growth::default(), step) else {
                    continue;
                };
                if is_attached {
                    all.add(start.clone(), all.cover(&joined, |_| true));
                    all.tests(
                        &joined,
                        &start,
                        |own| own >= old,
                        |own| own < old && joined.is_used(own),
                    );
                }
                // A second object of the example belongs to the component if it shares an attribute with it.
                for (new, &partner) in iproduct!(old..joined.columns.len(), &partners) {
                    if !joined.is_used(new)
                        && can_unify(&joined, new, partner)
                        && let Some((unified, start)) =
                            all.after(&joined, &start, Step::Unify(partner, new))
                    {
                        all.tests(&unified, &start, |own| own >= old, |_| false);
                    }
                }
            }
        }
        all
    }

    /// The open columns of a type that some discrete attribute of the link's outputs has.
    fn partners(&self, table: &Table, link: &Link, is_open: &[bool]) -> Vec<usize> {
        let is_bound = |ty| link.outputs().any(|own| link.places[own].ty == ty);
        let attributes = self.grammar.links.iter().filter(|own| {
            own.is_determinate && own.inputs.iter().any(|&input| is_bound(own.places[input].ty))
        });
        let types = attributes
            .flat_map(|own| own.outputs().map(|output| own.places[output].ty))
            .collect_vec();
        let fitting = izip!(&table.columns, is_open).positions(|(column, &is_open)| {
            is_open
                && types.contains(&column.place.ty)
                && column.place.direction != Direction::Constant
                && !self.grammar.scale(column.source).is_continuous()
        });
        fitting.collect()
    }

    /// The conditions that bind nothing, on a `tested` column and otherwise on `others`.
    fn tests(
        &mut self,
        table: &Table,
        start: &Growth,
        tested: impl Fn(usize) -> bool,
        others: impl Fn(usize) -> bool,
    ) {
        let grammar = self.grammar;
        for column in (0..table.columns.len()).filter(|&own| tested(own)) {
            self.of_column(table, start, column);
            let partners = (0..table.columns.len())
                .filter(|&own| others(own) && (own < column || !tested(own)));
            for other in partners.filter(|&own| can_unify(table, column, own)) {
                let rows = izip!(&table.examples, table.values(column), table.values(other));
                let cover =
                    self.examples(rows.filter(|&(_, a, b)| a == b && a != NONE).map(|own| *own.0));
                self.offer(table, start, Step::Unify(other, column), cover);
            }
        }
        for (number, link) in grammar.links.iter().enumerate().filter(|(_, link)| link.is_test()) {
            for inputs in table.assignments(grammar, link, |own| tested(own) || others(own)) {
                if inputs.iter().any(|&own| tested(own)) {
                    let lookup = table.lookup(grammar, link, &inputs);
                    let cover = self.cover(table, |row| lookup.answers(row).next().is_some());
                    self.offer(table, start, Step::Join(number, inputs), cover);
                }
            }
        }
    }

    /// That a column has a value, and of which constant, sort or size that is.
    fn of_column(&mut self, table: &Table, start: &Growth, column: usize) {
        let (grammar, own) = (self.grammar, &table.columns[column]);
        let database = &grammar.relations.database;
        let rows = || {
            izip!(table.examples.iter().copied(), table.values(column)).filter(|own| own.1 != NONE)
        };
        if !table.is_used(column) {
            self.offer(table, start, Step::Require(column), self.examples(rows().map(|own| own.0)));
        }
        let mut tests = Vec::new();
        if own.place.is_nominal && !grammar.scale(own.source).is_continuous() {
            let each = self.grouped(rows()).into_iter();
            tests.extend(each.map(|(value, cover)| {
                (Test::OneOf(vec![database.constant(value).clone()]), cover)
            }));
        }
        if own.place.direction != Direction::Constant && database.all_sorts().len() > 0 {
            let sorts = rows().flat_map(|(example, value)| {
                database
                    .sorts(value)
                    .iter()
                    .filter(|own| grammar.relations.language.allows(own.ty))
                    .map(move |&own| (example, own))
            });
            tests.extend(
                self.grouped(sorts)
                    .into_iter()
                    .map(|(sort, cover)| (Test::Sort(sort.into()), cover)),
            );
        }
        if let Some(scale) =
            own.place.is_ordered.then(|| grammar.scale(own.source)).filter(|own| own.cuts() > 0)
        {
            let mut bins = vec![self.examples(None); scale.cuts() + 1];
            let numbers = rows().map(|(own, value)| (own, database.number(value)));
            for (example, number) in numbers.filter(|own| !own.1.is_nan()) {
                bins[scale.bin(number)].insert(example as usize);
            }
            let (mut below, mut above) = (self.examples(None), self.examples(None));
            for (low, high) in (0..scale.cuts()).zip((0..scale.cuts()).rev()) {
                below.union_with(&bins[low]);
                above.union_with(&bins[high + 1]);
                tests.extend([
                    (scale.sides[low][0].clone(), below.clone()),
                    (scale.sides[high][1].clone(), above.clone()),
                ]);
            }
        }
        for (test, cover) in tests {
            self.offer(table, start, Step::Test(column, test), cover);
        }
    }

    /// The examples of each key that enough of them have. The examples ascend.
    fn grouped<K: Ord + std::hash::Hash>(
        &self,
        pairs: impl Iterator<Item = (u32, K)>,
    ) -> BTreeMap<K, Cover> {
        let mut lists = rustc_hash::FxHashMap::<K, Vec<u32>>::default();
        for (example, key) in pairs {
            let list = lists.entry(key).or_default();
            if list.last() != Some(&example) {
                list.push(example);
            }
        }
        let common = lists.into_iter().filter(|(_, list)| list.len() >= self.least_support());
        common.map(|(key, list)| (key, self.examples(list))).collect()
    }

    /// A step's table, unless it has far more rows than the examples and the relation.
    fn after(&mut self, table: &Table, start: &Growth, step: Step) -> Option<(Table, Growth)> {
        let facts = match step {
            Step::Join(link, _) => {
                self.grammar.relations.database.relation(self.grammar.links[link].relation).len()
            }
            _ => table.examples.len(),
        };
        let after = table.after(self.grammar, &step, 1_000 + 32 * count(self.parent) + 2 * facts);
        self.passed_over += usize::from(after.is_none());
        Some((after?, self.grown(table, start, step)))
    }

    fn grown(&self, table: &Table, start: &Growth, step: Step) -> Growth {
        let grammar = self.grammar;
        let (columns, length, literals): (&[usize], _, _) = match &step {
            Step::Join(_, inputs) => (inputs, grammar.relation_length(inputs.len()), 1),
            Step::Require(own) => (&[*own], 0.0, 0),
            &Step::Unify(a, b) => (&[a, b], SHARING, 0),
            Step::Test(own, test) => {
                let source = table.columns[*own].source;
                let is_in_place = matches!(test, Test::OneOf(_)) && source.0.is_some();
                (&[*own], grammar.test_length(source, test), usize::from(!is_in_place))
            }
        };
        let (more_length, more_literals) = table.cost(grammar, columns);
        let (length, literals) =
            (start.length + length + more_length, start.literals + literals + more_literals);
        Growth { steps: start.steps.iter().cloned().chain([step]).collect(), length, literals }
    }

    fn offer(&mut self, table: &Table, start: &Growth, step: Step, cover: Cover) {
        if cover != *self.parent && count(&cover) >= self.least_support() {
            self.add(self.grown(table, start, step), cover);
        }
    }

    fn add(&mut self, growth: Growth, cover: Cover) {
        if !cover.is_clear() && self.found.get(&cover).is_none_or(|own| growth.length < own.length)
        {
            self.found.insert(cover, growth);
        }
    }

    fn least_support(&self) -> usize {
        1 + self.parent.len() / 2_000
    }

    /// The examples with a row that passes.
    fn cover(&self, table: &Table, passes: impl Fn(usize) -> bool) -> Cover {
        let mut cover = self.examples(None);
        for (row, &example) in table.examples.iter().enumerate() {
            if !cover[example as usize] && passes(row) {
                cover.insert(example as usize);
            }
        }
        cover
    }

    fn examples(&self, examples: impl IntoIterator<Item = u32>) -> Cover {
        let mut cover = Cover::with_capacity(self.parent.len());
        examples.into_iter().for_each(|example| cover.insert(example as usize));
        cover
    }
}

/// One must be free, since a clause cannot equate its head's variables, or one with a constant.
fn can_unify(table: &Table, a: usize, b: usize) -> bool {
    let places = [a, b].map(|own| table.columns[own].place);
    places[0].ty == places[1].ty
        && places.iter().all(|own| own.direction != Direction::Constant)
        && (table.is_free(a) || table.is_free(b))
}
