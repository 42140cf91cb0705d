//! What the tests share: datasets, scratch folders and runs of the command.

use std::collections::HashMap;
use std::fs;
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use itertools::Itertools;
use oyster::dataset::Dataset;
use oyster::experiment::World;
use oyster::formats::DatasetFiles;
use oyster::learn::Learner;
use oyster::model::{Model, Policy};
use oyster::prolog::Notation;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The dataset in a folder, named from the project's root.
pub fn dataset(folder: &str) -> Dataset {
    DatasetFiles::in_folder(&root().join(folder)).unwrap().read(&mut Vec::new()).unwrap()
}

/// The same cases in every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The default learner without the Prolog check, which has tests of its own.
pub fn unchecked() -> Learner {
    Learner { check: None, ..Learner::default() }
}

/// A user's clauses as `head: body`, sorted.
pub fn clauses(model: &Model, dataset: &Dataset, user: &str) -> Vec<String> {
    let notation = Notation::new(dataset.ontology(), model);
    let clauses = model.user(user).unwrap().clauses.iter();
    clauses.map(|c| format!("{}: {}", c.head, notation.body(&c.body))).sorted().collect()
}

/// The share of all test labels that the model gets wrong.
pub fn test_error(model: &Model, world: &World) -> f64 {
    let wrong = world.test.iter().flat_map(|(user, labels)| {
        let model = model.user(user).unwrap();
        labels.iter().map(|label| {
            let facts = world.dataset.document(label.document).facts;
            model.judge(world.dataset.ontology(), facts).verdict(Policy::default()) != label.liked
        })
    });
    let wrong = wrong.collect_vec();
    wrong.iter().filter(|&&wrong| wrong).count() as f64 / wrong.len() as f64
}

/// The project's files of one kind below a folder.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = walkdir::WalkDir::new(root().join(folder))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).sorted().collect()
}

/// A folder to run the command in. `fixtures/` and `../shared` in arguments are the project's.
pub struct Scratch(TempDir);

/// A finished process.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `oyster` with arguments that spaces separate, except within double quotes.
    pub fn command(&self, line: &str) -> Command {
        let pieces = line.split('"').zip([false, true].into_iter().cycle());
        let words = pieces.flat_map(|(piece, is_quoted)| match is_quoted {
            true => vec![piece],
            false => piece.split_whitespace().collect(),
        });
        let mut command = self.program(env!("CARGO_BIN_EXE_oyster"));
        for word in words {
            match word.starts_with("fixtures/") || word.starts_with("../shared") {
                true => command.arg(root().join(word)),
                false => command.arg(word),
            };
        }
        command
    }

    pub fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command.current_dir(self.0.path());
        command
    }

    /// Runs `oyster`, which must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> Run {
        let run = Run::of(&mut self.command(line));
        assert_eq!(run.status, Some(0), "oyster {line}\n{}", run.err);
        run
    }

    /// Runs `oyster`, which must refuse its input with a message that has all of `parts`.
    #[track_caller]
    pub fn refuses(&self, line: &str, parts: &[&str]) {
        let run = Run::of(&mut self.command(line));
        assert_eq!(run.status, Some(1), "oyster {line}\n{}", run.err);
        assert_has(&run.err, parts);
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
    }

    pub fn rows(&self) -> Vec<HashMap<&str, &str>> {
        rows(&self.out)
    }
}

/// The rows of a TSV text, by column.
pub fn rows(text: &str) -> Vec<HashMap<&str, &str>> {
    let mut lines = text.lines().map(|line| line.split('\t'));
    let header = lines.next().unwrap();
    lines.map(|cells| header.clone().zip(cells).collect()).collect()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// A process that is stopped when the test ends.
pub struct Daemon(pub Child);

impl Daemon {
    /// Starts a server on a free port of the loopback address, and waits until it listens.
    pub fn listening(command: impl FnOnce(u16) -> Command) -> (Self, String) {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut command = command(address.port());
        let mut daemon = Self(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        eventually(|| {
            assert!(daemon.0.try_wait().unwrap().is_none(), "{command:?} has ended");
            TcpStream::connect(address).is_ok()
        });
        (daemon, format!("http://{address}"))
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Waits, for far longer than it should take, until something holds.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let held = (0..6_000).any(|_| {
        holds() || {
            std::thread::sleep(Duration::from_millis(20));
            false
        }
    });
    assert!(held, "it never came to hold");
}
