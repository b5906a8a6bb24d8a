//! The whole world, or all the resources, as a parameter.
//!
//! Both hand out mutable borrows through a shared reference, checked at run time. So `&World` and
//! `&Resources` keep other systems out just as `&mut` does; they differ in what else the same
//! system may take.

use hecs::World;

use super::{ParamError, ParamSetup, ParamSource, Resources, SystemParam};
use crate::graph::Data;

/// Every component. Unlike `&mut World`, it can be combined with `Commands`.
impl SystemParam for &World {
    type State = ();
    type Item<'a> = &'a World;

    fn init(setup: &mut ParamSetup<'_>) {
        setup.access.write(Data::AllComponents);
        setup.access.read(Data::Entities);
    }

    #[inline]
    fn fetch<'a>(_: &'a mut (), source: &mut ParamSource<'a>) -> Result<&'a World, ParamError> {
        source.world.share()
    }
}

/// The whole world, on the calling thread.
impl SystemParam for &mut World {
    type State = ();
    type Item<'a> = &'a mut World;

    fn init(setup: &mut ParamSetup<'_>) {
        setup.access.write(Data::AllComponents);
        setup.access.write(Data::Entities);
        setup.access.needs_calling_thread = true;
    }

    #[inline]
    fn fetch<'a>(_: &'a mut (), source: &mut ParamSource<'a>) -> Result<&'a mut World, ParamError> {
        source.world.take()
    }
}

/// Every resource and event, on the calling thread.
impl SystemParam for &Resources {
    type State = ();
    type Item<'a> = &'a Resources;

    fn init(setup: &mut ParamSetup<'_>) {
        <&mut Resources>::init(setup);
    }

    #[inline]
    fn fetch<'a>(_: &'a mut (), source: &mut ParamSource<'a>) -> Result<&'a Resources, ParamError> {
        source.resources.share()
    }
}

/// Every resource and event, on the calling thread, with the right to insert and remove.
impl SystemParam for &mut Resources {
    type State = ();
    type Item<'a> = &'a mut Resources;

    fn init(setup: &mut ParamSetup<'_>) {
        setup.access.write(Data::AllResources);
        setup.access.needs_calling_thread = true;
    }

    #[inline]
    fn fetch<'a>(
        _: &'a mut (),
        source: &mut ParamSource<'a>,
    ) -> Result<&'a mut Resources, ParamError> {
        source.resources.take()
    }
}
