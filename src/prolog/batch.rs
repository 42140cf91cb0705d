//! One machine's part of a check.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};
use scryer_prolog::Term;
use smallvec::SmallVec;

use super::engine::{Engine, EngineError};
use super::notation::{Notation, Style};
use super::{CheckError, Claim, program::program};
use crate::dataset::Dataset;
use crate::deadline::Deadline;
use crate::logic::{Body, Fact, Literal, Ontology};
use crate::model::{Clause, Head, Model, UserModel};
use crate::taxonomy::{Concept, Taxonomy};

const DRIVER: &str = include_str!("../../prolog/check.pl");

/// Longer lists in a query overflow Scryer's stack.
const CASES_PER_QUERY: usize = 1_000;

/// One clause of a claim, and the positions of the documents to try it on.
pub(super) struct Probe<'a> {
    pub claim: &'a Claim,
    pub clause: usize,
    pub positions: Vec<u32>,
}

/// A clause's number, and the facts of a document that bear on it.
type Case = (usize, SmallVec<Fact, 2>);

/// Returns how many pairs it confirmed by the deadline. Those that come to the same case are proved
/// once.
pub(super) fn confirm(
    dataset: &Dataset,
    probes: &[Probe],
    deadline: Deadline,
) -> Result<usize, CheckError> {
    let (mut rules, mut cases) =
        (IndexSet::<_, FxBuildHasher>::default(), IndexSet::<Case, FxBuildHasher>::default());
    let mut numbers = Vec::new();
    for Probe { claim, clause, positions } in probes.iter().take_while(|_| !deadline.has_passed()) {
        let Clause { head, body, .. } = &claim.covers[*clause].0;
        let rule = rules.insert_full((*head, body)).0;
        let documents =
            positions.iter().map(|&own| dataset.document(claim.documents[own as usize]).facts);
        numbers
            .extend(documents.map(|facts| {
                cases.insert_full((rule, bearing(dataset.ontology(), body, facts))).0
            }));
    }
    let proved =
        prove(dataset.ontology(), &Vec::from_iter(rules), &Vec::from_iter(cases), deadline)?;
    let pairs = probes
        .iter()
        .flat_map(|probe| probe.positions.iter().map(move |&position| (probe, position as usize)));
    let reached = pairs.zip(numbers).filter_map(|(pair, case)| Some((pair, *proved.get(case)?)));
    let mut confirmed = 0;
    for ((Probe { claim, clause, .. }, position), is_proved) in reached {
        let claimed = claim.covers[*clause].1[position];
        if is_proved != claimed {
            let document = dataset.document(claim.documents[position]).name.to_owned();
            return Err(CheckError::Disagreement {
                user: claim.user.clone(),
                clause: clause + 1,
                document,
                claimed,
            });
        }
        confirmed += 1;
    }
    Ok(confirmed)
}

/// The document without the concepts that are in none of the is-a tables that the body consults,
/// and without the facts that are then of the wrong type for every literal.
fn bearing(
    Ontology { types, categories }: &Ontology,
    body: &Body,
    document: &[Fact],
) -> SmallVec<Fact, 2> {
    fn kept<C: Concept>(taxonomy: &Taxonomy<C>, own: C, mut named: impl Iterator<Item = C>) -> C {
        if named.any(|high| high != C::TOP && taxonomy.is_a(own, high)) { own } else { C::TOP }
    }
    let named = |ty| {
        body.literals().iter().filter(move |own| types.is_a(ty, own.ty)).flat_map(Literal::facts)
    };
    let each = document.iter().map(|fact| Fact {
        ty: kept(types, fact.ty, named(fact.ty).map(|own| own.ty)),
        category: kept(categories, fact.category, named(fact.ty).map(|own| own.category)),
    });
    let mut facts: SmallVec<_, 2> = each.filter(|&fact| fact != Fact::TOP).collect();
    facts.sort_unstable();
    facts.dedup();
    facts
}

fn prove(
    ontology: &Ontology,
    rules: &[(Head, &Body)],
    cases: &[Case],
    deadline: Deadline,
) -> Result<Vec<bool>, CheckError> {
    if cases.is_empty() || deadline.has_passed() {
        return Ok(Vec::new());
    }
    let mut model = Model::default();
    for (number, &(head, body)) in rules.iter().enumerate() {
        model.insert(
            ontology,
            &number.to_string(),
            UserModel::new(vec![Clause::new(head, body.clone())]),
        )?;
    }
    let occurring = FxHashSet::from_iter(
        cases.iter().flat_map(|(_, facts)| facts).map(|fact| fact.category.index()),
    );
    let notation = Notation::styled(ontology, &model, Style::Numbers);
    let text = program(notation, std::iter::empty(), |category| occurring.contains(&category));
    let engine = Engine::consult(text + DRIVER, String::new())?;

    let mut proved = Vec::with_capacity(cases.len());
    for cases in cases.chunks(CASES_PER_QUERY).take_while(|_| !deadline.has_passed()) {
        let terms = cases.iter().map(|(rule, facts)| {
            format!(
                "{}({rule},[{}])",
                rules[*rule].0,
                facts.iter().map(|&fact| notation.fact(fact)).format(",")
            )
        });
        match engine
            .ask(format!("covered([{}],Covers).", terms.format(",")))?
            .first()
            .and_then(|own| own.get("Covers"))
        {
            Some(Term::Integer(digits))
                if let digits = digits.to_string()
                    && digits.len() == cases.len() + 1 =>
            {
                proved.extend(digits.bytes().skip(1).map(|digit| digit == b'1'))
            }
            other => return Err(EngineError::Exception(format!("{other:?}")).into()),
        }
    }
    Ok(proved)
}
