//! The wandering of a spin, in a body whose moments of inertia differ, as Euler's equations have it.

use crate::bodies::{AngularVelocity, Geometry, StepParams};
use crate::math::{Coordinates, LANES, Lanes, Quad, SMALL_TURN, Wide, WideCoordinates};
use crate::shapes::Dim;

/// In a pass with a smaller turn, in radians, precession changes a spin by no larger share of itself.
const LEAST_PRECESSING_TURN: f32 = 1e-4;

/// Whether a body whose moments differ has to precess in a pass with this `turn`.
#[inline(always)]
pub fn precesses<D: Dim>(geometry: &Geometry<D>, body: usize, turn: D::Angular) -> bool {
    // A lock takes up the torque that would make the axis wander.
    turn.length_squared() >= LEAST_PRECESSING_TURN * LEAST_PRECESSING_TURN
        && geometry.properties[body].body_def.locks.free_rotation::<D>() == D::Angular::splat(1.0)
}

/// The spin and the turn of a body that nothing holds, given those that it would have without this.
#[inline(never)]
pub fn tumble<D: Dim>(
    geometry: &Geometry<D>,
    body: usize,
    [spin, turn]: [D::Angular; 2],
    params: &StepParams,
) -> [D::Angular; 2] {
    let (rotation, mean) = (geometry.rotations[body], turn / params.seconds);
    let (tumbled, end) =
        D::tumble(mean, geometry.properties[body].inertia, rotation, params.seconds);
    [tumbled + (spin - mean), with_revolutions(D::turn_between(rotation, end), turn)]
}

/// `turn`, with as many whole revolutions as bring it nearest to `roughly`.
fn with_revolutions<A: Coordinates>(turn: A, roughly: A) -> A {
    use std::f32::consts::{PI, TAU};
    match turn.direction().filter(|_| roughly.length_squared() > PI) {
        Some(axis) => turn + axis * (TAU * ((roughly - turn).dot(axis) / TAU).round()),
        None => turn,
    }
}

/// Changes the spins of `held` bodies, which are counted from the `first`. Their contacts and joints
/// count on the `turns` that they were solved for, so those stay.
#[inline(always)]
pub fn precess<D: Dim, L: Lanes>(
    geometry: &Geometry<D>,
    (first, held): (usize, &[u16]),
    (angular, turns): (&mut [AngularVelocity], &[Quad]),
    seconds: f32,
) {
    for eight in held.chunks(LANES) {
        let (mut rotations, mut small) = ([Quad::ZERO; LANES], [Quad::ZERO; LANES]);
        let (mut spins, mut inertias) = ([Quad::ZERO; LANES], [[Quad::ZERO; LANES]; 3]);
        for (lane, at) in eight.iter().map(|&at| usize::from(at)).enumerate() {
            let (mut rotation, turn) =
                (geometry.rotations[first + at], turns[at].get::<D::Angular>());
            match turn.length_squared() > SMALL_TURN * SMALL_TURN {
                true => rotation = D::turned(rotation, turn),
                false => small[lane] = turns[at],
            }
            (rotations[lane], spins[lane]) =
                (Quad(D::rotation_numbers(rotation)), Quad::of(angular[at]));
            let inertia = geometry.properties[first + at].inertia;
            for (axis, columns) in inertias[..D::Angular::LEN].iter_mut().enumerate() {
                columns[lane] = Quad::new(D::inertia_column(inertia, axis));
            }
        }
        let mut inertia = [D::WideAngular::<L>::zero(); 3];
        for (column, columns) in inertia.iter_mut().zip(inertias) {
            *column = WideCoordinates::from_axes(&L::from_quads(columns));
        }
        let turn = WideCoordinates::from_axes(&L::from_quads(small));
        let end = D::wide_turned(Wide(L::from_quads(rotations)), turn);
        let (spin, inv_inertia) = D::WideAngular::<L>::unpack(L::from_quads(spins));
        let spins = L::to_quads(D::wide_precess(spin, inertia, end, seconds).pack(inv_inertia));
        eight.iter().zip(spins).for_each(|(&at, spin)| angular[usize::from(at)] = spin.to());
    }
}
