//! A researcher's own operator, objective and prior in the search.

use std::sync::Arc;

use oyster::dataset::{Dataset, DocumentId};
use oyster::experiment::WorldSpec;
use oyster::induce::{
    Cell, Consistent, Fit, Objective, Operator, Round, Stake, Standing, Term, Weighted,
};
use oyster::learn::{Goal, Grounds, LearnError, Learner, Method, Prior, Priors, Source};
use oyster::logic::{Body, Literal};
use oyster::model::Head;
use oyster::taxonomy::Concept;

use crate::support::{clauses, dataset, unchecked};

struct ForgetTypes;

impl Operator for ForgetTypes {
    fn name(&self) -> &'static str {
        "forget types"
    }

    fn generalize(&self, body: &Body, round: &mut Round) -> Option<Body> {
        let untyped = body.literals().iter().map(|l| Literal::new(Concept::TOP, l.class.clone()));
        Some(Body::new(round.ontology(), untyped))
    }
}

/// The paper's objective, but with M- ruled out.
struct InterestsOnly;

impl Objective for InterestsOnly {
    fn fit(&self, cells: &[Cell], terms: &[Term], bias: f64) -> Fit {
        Consistent::default().fit(cells, terms, bias)
    }

    fn stake(&self, head: Head, example: Standing) -> Stake {
        Consistent::default().stake(head, example) * f64::from(head == Head::Pinterest)
    }

    fn gain(&self, covered: Stake, all: Stake, length: f64) -> f64 {
        Consistent::default().gain(covered, all, length)
    }
}

struct Favourite(&'static str, f64);

impl Prior for Favourite {
    fn weigh(&self, dataset: &Dataset, _: &str, documents: &[DocumentId]) -> Vec<f64> {
        let weigh = |&id| if dataset.document(id).name == self.0 { self.1 } else { 1.0 };
        documents.iter().map(weigh).collect()
    }
}

#[test]
fn an_operator_takes_the_place_of_the_built_in_ones() {
    let mut learner = Learner { goal: Goal::Weighted, trace: true, ..unchecked() };
    learner.strategy.operators = vec![Arc::new(ForgetTypes)];
    let learned = learner.learn(&dataset("fixtures/library")).unwrap();
    let ann = learned.model.user("ann").unwrap();
    assert!(!ann.clauses.is_empty());
    assert!(ann.clauses.iter().flat_map(|c| c.body.literals()).all(|l| l.ty == Concept::TOP));
    assert!(learned.reports[0].traces.iter().all(|steps| steps[1].operator == "forget types"));
}

#[test]
fn an_objective_decides_what_is_kept() {
    let paper = dataset("fixtures/paper");
    let heads = |goal| {
        let model = Learner { goal, ..unchecked() }.learn(&paper).unwrap().model;
        let clauses = clauses(&model, &paper, "u");
        Head::BOTH.map(|head| clauses.iter().any(|clause| clause.starts_with(head.name())))
    };
    assert_eq!(heads(Goal::Consistent), [true, true]);
    assert_eq!(heads(Goal::Custom(Arc::new(InterestsOnly))), [true, false]);
}

#[test]
fn an_objective_gets_the_same_selection_and_borrowing_as_ours() {
    let spec = WorldSpec { users: 40, groups: 2, labels: 80, ..WorldSpec::default() };
    let goal = Goal::Custom(Arc::new(Weighted::at(1.0)));
    let learner = Learner { goal, users: vec!["u1".into()], ..unchecked() };
    let report = learner.learn(&spec.generate().unwrap().dataset).unwrap().reports.remove(0);
    assert!(matches!(report.setting.method, Method::Custom(_)));
    assert!(matches!(report.grounds, Grounds::HeldOut(_)) && !report.setting.borrowing.is_empty());
}

#[test]
fn a_prior_decides_which_example_a_clause_starts_from() {
    let paper = dataset("fixtures/paper");
    for name in ["d1", "d2", "d3"] {
        let priors = Priors::Custom(Arc::new(Favourite(name, 1e9)));
        let learner = Learner { priors, users: vec!["v".into()], trace: true, ..unchecked() };
        let report = learner.learn(&paper).unwrap().reports.remove(0);
        let start = report.sources[report.traces[0][0].examples[0]];
        assert_eq!(start, Source::Labelled(paper.find(name).unwrap()));
    }
    let learner = Learner { priors: Priors::Custom(Arc::new(Favourite("d1", 0.0))), ..unchecked() };
    assert!(matches!(learner.learn(&paper), Err(LearnError::Prior(_))));
}
