//! Everything that wakes a sleeper.

use scree_scheduler::Pool;

use super::Islands;
use super::timers::slow_speed;
use crate::bodies::{CHUNK, Flags, Geometry, Motion, StepParams, ones};
use crate::contacts::{CollisionContext, Path};
use crate::map::Map;
use crate::math::{Aabb, Coordinates, F32x8, max, min, with_lanes};
use crate::shapes::{Dim, Start, cast, separation};
use crate::solver::Joints;

/// Collects the sleepers that must wake, in no order and with repeats, and wakes their islands.
#[derive(Debug, Default)]
pub struct Waker {
    sleepers: Vec<u32>,
    /// By chunk of awake bodies: the sleepers that they touch.
    touched: Vec<Vec<u32>>,
}

impl Waker {
    /// Finds the sleepers that the game has written, and those whose joint's other end has stirred.
    pub fn find_written<D: Dim>(
        &mut self,
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        map: &Map<D>,
        joints: &Joints<D>,
    ) {
        self.sleepers.extend(motion.written.without(&geometry.awake).map(|body| body as u32));
        if map.has_sleepers() {
            joints.disturbed(geometry, motion, &mut self.sleepers);
        }
    }

    /// Finds the sleepers next to the `places` where something solid came, changed or went.
    pub fn find_around<D: Dim>(
        &mut self,
        places: impl Iterator<Item = Aabb<D>>,
        map: &Map<D>,
        params: &StepParams,
    ) {
        for place in places {
            let near = place.grown(params.widest_margin());
            map.sleepers(F32x8::ZERO, &near, |body| self.sleepers.push(body));
        }
    }

    /// Finds the sleepers that an awake body touches, or is about to: either those that are `frozen`,
    /// which only a moving body disturbs, or the others.
    pub fn find_touched<D: Dim>(
        &mut self,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
        frozen: bool,
        pool: Pool,
    ) {
        let CollisionContext { geometry, map, params, .. } = *context;
        let any = if frozen { map.has_frozen() } else { map.has_sleepers() };
        if !any || geometry.awake_count == 0 {
            return;
        }
        self.touched.resize_with(geometry.len().div_ceil(CHUNK), Vec::new);
        let chunks = geometry.awake.chunks().zip(&mut self.touched).enumerate();
        geometry.select_pool(pool).for_each(chunks, |(chunk, (awake, touched))| {
            with_lanes!(params.isa, |lanes| {
                for body in ones(awake).map(|at| chunk * CHUNK + at) {
                    let radius = geometry.radius(body);
                    let disturbs = match geometry.flags[body].has(Flags::DYNAMIC) {
                        true if frozen => {
                            let slow = slow_speed(radius, params.metre);
                            let swing = motion.spin(body).length_squared() * (radius * radius);
                            motion.velocity(body).length_squared() + swing > slow * slow
                        }
                        true => true,
                        false => motion.is_moving(body),
                    };
                    if !disturbs {
                        continue;
                    }
                    let path = Aabb::of_ball(geometry.centre(body), radius + params.margin(radius))
                        .swept(motion.free_travel(body, params.seconds));
                    map.sleepers_that_are(lanes, frozen, &path, |sleeper| {
                        if touches(context, motion, body, sleeper as usize) {
                            touched.push(sleeper);
                        }
                    });
                }
            });
        });
        self.touched.iter_mut().for_each(|touched| self.sleepers.append(touched));
    }

    /// Wakes the island of each sleeper that was found.
    pub fn wake<D: Dim>(
        &mut self,
        islands: &mut Islands,
        geometry: &mut Geometry<D>,
        motion: &mut Motion<D>,
    ) {
        self.sleepers.drain(..).for_each(|body| islands.wake(geometry, motion, body as usize));
    }
}

/// Whether an awake body touches a sleeper, or will within this pass.
fn touches<D: Dim>(
    context: &CollisionContext<D>,
    motion: &Motion<D>,
    awake: usize,
    sleeper: usize,
) -> bool {
    let (geometry, seconds) = (context.geometry, context.params.seconds);
    let (mut pair, mut travel) = ([awake, sleeper], motion.free_travel(awake, seconds));
    let mut path = Path::new(geometry, awake, travel, motion.spin(awake) * seconds);
    if geometry.flags[awake].has(Flags::LEVEL) {
        let at_rest = Path::new(geometry, sleeper, D::Vector::ZERO, D::Angular::ZERO);
        path = path.near(&at_rest, geometry.radius(sleeper));
        // Only the second of a pair can be a mesh.
        (pair, travel) = ([sleeper, awake], -travel);
    }
    let near = context.slop(awake, sleeper) + min(path.swing(), 2.0 * path.swing_radius);
    let within = near + travel.length();
    let mut touches = false;
    context.part_pairs(pair, &geometry.origin(pair[0]), within, |a, b| {
        touches = touches
            || separation(a.placed, b.placed, within).is_some_and(|gap| {
                // The nearest triangle need not be the one that is in the way.
                let is_hit = || {
                    !b.placed.shape.is_convex()
                        && cast(a.placed, travel, b.placed, near, Start::Hit).is_some()
                };
                (gap.distance < near + max(travel.dot(gap.normal), 0.0) || is_hit())
                    && context.material(&a, &b, gap.normal, gap.point).is_some()
            });
    });
    touches
}
