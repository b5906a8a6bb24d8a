//! How much of the graph to show.

use super::Graph;

/// The graph, with a choice of detail. [`Graph::render`] makes one.
///
/// ```
/// # let schedule = scree_scheduler::Schedule::builder().build().unwrap();
/// let dot = schedule.graph().render().edge_data(true).to_dot();
/// # assert!(dot.starts_with("digraph"));
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Rendering<'a> {
    pub(super) graph: &'a Graph,
    pub(super) internals: bool,
    pub(super) edge_data: bool,
}

impl Rendering<'_> {
    /// Also shows the options and the private data of a library's systems, such as those of physics.
    pub fn internals(self, internals: bool) -> Self {
        Self { internals, ..self }
    }

    /// Labels each edge of a drawing with the data that one end writes and the other uses.
    pub fn edge_data(self, edge_data: bool) -> Self {
        Self { edge_data, ..self }
    }
}

impl Graph {
    /// Starts to choose the detail of a text or drawing.
    pub fn render(&self) -> Rendering<'_> {
        Rendering { graph: self, internals: false, edge_data: false }
    }
}
