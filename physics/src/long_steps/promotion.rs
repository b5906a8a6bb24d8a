//! The border between the bodies that move in a pass and those that wait.

use scree_scheduler::Pool;

use super::waiting::promote;
use crate::bodies::{BodyView, BodyViewMut, CHUNK, Flags, ForceFields, StepParams, eights};
use crate::map::Map;
use crate::math::{Aabb, Coordinates, Lanes, WideCoordinates, miss, set_bits, with_lanes};
use crate::shapes::Dim;

/// What the moving bodies of one chunk have met.
#[derive(Debug, Default)]
struct Meetings {
    /// The moving bodies whose long steps would reach a waiting one.
    shortened: Vec<u32>,
    /// The waiting bodies that are reached within this pass, in no order and with repeats.
    promoted: Vec<u32>,
}

#[derive(Debug, Default)]
pub struct Promoter {
    chunks: Vec<Meetings>,
}

impl Promoter {
    /// Leaves no moving body with a waiting one's way in its reach.
    pub fn run<D: Dim>(
        &mut self,
        bodies: &mut BodyViewMut<D>,
        map: &Map<D>,
        (fields, params): (&ForceFields<D>, &StepParams),
        pool: Pool,
    ) {
        if map.earlier.is_empty() {
            return;
        }
        let view = bodies.read();
        self.chunks.resize_with(view.geometry.len().div_ceil(CHUNK), Meetings::default);
        let chunks = view.geometry.awake.chunks().zip(&mut self.chunks).enumerate();
        view.geometry.select_pool(pool).for_each(chunks, |(chunk, (awake, meetings))| {
            with_lanes!(params.isa, |lanes| meetings.find(
                lanes,
                chunk * CHUNK,
                awake,
                view,
                map,
                params
            ));
        });
        for Meetings { shortened, promoted } in &mut self.chunks {
            shortened.drain(..).for_each(|body| bodies.geometry.long_steps.end(body as usize));
            for body in promoted.drain(..).map(|body| body as usize) {
                if !bodies.geometry.awake.contains(body) {
                    promote(bodies, body, fields, params);
                }
            }
        }
        fields.catch_up(bodies, params, pool);
    }
}

impl Meetings {
    #[inline(always)]
    fn find<D: Dim, L: Lanes>(
        &mut self,
        lanes: L,
        start: usize,
        awake: &[u64],
        bodies: BodyView<D>,
        map: &Map<D>,
        params: &StepParams,
    ) {
        let BodyView { geometry, motion } = bodies;
        for (at, awake) in eights(awake) {
            let first = start + at;
            let (centres, radii) =
                D::WideVector::<L>::unpack(L::read_records(&geometry.bounding_spheres, first));
            let velocities = D::WideVector::<L>::unpack(L::read_records(&motion.linear, first)).0;
            let seconds = geometry.long_steps.spans::<L>(first) * L::splat(params.seconds);
            let reach =
                radii + params.wide_margin(radii) + velocities.dot(velocities).sqrt() * seconds;
            for body in
                set_bits(awake & map.earlier.may_meet(centres, reach)).map(|lane| first + lane)
            {
                let (centre, radius) = (geometry.centre(body), geometry.radius(body));
                let (radius, travel) =
                    (radius + params.margin(radius), motion.velocity(body) * params.seconds);
                let span = geometry.long_steps.span(body) as f32;
                let mut is_in_the_way = false;
                let region = Aabb::of_ball(centre, radius).swept(travel * span);
                map.earlier.ways_near(lanes, &region, |other| {
                    let [ever, now] = reaches(
                        bodies,
                        [body, other as usize],
                        radius,
                        [travel * span, travel],
                        params,
                    );
                    is_in_the_way |= ever;
                    self.promoted.extend(now.then_some(other));
                });
                if is_in_the_way && span > 1.0 {
                    self.shortened.push(body as u32);
                }
            }
        }
    }
}

/// For each of two `travels` of a ball about a body: whether it meets what is left of the way of
/// one that is `waiting`.
#[inline(never)]
fn reaches<D: Dim>(
    BodyView { geometry, motion }: BodyView<D>,
    [body, waiting]: [usize; 2],
    radius: f32,
    travels: [D::Vector; 2],
    params: &StepParams,
) -> [bool; 2] {
    let senses = geometry.flags[body].has(Flags::SENSOR);
    if !senses && !geometry.may_collide(body, waiting, params) {
        return [false; 2];
    }
    let step = geometry.long_steps.get(waiting);
    let half = motion.delta_position[waiting].get::<D::Vector>()
        * (0.5 * (step.lead + 1) as f32 / step.span as f32);
    let size = geometry.radius(waiting);
    let within = radius + size + params.margin(size) + half.length();
    let apart = geometry.centre(waiting) - half - geometry.centre(body);
    travels.map(|travel| miss(apart, travel).length_squared() < within * within)
}
