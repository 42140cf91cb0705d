//! Further classifications, derived by a researcher's own Prolog rules.

use std::time::Duration;

use itertools::Itertools;
use scryer_prolog::Term;

use super::atom::integer_or_atom;
use super::engine::{Bindings, Engine, EngineError};
use crate::dataset::{Dataset, Document, Relations};
use crate::logic::Ontology;
use crate::taxonomy::{Concept, TOP, Taxonomy, Unknown};

const DRIVER: &str = include_str!("../../prolog/background.pl");

/// Rules that define `derived(Document, Type$Category)`. They are run, so trust them as any program.
#[derive(Clone, Debug)]
pub struct Background {
    /// The Prolog text.
    pub rules: String,
    /// The most inferences for one document.
    pub inferences: u32,
}

/// Why the rules gave no result.
#[derive(Debug, thiserror::Error)]
pub enum BackgroundError {
    /// The text is no Prolog.
    #[error("syntax error in clause {clause}{}: {reason}", line.map(|n| format!(", which ends near line {n}")).unwrap_or_default())]
    Syntax {
        /// The clause's position, from 1.
        clause: usize,
        /// Where the engine stopped reading, if it says.
        line: Option<usize>,
        /// The engine's name for the mistake.
        reason: String,
    },
    /// A clause or directive cannot be added.
    #[error("clause {0} cannot be loaded: {1}")]
    Load(usize, String),
    /// The rules raised an exception.
    #[error("the rules raised {1} on document '{0}'")]
    Exception(String, String),
    /// The rules reached the limit.
    #[error("the rules did not finish within {1} inferences on document '{0}'; do they loop?")]
    Loop(String, u32),
    /// The rules have no effect, which is seldom meant.
    #[error("the rules derive nothing; they should define derived(Document, Type$Category)")]
    Nothing,
    /// A derived label names several concepts.
    #[error(transparent)]
    Ambiguous(#[from] Unknown),
    /// The engine gave no answer.
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl Background {
    /// The default limit, which takes the engine about half a second.
    pub const INFERENCES: u32 = 5_000_000;

    /// The dataset with what the rules derive. A name that it lacks becomes a concept under the top.
    pub fn apply(&self, dataset: &Dataset) -> Result<Dataset, BackgroundError> {
        let engine = self.load(dataset)?;
        let mut derived = Vec::new();
        for document in dataset.documents() {
            derived.extend(self.derive(&engine, document)?.into_iter().map(|f| (document.id, f)));
        }
        if derived.is_empty() {
            return Err(BackgroundError::Nothing);
        }
        let Ontology { types, categories } = dataset.ontology();
        let mut extended = dataset.over(Ontology {
            types: with_names(types, derived.iter().map(|(_, [ty, _])| ty))?,
            categories: with_names(categories, derived.iter().map(|(_, [_, category])| category))?,
        });
        for (document, [ty, category]) in &derived {
            let fact = extended.ontology().fact(ty, category)?;
            extended.derive(*document, fact);
        }
        dataset.relations().iter().for_each(|own| extended.relate(Relations::clone(own)));
        Ok(extended)
    }

    fn load(&self, dataset: &Dataset) -> Result<Engine, BackgroundError> {
        // The limit does not count arithmetic on huge integers.
        let patience = Duration::from_secs(30 + u64::from(self.inferences) / 1_000_000);
        let program = DRIVER.to_owned() + &facts(dataset, self.rules.contains("a_CxT"));
        // The engine takes spaces before the end of a text for a broken term.
        let input =
            format!("{}\nend_of_file.\n", self.rules.replace("\r\n", "\n").replace('\r', "\n"));
        let engine = Engine::consult(program, input)?.waiting(patience);
        for clause in 1.. {
            let answers = engine.ask("oyster_load(Outcome, Text).".into())?;
            let [outcome, text] =
                ["Outcome", "Text"].map(|v| answers.first().map_or("", |a| atom(a, v)));
            match outcome {
                "more" => {}
                "end" => break,
                _ => return Err(load_error(clause, text)),
            }
        }
        Ok(engine)
    }

    fn derive(
        &self,
        engine: &Engine,
        document: Document,
    ) -> Result<Vec<[String; 2]>, BackgroundError> {
        let (name, limit) = (integer_or_atom(document.name), self.inferences);
        let mut facts = Vec::new();
        for answer in
            engine.ask(format!("oyster_derive({name}, {limit}, Outcome, Text, Category)."))?
        {
            let [text, category] = ["Text", "Category"].map(|v| atom(&answer, v).to_owned());
            match atom(&answer, "Outcome") {
                "fact" => facts.push([text, category]),
                "end" => return Ok(facts),
                "loop" => return Err(BackgroundError::Loop(document.name.to_owned(), limit)),
                "error" => return Err(BackgroundError::Exception(document.name.to_owned(), text)),
                _ => break,
            }
        }
        Err(BackgroundError::Exception(document.name.to_owned(), "halt".into()))
    }
}

fn atom<'a>(answer: &'a Bindings, variable: &str) -> &'a str {
    if let Some(Term::Atom(name)) = answer.get(variable) { name } else { "" }
}

/// The engine writes a syntax error as `error(syntax_error(Reason),read_term/3:Line)`.
fn load_error(clause: usize, text: &str) -> BackgroundError {
    let Some((reason, place)) =
        text.strip_prefix("error(syntax_error(").and_then(|rest| rest.split_once(')'))
    else {
        return BackgroundError::Load(clause, text.to_owned());
    };
    let line = place.rsplit_once(':').and_then(|(_, line)| line.trim_end_matches(')').parse().ok());
    BackgroundError::Syntax {
        clause,
        line: line.filter(|&line| line > 0),
        reason: reason.replace('_', " "),
    }
}

/// What the rules may ask about. The taxonomies take long to load, and only `a_CxT/2` needs them.
fn facts(dataset: &Dataset, with_order: bool) -> String {
    let Ontology { types, categories } = dataset.ontology();
    let documents = dataset.documents().map(|document| {
        let ids = document.facts.iter().map(|f| [types.id(f.ty), categories.id(f.category)]);
        let facts = ids.map(|ids| ids.map(integer_or_atom).join("$")).format(", ");
        format!("oyster_document({}, [{facts}]).\n", integer_or_atom(document.name))
    });
    let mut text: String = documents.collect();
    if with_order {
        text.extend(
            order(types).chain(order(categories)).chain(labels(types)).chain(labels(categories)),
        );
    }
    text
}

fn order<C: Concept>(taxonomy: &Taxonomy<C>) -> impl Iterator<Item = String> {
    taxonomy.concepts().map(|concept| {
        let below = taxonomy.descendants(concept).into_iter().map(|c| (c.index(), c.index()));
        let ranges =
            below.coalesce(|a, b| if a.1 + 1 == b.0 { Ok((a.0, b.1)) } else { Err((a, b)) });
        let ranges = ranges.map(|(first, last)| format!("{first}-{last}")).format(", ");
        let id = integer_or_atom(taxonomy.id(concept));
        format!("oyster_concept({id}, {}, {}, [{ranges}]).\n", C::KIND, concept.index())
    })
}

fn labels<C: Concept>(taxonomy: &Taxonomy<C>) -> impl Iterator<Item = String> {
    let names = taxonomy.concepts().map(|concept| [taxonomy.name(concept), taxonomy.id(concept)]);
    let labelled = names.filter(|[name, id]| name != id).map(|names| names.map(integer_or_atom));
    labelled.map(|[label, id]| format!("oyster_label({label}, {}, {id}).\n", C::KIND))
}

fn with_names<'a, C: Concept>(
    taxonomy: &Taxonomy<C>,
    names: impl Iterator<Item = &'a String>,
) -> Result<Taxonomy<C>, Unknown> {
    let mut builder = taxonomy.to_builder();
    for name in names.unique().filter(|name| taxonomy.get(name).is_none()) {
        if taxonomy.is_ambiguous(name) {
            taxonomy.find(name)?;
        }
        builder.edge(name, TOP);
    }
    Ok(builder.build().expect("edges to the top form no cycle"))
}
