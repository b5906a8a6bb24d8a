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
    /// Show the options and the data of Scree's own systems
    #[arg(long)]
    internals: bool,
    /// Label each edge of a drawing with the data that it carries
    #[arg(long)]
    edge_data: bool,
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
    let graph = schedule.graph().render().internals(options.internals).edge_data(options.edge_data);
    let text = match options.format {
        Format::Text => graph.to_text(),
        Format::Dot => graph.to_dot(),
        Format::Mermaid => graph.to_mermaid(),
    };
    Ok(writeln!(io::stdout(), "{}", text.trim_end())?)
}
