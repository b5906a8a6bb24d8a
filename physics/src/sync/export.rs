//! From bodies to components.

use itertools::izip;

use super::Syncing;
use super::record::{ComponentMask, SyncRecord};
use super::rows::{ROWS, Records, Rows};
use crate::bodies::{BodyView, Geometry};
use crate::components::{
    Collider, RenderTransform, RigidBody, Stamp, Surface, Transform, Velocity,
};
use crate::math::{Pose, prefetch};
use crate::shapes::Dim;

/// With fewer than one body in this many to export, it is quicker to look each one up.
const SPARSE: usize = 16;
/// How many rows ahead their records and bodies are asked for. Despawning shuffles the rows, and
/// bodies are in the order of their places.
const AHEAD: usize = 12;

/// One entity's components, and its record of them.
struct ExportRow<'a, D: Dim> {
    record: &'a mut SyncRecord<D>,
    transform: &'a mut Transform<D>,
    velocity: Option<&'a mut Velocity<D>>,
    drawn: Option<&'a mut RenderTransform<D>>,
}

impl<D: Dim> Syncing<'_, D> {
    /// Writes the components of each body that has moved. `blend` is how far to draw it from its
    /// last pose to this one.
    pub fn export(&mut self, blend: f32) {
        self.bodies.motion.unexported.add_all(&self.bodies.geometry.blending);
        self.export_changes(blend);
    }

    /// The same without the bodies that are only to be drawn further along.
    pub fn export_changes(&mut self, blend: f32) {
        let count = self.bodies.motion.unexported.count();
        if count == 0 {
            return;
        }
        if count * SPARSE < self.body_set.count {
            let unexported = std::mem::take(&mut self.bodies.motion.unexported);
            unexported.iter().for_each(|body| self.export_body(body, blend));
            self.bodies.motion.unexported = unexported;
        } else {
            self.export_archetypes(blend);
        }
        self.bodies.motion.unexported.clear();
    }

    pub(super) fn export_body(&mut self, body: usize, blend: f32) {
        type Stamped<'a, D> =
            (Option<&'a RigidBody>, Option<&'a Collider<D>>, Option<&'a Surface<D>>);
        type Exported<'a, D> =
            (&'a mut Transform<D>, Option<&'a mut Velocity<D>>, Option<&'a mut RenderTransform<D>>);

        let entity = self.bodies.geometry.entities[body];
        let Ok((stamped, written)) = self.world.query_one_mut::<(Stamped<D>, Exported<D>)>(entity)
        else {
            return;
        };
        let (record, (transform, velocity, drawn)) = (self.last_synced.record(entity), written);
        if is_same_entity(record, stamped.0, stamped.1, stamped.2) {
            ExportRow { record, transform, velocity, drawn }.write(self.bodies.read(), body, blend);
        }
    }

    fn export_archetypes(&mut self, blend: f32) {
        let view = self.bodies.read();
        let BodyView { geometry, motion } = view;
        for rows in Rows::of(self.world)
            .filter(|rows| ComponentMask::of::<D>(rows.archetype()).is_physical())
        {
            let archetype = rows.archetype();
            let Some(mut transforms) = archetype.get::<&mut Transform<D>>() else { continue };
            let (mut velocities, mut drawn) =
                (archetype.get::<&mut Velocity<D>>(), archetype.get::<&mut RenderTransform<D>>());
            let (bodies, colliders) =
                (archetype.get::<&RigidBody>(), archetype.get::<&Collider<D>>());
            let surfaces = archetype.get::<&Surface<D>>();
            let bodies = bodies.as_deref().unwrap_or_default();
            let colliders = colliders.as_deref().unwrap_or_default();
            let surfaces = surfaces.as_deref().unwrap_or_default();

            let chunks = izip!(
                (0..).step_by(ROWS),
                rows.records(&mut self.last_synced.records),
                transforms.chunks_mut(ROWS),
                chunks_or_empty(velocities.as_deref_mut()),
                chunks_or_empty(drawn.as_deref_mut()),
            );
            self.pool.for_each(chunks, |(first, mut records, transforms, velocities, drawn)| {
                let is_shuffled = !is_in_order(geometry, records.ids());
                for (at, transform) in transforms.iter_mut().enumerate() {
                    if is_shuffled {
                        look_ahead(view, &mut records, at);
                    }
                    let body = geometry.index_of_id(records.ids()[at]);
                    let row = first + at;
                    if let Some(body) = body.filter(|&body| motion.unexported.contains(body))
                        && let Some(record) = records.get(at)
                        && is_same_entity(
                            record,
                            bodies.get(row),
                            colliders.get(row),
                            surfaces.get(row),
                        )
                    {
                        let (velocity, drawn) = (velocities.get_mut(at), drawn.get_mut(at));
                        ExportRow { record, transform, velocity, drawn }.write(view, body, blend);
                    }
                }
            });
        }
    }
}

/// Whether rows, records and bodies seem to run side by side, so that the processor foresees them.
fn is_in_order<D: Dim>(geometry: &Geometry<D>, ids: &[u32]) -> bool {
    let follows = |pair: &[u32]| {
        let bodies = [pair[0], pair[1]].map(|id| geometry.index_of_id(id));
        pair[0] + 1 == pair[1] && bodies[0].map(|body| body + 1) == bodies[1]
    };
    ids.windows(2).step_by(ROWS / 16).all(follows)
}

/// Asks for what export will read for the rows some way after this one.
#[inline(always)]
fn look_ahead<D: Dim>(bodies: BodyView<D>, records: &mut Records<SyncRecord<D>>, row: usize) {
    let BodyView { geometry, motion } = bodies;
    let Some(&[soon, .., later]) = records.ids().get(row + AHEAD..row + 2 * AHEAD) else { return };
    geometry.prefetch_id(later);
    prefetch(records.get(row + AHEAD).as_deref());
    if let Some(body) = geometry.index_of_id(soon) {
        prefetch(geometry.bounding_spheres.get(body));
        prefetch(geometry.rotations.get(body));
        prefetch(geometry.previous.get(body));
        prefetch(geometry.flags.get(body));
        prefetch(motion.linear.get(body));
        prefetch(motion.angular.get(body));
    }
}

/// The chunks of a column, or endless empty ones if there is no such column.
fn chunks_or_empty<T>(column: Option<&mut [T]>) -> impl Iterator<Item = &mut [T]> {
    column.unwrap_or_default().chunks_mut(ROWS).chain(std::iter::repeat_with(Default::default))
}

/// Whether these components are those of the record, and not of an entity spawned since.
#[inline(always)]
fn is_same_entity<D: Dim>(
    record: &SyncRecord<D>,
    body: Option<&RigidBody>,
    collider: Option<&Collider<D>>,
    surface: Option<&Surface<D>>,
) -> bool {
    let descends = |stamp: &Stamp| stamp.descends_from(record.ticket);
    collider.is_some_and(|collider| descends(&collider.stamp))
        || body.is_some_and(|body| descends(&body.stamp))
        || surface.is_some_and(|surface| descends(&surface.0.stamp))
}

impl<D: Dim> ExportRow<'_, D> {
    /// A coordinate that differs from its record has been written by the game, and so wins: it is
    /// left for the next import to find. A rotation counts as one coordinate.
    #[inline(always)]
    fn write(self, bodies: BodyView<D>, body: usize, blend: f32) {
        let BodyView { geometry, motion } = bodies;
        let Self { record, transform, velocity, drawn } = self;
        let pose = geometry.pose(body);
        let origin = Transform::of(geometry.origin_at(body, pose));
        if !motion.targeted.contains(body) {
            record.export_pose(origin, transform);
        }
        if let Some(velocity) = velocity.filter(|_| record.components.body) {
            let new = Velocity { linear: motion.velocity(body), angular: motion.spin(body) };
            record.export_velocity(new, velocity);
        }
        if let Some(drawn) = drawn {
            let previous = geometry.previous.get(body).filter(|_| geometry.blending.contains(body));
            let blended = previous.map_or(pose, |from| Pose {
                position: from.position + (pose.position - from.position) * blend,
                rotation: match D::same_rotation(from.rotation, pose.rotation) {
                    true => pose.rotation,
                    false => D::blend(from.rotation, pose.rotation, blend),
                },
            });
            drawn.0 = Transform::of(geometry.origin_at(body, blended));
        }
    }
}
