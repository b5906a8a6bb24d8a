//! `scree graph`.

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use scree_physics::d3::prelude::*;

use crate::error::Result;

#[derive(Args)]
pub struct Options {
    /// How to write the graph
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// An indented tree
    Text,
    /// For Graphviz
    Dot,
    /// A Mermaid flowchart
    Mermaid,
}

/// Both dimensions have the same graph.
pub fn print(options: &Options, settings: Settings) -> Result {
    let schedule = Schedule::builder().add(Physics::new(settings)).build()?;
    let text = match options.format {
        Format::Text => schedule.graph().to_text(),
        Format::Dot => schedule.graph().to_dot(),
        Format::Mermaid => schedule.graph().to_mermaid(),
    };
    Ok(writeln!(io::stdout(), "{}", text.trim_end())?)
}
