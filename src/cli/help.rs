//! Lists the commands by job, which clap cannot.

use clap::Command;
use itertools::{Itertools, chain};

const JOBS: [(&str, &[&str]); 6] = [
    ("Look at data", &["example", "inspect", "taxonomy"]),
    ("Learn and apply a model", &["learn", "predict", "export"]),
    ("Read and edit a model", &["clauses", "explain", "check", "diff", "inventions", "edit"]),
    ("Run experiments", &["evaluate", "split", "generate", "experiment"]),
    ("Study users", &["groups", "refine", "knowledge", "ask"]),
    ("Work with texts and the web", &["classify", "bootstrap", "search"]),
];

/// Puts those lists in the place of the flat one. A command of no job comes last.
pub fn by_job(command: Command) -> Command {
    let bold = command.get_styles().get_header();
    let listed = JOBS.iter().flat_map(|job| job.1).copied().collect_vec();
    let others = command.get_subcommands().map(Command::get_name);
    let others = others.filter(|name| !listed.contains(name)).collect_vec();
    let line =
        |own: &Command| format!("  {:12} {}\n", own.get_name(), own.get_about().iter().join(""));
    let list = |(job, names): (&str, &[&str])| {
        let commands = names.iter().filter_map(|name| command.find_subcommand(name));
        format!("{bold}{job}:{bold:#}\n{}", commands.map(line).join(""))
    };
    let lists = chain(JOBS, [("Other", &others[..])]).map(list).join("\n");
    let options = format!("{bold}Options:{bold:#}\n{{options}}{{after-help}}");
    command.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{lists}\n{options}"))
}
