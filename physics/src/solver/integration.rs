//! Integrating one body's velocities and pose over a sub-step.
//!
//! The linear and the angular record of a body sit side by side in one set of lanes. The scalar at
//! the end of each is left alone.

use glam::Vec4;

use super::phases::SolverBody;
use crate::math::{F32x8, Lanes, Quad};

/// What gravity, forces and the air do to a body in each sub-step.
#[derive(Clone, Copy)]
pub struct ExternalForces<L> {
    gain: L,
    retention: L,
    seconds: L,
}

impl<L: Lanes> ExternalForces<L> {
    /// `accelerations` are a body's two [`Acceleration`](crate::bodies::Acceleration)s, joined.
    #[inline(always)]
    pub fn new(accelerations: L, seconds: f32) -> Self {
        let seconds = on_axes::<L>(seconds);
        let retention = L::select(axes::<L>(), accelerations.broadcast_last(), L::splat(1.0));
        Self { gain: accelerations * seconds, retention, seconds }
    }

    #[inline(always)]
    pub fn apply(&self, velocities: L) -> L {
        (velocities + self.gain) * self.retention
    }

    /// The velocities after `count` sub-steps of free flight, and the change of pose.
    #[inline(always)]
    pub fn fly(&self, mut velocities: L, count: u32) -> (L, L) {
        let mut sum = L::splat(0.0);
        for _ in 0..count {
            velocities = self.apply(velocities);
            sum = sum + velocities;
        }
        (velocities, sum * self.seconds)
    }
}

/// Two joined records with `value` along each axis, and zero for their scalars.
#[inline(always)]
pub fn on_axes<L: Lanes>(value: f32) -> L {
    let record = Quad([value, value, value, 0.0]);
    L::join(record, record)
}

/// The lanes of two joined records that hold their vectors.
#[inline(always)]
pub fn axes<L: Lanes>() -> L::Mask {
    L::splat(0.0).lt(on_axes(1.0))
}

/// The velocities and accelerations with which a body does in one pass what it would in `span`.
#[inline(always)]
pub fn hastened<L: Lanes>(velocities: L, mut accelerations: L, span: u32) -> (L, L) {
    let (axes, factor) = (axes::<L>(), L::splat(span as f32));
    for _ in 0..span.ilog2() {
        accelerations = accelerations * L::select(axes, L::splat(4.0), accelerations);
    }
    (L::select(axes, velocities * factor, velocities), accelerations)
}

/// What a solver body needs at the start of each sub-step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unconstrained {
    pub accelerations: F32x8,
    /// The velocities before the constraints acted in the last sub-step.
    pub velocities: F32x8,
}

impl Unconstrained {
    /// For a flat [`SolverBody`], given its two records of each kind: the accelerations, and then the
    /// retentions, of the numbers of its first record.
    #[inline(always)]
    pub fn flat(accelerations: [Quad; 2], velocities: [Quad; 2]) -> Self {
        let [Quad([x, y, _, linear]), Quad([turning, _, _, angular])] = accelerations;
        let [Quad([along, up, _, inv_mass]), Quad([spin, ..])] = velocities;
        Self {
            accelerations: F32x8([x, y, turning, 0.0, linear, linear, angular, 1.0]),
            velocities: F32x8([along, up, spin, inv_mass, 0.0, 0.0, 0.0, 0.0]),
        }
    }
}

/// [`integrate_velocities`] for flat bodies.
pub fn integrate_flat_velocities(
    bodies: &mut [SolverBody],
    unconstrained: &mut [Unconstrained],
    seconds: f32,
) {
    for (body, unconstrained) in bodies.iter_mut().zip(unconstrained) {
        let vector = |quad: Quad| Vec4::from_array(quad.0);
        let [accelerations, retentions] = unconstrained.accelerations.split().map(vector);
        let (before, velocity) =
            (vector(unconstrained.velocities.split()[0]), vector(body.quads()[0]));
        let free = (velocity + accelerations * seconds) * retentions;
        free.write_to_slice(&mut unconstrained.velocities.0);
        body.quads()[0] = Quad((free + (velocity - before)).to_array());
    }
}

/// Starts a sub-step after the first: applies gravity, forces and damping, and warm starts.
///
/// Warm starting applies again the impulses of the sub-step before. Their sum on a body is just
/// what its velocity gained in that sub-step, so it needs no sweep.
#[inline(always)]
pub fn integrate_velocities<L: Lanes>(
    _: L,
    bodies: &mut [SolverBody],
    unconstrained: &mut [Unconstrained],
    seconds: f32,
) {
    for (body, unconstrained) in bodies.iter_mut().zip(unconstrained) {
        let [linear, angular, ..] = body.quads();
        let velocities = L::join(*linear, *angular);
        let gained = velocities - L::load(unconstrained.velocities);
        let free =
            ExternalForces::new(L::load(unconstrained.accelerations), seconds).apply(velocities);
        unconstrained.velocities = free.store();
        [*linear, *angular] = (free + gained).split();
    }
}

/// Moves each body at its velocity for a sub-step.
#[inline(always)]
pub fn integrate_positions<L: Lanes>(_: L, bodies: &mut [SolverBody], seconds: f32) {
    for body in bodies {
        let [linear, angular, delta_position, delta_rotation] = body.quads();
        let step = L::join(*linear, *angular) * on_axes(seconds);
        [*delta_position, *delta_rotation] =
            (L::join(*delta_position, *delta_rotation) + step).split();
    }
}
