//! Keeping what belongs to a pass inside it.

/// A resource that is read by each parameter that means something only in the middle of a pass,
/// so that a system which takes one anywhere else can be refused when the schedule is built.
#[derive(Debug)]
pub struct MidPass;
