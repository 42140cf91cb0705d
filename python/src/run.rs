//! Long work: off the interpreter's thread, with progress, and open to Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use oyster::dataset::Target;
use oyster::formats::Rule;
use oyster::induce::{Operator, Round};
use oyster::learn::{Ablation, Ablations, Check, Progress};
use oyster::{Body, Cancellation, Learner, Settings};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use serde::Deserialize;

use crate::invalid;

const POLL: Duration = Duration::from_millis(50);
/// Progress is shown after so long, and again as often.
const QUIET: Duration = Duration::from_secs(3);

#[derive(Deserialize)]
pub struct Options {
    settings: Settings,
    check: Check,
    without: Vec<Ablation>,
    users: Vec<String>,
    threads: usize,
}

/// How to learn.
#[pyclass(frozen, module = "oyster._native")]
pub struct Run {
    options: Options,
    operators: Vec<Arc<Py<PyAny>>>,
    progress: Option<Py<PyAny>>,
}

#[pymethods]
impl Run {
    #[new]
    fn new(
        options: &str,
        operators: Vec<Py<PyAny>>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let options = serde_json::from_str(options)
            .map_err(|own| invalid(own.to_string().split(" at line").next().unwrap_or_default()))?;
        Ok(Self { options, operators: operators.into_iter().map(Arc::new).collect(), progress })
    }
}

impl Run {
    pub fn ablations(&self) -> Ablations {
        Ablations { without: self.options.without.clone() }
    }

    /// Gives `work` the learner, on threads of its own, so that a forked process has some too.
    pub fn perform<T: Send + 'static>(
        &self,
        py: Python,
        target: Option<&Target>,
        work: impl FnOnce(Learner) -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        let (latest, failure, cancellation) =
            (Arc::new(Mutex::new(None)), Arc::default(), Cancellation::switch());
        let reported = latest.clone();
        let mut learner = Learner {
            users: self.options.users.clone(),
            check: self.options.check.extent(),
            progress: Arc::new(move |own| *locked(&reported) = Some(own)),
            cancellation,
            ..self.ablations().restrict(self.options.settings.learner().map_err(invalid)?)
        };
        let operators = self.operators.iter().map(|function| {
            let (function, target, failure) =
                (function.clone(), target.cloned(), Arc::clone(&failure));
            Arc::new(Function { function, target, failure, cancellation }) as Arc<dyn Operator>
        });
        learner.strategy.operators.splice(..0, operators);

        // A panic drops the sender, which ends the waiting.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.options.threads).panic_handler(drop);
        let (pool, (sender, mut receiver)) = (pool.build().map_err(invalid)?, channel());
        pool.spawn(move || _ = sender.send(work(learner)));
        let mut shown = Instant::now();
        loop {
            let receiver = &mut receiver;
            match py.detach(move || receiver.recv_timeout(POLL)) {
                Ok(result) => return locked(&failure).take().map_or(result, Err),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("learning stopped on a fault in oyster"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            let progress = (*locked(&latest)).filter(|_| shown.elapsed() >= QUIET);
            let result = py.check_signals().and_then(|()| match (&self.progress, progress) {
                (Some(show), Some(Progress { stage, done, total })) => {
                    shown = Instant::now();
                    show.call1(py, (stage, done, total)).map(drop)
                }
                _ => Ok(()),
            });
            result.inspect_err(|_| cancellation.cancel())?;
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An operator that is a Python function from a clause's text to another, or to `None`.
struct Function {
    function: Arc<Py<PyAny>>,
    target: Option<Target>,
    /// The first exception, which ends the run.
    failure: Arc<Mutex<Option<PyErr>>>,
    cancellation: Cancellation,
}

impl Operator for Function {
    fn name(&self) -> &'static str {
        "python"
    }

    fn generalize(&self, body: &Body, round: &mut Round) -> Option<Body> {
        let text = Rule { target: self.target.clone(), body: body.clone() }.text(round.ontology());
        let answer = Python::try_attach(|py| {
            self.function.call1(py, (text,))?.extract::<Option<String>>(py)
        })?;
        let rule = answer
            .transpose()?
            .and_then(|own| Rule::parse(&own, round.ontology()).map_err(invalid));
        let fail = |error| {
            locked(&self.failure).get_or_insert(error);
            self.cancellation.cancel();
        };
        Some(rule.map_err(fail).ok()?.body)
    }
}
