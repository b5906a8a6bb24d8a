//! Letting the visitor of a spatial query stop it.

/// What a visitor returns: nothing, or whether to go on.
///
/// A query over several trees or levels may still visit one item of each after a stop.
pub trait Visited {
    fn goes_on(self) -> bool;
}

impl Visited for () {
    #[inline(always)]
    fn goes_on(self) -> bool {
        true
    }
}

impl Visited for bool {
    #[inline(always)]
    fn goes_on(self) -> bool {
        self
    }
}
