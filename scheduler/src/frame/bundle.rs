//! Systems, groups and collections of them, as bundles.

use super::{GroupDef, ScheduleBuilder, SystemBundle, SystemDef};
use crate::Label;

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
