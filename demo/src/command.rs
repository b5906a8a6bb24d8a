//! The command line.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use crate::error::{self, Result};
#[cfg(feature = "window")]
use crate::view;
use crate::{check, graph, input, run, samples};

/// Runs, checks and shows Scree scenes.
#[derive(Parser)]
#[command(name = "scree", version, after_help = samples::listing())]
struct Arguments {
    /// The settings [default: config/physics.toml if it exists, else the built-in ones]
    #[arg(long, global = true, value_name = "FILE")]
    settings: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Show a scene in a window; this is what `scree` alone does
    #[cfg(feature = "window")]
    View(view::DesktopOptions),
    /// Simulate a scene with no window, and print a summary
    Run(run::Options),
    /// Print the order in which the systems run
    Graph(graph::Options),
    /// Validate settings or scenes, and print the values in force
    Check(check::Options),
}

pub fn main() -> ExitCode {
    // Bad usage ends here, with status 2.
    let arguments = Arguments::parse();
    // The graphics drivers warn of things that a user can do nothing about.
    let filter = std::env::var("RUST_LOG").unwrap_or("warn,wgpu_hal=error".to_owned());
    tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::new(filter))
        .with_ansi(false)
        .with_writer(io::stderr)
        .init();

    match execute(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has all that they wanted.
        Err(error) if is_broken_pipe(&*error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{}", error::lines(&*error).join("\n"));
            ExitCode::FAILURE
        }
    }
}

fn execute(arguments: &Arguments) -> Result {
    let file = arguments.settings.as_deref();
    let settings = input::settings(file)?;
    match &arguments.command {
        #[cfg(feature = "window")]
        None => view::view(&view::DesktopOptions::default(), file),
        #[cfg(not(feature = "window"))]
        None => Ok(<Arguments as clap::CommandFactory>::command().print_help()?),
        #[cfg(feature = "window")]
        Some(Command::View(options)) => view::view(options, file),
        Some(Command::Run(options)) => run::run(options, &settings),
        Some(Command::Graph(options)) => graph::print(options, settings),
        Some(Command::Check(options)) => check::check(options, &settings),
    }
}

fn is_broken_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
