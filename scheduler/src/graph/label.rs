//! How systems and groups are told apart, and named.

use std::any::TypeId;
use std::borrow::Cow;
use std::fmt;

use super::{StateValue, TypeKey};

/// The identity of a system or group.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub(crate) Key);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    /// A function item or a unit struct.
    Type(TypeKey),
    /// One that was made at run time.
    Name(Cow<'static, str>),
    /// The group that runs as a state is entered or left.
    Transition(Transition, StateValue),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Transition {
    Enter,
    Exit,
}

impl Label {
    pub(crate) fn of_type<T: 'static>() -> Self {
        Self(Key::Type(TypeKey::of::<T>()))
    }

    pub(crate) fn named(name: impl Into<Cow<'static, str>>) -> Self {
        Self(Key::Name(name.into()))
    }

    pub(crate) fn of_transition(transition: Transition, state: StateValue) -> Self {
        Self(Key::Transition(transition, state))
    }

    /// The type of state, for the label of a transition.
    pub(crate) fn state(&self) -> Option<TypeKey> {
        match &self.0 {
            Key::Transition(_, value) => Some(value.state()),
            Key::Type(_) | Key::Name(_) => None,
        }
    }

    pub(crate) fn type_id(&self) -> Option<TypeId> {
        match &self.0 {
            Key::Type(key) => Some(key.id),
            Key::Name(_) | Key::Transition(..) => None,
        }
    }

    pub(crate) fn full_name(&self) -> &str {
        match &self.0 {
            Key::Type(key) => key.name,
            Key::Name(name) => name,
            Key::Transition(_, value) => value.state().name,
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Key::Type(key) => key.fmt(f),
            Key::Name(name) => f.write_str(name),
            Key::Transition(transition, value) => write!(f, "On{transition:?}({value:?})"),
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

    #[doc(hidden)]
    fn is_optional(&self) -> bool {
        false
    }
}

/// A target that need not be in the schedule, such as a member of another plugin.
///
/// `before`, `after`, `ambiguous_with` and `accepts_lag` then do nothing.
pub fn if_added(target: impl Target) -> impl Target {
    IfAdded(target.label())
}

struct IfAdded(Label);

impl Target for IfAdded {
    fn label(&self) -> Label {
        self.0.clone()
    }

    fn is_optional(&self) -> bool {
        true
    }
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
