//! One user's learning task, as the input files of Aleph or Popper.

use itertools::Itertools;

use super::atom::portable_atom;
use crate::coverage::Index;
use crate::dataset::{Dataset, DocumentId, Label};
use crate::logic::{Body, Fact, Literal};

/// Labels, and the generalized facts that tell the training documents apart.
#[derive(Debug)]
pub struct Task<'a> {
    dataset: &'a Dataset,
    training: &'a [Label],
    test: &'a [Label],
    /// With the training and test documents that each holds of.
    features: Vec<(Fact, Vec<DocumentId>)>,
}

impl<'a> Task<'a> {
    /// The features are the facts that hold of two or more training documents, and of at least one
    /// in 200. Of those that hold of the same ones, only the lowest is taken.
    pub fn new(dataset: &'a Dataset, training: &'a [Label], test: &'a [Label]) -> Self {
        let ontology = dataset.ontology();
        let index = |ids: &[DocumentId]| {
            Index::new(ontology, ids.iter().map(|&d| dataset.document(d).facts))
        };
        let ids = |labels: &[Label]| labels.iter().map(|l| l.document).unique().collect_vec();
        let (trained, all) = (ids(training), ids(&[training, test].concat()));
        let (facts, index) = (index(&trained).features((trained.len() / 200).max(2)), index(&all));
        let features = facts.into_iter().map(|fact| {
            let cover = index.cover(&Body::new(ontology, [Literal::from(fact)]));
            (fact, cover.ones().map(|position| all[position]).collect())
        });
        Self { dataset, training, test, features: features.collect() }
    }

    /// `task.b`, `task.f` and `task.n`, and `test.f` and `test.n` if there are test labels.
    pub fn aleph(&self) -> Vec<(String, String)> {
        let mut background = format!(
            ":- modeh(1, pinterest(+document)).\n\
             :- modeb(*, a_CxT(+document, #type, #category)).\n\
             :- determination(pinterest/1, a_CxT/3).\n\
             :- set(clauselength, 4).\n:- set(nodes, 5000).\n:- set(minacc, 0.7).\n\
             :- set(minpos, {}).\n:- set(noise, {}).\n:- dynamic(a_CxT/3).\n\n",
            (self.training.len() / 100).max(2),
            self.training.len(),
        );
        for (fact, documents) in &self.features {
            let [ty, category] = self.names(*fact).map(portable_atom);
            let facts = documents
                .iter()
                .map(|&d| format!("a_CxT({}, {ty}, {category}).\n", self.document(d)));
            background.extend(facts);
        }
        let mut files = vec![("task.b".to_owned(), background)];
        for (stem, labels) in self.parts(["task", "test"]) {
            for (extension, liked) in [("f", true), ("n", false)] {
                let own = labels.iter().filter(|label| label.liked == liked);
                let examples =
                    own.map(|label| format!("pinterest({}).\n", self.document(label.document)));
                files.push((format!("{stem}.{extension}"), examples.collect()));
            }
        }
        files
    }

    /// `bk.pl`, `bias.pl` and `exs.pl`, and `test.pl` if there are test labels.
    ///
    /// Popper's clauses have no constants, so each feature is a predicate.
    pub fn popper(&self) -> Vec<(String, String)> {
        let mut bias = "max_vars(1).\nmax_body(3).\nhead_pred(pinterest,1).\n".to_owned();
        let mut background = String::new();
        for (number, (fact, documents)) in (1..).zip(&self.features) {
            let names = self.names(*fact).join(" ").to_lowercase();
            let words = names.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
            let predicate = format!("f{number}_{:.60}", words.format("_").to_string());
            bias += &format!("body_pred({predicate},1).\n");
            background
                .extend(documents.iter().map(|&d| format!("{predicate}({}).\n", self.document(d))));
        }
        let mut files = vec![("bk.pl".to_owned(), background), ("bias.pl".to_owned(), bias)];
        for (name, labels) in self.parts(["exs.pl", "test.pl"]) {
            let examples = labels.iter().sorted_by_key(|label| !label.liked).map(|label| {
                let class = if label.liked { "pos" } else { "neg" };
                format!("{class}(pinterest({})).\n", self.document(label.document))
            });
            files.push((name.to_owned(), examples.collect()));
        }
        files
    }

    fn parts(&self, names: [&'static str; 2]) -> impl Iterator<Item = (&str, &[Label])> {
        names.into_iter().zip([self.training, self.test]).filter(|(_, labels)| !labels.is_empty())
    }

    fn names(&self, fact: Fact) -> [&str; 2] {
        let ontology = self.dataset.ontology();
        [ontology.types.name(fact.ty), ontology.categories.name(fact.category)]
    }

    fn document(&self, id: DocumentId) -> String {
        portable_atom(self.dataset.document(id).name)
    }
}
