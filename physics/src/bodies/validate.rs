//! The invariants of the columns.

use super::{BodySet, BodyView, BrokenInvariant, Flags, ensure};
use crate::shapes::Dim;

impl<D: Dim> BodySet<D> {
    pub fn validate(&self, bodies: BodyView<D>) -> Result<(), BrokenInvariant> {
        let BodyView { geometry, motion } = bodies;
        let len = geometry.len();
        ensure(geometry.fits(len) && motion.fits(len), len, "columns have one length")?;
        ensure(geometry.bodies().count() == self.count, len, "the bodies are counted")?;
        ensure(
            geometry.awake.count() == geometry.awake_count,
            len,
            "the awake bodies are counted",
        )?;
        let moving = geometry.flags.iter().filter(|flags| flags.has(Flags::MOVING));
        ensure(moving.count() == self.moving, len, "the moving bodies are counted")?;

        let vacant = self.vacancies.len() + self.new_vacancies.len();
        ensure(self.count + vacant == len, len, "each vacant index is listed once")?;
        for body in self.vacancies.iter().chain(&self.new_vacancies).map(|&body| body as usize) {
            ensure(geometry.flags[body].is_vacant(), body, "a listed vacancy is vacant")?;
        }
        for body in geometry.awake.iter() {
            ensure(geometry.flags[body].has(Flags::MOVING), body, "only a moving body is awake")?;
        }
        for body in geometry.frozen.iter() {
            ensure(geometry.is_asleep(body), body, "a frozen body is asleep")?;
        }
        for body in geometry.long_steps.bodies() {
            ensure(geometry.is_awake_dynamic(body as u32), body, "a long step has a body to move")?;
        }
        for body in 0..len {
            let is_idle =
                geometry.flags[body].has(Flags::KINEMATIC) && !geometry.awake.contains(body);
            ensure(
                geometry.parked.contains(body) == is_idle,
                body,
                "a kinematic body is awake or parked",
            )?;
        }
        for body in geometry.bodies() {
            let (serial, properties) = (geometry.serials[body], &geometry.properties[body]);
            ensure(
                geometry.index_of(geometry.entities[body]) == Some(body),
                body,
                "an entity finds its body",
            )?;
            ensure(
                (serial == 0) == (body >= self.committed),
                body,
                "only a new body has no serial",
            )?;
            ensure(serial <= self.last_serial, body, "a serial has been handed out")?;
            let copied = geometry.radius(body) == properties.outer_radius
                && geometry.materials[body] == properties.material
                && motion.linear[body].inv_mass == properties.inverse_mass;
            ensure(copied, body, "the hot columns agree with the properties")?;
        }
        Ok(())
    }
}
