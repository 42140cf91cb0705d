//! The command line: one thin file a command.

mod ask;
mod bootstrap;
mod check;
mod classify;
mod clauses;
mod completions;
mod contender;
mod destination;
mod diff;
mod edit;
mod evaluate;
mod example;
mod experiment;
mod explain;
mod export;
mod generate;
mod groups;
mod help;
mod input;
mod inspect;
mod inventions;
mod knowledge;
mod learn;
mod options;
mod output;
mod predict;
mod progress;
mod protocol;
mod reading;
mod refine;
mod search;
mod split;
mod summary;
mod table;
mod taxonomy;
mod verdicts;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
pub use options::read_data;
use output::say;

/// Learns readable Horn clauses from relational tasks, tables, and documents that people liked.
#[derive(Parser)]
#[command(name = "oyster", version, max_term_width = 100)]
#[command(after_help = "Examples:
  oyster example fixtures/library
  oyster learn fixtures/library -o model.pl
  oyster predict model.pl fixtures/library --user ann
  oyster export model.pl fixtures/library --to prolog --with-documents")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Threads to work on; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", display_order = 1000)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    Example(example::Example),
    Inspect(inspect::Inspect),
    Taxonomy(taxonomy::TaxonomyCommand),
    Learn(learn::Learn),
    Predict(predict::Predict),
    Explain(explain::Explain),
    Clauses(clauses::Clauses),
    Check(check::Check),
    Export(export::Export),
    Diff(diff::Diff),
    Inventions(inventions::Inventions),
    Groups(groups::Groups),
    Refine(refine::Refine),
    Knowledge(knowledge::KnowledgeCommand),
    Ask(ask::Ask),
    Classify(classify::Classify),
    Bootstrap(bootstrap::Bootstrap),
    Search(search::Search),
    Edit(edit::Edit),
    Generate(generate::Generate),
    Split(split::SplitCommand),
    Evaluate(evaluate::Evaluate),
    Experiment(experiment::Experiment),
    Completions(completions::Completions),
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    ExitCode::from(main_with(std::env::args_os()))
}

/// Runs a command line that starts with the program's name, and returns the exit status.
pub fn main_with(words: impl IntoIterator<Item = OsString>) -> u8 {
    let matches = help::by_job(Cli::command()).get_matches_from(words);
    match run(Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())) {
        Err(error) if !is_closed_pipe(&error) => {
            say!("error: {error:#}");
            1
        }
        _ => 0,
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    let threads = cli.threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    #[cfg(unix)]
    destination::defer_interrupts()?;
    match cli.command {
        Command::Example(command) => command.run(),
        Command::Inspect(command) => command.run(),
        Command::Taxonomy(command) => command.run(),
        Command::Learn(command) => command.run(),
        Command::Predict(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Clauses(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Diff(command) => command.run(),
        Command::Inventions(command) => command.run(),
        Command::Groups(command) => command.run(),
        Command::Refine(command) => command.run(),
        Command::Knowledge(command) => command.run(),
        Command::Ask(command) => command.run(),
        Command::Classify(command) => command.run(),
        Command::Bootstrap(command) => command.run(),
        Command::Search(command) => command.run(),
        Command::Edit(command) => command.run(),
        Command::Generate(command) => command.run(),
        Command::Split(command) => command.run(),
        Command::Evaluate(command) => command.run(),
        Command::Experiment(command) => command.run(),
        Command::Completions(command) => command.run(Cli::command()),
    }
}

/// The reader has seen enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    (error.downcast_ref::<std::io::Error>()).is_some_and(|e| e.kind() == ErrorKind::BrokenPipe)
}
