//! From bodies to components.
//!
//! Bodies are in the order of their places and rows in the game's, so one side is reached out of
//! order. Export walks the rows and gathers the bodies. Each piece takes its poses and then its
//! velocities, while its records are still in the cache.

use itertools::izip;

use super::Syncing;
use super::last_synced::LastSynced;
use super::record::SyncRecord;
use super::rows::{ROWS, chunks_or_empty};
use super::waiting::Waiting;
use crate::bodies::{BitSet, BodyView, Flags, Motion, NO_BODY};
use crate::components::{
    Collider, RenderTransform, RigidBody, Stamp, Surface, Transform, Velocity,
};
use crate::math::{Pose, prefetch_at, stream};
use crate::shapes::Dim;

/// With fewer than one body in this many to export, it is quicker to look each one up.
const SPARSE: usize = 16;
/// So it is with no more bodies than this.
const FEW: usize = 4;
/// How many rows ahead their bodies are asked for.
const AHEAD: usize = 32;

/// The columns of one archetype that tell whose its rows are.
struct Stamped<'a, D: Dim> {
    bodies: &'a [RigidBody],
    colliders: &'a [Collider<D>],
    surfaces: &'a [Surface<D>],
}

impl<D: Dim> Syncing<'_, D> {
    /// Writes the components of each body that has moved. `blend` is how far to draw it from its
    /// last pose to this one.
    pub fn export(&mut self, blend: f32) {
        // Those that are only to be drawn further along have no new velocity.
        let velocities = !self.bodies.motion.unexported.is_empty();
        self.bodies.motion.unexported.add_all(&self.bodies.geometry.blending);
        self.note_long_steps();
        let (steps, unexported) =
            (&self.bodies.geometry.long_steps, &mut self.bodies.motion.unexported);
        let only_drawn = &mut self.last_synced.long_steps.only_drawn;
        if self.params.interpolate {
            let words = steps.words.iter().zip(unexported.words());
            only_drawn.set_words(words.map(|(steps, moved)| steps.active & !moved));
            unexported.add_all(only_drawn);
        }
        self.export_listed(blend, velocities);
        self.last_synced.long_steps.only_drawn.set_words(std::iter::empty());
    }

    fn note_long_steps(&mut self) {
        let pool = self.bodies.geometry.select_pool(self.pool);
        self.last_synced.long_steps.note(self.bodies.read(), self.params.interpolate, pool);
    }

    /// The same without the bodies that are only to be drawn further along.
    pub fn export_changes(&mut self, blend: f32) {
        self.note_long_steps();
        self.export_listed(blend, true);
    }

    fn export_listed(&mut self, blend: f32, velocities: bool) {
        let count = self.bodies.motion.unexported.count();
        if count == 0 {
            return;
        }
        if count <= FEW || count * SPARSE < self.body_set.count {
            let unexported = std::mem::take(&mut self.bodies.motion.unexported);
            unexported.iter().for_each(|body| self.export_body(body, blend));
            self.bodies.motion.unexported = unexported;
        } else {
            self.export_archetypes(blend, velocities);
        }
        self.bodies.motion.unexported.clear();
    }

    pub(super) fn export_body(&mut self, body: usize, blend: f32) {
        type Stamps<'a, D> =
            (Option<&'a RigidBody>, Option<&'a Collider<D>>, Option<&'a Surface<D>>);
        type Exported<'a, D> =
            (&'a mut Transform<D>, Option<&'a mut Velocity<D>>, Option<&'a mut RenderTransform<D>>);

        let entity = self.bodies.geometry.entities[body];
        let Ok((stamped, written)) = self.world.query_one_mut::<(Stamps<D>, Exported<D>)>(entity)
        else {
            return;
        };
        let (record, (transform, velocity, drawn)) = (self.last_synced.record(entity), written);
        if is_same_entity(record, stamped.0, stamped.1, stamped.2) {
            let view @ BodyView { motion, .. } = self.bodies.read();
            export_pose(&view, body, blend, record, transform, drawn);
            let new = Velocity { linear: motion.velocity(body), angular: motion.spin(body) };
            velocity.into_iter().for_each(|velocity| record.export_velocity(new, velocity));
        }
    }

    fn export_archetypes(&mut self, blend: f32, velocities: bool) {
        self.last_synced.ledger.align(self.world);
        let (view, pool) = (self.bodies.read(), self.select_pool());
        let LastSynced { ledger, long_steps, .. } = &mut *self.last_synced;
        for (nth, archetype) in self.world.archetypes().enumerate() {
            let records = ledger.table_mut(nth);
            if records.is_empty() {
                continue;
            }
            let Some(mut transforms) = archetype.get::<&mut Transform<D>>() else { continue };
            let (bodies, colliders) =
                (archetype.get::<&RigidBody>(), archetype.get::<&Collider<D>>());
            let surfaces = archetype.get::<&Surface<D>>();
            let stamped = Stamped {
                bodies: bodies.as_deref().unwrap_or_default(),
                colliders: colliders.as_deref().unwrap_or_default(),
                surfaces: surfaces.as_deref().unwrap_or_default(),
            };
            let mut drawn = archetype.get::<&mut RenderTransform<D>>();
            let mut velocities = archetype.get::<&mut Velocity<D>>().filter(|_| velocities);
            let chunks = izip!(
                archetype.ids().chunks(ROWS).enumerate(),
                records.chunks_mut(ROWS),
                transforms.chunks_mut(ROWS),
                chunks_or_empty(drawn.as_deref_mut()),
                chunks_or_empty(velocities.as_deref_mut()),
            );
            pool.for_each(chunks, |((nth, ids), records, transforms, drawn, velocities)| {
                let bodies = &mut [NO_BODY; ROWS][..ids.len()];
                if find_bodies(view, ids, bodies) {
                    let stamped = stamped.onward_from(nth * ROWS);
                    if !long_steps.only_drawn.words().is_empty() {
                        draw_waiting(view, blend, (long_steps, &stamped), bodies, records, drawn);
                    }
                    export_poses(view, blend, &stamped, bodies, records, transforms, drawn);
                    if !velocities.is_empty() {
                        export_velocities(view.motion, bodies, records, velocities);
                    }
                }
            });
        }
    }
}

/// Fills `bodies` with the body at each of `ids`, if that is to be exported. Tells whether any is.
#[inline(never)]
fn find_bodies<D: Dim>(view: BodyView<D>, ids: &[u32], bodies: &mut [u32]) -> bool {
    // By itself first, so that no look-up waits for the one before.
    view.geometry.indices_of_ids(ids, bodies);
    let (wanted, mut all) = (view.motion.unexported.words(), NO_BODY);
    for body in bodies {
        *body |= if BitSet::read(wanted, *body as usize) { 0 } else { NO_BODY };
        all &= *body;
    }
    all != NO_BODY
}

impl<D: Dim> Stamped<'_, D> {
    /// The same columns from a row on.
    fn onward_from(&self, row: usize) -> Self {
        Self {
            bodies: self.bodies.get(row..).unwrap_or_default(),
            colliders: self.colliders.get(row..).unwrap_or_default(),
            surfaces: self.surfaces.get(row..).unwrap_or_default(),
        }
    }

    #[inline(never)]
    fn belongs_to(&self, row: usize, record: &SyncRecord<D>) -> bool {
        is_same_entity(
            record,
            self.bodies.get(row),
            self.colliders.get(row),
            self.surfaces.get(row),
        )
    }
}

/// Gives each of `bodies` to `ask_for` some way ahead, and to `visit` with its position, if it is
/// below `len`.
#[inline(always)]
fn gather(
    bodies: &mut [u32],
    len: usize,
    ask_for: impl Fn(usize),
    mut visit: impl FnMut(usize, &mut u32),
) {
    let ask_for = |&body: &u32| ask_for((body as usize).min(len));
    bodies.iter().take(AHEAD).for_each(ask_for);
    for at in 0..bodies.len() {
        bodies.get(at + AHEAD).into_iter().for_each(ask_for);
        if (bodies[at] as usize) < len {
            visit(at, &mut bodies[at]);
        }
    }
}

/// Draws those of `bodies` that are `waiting` out a long step, and takes them out.
#[inline(never)]
fn draw_waiting<D: Dim>(
    view: BodyView<D>,
    blend: f32,
    (waiting, stamped): (&Waiting<D>, &Stamped<D>),
    bodies: &mut [u32],
    records: &[SyncRecord<D>],
    drawn: &mut [RenderTransform<D>],
) {
    let mut theirs = [NO_BODY; ROWS];
    for (body, theirs) in bodies.iter_mut().zip(&mut theirs) {
        let waits = if waiting.only_drawn.contains(*body as usize) { NO_BODY } else { 0 };
        (*theirs, *body) = (*body | !waits, *body | waits);
    }
    let ask_for = |body: usize| prefetch_at(waiting.ways.as_ptr().wrapping_add(body));
    gather(
        &mut theirs[..drawn.len()],
        waiting.ways.len(),
        ask_for,
        #[inline(always)]
        |at, body| {
            let Stamped { bodies, colliders, surfaces } = stamped;
            if is_same_entity(&records[at], bodies.get(at), colliders.get(at), surfaces.get(at)) {
                drawn[at].0 = waiting.drawn(view, *body as usize, blend);
            }
        },
    );
}

/// [`export_pose`] for some rows, with a short way for a body that has simply moved. Takes out of
/// `bodies` those whose rows have gone to other entities.
#[inline(never)]
fn export_poses<D: Dim>(
    view: BodyView<D>,
    blend: f32,
    stamped: &Stamped<D>,
    bodies: &mut [u32],
    records: &mut [SyncRecord<D>],
    transforms: &mut [Transform<D>],
    drawn: &mut [RenderTransform<D>],
) {
    let (BodyView { geometry, motion }, len) = (view, view.geometry.len());
    // With one length for all, one check of an index serves.
    let (records, transforms) = (&mut records[..bodies.len()], &mut transforms[..bodies.len()]);
    let (spheres, rotations) = (&geometry.bounding_spheres[..len], &geometry.rotations[..len]);
    let (flags, previous) = (&geometry.flags[..len], &geometry.previous[..]);
    let colliders = stamped.colliders;
    let (blending, any_targets) = (geometry.blending.words(), !motion.targets.is_empty());
    let ask_for = |body: usize| {
        prefetch_at(spheres.as_ptr().wrapping_add(body));
        prefetch_at(rotations.as_ptr().wrapping_add(body));
        prefetch_at(flags.as_ptr().wrapping_add(body));
        // A pose may lie across two cache lines.
        if let Some(pose) = previous.get(body) {
            prefetch_at(&pose.position);
            prefetch_at(&pose.rotation);
        }
    };
    gather(
        bodies,
        len,
        ask_for,
        #[inline(always)]
        |at, listed| {
            let (body, record, transform) =
                (*listed as usize, &mut records[at], &mut transforms[at]);
            let collider = colliders.get(at).inspect(|it| stream(*it));
            stream(record);
            stream(transform);
            drawn.get(at).into_iter().for_each(stream);
            if !collider.is_some_and(|it| it.stamp.descends_from(record.ticket))
                && !stamped.belongs_to(at, record)
            {
                *listed = NO_BODY;
                return;
            }
            let pose = Pose { position: spheres[body].centre.get(), rotation: rotations[body] };
            let from = previous.get(body).filter(|_| BitSet::read(blending, body));
            let is_plain = !(flags[body].has(Flags::OFF_CENTRE)
                || any_targets && motion.targeted.contains(body)
                || record.pose_differences(transform) != 0);
            match (drawn.get_mut(at), from) {
                (Some(drawn), Some(from)) if is_plain => {
                    let to = match geometry.long_steps.is_active(body) {
                        true => view.on_time(body),
                        false => pose,
                    };
                    drawn.0 = Transform::of(from.blended(to, blend))
                }
                (None, _) if is_plain => {}
                (drawn, _) => return export_pose(&view, body, blend, record, transform, drawn),
            }
            (*transform, record.position, record.rotation) =
                (Transform::of(pose), pose.position, pose.rotation);
        },
    );
}

#[inline(never)]
fn export_velocities<D: Dim>(
    motion: &Motion<D>,
    bodies: &mut [u32],
    records: &mut [SyncRecord<D>],
    velocities: &mut [Velocity<D>],
) {
    let (records, velocities) = (&mut records[..bodies.len()], &mut velocities[..bodies.len()]);
    let (linear, angular) = (&motion.linear[..], &motion.angular[..motion.linear.len()]);
    let ask_for = |body: usize| {
        prefetch_at(linear.as_ptr().wrapping_add(body));
        prefetch_at(angular.as_ptr().wrapping_add(body));
    };
    gather(
        bodies,
        linear.len(),
        ask_for,
        #[inline(always)]
        |at, body| {
            let body = *body as usize;
            stream(&velocities[at]);
            let new = Velocity {
                linear: linear[body].velocity.get(),
                angular: angular[body].velocity.get(),
            };
            records[at].export_velocity(new, &mut velocities[at]);
        },
    );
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

/// A coordinate that differs from its record has been written by the game, and so wins: it is left
/// for the next import to find. A rotation counts as one coordinate.
#[inline(never)]
fn export_pose<D: Dim>(
    view: &BodyView<D>,
    body: usize,
    blend: f32,
    record: &mut SyncRecord<D>,
    transform: &mut Transform<D>,
    drawn: Option<&mut RenderTransform<D>>,
) {
    let BodyView { geometry, motion } = *view;
    let pose = geometry.pose(body);
    if !motion.targeted.contains(body) {
        record.export_pose(Transform::of(geometry.origin_at(body, pose)), transform);
    }
    if let Some(drawn) = drawn {
        let previous = geometry.previous.get(body).filter(|_| geometry.blending.contains(body));
        let blended = match geometry.long_steps.is_active(body) {
            true => view.drawn_in_long_step(body, blend),
            false => previous.map_or(pose, |from| from.blended(pose, blend)),
        };
        drawn.0 = Transform::of(geometry.origin_at(body, blended));
    }
}
