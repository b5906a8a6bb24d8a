//! From eight manifolds to a row.

use super::GeneralRows;
use super::row::{Point, Row};
use super::sides::Sides;
use crate::contacts::{ContactList, ContactManifold};
use crate::math::{F32x8, LANES, Lanes, WideCoordinates, gather};
use crate::shapes::{Dim, NO_POINT};
use crate::solver::context::PrepareContext;
use crate::solver::phases::Footprint;
use crate::solver::restitution::Restitution;
use crate::solver::softness::{Softness, easing_lanes, inverse};
use crate::solver::twists::{InverseMasses, Twists};

/// A point that is this much further away than the nearest bears no load yet, and has no say in
/// where the middle of the manifold is: in metres, and for a small body over its arm.
const BEARING_GAP: f32 = 0.01;
const BEARING_GAP_OVER_ARM: f32 = 0.05;
/// What each bearing point after the second adds to the stiffness of a hard contact: a whole face is
/// twice as stiff as an edge. At three times, a sweep no longer settles a tall pile.
const STIFFENING_PER_POINT: f32 = 0.5;
/// The compliance of a rigid point, over the manifold's inverse effective mass. It only slows the
/// solving by this share, and biases nothing.
const REGULARISATION: f32 = 1e-3;

/// The points of eight manifolds, taken as a whole.
struct Bearing<D: Dim, L: Lanes> {
    /// Each body's arm to the middle of the points that bear load.
    arms: [D::WideVector<L>; 2],
    levers: [D::WideAngular<L>; 2],
    inv_effective_mass: L,
    /// How many of them bear load.
    points: L,
    has_several: L::Mask,
}

impl<D: Dim, const GROUNDED: bool> GeneralRows<D, GROUNDED> {
    /// Makes a row for each of `self.lanes`, given the contacts and their solver indices.
    #[inline(always)]
    pub fn prepare<L: Lanes>(
        &mut self,
        (list, by_contact): (&ContactList<ContactManifold>, &[[u32; 2]]),
        dummy_index: u32,
        footprint: &mut Footprint,
        context: &PrepareContext<D>,
    ) {
        if !self.lanes.is_empty() {
            self.softnesses.push(Softness::new(L::splat(0.0), GROUNDED, context.step));
        }
        for row in 0..self.lanes.len() {
            self.look_ahead(row, list, true);
            let (mut manifolds, mut indices) =
                ([&ContactManifold::NONE; LANES], [[dummy_index; LANES]; 2]);
            for (lane, contact) in self.lanes[row].map(|it| it as usize).into_iter().enumerate() {
                let Some(manifold) = list.data.get(contact) else { break };
                (manifolds[lane], [indices[0][lane], indices[1][lane]]) =
                    (manifold, by_contact[..list.len()][contact]);
            }
            self.prepare_row::<L>(&manifolds, indices, footprint, context);
        }
    }

    #[inline(always)]
    fn prepare_row<L: Lanes>(
        &mut self,
        manifolds: &[&ContactManifold; LANES],
        indices: [[u32; LANES]; 2],
        footprint: &mut Footprint,
        context: &PrepareContext<D>,
    ) {
        let PrepareContext { solver_bodies, motion, step, .. } = *context;
        let zero = L::splat(0.0);
        let mut bodies = [[0; LANES]; 2];
        for (lane, manifold) in manifolds.iter().enumerate() {
            [bodies[0][lane], bodies[1][lane]] = manifold.bodies;
        }
        let first = footprint.claim(indices[0]);
        let second = if GROUNDED { first } else { footprint.claim(indices[1]) };
        let mut sides = Sides::<D, L> {
            bodies,
            inverse_masses: [
                InverseMasses::of(solver_bodies, &indices[0]),
                InverseMasses::immovable(),
            ],
            offset: WideCoordinates::from_axes(&gather!(L, manifolds, ContactManifold.offset)),
        };
        if !GROUNDED {
            sides.inverse_masses[1] = InverseMasses::of(solver_bodies, &indices[1]);
        }

        let (normal, friction) =
            D::WideVector::<L>::unpack(gather!(L, manifolds, ContactManifold.normal));
        let (surface_velocity, restitution) =
            D::WideVector::<L>::unpack(gather!(L, manifolds, ContactManifold.surface_velocity));
        let [rolling_resistance, softness, ..] =
            gather!(L, manifolds, ContactManifold.rolling_resistance);
        let longest = manifolds.iter().map(|it| it.len).fold(1, u32::max);
        let (first_point, first_coupling) = (self.points.len() as u32, self.couplings.len() as u32);
        let (points, bearing) = match longest {
            1 => (1, self.prepare_points::<L, 1>(manifolds, &sides, normal, step.metre)),
            3.. if D::AXES == 3 => {
                (4, self.prepare_points::<L, 4>(manifolds, &sides, normal, step.metre))
            }
            _ => (2, self.prepare_points::<L, 2>(manifolds, &sides, normal, step.metre)),
        };

        let easing = if GROUNDED { 0 } else { easing_lanes(&motion.easing, &bodies, step) };
        let is_hard = easing == 0 && L::bits(zero.lt(softness)) == 0;
        if !is_hard {
            let springs = Softness::new(softness, GROUNDED, step);
            self.softnesses.push(springs.easing::<D, L>(easing, &bodies, motion, step));
        }
        let extras = sides.extras::<GROUNDED>(
            manifolds,
            bearing.arms,
            surface_velocity,
            rolling_resistance,
            context,
        );
        let regularisation = bearing.inv_effective_mass * L::splat(REGULARISATION);
        let mut yielding = bearing.inv_effective_mass;
        // Finer steps have all the stiffness that they need.
        if points > 2 && step.refinement == 1.0 {
            let more = (bearing.points - L::splat(2.0)).max(zero) * L::splat(STIFFENING_PER_POINT);
            yielding = L::select(zero.lt(softness), yielding, yielding / (L::splat(1.0) + more));
        }
        let [a, b] = &sides.inverse_masses;
        self.rows.push(Row {
            indices: [first, second],
            normal: normal.store(),
            levers: [bearing.levers[0].store(), bearing.levers[1].store()],
            inverse_masses: [a.inverse_mass.store(), b.inverse_mass.store()],
            inverse_inertias: [
                D::wide_inertia(&a.inverse_inertia),
                D::wide_inertia(&b.inverse_inertia),
            ],
            inv_effective_mass: yielding.store(),
            regularisation: L::select(bearing.has_several, regularisation, zero).store(),
            first_point,
            first_coupling,
            softness: if is_hard { 0 } else { self.softnesses.len() as u32 - 1 },
            extras: extras.is_some().then_some(self.extras.len() as u32),
            points,
        });
        if let Some(extras) = extras {
            self.extras.push(extras);
        }
        self.frictions.push(sides.friction(manifolds, bearing.arms, normal, friction, points > 1));
        if L::bits(zero.lt(restitution)) != 0 {
            self.prepare_restitution::<L>(
                &bodies,
                [restitution, bearing.inv_effective_mass],
                context,
            );
        }
    }

    /// Adds the row's points, and the matrix that couples them.
    #[inline(always)]
    fn prepare_points<L: Lanes, const COUNT: usize>(
        &mut self,
        manifolds: &[&ContactManifold; LANES],
        sides: &Sides<D, L>,
        normal: D::WideVector<L>,
        metre: f32,
    ) -> Bearing<D, L> {
        let (zero, one, unused) = (L::splat(0.0), L::splat(1.0), L::splat(NO_POINT));
        let (mut arms, mut gaps, mut nearest) =
            ([D::WideVector::<L>::zero(); 4], [unused; 4], unused);
        for nth in 0..COUNT {
            (arms[nth], gaps[nth]) =
                WideCoordinates::unpack(L::gather(|lane| manifolds[lane].points[nth]));
            nearest = nearest.min(gaps[nth]);
        }
        let small = arms[0].dot(arms[0]).sqrt() * L::splat(BEARING_GAP_OVER_ARM);
        let fading = inverse(L::splat(BEARING_GAP * metre).min(small)) * L::splat(2.0);
        let (mut weights, mut middle, mut sum) = ([zero; 4], D::WideVector::<L>::zero(), zero);
        for nth in 0..COUNT {
            let weight = (L::splat(2.0) - (gaps[nth] - nearest) * fading).max(zero).min(one);
            weights[nth] = L::select(gaps[nth].lt(unused), weight, zero);
            (middle, sum) = (middle + arms[nth] * weights[nth], sum + weights[nth]);
        }
        middle = if COUNT == 1 { arms[0] } else { middle * inverse(sum) };
        let middles =
            [middle, middle - sides.offset + normal * L::select(nearest.lt(unused), nearest, zero)];
        let levers = Sides::<D, L>::levers(middles, normal);

        let (impulses, linear) =
            (L::gather(|lane| manifolds[lane].normal_impulses), sides.inverse_mass(normal));
        let (mut even, mut stiffest, mut turns) = (zero, zero, [levers; COUNT]);
        for nth in 0..COUNT {
            let lever = D::wide_cross::<L>(arms[nth] - middle, normal);
            let [a, b] = [levers[0] + lever, levers[1] + lever];
            turns[nth] = sides.turns([a, b]);
            for (earlier, turns) in turns[..nth].iter().enumerate() {
                let coupling = a.dot(turns[0]) + b.dot(turns[1]) + linear;
                even = even + (coupling + coupling) * (weights[nth] * weights[earlier]);
                self.couplings.push(L::select(gaps[nth].lt(unused), coupling, zero).store());
            }
            let own = a.dot(turns[nth][0]) + b.dot(turns[nth][1]) + linear;
            (even, stiffest) =
                (even + own * (weights[nth] * weights[nth]), stiffest.max(own * weights[nth]));
            self.couplings.push(own.store());
            let (lever, impulse, gap) = (lever.store(), impulses[nth].store(), gaps[nth].store());
            self.points.push(Point {
                lever,
                impulse,
                gap,
                first_gap: gap,
                total_impulse: F32x8::ZERO,
            });
        }
        Bearing {
            arms: middles,
            levers,
            // Points that move alike share one spring's stiffness, as an even load on them shows.
            inv_effective_mass: stiffest.max(even * inverse(sum)),
            points: sum,
            has_several: gaps[1].lt(unused),
        }
    }

    /// For the last row.
    #[inline(always)]
    fn prepare_restitution<L: Lanes>(
        &mut self,
        bodies: &[[u32; LANES]; 2],
        [restitution, inv_effective_mass]: [L; 2],
        context: &PrepareContext<D>,
    ) {
        let nth = self.rows.len() - 1;
        let row = &self.rows[nth];
        let (motion, normal) = (context.motion, D::WideVector::<L>::load(&row.normal));
        let mut accelerations = [D::WideVector::<L>::zero(); 2];
        let mut twists = Twists::<D, L, GROUNDED>::still();
        for side in 0..2 {
            if side == 0 || !GROUNDED {
                accelerations[side] =
                    D::WideVector::<L>::fetch(&motion.linear_acceleration, &bodies[side]).0;
            }
            twists.linear[side] = D::WideVector::<L>::fetch(&motion.linear, &bodies[side]).0;
            twists.angular[side] = D::WideAngular::<L>::fetch(&motion.angular, &bodies[side]).0;
        }
        let points = &self.points[row.points()];
        let mut load = L::splat(0.0);
        for point in points {
            load = load + L::load(point.impulse);
        }
        let load = (!GROUNDED).then_some(load * inv_effective_mass);
        for &speed in &row.speeds(points, &twists)[..points.len()] {
            let restitution =
                Restitution::new(restitution, speed, normal, accelerations, load, context.step);
            self.restitutions.push((nth, restitution));
        }
    }
}
