//! A model of a table that has all it needs to classify new rows.

use fixedbitset::FixedBitSet;
use itertools::{Itertools, izip};

use crate::dataset::{Dataset, Kind, Schema};
use crate::formats::{self, Columns, ModelFile, Values, model_text, plain, with_checksum};
use crate::logic::relational::{Argument, Component, Condition, Test, Variable};
use crate::logic::{Fact, Literal, Ontology};
use crate::model::{Clause, Model};
use crate::taxonomy::{Category, Concept, Taxonomy};

/// Clauses about the rows of a table, with their own vocabulary.
///
/// It tests columns directly, without the index and the prover that learning needs.
#[derive(Clone, Debug)]
pub struct Classifier {
    text: String,
    model: Model,
    ontology: Ontology,
    schema: Schema,
    /// The columns that the clauses test.
    columns: Vec<String>,
    /// For each class and each of its clauses, each test with the position of its column.
    tests: Vec<Vec<Vec<(usize, CellTest)>>>,
}

#[derive(Clone, Debug)]
enum CellTest {
    Sort(Literal),
    /// From, to, and the only numbers that pass if there are any such.
    Number(f64, f64, Vec<Vec<f64>>),
}

/// Why a classifier cannot be made or applied.
#[derive(Debug, thiserror::Error)]
pub enum ClassifierError {
    /// The model's text has a mistake.
    #[error(transparent)]
    Text(#[from] formats::Error),
    /// The model is about documents or a task, or a clause relates columns to each other.
    #[error("this is no model of a table whose conditions each test one column")]
    NoTable,
    /// The rows lack a column.
    #[error("the clauses need the column '{0}'")]
    Column(String),
    /// A numeric column has text.
    #[error("the column '{0}' is numeric, but '{1}' is no number")]
    Number(String, String),
}

impl Classifier {
    /// From a model that was just learned, and the taxonomy of values that its dataset was read with.
    pub fn new(
        model: &Model,
        dataset: &Dataset,
        categories: &Taxonomy<Category>,
    ) -> Result<Self, ClassifierError> {
        Self::parse(with_checksum(model_text(model, dataset)), categories)
    }

    /// From the text of a model file.
    pub fn parse(text: String, categories: &Taxonomy<Category>) -> Result<Self, ClassifierError> {
        let file = ModelFile::of(text.clone());
        let schema = file.schema()?.ok_or(ClassifierError::NoTable)?;
        let ontology = schema.ontology(categories, []);
        let (model, mut columns) = (file.model(&ontology)?, indexmap::IndexSet::<String>::new());
        let mut compile = |clause: &Clause| {
            let sorts = clause.body.literals().iter().map(|own| {
                (own.ty != Concept::TOP)
                    .then(|| (ontology.types.id(own.ty), CellTest::Sort(own.clone())))
            });
            let each = sorts.chain(clause.body.components().iter().map(number_test));
            each.map(|own| own.map(|(name, test)| (columns.insert_full(name.to_owned()).0, test)))
                .collect::<Option<Vec<_>>>()
        };
        let tests = schema.classes.iter().map(|class| {
            model
                .users()
                .get(class)
                .iter()
                .flat_map(|own| &own.clauses)
                .map(&mut compile)
                .collect::<Option<Vec<_>>>()
        });
        let tests = tests.collect::<Option<_>>().ok_or(ClassifierError::NoTable)?;
        Ok(Self { text, model, ontology, schema, columns: columns.into_iter().collect(), tests })
    }

    /// The text of its model file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its clauses, and the vocabulary that they are written in.
    pub fn model(&self) -> (&Model, &Ontology) {
        (&self.model, &self.ontology)
    }

    /// The position of a class among the probabilities, if the model has it.
    pub fn class(&self, name: &str) -> Option<usize> {
        self.schema.classes.iter().position(|own| own == plain(name))
    }

    /// The columns that new rows must have.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// For each class, the rows that each of its clauses covers.
    pub fn covers(&self, rows: &Columns) -> Result<Vec<Vec<FixedBitSet>>, ClassifierError> {
        let columns: Vec<_> =
            self.columns.iter().map(|name| self.cells(name, rows)).try_collect()?;
        let cover = |tests: &Vec<(usize, CellTest)>| {
            let mut cover = FixedBitSet::with_capacity(rows.rows);
            cover.insert_range(..);
            tests.iter().for_each(|(column, test)| {
                cover &= self.passing(test, &columns[*column], rows.rows)
            });
            cover
        };
        Ok(self.tests.iter().map(|clauses| clauses.iter().map(cover).collect()).collect())
    }

    /// The probability of each class, row after row.
    pub fn probabilities(&self, rows: &Columns) -> Result<Vec<f64>, ClassifierError> {
        let scores = izip!(&self.schema.classes, self.covers(rows)?).map(|(class, covers)| {
            Some(self.model.users().get(class)?.judge_covered(rows.rows, covers))
        });
        let scores = scores.collect_vec();
        let each = (0..rows.rows).flat_map(|row| {
            Schema::distribution(scores.iter().map(move |own| Some(own.as_ref()?[row].score())))
        });
        Ok(each.collect())
    }

    fn cells<'a>(&self, name: &str, rows: &'a Columns) -> Result<Cells<'a>, ClassifierError> {
        let found = rows.columns.iter().find(|own| own.0 == name);
        let (_, values) = found.ok_or_else(|| ClassifierError::Column(name.to_owned()))?;
        let is_nominal = matches!(self.schema.columns.get(name), Some(Kind::Nominal(_)));
        if let (Values::Numbers(numbers), false) = (values, is_nominal) {
            return Ok(Cells::Numbers(numbers.into()));
        }
        let (names, mut cells) = values.names();
        cells.retain(|own| own.0 < rows.rows);
        if is_nominal {
            let categories =
                names.iter().map(|own| self.ontology.categories.get(own).unwrap_or(Concept::TOP));
            return Ok(Cells::Categories(categories.collect(), cells));
        }
        let mut numbers = vec![f64::NAN; rows.rows];
        for (row, text) in cells.into_iter().map(|(row, value)| (row, &names[value])) {
            numbers[row] =
                text.parse().map_err(|_| ClassifierError::Number(name.to_owned(), text.clone()))?;
        }
        Ok(Cells::Numbers(numbers.into()))
    }

    fn passing(&self, test: &CellTest, cells: &Cells, rows: usize) -> FixedBitSet {
        let mut passing = FixedBitSet::with_capacity(rows);
        match (test, cells) {
            (CellTest::Sort(literal), Cells::Categories(categories, cells)) => {
                let holds = categories
                    .iter()
                    .map(|&category| {
                        literal.holds(&self.ontology, Fact { ty: literal.ty, category })
                    })
                    .collect_vec();
                passing.extend(cells.iter().filter(|own| holds[own.1]).map(|own| own.0));
            }
            (CellTest::Number(from, to, sets), Cells::Numbers(numbers)) => {
                let passes = |own: &f64| {
                    (from <= own) & (own <= to) && sets.iter().all(|set| set.contains(own))
                };
                for (word, numbers) in izip!(
                    passing.as_mut_slice(),
                    numbers[..rows.min(numbers.len())].chunks(usize::BITS as usize)
                ) {
                    *word =
                        numbers.iter().rfold(0, |word, own| word << 1 | usize::from(passes(own)));
                }
            }
            _ => {}
        }
        passing
    }
}

enum Cells<'a> {
    Numbers(std::borrow::Cow<'a, [f64]>),
    Categories(Vec<Category>, Vec<(usize, usize)>),
}

/// `None` unless the component is one column's relation with tests of its value.
fn number_test(component: &Component) -> Option<(&str, CellTest)> {
    let (Condition::Relation(name, arguments), tests) = component.conditions().split_first()?
    else {
        return None;
    };
    let [Argument::Variable(Variable::DOCUMENT), value] = &arguments[..] else { return None };
    let (mut from, mut to, mut sets) = (f64::NEG_INFINITY, f64::INFINITY, Vec::new());
    if let Argument::Constant(own) = value {
        sets.push(Vec::from_iter(own.number()));
    }
    for condition in tests {
        match condition {
            Condition::Test(_, Test::AtLeast(bound)) => from = bound.0,
            Condition::Test(_, Test::AtMost(bound)) => to = bound.0,
            Condition::Test(_, Test::OneOf(members)) => {
                sets.push(members.iter().filter_map(|own| own.number()).collect())
            }
            _ => return None,
        }
    }
    Some((name, CellTest::Number(from, to, sets)))
}
