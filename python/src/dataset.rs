//! Datasets and tasks, and what a model's text does on them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::{Itertools, chain, izip};
use oyster::coverage::Index;
use oyster::experiment::Predictor;
use oyster::explanation::Explainer;
use oyster::formats::{dataset_tables, with_checksum, with_shares};
use oyster::model::{Decision, Policy};
use oyster::prolog::{Notation, export, export_with_background};
use oyster::validation::Protocol;
use oyster::{Learner, Model, ModelFile, model_text};
use pyo3::prelude::*;

use crate::{invalid, logic::Ontology, run::Run};

/// The user, the head or `bias`, the weight, the number of literals and the body.
pub type ClauseRow = (String, &'static str, f64, usize, String);
/// The users, documents, scores and verdicts.
type Predictions = (Vec<String>, Vec<String>, Vec<f64>, Vec<bool>);

pub fn clause_rows(model: &Model, ontology: &oyster::Ontology) -> Vec<ClauseRow> {
    let notation = Notation::new(ontology, model);
    let each = model.users().iter().flat_map(|(user, own)| {
        let clauses = own.clauses.iter().map(move |own| {
            (user.clone(), own.head.name(), own.weight, own.body.len(), notation.body(&own.body))
        });
        chain([(user.clone(), "bias", own.bias, 0, String::new())], clauses)
    });
    each.collect()
}

#[pyclass(frozen, module = "oyster._native")]
pub struct Dataset {
    data: Arc<oyster::Dataset>,
    /// The name of the file of rules that classified it further.
    background: Option<String>,
    #[pyo3(get)]
    notes: Vec<String>,
}

#[pymethods]
impl Dataset {
    /// A table is read as that of `model` was.
    #[new]
    fn new(py: Python, options: &str, model: Option<String>) -> PyResult<Self> {
        let options: serde_json::Value = serde_json::from_str(options).map_err(invalid)?;
        let schema =
            model.map(|own| ModelFile::of(own).schema()).transpose().map_err(invalid)?.flatten();
        let mut notes = Vec::new();
        let data =
            py.detach(|| oyster::cli::read_data(&options, schema, &mut notes)).map_err(invalid)?;
        let background =
            options["background"].as_str().and_then(|own| std::path::Path::new(own).file_name());
        Ok(Self {
            data: data.into(),
            background: background.map(|own| own.display().to_string()),
            notes: notes.iter().map(ToString::to_string).collect(),
        })
    }

    fn sizes(&self) -> Vec<(&'static str, usize)> {
        self.data.sizes().into_iter().collect()
    }

    fn tables(&self) -> PyResult<Vec<(String, String)>> {
        match self.data.target().is_some() || self.data.schema.is_some() {
            true => Err(invalid("only a dataset of documents can be saved as a folder")),
            false => Ok(dataset_tables(&self.data)),
        }
    }

    fn ontology(&self) -> Ontology {
        Ontology(self.data.ontology().clone())
    }

    fn learn(&self, py: Python, run: &Run) -> PyResult<String> {
        let (data, background, ablations) =
            (self.data.clone(), self.background.clone(), run.ablations());
        run.perform(py, self.data.target(), move |learner| {
            let data = ablations.simplify(Cow::Borrowed(&data));
            let mut model = learner.learn(&data).map_err(invalid)?.model;
            model.background = background;
            Ok(with_checksum(model_text(&model, &data)))
        })
    }

    /// Each user's measures.
    fn evaluate(
        &self,
        py: Python,
        run: &Run,
        folds: u8,
        holdout: Option<f64>,
    ) -> PyResult<Vec<(String, BTreeMap<&'static str, f64>)>> {
        let (data, ablations) = (self.data.clone(), run.ablations());
        run.perform(py, self.data.target(), move |learner: Learner| {
            let data = ablations.simplify(Cow::Borrowed(&data));
            let mut splits = holdout
                .map_or(Protocol::Folds(folds), Protocol::HoldOut)
                .split_dataset(&data, learner.seed);
            let is_wanted =
                |user: &String| learner.users.is_empty() || learner.users.contains(user);
            splits.iter_mut().for_each(|own| own.test.retain(|user, _| is_wanted(user)));
            let tested = Predictor::from(learner)
                .evaluate(&data, &splits, Decision::default())
                .map_err(invalid)?;
            let each = tested.into_iter().map(|(user, own)| {
                (user, own.measures().into_iter().map(|(own, value)| (own.name(), value)).collect())
            });
            Ok(each.collect())
        })
    }

    fn clauses(&self, model: String) -> PyResult<Vec<ClauseRow>> {
        Ok(clause_rows(&self.under(model)?.0, self.data.ontology()))
    }

    fn predict(&self, py: Python, model: String, users: Vec<String>) -> PyResult<Predictions> {
        let (model, data) = self.under(model)?;
        let users = if users.is_empty() { model.users().keys().cloned().collect() } else { users };
        let models: Vec<_> =
            users.iter().map(|own| model.user(own)).try_collect().map_err(invalid)?;
        Ok(py.detach(|| {
            let index = Index::of_all(&data);
            let rows = izip!(&users, models).flat_map(|(user, own)| {
                izip!(data.documents(), own.judge_all(&index)).map(|(document, own)| {
                    (
                        user.clone(),
                        document.name.to_owned(),
                        own.score(),
                        own.verdict(Policy::default()),
                    )
                })
            });
            rows.collect()
        }))
    }

    fn explain(&self, model: String, user: &str, document: Option<&str>) -> PyResult<String> {
        let (model, data) = self.under(model)?;
        let explainer = Explainer {
            model: &model,
            dataset: &data,
            user,
            knowledge: &Default::default(),
            decision: Decision::default(),
        };
        Ok(explainer.explain(document).map_err(invalid)?.text(10))
    }

    fn export(&self, model: String, with_documents: bool) -> PyResult<String> {
        let (model, data) = self.under(model)?;
        Ok(if with_documents {
            export_with_background(&data, &model)
        } else {
            export(data.ontology(), &model, [])
        })
    }
}

impl Dataset {
    /// The model with this text, and the dataset as it needs it.
    fn under(&self, text: String) -> PyResult<(Model, Cow<'_, oyster::Dataset>)> {
        let model = ModelFile::of(text).model(self.data.ontology()).map_err(invalid)?;
        if let (Some(name), None) = (&model.background, &self.background) {
            return Err(invalid(format!(
                "the model rests on rules; load the dataset with background='{name}'"
            )));
        }
        let data = with_shares(&self.data, &model.shares);
        data.verify(model.target.as_ref(), model.bodies()).map_err(invalid)?;
        Ok((model, data))
    }
}
