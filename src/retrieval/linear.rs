//! A linear support vector machine for each concept, over TF-IDF.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::random::stream;
use crate::taxonomy::Concept;

/// The cost of a violated margin.
const COST: f32 = 1.0;
/// Passes over all texts, each followed by `SHORT_PASSES` over the support vectors.
const PASSES: usize = 3;
const SHORT_PASSES: usize = 3;
/// Smaller weights are dropped.
const NEGLIGIBLE: f32 = 0.02;

type Vector = Vec<(u32, f32)>;

/// A text's terms, and its concepts.
pub(super) type Lesson<'a, C> = (&'a [String], Vec<C>);

pub(super) struct Linear<C> {
    /// Each term's inverse document frequency.
    vocabulary: IndexMap<String, f32, FxBuildHasher>,
    /// For each term, its weights in the machines.
    weights: Vec<Vec<(u32, f32)>>,
    /// Each machine's concept, bias and number of texts.
    machines: Vec<(C, f32, usize)>,
}

impl<C: Concept> Linear<C> {
    pub fn train(lessons: &[Lesson<C>]) -> Self {
        let mut vocabulary = IndexMap::<String, f32, _>::default();
        let mut members = BTreeMap::<C, Vec<usize>>::new();
        for (position, (terms, concepts)) in lessons.iter().enumerate() {
            terms
                .iter()
                .unique()
                .for_each(|term| *vocabulary.entry(term.clone()).or_default() += 1.0);
            concepts.iter().for_each(|&concept| members.entry(concept).or_default().push(position));
        }
        vocabulary
            .values_mut()
            .for_each(|own| *own = 1.0 + ((1.0 + lessons.len() as f32) / (1.0 + *own)).ln());
        let mut linear =
            Self { weights: vec![Vec::new(); vocabulary.len()], vocabulary, machines: Vec::new() };

        let vectors = lessons.iter().map(|(terms, _)| linear.vector(terms)).collect_vec();
        let mut order = Vec::from_iter(0..vectors.len());
        order.shuffle(&mut stream(0, "texts"));
        let members = Vec::from_iter(members);
        let fitted =
            members.par_iter().map(|(_, own)| fit(&vectors, &order, own, linear.weights.len()));
        for ((concept, own), (bias, weights)) in members.iter().zip(fitted.collect::<Vec<_>>()) {
            let machine = linear.machines.len() as u32;
            weights
                .into_iter()
                .for_each(|(term, weight)| linear.weights[term as usize].push((machine, weight)));
            linear.machines.push((*concept, bias, own.len()));
        }
        linear
    }

    /// The margin and the number of training texts of each concept that is not far off, or is `wanted`.
    pub fn margins(
        &self,
        terms: &[String],
        wanted: impl Fn(C) -> bool,
    ) -> FxHashMap<C, (f64, usize)> {
        let mut margins = self.machines.iter().map(|&(_, bias, _)| bias).collect_vec();
        for (term, value) in self.vector(terms) {
            self.weights[term as usize]
                .iter()
                .for_each(|&(machine, weight)| margins[machine as usize] += value * weight);
        }
        let near = self
            .machines
            .iter()
            .zip(margins)
            .filter(|&(&(concept, ..), margin)| margin > -0.8 || wanted(concept));
        near.map(|(&(concept, _, texts), margin)| (concept, (margin.into(), texts))).collect()
    }

    pub fn knows(&self, term: &str) -> bool {
        self.vocabulary.contains_key(term)
    }

    /// Of length 1.
    fn vector(&self, terms: &[String]) -> Vector {
        let known =
            terms.iter().filter_map(|term| self.vocabulary.get_index_of(term)).sorted_unstable();
        let values = known.dedup_with_count().map(|(count, term)| {
            (term as u32, (1.0 + (count as f32).ln()) * self.vocabulary[term])
        });
        let values = values.collect_vec();
        let length = values.iter().map(|(_, value)| value * value).sum::<f32>().sqrt();
        values.into_iter().map(|(term, value)| (term, value / length)).collect()
    }
}

/// The bias and weights for the squared hinge loss, by coordinate descent in the dual.
fn fit(vectors: &[Vector], order: &[usize], members: &[usize], terms: usize) -> (f32, Vector) {
    // The bias starts at the margin of the negatives, and moves slowly, so that most of them never matter.
    const BIAS_FEATURE: f32 = 0.3;
    let (mut weights, mut bias) = (vec![0.0; terms], -1.0);
    let (mut signs, mut duals) = (vec![-1.0; vectors.len()], vec![0.0f32; vectors.len()]);
    members.iter().for_each(|&member| signs[member] = 1.0);
    let mut visit = |text: usize| {
        let margin = bias
            + vectors[text]
                .iter()
                .map(|&(term, value)| weights[term as usize] * value)
                .sum::<f32>();
        let slope = signs[text] * margin - 1.0 + duals[text] / (2.0 * COST);
        let step = (-slope / (1.0 + BIAS_FEATURE.powi(2) + 0.5 / COST)).max(-duals[text]);
        if step.abs() > 0.003 {
            duals[text] += step;
            bias += step * signs[text] * BIAS_FEATURE.powi(2);
            vectors[text]
                .iter()
                .for_each(|&(term, value)| weights[term as usize] += step * signs[text] * value);
        }
        duals[text] > 0.0
    };
    for _ in 0..PASSES {
        let supporting = order.iter().copied().filter(|&text| visit(text)).collect_vec();
        (0..SHORT_PASSES).flat_map(|_| &supporting).for_each(|&text| _ = visit(text));
    }
    (bias, (0..).zip(weights).filter(|(_, weight)| weight.abs() > NEGLIGIBLE).collect())
}
