//! What the validators report.

/// Something that must always hold and does not: a fault in Scree, never in a game.
#[derive(Debug, thiserror::Error)]
#[error("it does not hold at {index} that {invariant}")]
pub struct BrokenInvariant {
    invariant: &'static str,
    index: usize,
}

/// Fails unless `invariant` `holds` for the body, contact or joint at `index`.
#[inline]
pub fn ensure(holds: bool, index: usize, invariant: &'static str) -> Result<(), BrokenInvariant> {
    if holds { Ok(()) } else { Err(BrokenInvariant { invariant, index }) }
}
