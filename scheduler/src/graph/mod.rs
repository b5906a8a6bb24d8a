//! Sorting, diagnosing and drawing the order. Everything here works on plain declarations.
//!
//! Groups make a tree. Every constraint becomes an edge between two siblings, by lifting its ends
//! to their common ancestor, and then each group is sorted on its own.

mod access;
mod ambiguity;
mod checks;
mod cycle;
mod declaration;
mod drawing;
mod edges;
mod explain;
mod filter;
mod label;
mod lag;
mod late_commands;
mod late_reads;
mod link;
mod observed;
mod problem;
mod rendering;
mod report;
mod sort;
mod sorted;
mod state_value;
mod text;
mod tree;
mod type_key;
mod type_names;
mod view;

pub(crate) use access::{Access, Claim, Data, Use};
pub use ambiguity::Ambiguity;
pub use declaration::Side;
pub(crate) use declaration::{At, Declaration, Home, Location, Mention};
use edges::{Cause, Edge, EdgeId, Edges};
pub use explain::Explanation;
pub(crate) use filter::Filter;
pub(crate) use label::Transition;
pub use label::{GroupTarget, Label, Target, if_added};
pub use lag::{Lag, LagKind};
pub use link::Link;
pub(crate) use observed::{Change, Observed};
pub(crate) use problem::Problems;
pub use problem::{BuildError, Problem, ProblemKind};
pub use rendering::Rendering;
pub use report::{ImpliedEdge, Report};
pub use sorted::Graph;
pub(crate) use state_value::StateValue;
use tree::Role;
pub(crate) use tree::{Node, NodeId, Tree};
pub(crate) use type_key::TypeKey;
pub(crate) use type_names::{referent, short_name, split_type};
pub use view::SystemInfo;
