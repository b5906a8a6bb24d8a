//! The stages of a sub-step.

/// One visit to every row.
#[derive(Clone, Copy)]
pub enum SolverStage {
    /// Applies the impulses that the last pass ended with.
    WarmStart,
    /// Pushes overlapping bodies apart.
    Push,
    /// Takes the push back out of the velocities, and applies friction.
    Relax { elapsed: f32 },
    /// Makes bodies that have hit each other part again.
    Restitution { first: bool },
}
