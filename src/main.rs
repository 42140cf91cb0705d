//! The `oyster` command.

fn main() -> std::process::ExitCode {
    oyster::cli::main()
}
