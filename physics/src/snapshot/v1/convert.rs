//! The means of turning the types of format 1 into today's.

use std::num::NonZeroU32;
use std::sync::Arc;

use hecs::Entity;
use smallvec::SmallVec;

use crate::math::Coordinates;
use crate::snapshot::Corrupt;
use crate::snapshot::encoding::try_array;
use crate::snapshot::stored_entity::StoredEntity;

/// A value that format 1 can hold.
pub trait FromV1: Sized {
    /// How it was stored.
    type V1;

    fn from_v1(old: Self::V1) -> Result<Self, Corrupt>;
}

/// Converts a struct field by field. `field = old_name` follows a renaming, and `new` gives the
/// fields that format 1 lacks.
macro_rules! fields {
    (
        $old:ident $(<$d:ident>)? => $new:ty { $($field:tt $(= $was:ident)?),+ $(,)? }
        $(new { $($added:ident: $value:expr),+ $(,)? })?
    ) => {
        impl$(<$d: Dim>)? FromV1 for $new {
            type V1 = types::$old$(<$d>)?;

            #[allow(clippy::init_numbered_fields, reason = "one form serves tuple structs too")]
            fn from_v1(old: Self::V1) -> Result<Self, Corrupt> {
                Ok(Self {
                    $($field: FromV1::from_v1(fields!(@of old $($was)? $field))?,)+
                    $($($added: $value,)+)?
                })
            }
        }
    };
    (@of $old:ident $field:tt $($now:tt)?) => { $old.$field };
}

/// Converts an enum to the variants of the same names.
macro_rules! variants {
    ($old:ident $(<$d:ident>)? => $new:ty {
        $($variant:ident $({ $($named:ident),+ })? $(($unnamed:ident))?),+ $(,)?
    }) => {
        impl$(<$d: Dim>)? FromV1 for $new {
            type V1 = types::$old$(<$d>)?;

            fn from_v1(old: Self::V1) -> Result<Self, Corrupt> {
                Ok(match old {
                    $(types::$old::$variant $({ $($named),+ })? $(($unnamed))? => Self::$variant
                        $({ $($named: FromV1::from_v1($named)?),+ })?
                        $((FromV1::from_v1($unnamed)?))?,)+
                })
            }
        }
    };
}

/// Converts by an expression.
macro_rules! with {
    ($([$($generics:tt)+])? |$old:ident: $was:ty| -> $new:ty $body:block) => {
        impl$(<$($generics)+>)? FromV1 for $new {
            type V1 = $was;

            fn from_v1($old: $was) -> Result<Self, Corrupt> $body
        }
    };
}

pub(super) use {fields, variants, with};

macro_rules! unchanged {
    ($($type:ty),+) => {$(with!(|old: $type| -> $type { Ok(old) });)+};
}

unchanged!(bool, u8, u32, u64, usize, NonZeroU32, f64, String);
with!([T: Coordinates] |old: T| -> T { Ok(old) });
with!(|old: StoredEntity| -> Entity { Ok(old.into()) });
with!([T: FromV1] |old: Option<T::V1>| -> Option<T> { old.map(T::from_v1).transpose() });
with!([T: FromV1] |old: T::V1| -> Arc<T> { T::from_v1(old).map(Self::new) });
with!([T: FromV1] |old: Vec<T::V1>| -> Vec<T> { old.into_iter().map(T::from_v1).collect() });
with!([T: FromV1] |old: Vec<T::V1>| -> SmallVec<[T; 1]> {
    old.into_iter().map(T::from_v1).collect()
});
with!([T: FromV1, const N: usize] |old: [T::V1; N]| -> [T; N] {
    try_array(old.into_iter().map(T::from_v1))
});
with!([A: FromV1, B: FromV1] |old: (A::V1, B::V1)| -> (A, B) {
    Ok((A::from_v1(old.0)?, B::from_v1(old.1)?))
});
