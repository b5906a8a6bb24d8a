//! The three methods that every property of a stamped component has.

/// Writes `name()`, `set_name()` and `with_name()` for each property.
///
/// `$read` is a method that lends the struct that holds the fields, and `$write` one that calls a
/// closure on each such struct and marks the component edited. An `optional` property is an
/// `Option`, whose setters take a bare value too.
macro_rules! properties {
    ($read:ident, $write:ident; $($(#[$doc:meta])* $($name:ident),+: $type:ty;)*) => {$(
        properties!(@one $read, $write; $(#[$doc])* $($name),+: $type, $type);
    )*};
    (optional $read:ident, $write:ident; $($(#[$doc:meta])* $($name:ident),+: $type:ty;)*) => {$(
        properties!(@one $read, $write; $(#[$doc])* $($name),+: $type, impl Into<$type>);
    )*};
    (
        @one $read:ident, $write:ident;
        $(#[$doc:meta])* $name:ident, $set:ident, $with:ident: $type:ty, $given:ty
    ) => {
        $(#[$doc])*
        pub fn $name(&self) -> $type {
            self.$read().$name
        }

        #[doc = concat!("Sets [`", stringify!($name), "`](Self::", stringify!($name), ").")]
        pub fn $set(&mut self, $name: $given) {
            let $name: $type = $name.into();
            self.$write(|data| data.$name = $name);
        }

        #[doc = concat!("With another [`", stringify!($name), "`](Self::", stringify!($name), ").")]
        #[must_use]
        pub fn $with(mut self, $name: $given) -> Self {
            self.$set($name);
            self
        }
    };
}

pub(super) use properties;
