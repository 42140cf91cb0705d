//! Why a document gets its score, and which examples stand behind each clause.

use std::collections::HashMap;

use itertools::{Itertools, iproduct};
use serde::Serialize;

use crate::dataset::{Dataset, Document, DocumentId};
use crate::formats::sign;
use crate::knowledge::Knowledge;
use crate::logic::Literal;
use crate::model::{Chains, Clause, Decision, Definition, Model};
use crate::prolog::Notation;
use crate::taxonomy::Unknown;
use crate::text::count;

/// Explains one user's model.
pub struct Explainer<'a> {
    /// The models of all users.
    pub model: &'a Model,
    /// The documents and labels.
    pub dataset: &'a Dataset,
    /// Whose model it is.
    pub user: &'a str,
    /// Says what a user with queries knows of each document.
    pub knowledge: &'a Knowledge,
    /// What makes a verdict.
    pub decision: Decision,
}

/// Clauses with their proofs for one document, or with the examples that they cover.
#[derive(Serialize)]
pub struct Explanation<'a> {
    user: &'a str,
    bias: f64,
    #[serde(flatten)]
    judged: Option<Judged<'a>>,
    clauses: Vec<Reason<'a>>,
}

#[derive(Serialize)]
struct Judged<'a> {
    #[serde(flatten)]
    document: Named<'a>,
    score: f64,
    verdict: &'static str,
}

#[derive(Serialize)]
struct Named<'a> {
    document: &'a str,
    title: &'a str,
    #[serde(flatten)]
    known: Option<Known>,
}

/// For a user with queries.
#[derive(Clone, Copy, Serialize)]
struct Known {
    knowledge: f64,
    prior: Option<f64>,
}

/// What the user knows of their labelled documents, and of the one to explain.
type Knowns = HashMap<DocumentId, Known>;

#[derive(Serialize)]
struct Reason<'a> {
    clause: String,
    weight: f64,
    borrowed: bool,
    invented: Vec<String>,
    #[serde(flatten)]
    support: Support<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Support<'a> {
    Proofs {
        proofs: Vec<Proved<'a>>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        bindings: Vec<String>,
    },
    Examples {
        likes: Vec<Named<'a>>,
        dislikes: Vec<Named<'a>>,
    },
}

#[derive(Serialize)]
struct Proved<'a> {
    literal: String,
    #[serde(flatten)]
    chains: Chains<'a>,
}

impl<'a> Explainer<'a> {
    /// Explains the score of the document with this name, or else every clause.
    pub fn explain(&self, document: Option<&str>) -> Result<Explanation<'a>, Unknown> {
        let Self { model, dataset, decision, .. } = *self;
        let user_model = model.user(self.user)?;
        let document = document.map(|name| dataset.find(name)).transpose()?;
        let knowns = self.knowns(document);
        let document = document.map(|id| dataset.document(id));
        let clauses = match document {
            Some(document) => user_model.covering(dataset, document.id),
            None => user_model.clauses.iter().collect(),
        };
        Ok(Explanation {
            user: self.user,
            bias: user_model.bias,
            judged: document.map(|document| {
                let judgement = user_model.judge_in(dataset, document.id);
                let verdict = sign(judgement.verdict(decision.policy(dataset.labels(self.user))));
                Judged {
                    document: Named::new(document, &knowns),
                    score: judgement.score(),
                    verdict,
                }
            }),
            clauses: clauses.into_iter().map(|c| self.reason(&knowns, c, document)).collect(),
        })
    }

    fn knowns(&self, asked: Option<DocumentId>) -> Knowns {
        let dataset = self.dataset;
        let labelled = dataset.labels(self.user).iter().map(|label| label.document).unique();
        let mut documents = labelled.collect_vec();
        self.knowledge.measure(dataset, |expertise| {
            let priors = expertise.priors(self.user, &documents);
            documents.extend(asked.filter(|asked| !documents.contains(asked)));
            let knowledge = expertise.knowledge(self.user, &documents).into_iter().flatten();
            let known = knowledge
                .enumerate()
                .map(|(i, knowledge)| Known { knowledge, prior: priors.get(i).copied() });
            documents.into_iter().zip(known).collect()
        })
    }

    fn reason(&self, knowns: &Knowns, clause: &Clause, document: Option<Document>) -> Reason<'a> {
        let Self { model, dataset, .. } = *self;
        let notation = Notation::new(dataset.ontology(), model);
        let invented = clause.body.inventions().filter_map(|class| {
            let definition = Definition::Any(class.clone());
            Some(notation.definition(model.name(&definition)?, &definition))
        });
        let support = match document {
            Some(document) => {
                let chains = |literal: &Literal| {
                    let chains = Chains::of(dataset, document.id, literal)?;
                    Some(Proved { literal: notation.literal(literal.ty, &literal.class), chains })
                };
                let parts = iproduct!(dataset.relations(), clause.body.components());
                let bindings = parts.filter_map(|(relations, part)| {
                    Some(notation.instance(
                        part,
                        &relations.prove(part, document.id)?,
                        &relations.database,
                    ))
                });
                Support::Proofs {
                    bindings: bindings.concat(),
                    proofs: clause.body.literals().iter().filter_map(chains).collect(),
                }
            }
            None => {
                let named = |ids: Vec<DocumentId>| {
                    ids.into_iter().map(|id| Named::new(dataset.document(id), knowns)).collect()
                };
                let (likes, dislikes) = dataset.covered(self.user, &clause.body);
                Support::Examples { likes: named(likes), dislikes: named(dislikes) }
            }
        };
        Reason {
            clause: notation.clause(self.user, clause),
            weight: clause.weight,
            borrowed: clause.borrowed,
            invented: invented.collect(),
            support,
        }
    }
}

impl Explanation<'_> {
    /// For people to read, with at most so many likes and dislikes under each clause.
    pub fn text(&self, shown: usize) -> String {
        let Self { user, bias, judged, clauses } = self;
        let number = count(clauses.len(), "clause");
        let mut lines = match judged {
            Some(Judged { document, score, verdict }) => vec![
                document.to_string(),
                format!(
                    "{user}: verdict {verdict}, score {score:.3}, from the bias {bias} and {number}"
                ),
            ],
            None => vec![format!("{user}: the bias {bias} and {number}")],
        };
        for Reason { clause, borrowed, invented, support, .. } in clauses {
            lines.push(format!("\n{clause}"));
            lines.extend(invented.iter().cloned());
            lines.extend(
                borrowed.then(|| "  rests mostly on examples borrowed from other users".into()),
            );
            match support {
                Support::Proofs { proofs, bindings } => {
                    lines.extend(bindings.iter().map(|goal| format!("  {goal}")));
                    for Proved { literal, chains: Chains { types, categories, derived } } in proofs
                    {
                        let source =
                            if *derived { ", derived by the background rules" } else { "" };
                        lines.push(format!("  {literal}{source}"));
                        let chains = [("type", types), ("category", categories)];
                        let chains = chains.into_iter().filter(|(_, chain)| !chain.is_empty());
                        lines.extend(
                            chains
                                .map(|(kind, chain)| format!("    {kind}: {}", chain.join(" < "))),
                        );
                    }
                }
                Support::Examples { likes, dislikes } => {
                    lines.push(format!(
                        "  covers {}, {}",
                        count(likes.len(), "like"),
                        count(dislikes.len(), "dislike")
                    ));
                    for (sign, examples) in [('+', likes), ('-', dislikes)] {
                        lines
                            .extend(examples.iter().take(shown).map(|e| format!("    {sign} {e}")));
                        if let Some(more @ 1..) = examples.len().checked_sub(shown) {
                            lines.push(format!("    {sign} and {more} more"));
                        }
                    }
                }
            }
        }
        lines.join("\n") + "\n"
    }
}

impl<'a> Named<'a> {
    fn new(Document { id, name, title, .. }: Document<'a>, knowns: &Knowns) -> Self {
        Self { document: name, title, known: knowns.get(&id).copied() }
    }
}

impl std::fmt::Display for Named<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(format!("{}  {}", self.document, self.title).trim_end())?;
        let Some(Known { knowledge, prior }) = self.known else {
            return Ok(());
        };
        let prior = prior.map(|prior| format!(", prior {prior:.2}")).unwrap_or_default();
        write!(f, "  (knowledge {knowledge:.2}{prior})")
    }
}
