//! How systems, groups and types are told apart, and named.

use std::any::{TypeId, type_name};
use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};

/// A type, with its name for reports.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TypeKey {
    pub id: TypeId,
    pub name: &'static str,
}

impl TypeKey {
    pub fn of<T: ?Sized + 'static>() -> Self {
        Self { id: TypeId::of::<T>(), name: type_name::<T>() }
    }
}

impl PartialEq for TypeKey {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for TypeKey {}

impl Hash for TypeKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Display for TypeKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&short_name(self.name))
    }
}

/// Strips module paths: `game::Timer<game::Bomb>` becomes `Timer<Bomb>`.
pub(crate) fn short_name(full: &str) -> String {
    let ends_path = |c: char| !(c.is_alphanumeric() || c == '_' || c == ':');
    full.split_inclusive(ends_path).filter_map(|path| path.rsplit("::").next()).collect()
}

/// The identity of a system or group.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub(crate) Key);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    /// A function item or a unit struct.
    Type(TypeKey),
    /// One that was made at run time.
    Name(Cow<'static, str>),
}

impl Label {
    pub(crate) fn of_type<T: 'static>() -> Self {
        Self(Key::Type(TypeKey::of::<T>()))
    }

    pub(crate) fn named(name: impl Into<Cow<'static, str>>) -> Self {
        Self(Key::Name(name.into()))
    }

    pub(crate) fn type_id(&self) -> Option<TypeId> {
        match &self.0 {
            Key::Type(key) => Some(key.id),
            Key::Name(_) => None,
        }
    }

    pub(crate) fn full_name(&self) -> &str {
        match &self.0 {
            Key::Type(key) => key.name,
            Key::Name(name) => name,
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Key::Type(key) => key.fmt(f),
            Key::Name(name) => f.write_str(name),
        }
    }
}

/// Names a system or group: its path, or the string given to `SystemDef::new` or `GroupDef::new`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system or a group",
    note = "mark a function with #[system], or a unit struct with #[group]"
)]
pub trait Target {
    /// Its identity.
    fn label(&self) -> Label;
}

/// A [`Target`] that can have members.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a group",
    note = "mark a unit struct with #[group]"
)]
pub trait GroupTarget: Target {}

impl Target for Label {
    fn label(&self) -> Label {
        self.clone()
    }
}

impl Target for &str {
    fn label(&self) -> Label {
        Label::named(self.to_string())
    }
}

impl Target for String {
    fn label(&self) -> Label {
        Label::named(self.clone())
    }
}

impl GroupTarget for Label {}
impl GroupTarget for &str {}
impl GroupTarget for String {}
