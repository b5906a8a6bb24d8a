//! Lets a parameter behave according to where its system sits.

use std::any::TypeId;

use super::{ParamError, ParamSetup, ParamSource, SystemParam};
use crate::graph::GroupTarget;

/// The groups around the running system. Between frames there are none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement<'a>(&'a [TypeId]);

impl Placement<'_> {
    /// Whether the system is inside `G`, at any depth.
    #[inline]
    pub fn is_in<G: GroupTarget + 'static>(self) -> bool {
        self.0.contains(&TypeId::of::<G>())
    }
}

impl SystemParam for Placement<'_> {
    type State = ();
    type Item<'a> = Placement<'a>;

    fn init(_: &mut ParamSetup<'_>) {}

    #[inline]
    fn fetch<'a>(_: &'a mut (), source: &mut ParamSource<'a>) -> Result<Placement<'a>, ParamError> {
        Ok(Placement(source.caller.groups))
    }
}
