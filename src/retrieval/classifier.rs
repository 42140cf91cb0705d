//! From text to order-sorted facts: the paper's A_TxC.

use itertools::Itertools;
use rayon::prelude::*;

use super::calibration::{Calibration, Clues, clues};
use super::linear::{Lesson, Linear};
use super::{keywords::Keywords, terms::terms};
use crate::dataset::{Dataset, DocumentId};
use crate::formats::Text;
use crate::logic::{Fact, Ontology};
use crate::taxonomy::{Category, Concept, Taxonomy, Type};

/// Every so-manieth training text serves to calibrate.
const CALIBRATING: usize = 5;
const MAX_CLASSIFICATIONS: usize = 100;

/// Anything that classifies text.
pub trait Classifier: Sync {
    /// The text's classifications with their probabilities, the most probable first.
    fn classify(&self, text: &Text) -> Vec<(Fact, f64)>;

    /// The classifications that have at least this probability.
    fn facts(&self, text: &Text, least: f64) -> Vec<Fact> {
        self.classify(text)
            .into_iter()
            .filter(|&(_, own)| own >= least)
            .map(|(fact, _)| fact)
            .collect()
    }
}

/// Goes by the taxonomies' labels and keywords and, if it is given any, by classified texts.
///
/// A text gets its most probable type, if that is more likely than not, with each of its categories.
pub struct TextClassifier {
    types: Scorer<Type>,
    categories: Scorer<Category>,
}

impl TextClassifier {
    /// Learns from texts with their classifications. There may be none.
    pub fn new<'a>(
        ontology: &Ontology,
        training: impl IntoIterator<Item = (&'a str, &'a [Fact])>,
    ) -> Self {
        let training =
            training.into_iter().filter(|(text, facts)| !text.is_empty() && !facts.is_empty());
        let training: Vec<(Vec<_>, _)> = training
            .collect_vec()
            .into_par_iter()
            .map(|(text, facts)| (terms(text).collect(), facts))
            .collect();
        Self {
            types: Scorer::new(&ontology.types, &training, |fact| fact.ty),
            categories: Scorer::new(&ontology.categories, &training, |fact| fact.category),
        }
    }

    /// Learns from the titles of the dataset's documents.
    pub fn of(dataset: &Dataset) -> Self {
        Self::new(
            dataset.ontology(),
            dataset.documents().map(|document| (document.title, document.facts)),
        )
    }
}

impl Classifier for TextClassifier {
    fn classify(&self, text: &Text) -> Vec<(Fact, f64)> {
        let terms = terms(&text.body).collect_vec();
        let sort =
            self.types.probabilities(&terms).into_iter().next().filter(|&(_, own)| own >= 0.5);
        let ty = sort.map_or(Type::TOP, |(ty, _)| ty);
        let mut categories = self.categories.probabilities(&terms);
        // The type holds even where no category does.
        if let Some((_, own)) =
            sort.filter(|_| categories.first().is_none_or(|&(_, best)| best < 0.5))
        {
            categories.insert(0, (Category::TOP, own));
        }
        categories.into_iter().map(|(category, own)| (Fact { ty, category }, own)).collect()
    }
}

/// Adds texts to a dataset as documents. One whose name the dataset has stays as it is.
pub fn add_classified(
    dataset: &mut Dataset,
    classifier: &dyn Classifier,
    texts: &[Text],
    least: f64,
) -> Vec<DocumentId> {
    let facts: Vec<_> = texts.par_iter().map(|text| classifier.facts(text, least)).collect();
    let ids = texts.iter().zip(facts).map(|(text, facts)| {
        dataset.get(&text.name).unwrap_or_else(|| {
            let id = dataset.classify(&text.name, facts);
            dataset.set_title(id, &text.title);
            id
        })
    });
    ids.collect()
}

/// Scores the concepts of one taxonomy.
struct Scorer<C> {
    keywords: Keywords<C>,
    trained: Option<(Linear<C>, Calibration)>,
}

impl<C: Concept> Scorer<C> {
    fn new(
        taxonomy: &Taxonomy<C>,
        training: &[(Vec<String>, &[Fact])],
        part: impl Fn(&Fact) -> C,
    ) -> Self {
        let concepts = |facts: &[Fact]| {
            facts.iter().map(&part).filter(|&own| own != C::TOP).unique().collect_vec()
        };
        let lessons: Vec<Lesson<C>> =
            training.iter().map(|(terms, facts)| (&terms[..], concepts(facts))).collect();
        let mut scorer = Self { keywords: Keywords::new(taxonomy), trained: None };
        if lessons.iter().any(|(_, concepts)| !concepts.is_empty()) {
            let (held_out, rest): (Vec<_>, Vec<_>) =
                lessons.iter().cloned().enumerate().partition(|(i, _)| i % CALIBRATING == 0);
            let draft = Linear::train(&rest.into_iter().map(|(_, lesson)| lesson).collect_vec());
            let cases = held_out.par_iter().flat_map_iter(|(_, (terms, concepts))| {
                scorer
                    .clues(&draft, terms)
                    .into_iter()
                    .map(|(concept, clues)| (clues, concepts.contains(&concept)))
            });
            scorer.trained =
                Some((Linear::train(&lessons), Calibration::fit(&cases.collect::<Vec<_>>())));
        }
        scorer
    }

    fn clues(&self, linear: &Linear<C>, terms: &[String]) -> Vec<(C, Clues)> {
        let mut named = self.keywords.scores(terms);
        named.retain(|_, score| *score > 0.2);
        let margins = linear.margins(terms, |concept| named.contains_key(&concept));
        let concepts = margins.keys().chain(named.keys()).copied().sorted_unstable().dedup();
        let each = concepts.map(|concept| {
            let (margin, texts) = margins.get(&concept).copied().unwrap_or((-1.0, 0));
            (concept, clues(margin, texts, named.get(&concept).copied().unwrap_or(0.0)))
        });
        each.collect()
    }

    fn probabilities(&self, terms: &[String]) -> Vec<(C, f64)> {
        let scores = match &self.trained {
            Some((linear, calibration)) => {
                // Of a name that no training text has, training says nothing.
                let mut scores = self.keywords.scores(
                    &terms.iter().filter(|term| !linear.knows(term)).cloned().collect_vec(),
                );
                scores.retain(|_, score| *score >= 0.5);
                for (concept, clues) in self.clues(linear, terms) {
                    let score = scores.entry(concept).or_default();
                    *score = score.max(calibration.probability(&clues));
                }
                scores
            }
            None => self.keywords.scores(terms),
        };
        // Of equally probable concepts the later is the more specific.
        scores
            .into_iter()
            .k_largest_by(MAX_CLASSIFICATIONS, |a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)))
            .collect()
    }
}
