//! Answers calls of a task's rules.

use std::time::Duration;

use itertools::Itertools;
use scryer_prolog::Term;

use super::engine::{Engine, EngineError, ITEMS_PER_QUERY};

const DRIVER: &str = include_str!("../../prolog/oracle.pl");

pub(crate) struct Oracle {
    engine: Engine,
    inferences: u32,
}

pub(crate) enum Outcome {
    /// The arguments of a goal that was proved.
    Answer(Vec<Term>),
    /// A goal raised an exception, or left a variable unbound.
    Error,
    /// A goal reached the limit, and those after it were not tried.
    Loop,
}

impl Oracle {
    /// `program` must be our own text, and call nothing with an effect.
    pub fn new(program: String, inferences: u32) -> Result<Self, EngineError> {
        // The limit does not count arithmetic on huge integers.
        let patience = Duration::from_secs(60 + u64::from(inferences) / 100_000);
        let engine = Engine::consult(format!("{DRIVER}\n{program}"), String::new())?;
        Ok(Self { engine: engine.waiting(patience), inferences })
    }

    pub fn ask(&self, goals: &[String]) -> Result<Vec<Outcome>, EngineError> {
        let mut outcomes = Vec::new();
        for goals in goals.chunks(ITEMS_PER_QUERY) {
            let query =
                format!("outcome([{}], {}, Outcome).", goals.iter().format(","), self.inferences);
            outcomes.extend(self.engine.ask(query)?.into_iter().map(|mut answer| {
                match answer.remove("Outcome") {
                    Some(Term::Compound(_, mut instance)) => match instance.pop() {
                        Some(Term::Compound(_, arguments)) => Outcome::Answer(arguments),
                        _ => Outcome::Answer(Vec::new()),
                    },
                    Some(Term::Atom(name)) if name == "loop" => Outcome::Loop,
                    _ => Outcome::Error,
                }
            }));
            if let Some(Outcome::Loop) = outcomes.last() {
                break;
            }
        }
        Ok(outcomes)
    }
}
