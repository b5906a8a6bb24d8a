//! What is kept of two bodies that touch or overlap.

use hecs::Entity;

use crate::bodies::{Flags, Geometry, TouchedPart};
use crate::shapes::Dim;

/// One body of a pair, which the pair may outlive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyRef {
    pub serial: u64,
    pub index: u32,
    pub entity: Entity,
}

impl BodyRef {
    pub fn of<D: Dim>(geometry: &Geometry<D>, body: usize) -> Self {
        Self { serial: geometry.serials[body], index: body as u32, entity: geometry.entities[body] }
    }

    /// The body's index, unless it has left.
    pub fn body<D: Dim>(&self, geometry: &Geometry<D>) -> Option<usize> {
        let body = self.index as usize;
        (geometry.serials.get(body) == Some(&self.serial)).then_some(body)
    }

    /// Whether the body is still there, with a sensor as that `part`, or else with a solid part.
    fn remains<D: Dim>(&self, geometry: &Geometry<D>, part: Option<u32>) -> bool {
        self.body(geometry).is_some_and(|body| match part {
            Some(part) => {
                geometry.properties[body].parts().get(part as usize).is_some_and(|part| part.sensor)
            }
            None => geometry.flags[body].has(Flags::SOLID),
        })
    }
}

/// Two bodies in contact or overlap.
pub trait Pair: Copy {
    /// Tells pairs apart, and orders them by the serial of their first body.
    type Key: Ord + Copy;

    fn key(&self) -> Self::Key;

    fn bodies(&self) -> [BodyRef; 2];

    /// Whether both bodies are still there, and still have the kind of part that met.
    fn remains<D: Dim>(&self, geometry: &Geometry<D>) -> bool;
}

/// Two solid bodies in contact, however many of their parts touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactPair<D: Dim> {
    /// The lower serial first.
    pub bodies: [BodyRef; 2],
    /// From the first to the second.
    pub normal: D::Vector,
    pub point: D::Vector,
    /// What each touches with there.
    pub parts: [TouchedPart; 2],
    pub impulse: f32,
    /// How fast they approached along the normal, if they hit in this pass.
    pub speed: f32,
    /// Whether it comes from a character controller alone, which must report it in every tick.
    pub blocking: bool,
}

impl<D: Dim> ContactPair<D> {
    /// The contact of two bodies in either order, with `normal` from the first to the second.
    pub fn new(
        geometry: &Geometry<D>,
        bodies: [usize; 2],
        [of_a, of_b]: [TouchedPart; 2],
        normal: D::Vector,
        point: D::Vector,
    ) -> Self {
        let [a, b] = bodies.map(|body| BodyRef::of(geometry, body));
        let (bodies, parts, normal) = if a.serial < b.serial {
            ([a, b], [of_a, of_b], normal)
        } else {
            ([b, a], [of_b, of_a], -normal)
        };
        Self { bodies, normal, point, parts, impulse: 0.0, speed: 0.0, blocking: false }
    }
}

impl<D: Dim> Pair for ContactPair<D> {
    type Key = [u64; 2];

    fn key(&self) -> [u64; 2] {
        self.bodies.map(|body_ref| body_ref.serial)
    }

    fn bodies(&self) -> [BodyRef; 2] {
        self.bodies
    }

    fn remains<E: Dim>(&self, geometry: &Geometry<E>) -> bool {
        self.bodies.iter().all(|body_ref| body_ref.remains(geometry, None))
    }
}

/// One sensor, and a body or another sensor that it overlaps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OverlapPair {
    pub sensor: BodyRef,
    pub part: u32,
    pub other: BodyRef,
    /// Set if the other is a sensor too.
    pub other_part: Option<u32>,
}

impl Pair for OverlapPair {
    type Key = (u64, u32, u64, Option<u32>);

    fn key(&self) -> Self::Key {
        (self.sensor.serial, self.part, self.other.serial, self.other_part)
    }

    fn bodies(&self) -> [BodyRef; 2] {
        [self.sensor, self.other]
    }

    fn remains<D: Dim>(&self, geometry: &Geometry<D>) -> bool {
        self.sensor.remains(geometry, Some(self.part))
            && self.other.remains(geometry, self.other_part)
    }
}

/// A pair as one pass detected it.
///
/// Beginning takes a smaller gap than lasting. That hysteresis keeps a pair from flickering.
#[derive(Clone, Copy, Debug)]
pub struct Detection<P> {
    pub pair: P,
    /// Whether the two met at some moment of the pass.
    pub begins: bool,
    /// Whether they are still close at its end.
    pub lasts: bool,
}
