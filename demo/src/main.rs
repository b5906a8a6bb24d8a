//! The `scree` command.

mod check;
mod graph;
mod input;
mod run;
mod samples;

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs, checks and shows Scree scenes.
#[derive(Parser)]
#[command(name = "scree", version, after_help = samples::listing())]
struct Arguments {
    /// The settings [default: config/physics.toml if it exists, else the built-in ones]
    #[arg(long, global = true, value_name = "FILE")]
    settings: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate a scene with no window, and print a summary
    Run(run::Options),
    /// Print the order in which the systems run
    Graph(graph::Options),
    /// Validate settings or scenes, and print the values in force
    Check(check::Options),
}

fn main() -> ExitCode {
    // Bad usage ends here, with status 2.
    let arguments = Arguments::parse();
    let filter = EnvFilter::builder().with_default_directive(LevelFilter::WARN.into());
    tracing_subscriber::fmt()
        .with_env_filter(filter.from_env_lossy())
        .with_writer(io::stderr)
        .init();

    match execute(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has all that they wanted.
        Err(error) if is_broken_pipe(&*error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn execute(arguments: &Arguments) -> Result {
    let settings = input::settings(arguments.settings.as_deref())?;
    match &arguments.command {
        Command::Run(options) => run::run(options, &settings),
        Command::Graph(options) => graph::print(options, settings),
        Command::Check(options) => check::check(options, &settings),
    }
}

fn is_broken_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
