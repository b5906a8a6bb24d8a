//! What can be added to a schedule.

use super::{GroupDef, ScheduleBuilder, SystemDef};
use crate::Label;

/// Systems, groups and resources that are added together.
///
/// A system, a group, and a tuple, array, `Vec` or `Option` of bundles are all bundles.
///
/// ```
/// use scree_scheduler::prelude::*;
///
/// struct Score(u32);
///
/// #[system]
/// fn count(mut score: ResMut<Score>) {
///     score.0 += 1;
/// }
///
/// struct Scoring;
///
/// impl SystemBundle for Scoring {
///     fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
///         builder.insert_resource(Score(0)).add(count)
///     }
/// }
///
/// Schedule::builder().add(Scoring).build().unwrap();
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system, a group or a bundle",
    note = "mark a function with #[system], or a unit struct with #[group]"
)]
pub trait SystemBundle {
    /// True for what is only a part of the bundle that adds it, where sealing is concerned.
    #[doc(hidden)]
    const TRANSPARENT: bool = false;

    /// Adds the contents to `builder`.
    fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder;
}

impl SystemBundle for SystemDef {
    const TRANSPARENT: bool = true;

    fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
        builder.define(self.0)
    }
}

impl SystemBundle for GroupDef {
    const TRANSPARENT: bool = true;

    fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
        builder.define(self.0)
    }
}

impl<F: Fn() -> SystemDef + 'static> SystemBundle for F {
    const TRANSPARENT: bool = true;

    fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
        let mut system = self();
        let item = Label::of_type::<F>();
        if size_of::<F>() == 0 && system.0.declared.label != item {
            system.0.declared.alias = Some(item);
        }
        system.add_to(builder)
    }
}

macro_rules! collection_bundle {
    ($($Collection:ty $(where const $N:ident)?),*) => {$(
        impl<B: SystemBundle $(, const $N: usize)?> SystemBundle for $Collection {
            const TRANSPARENT: bool = true;

            fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
                self.into_iter().fold(builder, ScheduleBuilder::add)
            }
        }
    )*};
}

collection_bundle!(Vec<B>, Option<B>, [B; N] where const N);

macro_rules! tuple_bundle {
    ($($B:ident $b:ident),*) => {
        impl<$($B: SystemBundle),*> SystemBundle for ($($B,)*) {
            const TRANSPARENT: bool = true;

            fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
                let ($($b,)*) = self;
                builder$(.add($b))*
            }
        }
    };
}

for_each_tuple!(tuple_bundle);
