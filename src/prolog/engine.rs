//! Scryer Prolog on a thread of its own.
//!
//! Scryer aborts the process on a query after a failed consult, and on terms too long for its
//! stack. So it only ever consults text that this crate generated, and is asked `true` first.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use scryer_prolog::{InputStreamConfig, LeafAnswer, Machine, MachineBuilder, StreamConfig, Term};

/// Longer lists in a query overflow Scryer's stack.
pub(super) const ITEMS_PER_QUERY: usize = 1_000;
const STACK_BYTES: usize = 256 << 20;

/// The embedded Prolog could not answer.
#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    /// The system refused its thread.
    #[error("cannot start the embedded Prolog: {0}")]
    Start(#[from] std::io::Error),
    /// It raised an exception, or gave an answer of the wrong form.
    #[error("the embedded Prolog failed: {0}")]
    Exception(String),
    /// Its thread ended.
    #[error("the embedded Prolog stopped unexpectedly")]
    Stopped,
    /// A query took too long.
    #[error("the embedded Prolog gave no answer within {} s", .0.as_secs())]
    Timeout(Duration),
}

/// One solution.
pub(super) type Bindings = BTreeMap<String, Term>;
type Answers = Vec<Bindings>;

/// A machine that has consulted one program. Dropping it frees the machine.
pub(super) struct Engine {
    queries: Sender<String>,
    answers: Receiver<Result<Answers, EngineError>>,
    patience: Duration,
}

/// Machines that have started and wait for a program, with the process whose threads they are.
static SPARES: Mutex<(u32, Vec<Engine>)> = Mutex::new((0, Vec::new()));

fn with_spares<T>(work: impl FnOnce(&mut Vec<Engine>) -> T) -> T {
    let (process, spares) = &mut *SPARES.lock().unwrap_or_else(PoisonError::into_inner);
    // A forked process has none of its parent's threads.
    if std::mem::replace(process, std::process::id()) != *process {
        spares.clear();
    }
    work(spares)
}

/// Starts a machine now, so that a check need not wait the tenth of a second that this takes.
pub(crate) fn warm_up() {
    with_spares(|spares| {
        spares.extend(spares.is_empty().then(|| Engine::start(String::new()).ok()).flatten())
    });
}

impl Engine {
    /// `input` is what the program can read from `user_input`.
    pub fn consult(program: String, input: String) -> Result<Self, EngineError> {
        let spare = input.is_empty().then(|| with_spares(Vec::pop)).flatten();
        let engine = spare.map_or_else(|| Self::start(input), Ok)?;
        engine.queries.send(program).map_err(|_| EngineError::Stopped)?;
        engine.ask("true.".into())?;
        Ok(engine)
    }

    /// The first message to it is its program.
    fn start(input: String) -> Result<Self, EngineError> {
        let (queries, inbox) = channel::<String>();
        let (outbox, answers) = channel();
        let thread = std::thread::Builder::new().name("prolog".into());
        thread.stack_size(STACK_BYTES).spawn(move || {
            let streams =
                StreamConfig::in_memory().with_user_input(InputStreamConfig::string(input));
            let mut machine = MachineBuilder::default().with_streams(streams).build();
            let Ok(program) = inbox.recv() else { return };
            machine.consult_module_string("user", program);
            for query in inbox {
                let result = solve(&mut machine, query);
                let is_sound = result.is_ok();
                if outbox.send(result).is_err() || !is_sound {
                    break;
                }
            }
        })?;
        Ok(Self { queries, answers, patience: Duration::MAX })
    }

    /// Makes it give up on a query after this time. Nothing can stop the query itself.
    pub fn waiting(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Runs a query that binds `Covers` to a 1 and then a 1 or a 0 for each of `count` cases.
    pub fn digits(&self, query: String, count: usize) -> Result<Vec<bool>, EngineError> {
        match self.ask(query)?.first().and_then(|own| own.get("Covers")) {
            Some(Term::Integer(digits))
                if let digits = digits.to_string()
                    && digits.len() == count + 1 =>
            {
                Ok(digits.bytes().skip(1).map(|digit| digit == b'1').collect())
            }
            other => Err(EngineError::Exception(format!("{other:?}"))),
        }
    }

    pub fn ask(&self, query: String) -> Result<Answers, EngineError> {
        self.queries.send(query).map_err(|_| EngineError::Stopped)?;
        self.answers.recv_timeout(self.patience).map_err(|error| match error {
            RecvTimeoutError::Timeout => EngineError::Timeout(self.patience),
            RecvTimeoutError::Disconnected => EngineError::Stopped,
        })?
    }
}

fn solve(machine: &mut Machine, query: String) -> Result<Answers, EngineError> {
    let answers = machine.run_query(query).filter_map(|answer| match answer {
        Ok(LeafAnswer::LeafAnswer { bindings, .. }) => Some(Ok(bindings)),
        Ok(LeafAnswer::True | LeafAnswer::False) => None,
        Ok(LeafAnswer::Exception(ball)) | Err(ball) => {
            Some(Err(EngineError::Exception(format!("{ball:?}"))))
        }
    });
    answers.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_does_not_load_is_an_error() {
        let result = Engine::consult("p(1). q(".into(), String::new());
        assert!(matches!(result, Err(EngineError::Exception(_))));
    }

    #[test]
    fn solutions_come_back_in_order() {
        let engine = Engine::consult("p(1). p(2).\n".into(), String::new()).unwrap();
        let answers = engine.ask("p(X).".into()).unwrap();
        let values: Vec<_> = answers.iter().map(|a| a["X"].clone()).collect();
        assert_eq!(values, [Term::integer(1), Term::integer(2)]);
    }
}
