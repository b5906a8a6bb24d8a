//! Applying the change of pose that the solver left.

use itertools::izip;
use scree_scheduler::Pool;

use crate::bodies::{
    BitSet, CHUNK, Flags, Geometry, GeometryChunk, LongSteps, Motion, MotionChunk, StepParams,
};
use crate::map::ESCAPE_RADII;
use crate::math::{
    LANES, Lanes, Pose, Quad, SMALL_TURN, Wide, WideCoordinates, for_lanes, load_eight, max,
    set_bits, with_lanes,
};
use crate::shapes::Dim;
use crate::sleep::{RestSample, SleepTimer, is_idle};

/// What one chunk of bodies found as it moved.
#[derive(Clone, Debug, Default)]
struct Findings {
    /// The square of the furthest move, over the body's radius, of those that did not escape.
    drift: f32,
    escaped: Vec<u32>,
    out_of_bounds: Vec<u32>,
    idle: Vec<u32>,
    drowsy: bool,
}

/// Moves bodies, and keeps what it noticed until the next pass.
#[derive(Debug, Default)]
pub struct Integrator {
    chunks: Vec<Findings>,
}

impl Integrator {
    pub fn integrate<D: Dim>(
        &mut self,
        geometry: &mut Geometry<D>,
        motion: &mut Motion<D>,
        samples: &mut Vec<RestSample>,
        params: &StepParams,
        pool: Pool,
    ) {
        self.chunks.resize_with(geometry.len().div_ceil(CHUNK), Findings::default);
        motion.unexported.add_all(&geometry.awake);
        let pool = geometry.select_pool(pool);
        samples.resize(if params.times_rest() { geometry.len() } else { 0 }, RestSample::default());
        let mut samples = samples.chunks_mut(CHUNK);
        let long_steps = std::mem::take(&mut geometry.long_steps);
        let chunks =
            izip!(geometry.chunks_mut(params.interpolate), motion.chunks_mut(), &mut self.chunks);
        let chunks = chunks.map(move |chunk| (chunk, samples.next().unwrap_or_default()));
        pool.for_each(chunks, |((poses, motion, findings), samples)| {
            with_lanes!(params.isa, |lanes| {
                findings.integrate(lanes, (poses, motion), samples, &long_steps, params)
            })
        });
        geometry.long_steps = long_steps;
    }

    /// How far bodies moved, over their radii, at most; those that escaped aside.
    pub fn drift(&self) -> f32 {
        self.chunks.iter().map(|chunk| chunk.drift).fold(0.0, max).sqrt()
    }

    /// The bodies that moved more than [`ESCAPE_RADII`].
    pub fn escaped(&self) -> impl Iterator<Item = u32> {
        self.chunks.iter().flat_map(|chunk| &chunk.escaped).copied()
    }

    /// The bodies whose position is beyond the world's limit, or not a number.
    pub fn out_of_bounds(&self) -> impl Iterator<Item = u32> {
        self.chunks.iter().flat_map(|chunk| &chunk.out_of_bounds).copied()
    }

    /// The kinematic bodies that have stood still for long enough to be parked.
    pub fn idle(&self) -> impl Iterator<Item = u32> {
        self.chunks.iter().flat_map(|chunk| &chunk.idle).copied()
    }

    /// Whether any body has been still for long enough to sleep.
    pub fn any_drowsy(&self) -> bool {
        self.chunks.iter().any(|chunk| chunk.drowsy)
    }
}

impl Findings {
    #[inline(always)]
    fn integrate<D: Dim, L: Lanes>(
        &mut self,
        _: L,
        (mut poses, mut motion): (GeometryChunk<D>, MotionChunk),
        samples: &mut [RestSample],
        long_steps: &LongSteps,
        params: &StepParams,
    ) {
        self.escaped.clear();
        self.out_of_bounds.clear();
        self.idle.clear();
        let (mut drift, mut timer) = (L::splat(0.0), SleepTimer::new(params));
        for at in (0..poses.flags.len()).step_by(LANES) {
            let (awake, first) = (BitSet::eight(poses.awake, at), motion.first + at);
            if awake == 0 {
                continue;
            }
            keep_previous(&mut poses, at, awake);
            let (start, radius) =
                D::WideVector::<L>::unpack(L::read_records(poses.bounding_spheres, at));
            let shift = D::WideVector::<L>::unpack(L::read_records(motion.delta_position, at)).0;
            let end = WideCoordinates::select(L::mask(awake), start + shift, start);
            L::write_records(poses.bounding_spheres, at, end.pack(radius));
            let turn = D::WideAngular::<L>::unpack(L::read_records(motion.delta_rotation, at)).0;
            rotate::<D, L>(&mut poses.rotations[at..], turn, awake);

            // The entry of a body with a long step is kept for several passes, wherever it has gone.
            let furthest = radius * long_steps.spans::<L>(first) * L::splat(ESCAPE_RADII);
            let (moved, size) = (shift.dot(shift), radius * radius);
            let escaped = awake & L::bits((furthest * furthest).lt(moved));
            let further = awake & !escaped & L::bits((drift * size).lt(moved));
            if further != 0 {
                drift = L::select(L::mask(further), moved / size, drift);
            }
            let mut held = awake;
            for axis in 0..D::AXES {
                held &= L::bits(end.axis(axis).magnitude().le(L::splat(params.limit)));
            }
            if escaped | (awake & !held) != 0 {
                let bodies = |bits: u32| set_bits(bits).map(|lane| (first + lane) as u32);
                self.escaped.extend(bodies(escaped));
                self.out_of_bounds.extend(bodies(awake & !held));
            }

            let kinematic = awake & Flags::KINEMATIC.among::<L>(&load_eight(poses.flags, at));
            for lane in set_bits(kinematic) {
                if is_idle::<D>(&mut motion, at + lane, params.seconds) {
                    self.idle.push((first + lane) as u32);
                }
            }
            if params.times_rest() {
                let timed = awake & !kinematic;
                let moving = timed & L::bits(L::splat(timer.furthest_squared()).lt(moved));
                for_lanes(moving, |lane| motion.sleep_time[at + lane] = 0.0);
                for at in set_bits(timed & !moving).map(|lane| at + lane) {
                    timer.update::<D>(&mut motion, &mut samples[at], &poses, at);
                }
            }
        }
        if params.interpolate {
            poses
                .blending
                .iter_mut()
                .zip(&*poses.awake)
                .for_each(|(blending, awake)| *blending |= awake);
        }
        (self.drift, self.drowsy) = (drift.store().0.into_iter().fold(0.0, max), timer.any_drowsy);
    }
}

/// Notes the poses of those of the eight bodies from `at` on that make their first move of the tick.
#[inline(always)]
fn keep_previous<D: Dim>(poses: &mut GeometryChunk<D>, at: usize, moving: u32) {
    if poses.previous.is_empty() {
        return;
    }
    let previous = &mut poses.previous[at..];
    let len = previous.len();
    let (spheres, rotations) =
        (&poses.bounding_spheres[at..][..len], &poses.rotations[at..][..len]);
    for_lanes(
        moving & !BitSet::eight(poses.blending, at),
        #[inline(always)]
        |lane| {
            previous[lane] =
                Pose { position: spheres[lane].centre.get(), rotation: rotations[lane] };
        },
    );
}

/// Turns those of the first eight `rotations` that are `wanted`.
#[inline(always)]
fn rotate<D: Dim, L: Lanes>(rotations: &mut [D::Rotation], turn: D::WideAngular<L>, wanted: u32) {
    let turning = wanted & !L::bits(turn.largest().le(L::splat(0.0)));
    if turning == 0 {
        return;
    }
    let small = turning & L::bits(turn.dot(turn).le(L::splat(SMALL_TURN * SMALL_TURN)));
    let last = rotations.len() - 1;
    let numbers = L::gather(|lane| Quad(D::rotation_numbers(rotations[lane.min(last)])));
    let turned = L::to_quads(D::wide_turned(Wide(numbers), turn).0);
    for_lanes(
        small,
        #[inline(always)]
        |lane| rotations[lane] = D::rotation_from_numbers(turned[lane].0),
    );
    for lane in set_bits(turning & !small) {
        rotations[lane] = D::turned(rotations[lane], turn.lane(lane));
    }
}
