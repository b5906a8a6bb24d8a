//! Changing the properties or the pose of a body that stays.

use std::sync::Arc;

use super::part_tree::placed_box;
use super::{BodyProperties, BodySet, BodyViewMut, Flags, Geometry};
use crate::math::Pose;
use crate::shapes::{Dim, Mesh};

impl<D: Dim> BodySet<D> {
    /// Gives a body other properties, where it stands.
    pub fn set_properties(
        &mut self,
        bodies: &mut BodyViewMut<D>,
        body: usize,
        properties: Arc<BodyProperties<D>>,
    ) {
        let BodyViewMut { geometry, motion } = bodies;
        let old = geometry.flags[body];
        let flags = properties.flags | (old & (Flags::TRANSIENT | Flags::NO_COLLIDE_JOINT));
        self.changes.event_sources |= (old | flags).has(Flags::RAISES_EVENTS);
        self.changes.lost_parts = true;
        if properties.differs_only_in_reporting(&geometry.properties[body]) {
            (geometry.flags[body], geometry.properties[body]) = (flags, properties);
            return;
        }
        if self.wake_beside_edits(geometry, body, &properties) {
            geometry.bounding_spheres[body].radius = properties.outer_radius;
            geometry.materials[body] = properties.material;
            let old = std::mem::replace(&mut geometry.properties[body], properties);
            if old.parts().iter().any(|it| it.shape.as_mesh().is_some_and(Mesh::is_height_field)) {
                self.changes.reshaped.push((body as u32, old));
            }
            self.flag(geometry, body, Flags::EDITED);
            // A static sensor looks only at what is awake.
            motion.unpark(geometry, body);
            return self.changes.moved.push(body as u32);
        }
        self.wake_supported(geometry, body);
        if properties.centre != geometry.properties[body].centre {
            let pose = properties.centred(geometry.origin(body));
            geometry.set_pose(body, pose);
            geometry.blending.set(body, false);
        }
        if properties.body_def.kind != geometry.properties[body].body_def.kind {
            if geometry.is_asleep(body) {
                self.changes.removed_sleepers.push(body as u32);
            }
            geometry.flags[body] = flags;
            geometry.set_awake(body, flags.has(Flags::MOVING));
            motion.targeted.set(body, false);
            motion.target_driven.set(body, false);
        }
        self.moving += usize::from(flags.has(Flags::MOVING));
        self.moving -= usize::from(old.has(Flags::MOVING));
        geometry.bounding_spheres[body].radius = properties.outer_radius;
        geometry.flags[body] = flags;
        geometry.materials[body] = properties.material;
        if properties.body_def.ignore_one_way {
            self.flag(geometry, body, Flags::DROPPING);
        }
        motion.set_velocity(body, &properties, motion.velocity(body), motion.spin(body));
        // A new body is marked when it is committed.
        motion.stale_accelerations.set(body, body < self.committed);
        geometry.properties[body] = properties;
        self.finish_edit(bodies, body);
    }

    /// Puts a body's `Transform` at `origin` without passing through what lies between.
    pub fn teleport(&mut self, bodies: &mut BodyViewMut<D>, body: usize, origin: Pose<D>) {
        let geometry = &mut *bodies.geometry;
        self.wake_supported(geometry, body);
        let only_turned = origin.position == geometry.origin(body).position;
        let pose = geometry.properties[body].centred(origin);
        let swing = pose.position - geometry.centre(body);
        if let Some(previous) = geometry.previous.get_mut(body) {
            let position = if only_turned { previous.position + swing } else { pose.position };
            *previous = Pose { position, rotation: pose.rotation };
        }
        geometry.set_pose(body, pose);
        if !only_turned {
            self.flag(geometry, body, Flags::FRESH);
        }
        bodies.motion.targeted.set(body, false);
        self.finish_edit(bodies, body);
    }

    /// Moves a body as far as its locks allow. Unlike a teleport, this keeps its contacts.
    pub fn displace(&mut self, bodies: &mut BodyViewMut<D>, body: usize, shift: D::Vector) {
        let geometry = &mut *bodies.geometry;
        let (shift, _) = geometry.properties[body].allowed(shift, Default::default());
        geometry.set_pose(body, geometry.pose(body).shifted(shift));
        self.finish_edit(bodies, body);
    }

    /// Clears the flags that last for one pass.
    pub fn end_pass(&mut self, geometry: &mut Geometry<D>) {
        for body in self.changes.flagged.drain(..) {
            geometry.flags[body as usize].set(Flags::TRANSIENT, false);
        }
    }

    /// If only cells, heights or materials of a level have changed, wakes what is beside those.
    fn wake_beside_edits(
        &mut self,
        geometry: &Geometry<D>,
        body: usize,
        new: &BodyProperties<D>,
    ) -> bool {
        let any_asleep = body < self.committed && self.moving != geometry.awake_count;
        let Some(edits) = new.edited_meshes(&geometry.properties[body]) else { return false };
        let origin = geometry.origin(body);
        for (part, [new, old]) in edits.filter(|(part, _)| any_asleep && !part.sensor) {
            let pose = part.placed(&origin).pose;
            new.changes_since(old, |aabb| self.changes.wake_around(placed_box(&aabb, &pose)));
        }
        true
    }

    fn flag(&mut self, geometry: &mut Geometry<D>, body: usize, flag: Flags) {
        // A new body is listed when it is committed.
        if body < self.committed && !geometry.flags[body].has(Flags::TRANSIENT) {
            self.changes.flagged.push(body as u32);
        }
        geometry.flags[body].set(flag, true);
    }

    fn finish_edit(&mut self, bodies: &mut BodyViewMut<D>, body: usize) {
        self.flag(bodies.geometry, body, Flags::EDITED);
        bodies.geometry.long_steps.end(body);
        self.wake_supported(bodies.geometry, body);
        bodies.motion.mark_written(body);
        self.changes.moved.push(body as u32);
    }
}
