//! `oyster classify`

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use itertools::Itertools;
use rayon::prelude::*;

use super::input::{Data, Labels, noting};
use super::output::Cell::Text as Cell;
use super::output::{Format, say};
use crate::dataset::Dataset;
use crate::formats::{Text, concept_cell, read_texts};
use crate::logic::Fact;
use crate::retrieval::{Classifier, TextClassifier};
use crate::text::count;

/// Classify texts, and print a documents table with probabilities
///
/// It goes by the taxonomies' labels and keywords, and learns from the dataset's classified
/// documents if there are any.
#[derive(Args)]
#[command(mut_arg("folder", |folder| folder.required_unless_present("categories")))]
#[command(after_help = "Examples:
  oyster classify fixtures/texts fixtures/library
  oyster classify abstracts.csv --categories acm.rdf > documents.tsv")]
pub struct Classify {
    /// A folder of text and HTML files, or a table of document, title?, text?
    #[arg(value_name = "TEXTS")]
    texts: PathBuf,
    /// The texts of the dataset's documents, to learn from [default: their titles]
    #[arg(long, value_name = "TEXTS")]
    training_texts: Option<PathBuf>,
    /// Do not learn from the dataset's documents
    #[arg(long, conflicts_with = "training_texts")]
    untrained: bool,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    data: Data,
}

impl Classify {
    pub fn run(self) -> Result<()> {
        let reading = self.data.reading.get();
        let texts = noting(|notes| read_texts(&self.texts, &reading, notes))?;
        let dataset = self.data.read(Labels::ForText)?;
        let (ontology, classifier) = (dataset.ontology(), self.classifier(&dataset)?);
        let classified: Vec<_> = texts.par_iter().map(|text| classifier.classify(text)).collect();

        let mut table = self.format.table("document type category probability title")?;
        let mut unclassified = 0;
        for (Text { name, title, .. }, facts) in texts.iter().zip(classified) {
            let facts = facts.into_iter().filter(|&(_, own)| own >= reading.min_probability);
            let facts = facts
                .map(|(fact, own)| (fact, Some((own * 1e4).ceil() / 1e4)))
                .pad_using(1, |_| (Fact::TOP, None));
            for (row, (Fact { ty, category }, probability)) in facts.enumerate() {
                table.row(&[
                    Cell(name),
                    Cell(concept_cell(&ontology.types, ty)),
                    Cell(concept_cell(&ontology.categories, category)),
                    probability.into(),
                    Cell(if row == 0 { title } else { "" }),
                ])?;
                unclassified += usize::from(probability.is_none());
            }
        }
        table.finish()?;
        say!("Classified {} of {}.", texts.len() - unclassified, count(texts.len(), "text"));
        Ok(())
    }

    fn classifier(&self, dataset: &Dataset) -> Result<TextClassifier> {
        let read =
            |path: &PathBuf| noting(|notes| read_texts(path, &self.data.reading.get(), notes));
        let texts = self.training_texts.as_ref().map(read).transpose()?.unwrap_or_default();
        let bodies: HashMap<&str, &str> =
            texts.iter().map(|text| (&*text.name, &*text.body)).collect();
        let documents = dataset.documents().filter(|_| !self.untrained);
        let training =
            documents.map(|own| (bodies.get(own.name).copied().unwrap_or(own.title), own.facts));
        Ok(TextClassifier::new(dataset.ontology(), training))
    }
}
