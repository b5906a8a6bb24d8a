//! The events, each one record for a pair.

use hecs::Entity;

use super::pairs::{ContactPair, OverlapPair};
use crate::bodies::TouchedPart;
use crate::shapes::Dim;

macro_rules! collision_event {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name<D: Dim> {
            pub(crate) contact: ContactPair<D>,
            pub(crate) tick: u64,
        }

        impl<D: Dim> $name<D> {
            /// The two entities, in the order in which they joined the simulation.
            pub fn entities(&self) -> [Entity; 2] {
                self.contact.bodies.map(|body_ref| body_ref.entity)
            }

            /// The entity that `entity` is paired with, if it is one of the two.
            pub fn other_than(&self, entity: Entity) -> Option<Entity> {
                let [a, b] = self.entities();
                (entity == a).then_some(b).or((entity == b).then_some(a))
            }

            /// The unit normal, from the first entity to the second.
            pub fn normal(&self) -> D::Vector {
                self.contact.normal
            }

            /// Where they touch, in the world.
            pub fn point(&self) -> D::Vector {
                self.contact.point
            }

            /// The part of each entity's collider at that point, with its element and material.
            pub fn parts(&self) -> [TouchedPart; 2] {
                self.contact.parts
            }

            /// The impulse that pushed them apart, over one pass and all parts, in newton seconds.
            pub fn impulse(&self) -> f32 {
                self.contact.impulse
            }

            /// How fast they approached each other along the normal, as they hit.
            pub fn speed(&self) -> f32 {
                self.contact.speed
            }

            /// The tick in which it happened, as `Time::tick` counts them.
            pub fn tick(&self) -> u64 {
                self.tick
            }
        }
    };
}

collision_event! {
    /// Two solid bodies began to touch, and one of them asks for reports or has a handler. An event.
    CollisionEnter
}

collision_event! {
    /// Two solid bodies ceased to touch. An event, and the only one that follows each
    /// [`CollisionEnter`].
    ///
    /// It holds the contact as it last was. Either entity may have been despawned.
    CollisionExit
}

collision_event! {
    /// Two solid bodies hit faster than the `impact_speed` of either, whether or not they touched
    /// elsewhere before. An event.
    ///
    /// A pair raises one in a pass at most. It holds the fastest hit, and the impulse of all that were
    /// fast enough.
    Impact
}

macro_rules! trigger_event {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            pub(crate) overlap: OverlapPair,
            pub(crate) tick: u64,
        }

        impl $name {
            /// The entity of the sensor.
            pub fn sensor(&self) -> Entity {
                self.overlap.sensor.entity
            }

            /// The entity that the sensor saw.
            pub fn other(&self) -> Entity {
                self.overlap.other.entity
            }

            /// Which part of its collider the sensor is: 0, unless that is a compound.
            pub fn part(&self) -> usize {
                self.overlap.part as usize
            }

            /// Which part of the other collider it saw, if that is a sensor too.
            pub fn other_part(&self) -> Option<usize> {
                self.overlap.other_part.map(|part| part as usize)
            }

            /// The tick in which it happened, as `Time::tick` counts them.
            pub fn tick(&self) -> u64 {
                self.tick
            }
        }
    };
}

trigger_event! {
    /// Something began to overlap a sensor. An event.
    TriggerEnter
}

trigger_event! {
    /// Something ceased to overlap a sensor. An event, and the only one that follows each
    /// [`TriggerEnter`].
    ///
    /// Either entity may have been despawned.
    TriggerExit
}
