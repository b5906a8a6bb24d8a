//! What a system or group says about itself, as plain data.

use std::borrow::Cow;
use std::fmt;

use super::{Access, Data, Label, StateValue, TypeKey};

pub(crate) type Location = &'static std::panic::Location<'static>;

/// Prints a location as `file:line`.
pub(crate) struct At(pub Location);

impl fmt::Display for At {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.0.file(), self.0.line())
    }
}

/// One side of a system or group, in running order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Earlier.
    Before,
    /// Later.
    After,
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Before { "before" } else { "after" })
    }
}

/// A mention of another system or group, and where it was made.
#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub label: Label,
    pub at: Location,
    /// It need not have been added.
    pub optional: bool,
    /// It is the link before, in a chain.
    pub chained: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Home {
    /// The group for those who name none.
    Default,
    /// Directly in the frame, at this place among the phases.
    Phase(u8),
    /// Beside the phases: it runs when a state changes.
    Transition,
    Group(Mention),
    /// Glued to a side of a sibling.
    Beside(Side, Mention),
}

#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub label: Label,
    /// The type of a hand-written function that returned this definition.
    pub alias: Option<Label>,
    pub name: Cow<'static, str>,
    pub module: &'static str,
    pub at: Location,
    pub is_group: bool,
    pub home: Home,
    pub orders: Vec<(Side, Mention)>,
    /// `Before` for `first`, `After` for `last`.
    pub pin: Option<(Side, Location)>,
    pub anchors: Vec<(Side, Mention)>,
    pub ambiguous_with: Vec<Mention>,
    pub accepts_lag: Vec<Mention>,
    pub requires: Vec<TypeKey>,
    pub sealed: bool,
    /// It came with a library's bundle; see `SystemBundle::INTERNAL`.
    pub internal: bool,
    /// The bundles through which it was added, outermost first.
    pub bundles: Vec<u32>,
    pub access: Access,
    /// The access of each `run_if` predicate.
    pub predicates: Vec<Access>,
    /// The name of each `run_if`, and the states that they imply.
    pub conditions: Vec<String>,
    pub states: Vec<StateValue>,
    /// What it says that it does, beyond its parameters. For reports only.
    pub acts_on: Option<Box<Access>>,
    /// Its writes to components that a library copies, or to the copies. For reports only.
    pub mirrored: Access,
    /// Whether it uses any such component or copy.
    pub uses_mirror: bool,
    pub once: bool,
    pub repeats: bool,
    pub applies_commands: bool,
    pub in_run_ticks: bool,
    /// `None` inherits from the group.
    pub calling_thread: Option<bool>,
    /// Its place in the order of registration, which only serves to find its code again.
    pub origin: usize,
}

impl Declaration {
    pub fn new(label: Label, name: Cow<'static, str>, module: &'static str, at: Location) -> Self {
        Self {
            label,
            alias: None,
            name,
            module,
            at,
            is_group: false,
            home: Home::Default,
            orders: Vec::new(),
            pin: None,
            anchors: Vec::new(),
            ambiguous_with: Vec::new(),
            accepts_lag: Vec::new(),
            requires: Vec::new(),
            sealed: false,
            internal: false,
            bundles: Vec::new(),
            access: Access::default(),
            predicates: Vec::new(),
            conditions: Vec::new(),
            states: Vec::new(),
            acts_on: None,
            mirrored: Access::default(),
            uses_mirror: false,
            once: false,
            repeats: false,
            applies_commands: false,
            in_run_ticks: false,
            calling_thread: None,
            origin: 0,
        }
    }

    /// Breaks ties in the order. Nothing in it depends on registration.
    pub fn sort_key(&self) -> (&str, &str, &str, Location) {
        (self.module, &self.name, self.label.full_name(), self.at)
    }

    pub fn is(&self, label: &Label) -> bool {
        self.label == *label || self.alias.as_ref() == Some(label)
    }

    pub fn is_last(&self) -> bool {
        self.pin.is_some_and(|(side, _)| side == Side::After)
    }

    pub fn is_transition(&self) -> bool {
        matches!(self.home, Home::Transition)
    }

    /// Whether it could notice a spawn, a despawn or a change of components.
    pub fn sees_entities(&self) -> bool {
        self.accesses().any(|access| access.uses(Data::AllComponents))
    }

    /// Its own access, then that of each predicate.
    pub fn accesses(&self) -> impl Iterator<Item = &Access> {
        std::iter::once(&self.access).chain(&self.predicates)
    }
}

/// Prints as `name (file:line)`.
impl fmt::Display for Declaration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, At(self.at))
    }
}
