//! Each body's own random numbers.
//!
//! A stream is a hash of the seed, the body's name and a count of its draws, so the count is all
//! that is stored. The name is the serial, once the body has one.

use hecs::Entity;
use parking_lot::Mutex;

use crate::bodies::Geometry;
use crate::math::{Coordinates, mix};
use crate::shapes::Dim;

/// The [`fingerprint`] and the entity of each body that has no serial yet, sorted. Empty until one of
/// them draws.
pub type NewBodies = Vec<(u64, Entity)>;

/// Names the streams of bodies.
#[derive(Clone, Copy)]
pub struct Streams<'a> {
    pub new_bodies: &'a Mutex<NewBodies>,
    /// The passes run so far, which keep a fountain from repeating itself.
    pub passes: u64,
}

impl Streams<'_> {
    #[inline]
    pub fn name<D: Dim>(self, geometry: &Geometry<D>, body: usize) -> u64 {
        match geometry.serials[body] {
            0 => self.name_new_body(geometry, body),
            serial => serial,
        }
    }

    /// A new body's index comes from the order of archetypes, so it is named by where and what it
    /// is, and by its rank among those that are just like it: the sparks of one burst.
    #[cold]
    fn name_new_body<D: Dim>(self, geometry: &Geometry<D>, body: usize) -> u64 {
        let entry = |body: usize| (fingerprint(geometry, body), geometry.entities[body]);
        let mut new_bodies = self.new_bodies.lock();
        if new_bodies.is_empty() {
            let unnamed = (0..geometry.len()).rev().take_while(|&body| geometry.serials[body] == 0);
            new_bodies.extend(unnamed.filter(|&body| !geometry.flags[body].is_vacant()).map(entry));
            new_bodies.sort_unstable();
        }
        let own = entry(body);
        let rank = new_bodies.partition_point(|other| *other < own)
            - new_bodies.partition_point(|other| other.0 < own.0);
        mix(mix(own.0, self.passes), rank as u64)
    }
}

/// A digest of a body's pose and properties.
fn fingerprint<D: Dim>(geometry: &Geometry<D>, body: usize) -> u64 {
    let pose = geometry.pose(body);
    let numbers = pose.position.numbers().chain(D::rotation_numbers(pose.rotation));
    numbers
        .fold(geometry.properties[body].digest, |hash, number| mix(hash, number.to_bits().into()))
}
