//! What the hot loops need to know about a body, in one word.

use std::ops::{BitAnd, BitOr};

use crate::math::{ALL_LANES, LANES, Lanes};
use crate::settings::Layer;

/// A body's layer and a few facts about it. A vacant index has none set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(u32);

impl Flags {
    const LAYER_BITS: u32 = 0x3f;

    pub const VACANT: Self = Self(0);
    pub const DYNAMIC: Self = Self(1 << 6);
    pub const KINEMATIC: Self = Self(1 << 7);
    pub const STATIC: Self = Self(1 << 8);
    /// A `Surface`, which is static too.
    pub const BOUNDARY: Self = Self(1 << 9);
    /// It has an enabled part that is not a sensor.
    pub const SOLID: Self = Self(1 << 10);
    /// It has an enabled part that is a sensor.
    pub const SENSOR: Self = Self(1 << 11);
    /// Its contacts need nothing but friction and restitution.
    pub const PLAIN: Self = Self(1 << 12);
    /// A plain dynamic ball about its centre of mass: it takes the fast path.
    pub const ROUND: Self = Self(1 << 13);
    pub const BULLET: Self = Self(1 << 14);
    /// Its centre of mass is not at its `Transform`.
    pub const OFF_CENTRE: Self = Self(1 << 15);
    /// Its inertia depends on the axis, so that a free spin wanders.
    pub const PRECESSES: Self = Self(1 << 16);
    /// Its collider asks for collision events, or its entity has a `ContactHandler`.
    pub const REPORTS: Self = Self(1 << 17);
    /// It never falls asleep.
    pub const SLEEPLESS: Self = Self(1 << 18);
    /// It has several parts, which may differ in layer.
    pub const COMPOUND: Self = Self(1 << 19);
    /// Its sensor parts hold water.
    pub const WATER: Self = Self(1 << 20);
    /// Its collider asks for impact events.
    pub const IMPACTS: Self = Self(1 << 21);
    /// A character that is dynamic for as long as the solver runs. It stays the second of its pairs.
    pub const LENT_MASS: Self = Self(1 << 22);
    /// A kinematic body with a mesh, or with a tree of parts. It may hold a whole crowd, so each
    /// body looks for it as for something static.
    pub const LEVEL: Self = Self(1 << 23);
    /// It has one part, which is solid and convex.
    pub const CONVEX: Self = Self(1 << 31);
    /// One of its parts is a cylinder or cone.
    pub const RIM: Self = Self(1 << 29);
    /// It has a tier of detail of its own, wherever the cameras are.
    pub const PINNED: Self = Self(1 << 30);

    /// A joint keeps it from colliding with some other body. This is no part of its properties.
    pub const NO_COLLIDE_JOINT: Self = Self(1 << 28);
    /// It was inserted or was teleported since the last pass, whose contacts therefore are not its own.
    pub const FRESH: Self = Self(1 << 24);
    /// It has asked to drop through one-way platforms at some time since the last pass.
    pub const DROPPING: Self = Self(1 << 25);
    /// Its shape, material or rotation was written since the last pass.
    pub const EDITED: Self = Self(1 << 26);
    /// The flags that belong to the moment rather than to the properties.
    pub const TRANSIENT: Self = Self(Self::FRESH.0 | Self::DROPPING.0 | Self::EDITED.0);

    pub const RAISES_EVENTS: Self = Self(Self::SENSOR.0 | Self::REPORTS.0 | Self::IMPACTS.0);
    /// The bodies whose pairs level of detail never caps.
    pub const UNCAPPED: Self = Self(Self::KINEMATIC.0 | Self::BULLET.0 | Self::RAISES_EVENTS.0);
    pub const MOVING: Self = Self(Self::DYNAMIC.0 | Self::KINEMATIC.0);

    pub fn of_layer(layer: Layer) -> Self {
        Self(layer.index() as u32)
    }

    /// The layer of the first part.
    #[inline(always)]
    pub fn layer(self) -> usize {
        (self.0 & Self::LAYER_BITS) as usize
    }

    /// Whether any of `flags` is set.
    #[inline(always)]
    pub fn has(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }

    /// A bit for each of `eight` that has any of these flags.
    #[inline(always)]
    pub fn among<L: Lanes>(self, eight: &[Self; LANES]) -> u32 {
        let mut shared = [0; LANES];
        for lane in 0..LANES {
            shared[lane] = eight[lane].0 & self.0;
        }
        L::find(&shared, 0) ^ ALL_LANES
    }

    #[inline(always)]
    pub fn is_vacant(self) -> bool {
        self == Self::VACANT
    }

    #[inline]
    pub fn set(&mut self, flags: Self, value: bool) {
        self.0 = if value { self.0 | flags.0 } else { self.0 & !flags.0 };
    }
}

impl BitOr for Flags {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Flags {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
