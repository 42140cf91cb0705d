//! Ground facts, and the classifications of the objects in them.

use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, iproduct};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::condition::{Constant, Symbol, Test};
use super::relation::{Relation, Value};
use crate::logic::{Fact, Ontology};

/// What first-order clauses are proved over. Whatever it lacks is false.
#[derive(Clone, Debug, Default)]
pub struct Database {
    constants: IndexSet<Constant, FxBuildHasher>,
    /// Each constant's value; NaN, which passes no threshold, if it is no number.
    numbers: Vec<f64>,
    relations: IndexMap<(Symbol, usize), Relation, FxBuildHasher>,
    /// For each classified object, all the facts at or above its own, in order.
    sorts: FxHashMap<Value, Vec<Fact>>,
}

impl Database {
    /// The number of the constant with this Prolog text, which is added if it is new.
    pub fn intern(&mut self, text: &str) -> Value {
        self.value(text).unwrap_or_else(|| {
            let constant = Constant::new(text);
            self.numbers.push(constant.number().unwrap_or(f64::NAN));
            self.constants.insert_full(constant).0 as Value
        })
    }

    /// The number of a predicate's relation, which is added if it is new.
    pub fn declare(&mut self, name: &Symbol, arity: usize) -> usize {
        let entry = self.relations.entry((name.clone(), arity));
        let number = entry.index();
        entry.or_insert_with(|| Relation::new(name.clone(), arity));
        number
    }

    /// Adds a fact to the relation of this number.
    pub fn insert(&mut self, relation: usize, row: &[Value]) {
        self.relations[relation].push(row);
    }

    /// Takes all facts out of a relation.
    pub fn take(&mut self, relation: usize) -> Relation {
        let own = &mut self.relations[relation];
        std::mem::replace(own, Relation::new(own.name.clone(), own.arity))
    }

    /// Sets an object's classifications.
    pub fn classify(&mut self, ontology: &Ontology, object: Value, facts: &[Fact]) {
        let above = facts.iter().flat_map(|fact| {
            let categories = ontology.categories.ancestors(fact.category).collect_vec();
            iproduct!(ontology.types.ancestors(fact.ty), categories)
        });
        let above =
            above.map(|(ty, category)| Fact { ty, category }).filter(|&own| own != Fact::TOP);
        match above.sorted_unstable().dedup().collect_vec() {
            none if none.is_empty() => self.sorts.remove(&object),
            sorts => self.sorts.insert(object, sorts),
        };
    }

    /// The number of the constant with this Prolog text.
    pub fn value(&self, text: &str) -> Option<Value> {
        self.constants.get_index_of(text).map(|value| value as Value)
    }

    /// The constant of this number.
    pub fn constant(&self, value: Value) -> &Constant {
        &self.constants[value as usize]
    }

    /// A constant as a number; NaN if it is none.
    pub fn number(&self, value: Value) -> f64 {
        self.numbers[value as usize]
    }

    /// The facts at or above an object's classifications, in order.
    pub fn sorts(&self, object: Value) -> &[Fact] {
        self.sorts.get(&object).map_or(&[], Vec::as_slice)
    }

    /// The sorts of each classified object, in no order.
    pub fn all_sorts(&self) -> impl ExactSizeIterator<Item = &[Fact]> {
        self.sorts.values().map(Vec::as_slice)
    }

    /// The number of a predicate's relation.
    pub fn find(&self, name: &Symbol, arity: usize) -> Option<usize> {
        self.relations.get_index_of(&(name.clone(), arity))
    }

    /// The relation of this number.
    pub fn relation(&self, number: usize) -> &Relation {
        &self.relations[number]
    }

    /// All relations, in the order of their numbers.
    pub fn relations(&self) -> impl ExactSizeIterator<Item = &Relation> + Clone {
        self.relations.values()
    }

    /// Whether a value passes a test.
    pub fn passes(&self, value: Value, test: &Test) -> bool {
        match test {
            Test::Sort(literal) => literal
                .facts()
                .any(|own| own == Fact::TOP || self.sorts(value).binary_search(&own).is_ok()),
            Test::AtLeast(bound) => self.number(value) >= bound.0,
            Test::AtMost(bound) => self.number(value) <= bound.0,
            Test::OneOf(members) => members.contains(self.constant(value)),
        }
    }
}
