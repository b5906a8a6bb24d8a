//! Whether a vehicle has to wake.

use super::component::Vehicle;
use super::ground::{Probe, Scenery};
use crate::bodies::Flags;
use crate::math::{Coordinates, min};
use crate::shapes::Dim;

/// Edited ground has not moved under a wheel if it is where it was to this share of the radius. A
/// vehicle that falls asleep may itself have moved by a third of that since its last cast.
const UNMOVED: f32 = 0.01;

impl<D: Dim> Vehicle<D> {
    /// Whether it is driven, or its ground moves or has changed under it.
    pub(super) fn is_disturbed(
        &self,
        body: usize,
        scenery: &Scenery<D>,
        probes: &mut Vec<Probe<D>>,
    ) -> bool {
        if self.throttle != 0.0 && self.brake == 0.0 {
            return true;
        }
        let (Scenery { geometry, motion, .. }, mut is_edited) = (*scenery, false);
        for contact in self.states.iter().filter_map(|state| state.contact.as_ref()) {
            let Some(ground) = geometry.index_of(contact.entity) else { return true };
            if geometry.is_awake_dynamic(ground as u32)
                || motion.is_moving(ground)
                || motion.written.contains(ground)
            {
                return true;
            }
            is_edited |= geometry.flags[ground].has(Flags::EDITED);
        }
        is_edited && !self.stands_as_before(body, scenery, probes)
    }

    /// Whether each wheel finds its ground where it was, and gripping enough.
    fn stands_as_before(
        &self,
        body: usize,
        scenery: &Scenery<D>,
        probes: &mut Vec<Probe<D>>,
    ) -> bool {
        let origin = scenery.geometry.origin(body);
        let up = D::rotate(origin.rotation, self.make().axes[1]);
        scenery.cast((body, &origin), &self.wheels, up, probes);
        itertools::izip!(&self.wheels, &self.states, &*probes).all(|(wheel, state, probe)| {
            let (Some(ground), Some(contact)) = (&probe.ground, &state.contact) else {
                return probe.ground.is_none() && state.contact.is_none();
            };
            let (friction, velocity) = scenery.surface(ground, wheel.friction);
            let shear = contact.force - ground.hit.normal * contact.force.dot(ground.hit.normal);
            let moved = min(probe.compression(), wheel.travel) - state.compression;
            moved.abs() <= UNMOVED * wheel.radius
                && shear.length() <= friction * contact.load
                && velocity == D::Vector::ZERO
        })
    }
}
