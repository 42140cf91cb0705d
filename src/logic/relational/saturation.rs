//! All that the modes reach from one example.

use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, izip};
use rustc_hash::FxBuildHasher;

use super::database::Database;
use super::language::{Direction, Language, Mode, Place};
use super::relation::Value;

/// The values and facts that an example leads to, layer by layer.
pub struct Saturation<'a> {
    /// Each value with its type, and the place where it was first met. The example's come first.
    pub values: IndexMap<(Value, usize), &'a Place, FxBuildHasher>,
    /// Each fact as its relation and row, with the mode that reached it.
    pub facts: IndexMap<(usize, u32), &'a Mode, FxBuildHasher>,
    /// Each mode's number, with inputs on which it was tried.
    pub calls: IndexSet<(usize, Vec<Value>), FxBuildHasher>,
}

impl<'a> Saturation<'a> {
    /// `None` if it would have over `limit` facts, or take a hundred times as many calls.
    pub fn new(
        database: &Database,
        language: &'a Language,
        example: &[Value],
        limit: usize,
    ) -> Option<Self> {
        let values =
            izip!(example, &language.head).map(|(&value, place)| ((value, place.ty), place));
        let (facts, calls) = Default::default();
        let mut saturation = Self { values: values.collect(), facts, calls };
        for depth in 0..=language.depth {
            let known = saturation.values.keys().map(|&(value, ty)| (ty, value)).into_group_map();
            for (number, mode) in language.modes.iter().enumerate() {
                let inputs = mode.positions(Direction::Input);
                let choices = inputs
                    .iter()
                    .map(|&own| known.get(&mode.places[own].ty).into_iter().flatten().copied());
                for values in choices.multi_cartesian_product() {
                    if saturation.calls.insert((number, values.clone())) {
                        saturation.call(
                            database,
                            mode,
                            izip!(inputs.iter().copied(), values),
                            depth < language.depth,
                        );
                    }
                    if saturation.facts.len() > limit || saturation.calls.len() / 100 > limit {
                        return None;
                    }
                }
            }
        }
        Some(saturation)
    }

    /// Past the greatest depth only facts count that bring no new value.
    fn call(
        &mut self,
        database: &Database,
        mode: &'a Mode,
        inputs: impl Iterator<Item = (usize, Value)> + Clone,
        may_extend: bool,
    ) {
        let relation = database.relation(mode.relation);
        for &row in relation.candidates(inputs.clone()) {
            let outputs = izip!(relation.row(row), &mode.places)
                .filter(|own| own.1.direction == Direction::Output);
            let outputs = outputs.map(|(&value, place)| ((value, place.ty), place));
            if inputs.clone().all(|(position, value)| relation.row(row)[position] == value)
                && (may_extend || outputs.clone().all(|(key, _)| self.values.contains_key(&key)))
            {
                self.facts.entry((mode.relation, row)).or_insert(mode);
                outputs.for_each(|(key, place)| _ = self.values.entry(key).or_insert(place));
            }
        }
    }
}
