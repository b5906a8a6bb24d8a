//! Declaring what a file may hold.

/// Declares the tables of a file: read by `serde`, strict about keys, and part of the schema.
macro_rules! table {
    ($($item:item)+) => {$(
        #[derive(serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields, rename_all = "snake_case")]
        $item
    )+};
}
pub(crate) use table;

/// Gives a type that is read by hand its JSON Schema.
macro_rules! schema {
    ($name:ident, $($json:tt)+) => {
        #[cfg(feature = "schema")]
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($($json)+)
            }
        }
    };
}
pub(crate) use schema;

/// Declares numbers with ranges: `Name(whole u32) = 1, 4, "a whole number from 1 to 4";`.
macro_rules! bounded {
    (@type whole) => { "integer" };
    (@type real) => { "number" };
    ($($(#[$doc:meta])* $name:ident($kind:ident $type:ty) = $low:expr, $high:expr, $allowed:expr;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) struct $name(pub $type);

        impl $name {
            /// Refuses a value outside the range, and NaN.
            pub(crate) fn check(value: $type) -> Result<Self, $crate::config::Mistake> {
                if ($low..=$high).contains(&value) {
                    Ok(Self(value))
                } else {
                    Err($crate::config::Mistake::must_be($allowed).found(value))
                }
            }
        }

        impl From<$name> for $type {
            fn from(value: $name) -> Self {
                value.0
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let value = $crate::config::Number::read(from, $allowed)?.$kind();
                let checked = value.and_then(|value| Self::check(value).ok());
                checked.ok_or_else(|| $crate::config::not_allowed($allowed))
            }
        }

        $crate::config::schema!($name, {
            "type": $crate::config::bounded!(@type $kind),
            "minimum": $low,
            "maximum": $high,
        });
    )+};
}
pub(crate) use bounded;

/// Replaces a value, if its key is written.
pub(crate) fn set<T>(setting: &mut T, written: Option<impl Into<T>>) {
    if let Some(value) = written {
        *setting = value.into();
    }
}
