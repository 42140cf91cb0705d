//! Answers calls of a task's rules.

use std::time::Duration;

use itertools::Itertools;
use scryer_prolog::Term;

use super::engine::{Engine, EngineError};

const DRIVER: &str = include_str!("../../prolog/oracle.pl");

/// Each answer takes longer the longer its query is.
const CALLS_PER_QUERY: usize = 100;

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
    /// `program` must be our own text, and call nothing with an effect. It defines `goal/2`, which
    /// gives the goal that a ground call stands for.
    pub fn new(program: String, inferences: u32) -> Result<Self, EngineError> {
        // The limit does not count arithmetic on huge integers.
        let patience = Duration::from_secs(60 + u64::from(inferences) / 100_000);
        let engine = Engine::consult(format!("{DRIVER}\n{program}"), String::new())?;
        Ok(Self { engine: engine.waiting(patience), inferences })
    }

    pub fn ask(&self, calls: &[String]) -> Result<Vec<Outcome>, EngineError> {
        let mut outcomes = Vec::new();
        for calls in calls.chunks(CALLS_PER_QUERY) {
            let query =
                format!("outcome([{}], {}, Outcome).", calls.iter().format(","), self.inferences);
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
