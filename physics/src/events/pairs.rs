//! What is kept of two bodies that touch or overlap.

use hecs::Entity;

use crate::bodies::{Flags, Geometry};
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

/// Two bodies that have met.
pub trait Pair: Copy {
    /// Tells pairs apart, and orders them by the serial of their first body.
    type Key: Ord + Copy;

    fn key(&self) -> Self::Key;

    fn parties(&self) -> [BodyRef; 2];

    /// Whether both bodies are still there, and still have the kind of part that met.
    fn remains<D: Dim>(&self, geometry: &Geometry<D>) -> bool;
}

/// Two solid bodies in contact, however many of their parts touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact<D: Dim> {
    /// The lower serial first.
    pub parties: [BodyRef; 2],
    /// From the first to the second.
    pub normal: D::Vector,
    pub point: D::Vector,
    pub impulse: f32,
    /// Whether only a character controller vouches for it, which must do so in every tick.
    pub blocking: bool,
}

impl<D: Dim> Contact<D> {
    /// The contact of two bodies in either order, with `normal` from the first to the second.
    pub fn new(
        geometry: &Geometry<D>,
        bodies: [usize; 2],
        normal: D::Vector,
        point: D::Vector,
        impulse: f32,
    ) -> Self {
        let [a, b] = bodies.map(|body| BodyRef::of(geometry, body));
        let (parties, normal) =
            if a.serial < b.serial { ([a, b], normal) } else { ([b, a], -normal) };
        Self { parties, normal, point, impulse, blocking: false }
    }
}

impl<D: Dim> Pair for Contact<D> {
    type Key = [u64; 2];

    fn key(&self) -> [u64; 2] {
        self.parties.map(|party| party.serial)
    }

    fn parties(&self) -> [BodyRef; 2] {
        self.parties
    }

    fn remains<E: Dim>(&self, geometry: &Geometry<E>) -> bool {
        self.parties.iter().all(|party| party.remains(geometry, None))
    }
}

/// One sensor, and a body or another sensor that it holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap {
    pub sensor: BodyRef,
    pub part: u32,
    pub other: BodyRef,
    /// Set if what it holds is a sensor too.
    pub other_part: Option<u32>,
}

impl Pair for Overlap {
    type Key = (u64, u32, u64, Option<u32>);

    fn key(&self) -> Self::Key {
        (self.sensor.serial, self.part, self.other.serial, self.other_part)
    }

    fn parties(&self) -> [BodyRef; 2] {
        [self.sensor, self.other]
    }

    fn remains<D: Dim>(&self, geometry: &Geometry<D>) -> bool {
        self.sensor.remains(geometry, Some(self.part))
            && self.other.remains(geometry, self.other_part)
    }
}

/// A pair as one pass found it.
///
/// It takes more to begin than to last, so a pair that hovers at the limit does not flicker.
#[derive(Clone, Copy, Debug)]
pub struct Finding<P> {
    pub pair: P,
    /// Whether the two met at some moment of the pass.
    pub begins: bool,
    /// Whether they are still close at its end.
    pub lasts: bool,
}
