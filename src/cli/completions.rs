//! `oyster completions`

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;

use super::output::print;

/// Print a script that completes commands and options in your shell
#[derive(Args)]
#[command(after_help = "Examples:
  oyster completions bash > ~/.local/share/bash-completion/completions/oyster")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut oyster: Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut oyster, "oyster", &mut script);
        print(&String::from_utf8(script)?)
    }
}
