//! Sorting, diagnosing and drawing the order. Everything here works on plain declarations.
//!
//! Groups make a tree. Every constraint becomes an edge between two siblings, by lifting its ends
//! to their common ancestor, and then each group is sorted on its own.

mod access;
mod ambiguity;
mod checks;
mod cycle;
mod declaration;
mod edges;
mod explain;
mod label;
mod link;
mod problem;
mod render;
mod report;
mod sort;
mod sorted;
mod tree;
mod view;

pub(crate) use access::{Access, Claim, Data};
pub use ambiguity::Ambiguity;
pub use declaration::Side;
pub(crate) use declaration::{At, Declaration, Home, Location, Mention};
use edges::{Cause, Edge, EdgeId, Edges};
pub use explain::Explanation;
pub use label::{GroupTarget, Label, Target};
pub(crate) use label::{TypeKey, short_name};
pub use link::Link;
pub(crate) use problem::Problems;
pub use problem::{BuildError, Problem, ProblemKind};
pub use report::{ImpliedEdge, Report};
pub use sorted::Graph;
use tree::Role;
pub(crate) use tree::{Node, NodeId, Tree};
pub use view::SystemInfo;
