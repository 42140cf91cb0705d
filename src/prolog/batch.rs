//! One machine's part of a check.

use indexmap::IndexSet;
use itertools::{Itertools, izip};
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::engine::{Engine, ITEMS_PER_QUERY};
use super::notation::{Notation, Style};
use super::{CheckError, Claim, program::program, relational_batch};
use crate::dataset::{Dataset, DocumentId};
use crate::deadline::Deadline;
use crate::logic::{Body, Fact, Literal, Ontology};
use crate::model::{Clause, Head, Model, UserModel};
use crate::taxonomy::{Concept, Taxonomy};

const DRIVER: &str = include_str!("../../prolog/check.pl");

/// One clause of a claim, and the positions of the documents to try it on.
pub(super) struct Probe<'a> {
    pub claim: &'a Claim,
    pub clause: usize,
    pub positions: Vec<u32>,
}

/// A clause's number, and the facts of a document that bear on it.
type Case = (usize, SmallVec<Fact, 2>);

impl Probe<'_> {
    pub fn body(&self) -> &Body {
        &self.claim.covers[self.clause].0.body
    }

    fn documents(&self) -> impl Iterator<Item = DocumentId> {
        self.positions.iter().map(|&own| self.claim.documents[own as usize])
    }
}

/// Returns how many pairs it confirmed by the deadline.
pub(super) fn confirm(
    dataset: &Dataset,
    probes: &[Probe],
    deadline: Deadline,
) -> Result<usize, CheckError> {
    let (relational, plain): (Vec<_>, Vec<_>) =
        probes.iter().partition(|own| own.body().is_relational());
    let bodies = relational.iter().map(|own| (own.body(), own.documents().collect())).collect_vec();
    let (of_relational, of_plain) = rayon::join(
        || relational_batch::prove(dataset, &bodies, deadline),
        || prove_plain(dataset, &plain, deadline),
    );
    let (of_relational, of_plain) = (of_relational?, of_plain?);
    let mut confirmed = 0;
    for (Probe { claim, clause, positions }, proved) in
        izip!(relational, of_relational).chain(izip!(plain, of_plain))
    {
        for (&position, is_proved) in izip!(positions, proved) {
            let claimed = claim.covers[*clause].1[position as usize];
            if is_proved != claimed {
                let document = dataset.document(claim.documents[position as usize]).name.to_owned();
                return Err(CheckError::Disagreement {
                    user: claim.user.clone(),
                    clause: clause + 1,
                    document,
                    claimed,
                });
            }
            confirmed += 1;
        }
    }
    Ok(confirmed)
}

/// For clauses without components. Pairs that come to the same case are proved once.
fn prove_plain(
    dataset: &Dataset,
    probes: &[&Probe],
    deadline: Deadline,
) -> Result<Vec<Vec<bool>>, CheckError> {
    let (mut rules, mut cases) =
        (IndexSet::<_, FxBuildHasher>::default(), IndexSet::<Case, FxBuildHasher>::default());
    let mut numbers = Vec::new();
    for probe in probes.iter().take_while(|_| !deadline.has_passed()) {
        let Clause { head, body, .. } = &probe.claim.covers[probe.clause].0;
        let rule = rules.insert_full((*head, body)).0;
        let bearings = probe
            .documents()
            .map(|own| bearing(dataset.ontology(), body, dataset.document(own).facts));
        numbers.push(bearings.map(|facts| cases.insert_full((rule, facts)).0).collect_vec());
    }
    let proved =
        prove(dataset.ontology(), &Vec::from_iter(rules), &Vec::from_iter(cases), deadline)?;
    let reached =
        |cases: Vec<usize>| cases.iter().map_while(|&own| proved.get(own).copied()).collect();
    Ok(numbers.into_iter().map(reached).collect())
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
    for cases in cases.chunks(ITEMS_PER_QUERY).take_while(|_| !deadline.has_passed()) {
        let terms = cases.iter().map(|(rule, facts)| {
            format!(
                "{}({rule},[{}])",
                rules[*rule].0,
                facts.iter().map(|&fact| notation.fact(fact)).format(",")
            )
        });
        proved.extend(
            engine.digits(format!("covered([{}],Covers).", terms.format(",")), cases.len())?,
        );
    }
    Ok(proved)
}
