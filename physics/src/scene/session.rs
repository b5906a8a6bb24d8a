//! What a game keeps from one scene to the next.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// A resource of named flags and values, which no load touches. It serialises, for saved games.
///
/// ```
/// # use scree_physics::{Session, glam::Vec2};
/// let mut session = Session::default();
/// session.set_flag("cave/door", true);
/// session.set("checkpoint", Vec2::new(12.0, 3.0));
/// assert!(session.flag("cave/door"));
/// assert_eq!(session.get("checkpoint"), Some(Vec2::new(12.0, 3.0)));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Session {
    flags: BTreeSet<String>,
    values: BTreeMap<String, SessionValue>,
}

impl Session {
    /// Whether the flag is set.
    pub fn flag(&self, name: &str) -> bool {
        self.flags.contains(name)
    }

    /// Sets or clears a flag.
    pub fn set_flag(&mut self, name: &str, on: bool) {
        if !on {
            self.flags.remove(name);
        } else if !self.flag(name) {
            self.flags.insert(name.to_owned());
        }
    }

    /// The value with this name, if there is one and it was set as a `T`.
    pub fn get<T: for<'a> TryFrom<&'a SessionValue>>(&self, name: &str) -> Option<T> {
        self.values.get(name)?.try_into().ok()
    }

    /// Sets a value. Only the first use of a name allocates for it.
    pub fn set(&mut self, name: &str, value: impl Into<SessionValue>) {
        match self.values.get_mut(name) {
            Some(known) => *known = value.into(),
            None => drop(self.values.insert(name.to_owned(), value.into())),
        }
    }

    /// Forgets a value, and returns it.
    pub fn remove(&mut self, name: &str) -> Option<SessionValue> {
        self.values.remove(name)
    }

    /// Forgets every flag and value: a new game.
    pub fn clear(&mut self) {
        *self = Self::default();
    }
}

/// What a [`Session`] can hold. Each plain type converts to it and back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SessionValue {
    /// An `i64`, `i32` or `u32`; it reads back as any of them that it fits.
    Whole(i64),
    /// An `f64` or `f32`; it reads back as either.
    Real(f64),
    /// A `String` or `&str`.
    Text(String),
    /// A point or direction in 2D.
    Vec2(Vec2),
    /// A point or direction in 3D.
    Vec3(Vec3),
}

macro_rules! conversions {
    ($($type:ty: $variant:ident($value:ident) => $back:expr;)+) => {$(
        impl From<$type> for SessionValue {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }

        impl TryFrom<&SessionValue> for $type {
            type Error = ();

            fn try_from(value: &SessionValue) -> Result<Self, ()> {
                match value {
                    SessionValue::$variant($value) => $back,
                    _ => Err(()),
                }
            }
        }
    )+};
}

conversions! {
    i64: Whole(whole) => Ok(*whole);
    i32: Whole(whole) => (*whole).try_into().map_err(drop);
    u32: Whole(whole) => (*whole).try_into().map_err(drop);
    f64: Real(real) => Ok(*real);
    f32: Real(real) => Ok(*real as f32);
    String: Text(text) => Ok(text.clone());
    Vec2: Vec2(vector) => Ok(*vector);
    Vec3: Vec3(vector) => Ok(*vector);
}

impl From<&str> for SessionValue {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}
