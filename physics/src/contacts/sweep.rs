//! The last guard against passing through static geometry.
//!
//! Contacts are found along the path that a body would take at the start of a pass, but the solver
//! or a game can send it elsewhere. So a body that ends up moving far has a small ball in the
//! middle of each part swept along its move. The ball is well clear of the skin: it never catches
//! on a floor that the body slides over, and where it stops, the next contact pushes the right way.

use scree_scheduler::Pool;

use super::one_way::Way;
use super::{Contacts, Scene};
use crate::bodies::{BitSet, Flags, Motion, ones};
use crate::math::{Aabb, Coordinates, Eight, Pose, min};
use crate::shapes::{Dim, Hit, Placed, Shape, Start, cast};

/// The radius of the swept ball, over the inner radius of its part.
const CORE: f32 = 0.5;
/// How many walls a body slides along in one move, before it stops short.
const SLIDES: usize = 3;

impl<D: Dim> Contacts<D> {
    /// Shortens the move of each body that would otherwise pass into something static, and keeps
    /// within the surfaces those whose move has changed since the solver.
    pub fn sweep(&self, scene: &Scene<D>, motion: &mut Motion<D>, pool: Pool) {
        let geometry = scene.geometry;
        for &body in self.blocks().iter().flat_map(|block| &block.pressed) {
            motion.shift[body as usize].0[3] = 1.0;
        }
        geometry.crew(pool).for_each(
            motion.chunks_mut().zip(geometry.awake.chunks()),
            |(mut chunk, awake)| {
                for at in ones(awake) {
                    let (body, shift) = (chunk.first + at, &mut chunk.shift[at]);
                    let safe = (1.0 - CORE) * geometry.profiles[body].inner_radius;
                    let far = shift.get::<D::Vector>().length_squared() > safe * safe;
                    if (far || shift.tag() != 0.0) && geometry.flags[body].has(Flags::DYNAMIC) {
                        shift.set(self.slide(scene, body, shift.get()));
                    } else if !BitSet::read(chunk.written, at) {
                        continue;
                    }
                    if !scene.map.surfaces.is_empty() {
                        scene.confine_body(&mut chunk, at, drop);
                    }
                }
            },
        );
    }

    /// What is left of `shift`, once it has slid along whatever is in the way.
    fn slide(&self, scene: &Scene<D>, body: usize, mut shift: D::Vector) -> D::Vector {
        let mut done = D::Vector::ZERO;
        for _ in 0..SLIDES {
            let pose = scene.geometry.pose(body).shifted(done);
            let Some(hit) = self.first_hit(scene, body, pose, shift) else { return done + shift };
            done += shift * hit.fraction;
            shift *= 1.0 - hit.fraction;
            // A little more than all of it, lest rounding leave the rest pointing into the wall.
            shift -= hit.normal * (1.001 * min(shift.dot(hit.normal), 0.0));
        }
        done
    }

    fn first_hit(
        &self,
        scene: &Scene<D>,
        body: usize,
        pose: Pose<D>,
        shift: D::Vector,
    ) -> Option<Hit<D>> {
        let geometry = scene.geometry;
        let origin = geometry.origin_at(body, pose);
        let mut first: Option<(Hit<D>, u32)> = None;
        let mut test = |other: u32| {
            scene.part_pairs([body, other as usize], &origin, shift.length(), |a, b| {
                let shape = a.placed.shape;
                let core = Shape::Ball { radius: CORE * shape.inner_radius() };
                let core =
                    Placed { shape: &core, pose: Pose::at(a.placed.pose.point(shape.centroid())) };
                let start = if b.part.one_way { Start::Ignore } else { Start::HitIfApproaching };
                let Some(hit) = cast(core, shift, b.placed, 0.0, start) else { return };
                let solid = match Way::of(geometry, [&a, &b], -hit.normal, shift) {
                    Way::Both => true,
                    Way::Landing => !self.is_passing_into(body as u32, other),
                    Way::Grazing | Way::Through | Way::Dropping => false,
                };
                // The trees give their bodies in no order, so a tie goes by index.
                let sooner =
                    first.is_none_or(|(first, at)| (hit.fraction, other) < (first.fraction, at));
                if solid && sooner && scene.material(&a, &b, -hit.normal, hit.point).is_some() {
                    first = Some((hit, other));
                }
            });
        };
        let path = Aabb::of_ball(pose.position, geometry.radius(body)).swept(shift);
        scene.map.statics(Eight::ZERO, &path, &mut test);
        scene.map.surfaces.iter().copied().for_each(test);
        first.map(|(hit, _)| hit)
    }

    /// Whether a body is already being let through a static one-way platform.
    fn is_passing_into(&self, body: u32, platform: u32) -> bool {
        let patch = self.general.memory().find::<Eight>(body, platform, |_| true);
        patch.is_some_and(|patch| !patch.is_solid())
    }
}
