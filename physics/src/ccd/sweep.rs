//! The last guard against passing through static geometry.
//!
//! Contacts are found along the path that a body would take at the start of a pass, but the solver
//! or a game can send it elsewhere. So a body that ends up moving far has a small ball in the
//! middle of each part swept along its move. The ball is well clear of the skin: it never catches
//! on a floor that the body slides over, and where it stops, the next contact pushes the right way.
//! A compound's turn carries its parts too, so that is swept next.

use itertools::izip;
use scree_scheduler::Pool;

use super::LevelMoves;
use super::surfaces::confine_body;
use crate::bodies::{BitSet, Flags, Motion, MotionChunk, ones};
use crate::contacts::{CollisionContext, Contacts, Way};
use crate::math::{Aabb, Coordinates, F32x8, Pose, min};
use crate::shapes::{Dim, Hit, Placed, Shape, Start, cast};
use crate::solver::Suspects;

/// The radius of the swept ball, over the inner radius of its part.
const CORE: f32 = 0.5;
/// How many walls a body slides along in one move, before it stops short.
const SLIDES: usize = 3;
/// The shares of a compound's turn that are tried, before it is given none.
const TURN_SHARES: [f32; 3] = [1.0, 0.25, 0.0625];

/// One half of a body's change of pose.
#[derive(Clone, Copy)]
enum Move<D: Dim> {
    Shift(D::Vector),
    /// About the centre of mass, to this rotation.
    TurnTo(D::Rotation),
}

impl<D: Dim> Move<D> {
    /// The straight line that takes a `point` of the body at `pose` to where the move leaves it.
    fn of_point(self, pose: &Pose<D>, point: D::Vector) -> D::Vector {
        match self {
            Self::Shift(shift) => shift,
            Self::TurnTo(rotation) => {
                Pose::<D> { rotation, ..*pose }.point(pose.local_point(point)) - point
            }
        }
    }
}

/// Shortens the move of each body that would otherwise pass into something static, and keeps
/// within the surfaces those whose move has changed since the solver.
pub fn sweep<D: Dim>(
    context: &CollisionContext<D>,
    contacts: &Contacts<D>,
    motion: &mut Motion<D>,
    suspects: &mut Suspects,
    levels: &mut LevelMoves<D>,
    pool: Pool,
) {
    let (geometry, Suspects { far, deflected: pressed }) = (context.geometry, suspects);
    // The guard has finished with these bits.
    pressed.clear();
    for &body in contacts.blocks().iter().flat_map(|block| &block.pressed) {
        pressed.set(body as usize, true);
    }
    far.add_all(pressed);
    far.add_all(&motion.written);
    levels.collect(context.map, geometry, motion);
    if !context.map.levels.is_empty() {
        // Even a body at rest may be far from where it was on a level.
        for &[body, other] in contacts.blocks().iter().flat_map(|block| &block.pairs.list) {
            if geometry.flags[other as usize].has(Flags::LEVEL) {
                far.set(body as usize, true);
            }
        }
    }
    let sweep = StaticSweep { contacts, levels };
    let chunks =
        izip!(motion.chunks_mut(), far.chunks(), pressed.chunks(), geometry.awake.chunks());
    geometry.select_pool(pool).for_each(chunks, |(mut chunk, far, pressed, awake)| {
        for at in ones(far).filter(|&at| BitSet::read(awake, at)) {
            sweep.sweep_body(context, &mut chunk, at, BitSet::read(pressed, at));
        }
    });
}

struct StaticSweep<'a, D: Dim> {
    contacts: &'a Contacts<D>,
    levels: &'a LevelMoves<D>,
}

impl<D: Dim> StaticSweep<'_, D> {
    fn sweep_body(
        &self,
        context: &CollisionContext<D>,
        chunk: &mut MotionChunk,
        at: usize,
        pressed: bool,
    ) {
        let geometry = context.geometry;
        let (body, shift) = (chunk.first + at, &mut chunk.delta_position[at]);
        let (flags, turn) = (geometry.flags[body], &mut chunk.delta_rotation[at]);
        let mut safe = (1.0 - CORE) * geometry.properties[body].inner_radius;
        if flags.has(Flags::COMPOUND) {
            let swing = turn.get::<D::Angular>().length() * geometry.radius(body);
            safe -= min(swing, safe);
        }
        // What is static comes last, and so wins where a level would crush a body against it.
        if flags.has(Flags::DYNAMIC) && !context.map.levels.is_empty() {
            shift.set(self.ride(context, body, shift.get(), if pressed { 0.0 } else { safe }));
        }
        let far = shift.get::<D::Vector>().length_squared() >= safe * safe;
        let path =
            || Aabb::of_ball(geometry.centre(body), geometry.radius(body)).swept(shift.get());
        if (far || pressed) && flags.has(Flags::DYNAMIC) && context.map.may_meet_still(&path()) {
            shift.set(self.slide(context, body, geometry.pose(body), shift.get(), None));
            if flags.has(Flags::COMPOUND) {
                turn.set(self.swing(context, body, shift.get(), turn.get()));
            }
        }
        if !context.map.surfaces.is_empty() {
            confine_body(context, chunk, at, drop);
        }
    }

    /// What becomes of `shift` among the moving levels. A move over one that is shorter than `safe`
    /// is left as it is.
    fn ride(
        &self,
        context: &CollisionContext<D>,
        body: usize,
        mut shift: D::Vector,
        safe: f32,
    ) -> D::Vector {
        let (geometry, pose) = (context.geometry, context.geometry.pose(body));
        let path = Aabb::of_ball(pose.position, geometry.radius(body)).swept(shift);
        let tolerance = 0.25 * CORE * geometry.properties[body].inner_radius;
        context.map.levels.overlapping(&path, |level| {
            let level_move = self.levels.of(level);
            let legs = level_move.legs(pose.position, shift, tolerance);
            if legs.clone().map(Coordinates::length).sum::<f32>() < safe {
                return;
            }
            let (mut done, mut lost) = (D::Vector::ZERO, D::Vector::ZERO);
            for leg in legs {
                let slid = self.slide(context, body, pose.shifted(done), leg, Some(level));
                (done, lost) = (done + slid, lost + (leg - slid));
            }
            shift -= level_move.carry(lost);
        });
        shift
    }

    /// What is left of `shift` from `start`, once it has slid along one `level`, or else along
    /// whatever stands still.
    fn slide(
        &self,
        context: &CollisionContext<D>,
        body: usize,
        start: Pose<D>,
        mut shift: D::Vector,
        level: Option<u32>,
    ) -> D::Vector {
        let mut done = D::Vector::ZERO;
        for _ in 0..SLIDES {
            let Some(hit) =
                self.first_hit(context, body, start.shifted(done), Move::Shift(shift), level)
            else {
                return done + shift;
            };
            done += shift * hit.fraction;
            shift *= 1.0 - hit.fraction;
            // A little more than all of it, lest rounding leave the rest pointing into the wall.
            shift -= hit.normal * (1.001 * min(shift.dot(hit.normal), 0.0));
        }
        done
    }

    /// As much of `turn` as takes no part into anything, once the body has moved by `shift`.
    fn swing(
        &self,
        context: &CollisionContext<D>,
        body: usize,
        shift: D::Vector,
        turn: D::Angular,
    ) -> D::Angular {
        let pose = context.geometry.pose(body).shifted(shift);
        let is_clear = |&turn: &D::Angular| {
            let turning = Move::TurnTo(D::turned(pose.rotation, turn));
            turn == D::Angular::ZERO || self.first_hit(context, body, pose, turning, None).is_none()
        };
        TURN_SHARES.into_iter().map(|share| turn * share).find(is_clear).unwrap_or(D::Angular::ZERO)
    }

    fn first_hit(
        &self,
        context: &CollisionContext<D>,
        body: usize,
        pose: Pose<D>,
        step: Move<D>,
        level: Option<u32>,
    ) -> Option<Hit<D>> {
        let geometry = context.geometry;
        let bounds = Aabb::of_ball(pose.position, geometry.radius(body));
        let (path, furthest) = match step {
            Move::Shift(shift) => (bounds.swept(shift), shift.length()),
            Move::TurnTo(_) => (bounds, 2.0 * geometry.radius(body)),
        };
        let origin = geometry.origin_at(body, pose);
        let mut first: Option<(Hit<D>, u32)> = None;
        let mut test = |other: u32| {
            context.part_pairs([body, other as usize], &origin, furthest, |a, b| {
                let shape = a.placed.shape;
                let core = Shape::Ball { radius: CORE * shape.inner_radius() };
                let core =
                    Placed { shape: &core, pose: Pose::at(a.placed.pose.point(shape.centroid())) };
                let shift = step.of_point(&pose, core.pose.position);
                let start = if b.part.one_way { Start::Ignore } else { Start::HitIfApproaching };
                let Some(hit) = cast(core, shift, b.placed, 0.0, start) else { return };
                let solid = match Way::of(context, [&a, &b], -hit.normal, shift) {
                    Way::Both => true,
                    Way::Landing => !self.is_passing_into(body as u32, other),
                    Way::Grazing | Way::Through | Way::Dropping => false,
                };
                // The trees give their bodies in no order, so a tie goes by index.
                let sooner =
                    first.is_none_or(|(first, at)| (hit.fraction, other) < (first.fraction, at));
                if solid && sooner && context.material(&a, &b, -hit.normal, hit.point).is_some() {
                    first = Some((hit, other));
                }
            });
        };
        if let Some(level) = level {
            test(level);
        } else {
            context.map.statics(F32x8::ZERO, &path, &mut test);
            context.map.parked(F32x8::ZERO, &path, &mut test);
            context.map.surfaces.iter().copied().for_each(test);
        }
        first.map(|(hit, _)| hit)
    }

    /// Whether a body is already being let through a static one-way platform.
    fn is_passing_into(&self, body: u32, platform: u32) -> bool {
        let manifold = self.contacts.general.previous().find::<F32x8>(body, platform, |_| true);
        manifold.is_some_and(|manifold| !manifold.is_solid())
    }
}
