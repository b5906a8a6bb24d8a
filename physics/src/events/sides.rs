//! A pair, as one of its two entities sees it.

use hecs::Entity;

use super::pairs::{BodyRef, ContactPair, OverlapPair, Pair};
use crate::bodies::TouchedPart;
use crate::shapes::Dim;

/// The two entities of a pair, from one side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Viewpoint {
    pub side: usize,
    pub despawning: bool,
    pub other_gone: bool,
}

impl Viewpoint {
    /// From one side of a pair whose entities both stay.
    pub fn of(side: usize) -> Self {
        Self { side, despawning: false, other_gone: false }
    }
}

/// A solid contact from one side: what a handler is given, and what `Touching` lists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collision<D: Dim> {
    pub(super) pair: ContactPair<D>,
    pub(super) from: Viewpoint,
}

/// An overlap with a sensor from one side: what a handler is given, and what `Touching` lists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trigger {
    pub(super) pair: OverlapPair,
    pub(super) from: Viewpoint,
}

macro_rules! entities {
    () => {
        /// The entity whose side this is.
        pub fn entity(&self) -> Entity {
            self.body_ref(self.from.side).entity
        }

        /// The other entity, unless it is gone, or was given to `Commands::despawn` before this
        /// event. The two sides of one event always see each other as they were before it.
        pub fn other(&self) -> Option<Entity> {
            (!self.from.other_gone).then(|| self.other_id())
        }

        /// Which entity the other is or was.
        pub fn other_id(&self) -> Entity {
            self.body_ref(1 - self.from.side).entity
        }

        /// Whether this side's own entity was given to `Commands::despawn` before this event: a
        /// coin that two players reach in one tick has been taken by the first.
        pub fn is_despawning(&self) -> bool {
            self.from.despawning
        }

        fn body_ref(&self, side: usize) -> BodyRef {
            self.pair.bodies()[side]
        }
    };
}

impl<D: Dim> Collision<D> {
    entities!();

    /// The unit normal, out of the other entity and into this one: up, for what stands on a floor.
    pub fn normal(&self) -> D::Vector {
        if self.from.side == 0 { -self.pair.normal } else { self.pair.normal }
    }

    /// Where they touch, in the world.
    pub fn point(&self) -> D::Vector {
        self.pair.point
    }

    /// The part of this entity's collider at that point.
    pub fn part(&self) -> TouchedPart {
        self.pair.parts[self.from.side]
    }

    /// The part of the other's collider at that point, with its element and material.
    pub fn other_part(&self) -> TouchedPart {
        self.pair.parts[1 - self.from.side]
    }

    /// The impulse along the normal, over one pass and all parts, in newton seconds.
    pub fn impulse(&self) -> f32 {
        self.pair.impulse
    }

    /// How fast the two approached each other along the normal, as they hit.
    pub fn speed(&self) -> f32 {
        self.pair.speed
    }
}

impl Trigger {
    entities!();

    /// Which part of this entity's collider is the sensor; `None` if this is the solid side.
    pub fn part(&self) -> Option<usize> {
        self.sensor_on(self.from.side)
    }

    /// Which part of the other's collider is the sensor; `None` if that is the solid side.
    pub fn other_part(&self) -> Option<usize> {
        self.sensor_on(1 - self.from.side)
    }

    fn sensor_on(&self, side: usize) -> Option<usize> {
        [Some(self.pair.part), self.pair.other_part][side].map(|part| part as usize)
    }
}
