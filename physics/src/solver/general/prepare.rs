//! From eight manifolds to a row.

use super::GeneralRows;
use super::lcp::entry;
use super::row::{Point, Row};
use crate::contacts::{ContactList, ContactManifold};
use crate::math::{Coordinates, F32x8, LANES, Lanes, WideCoordinates, gather};
use crate::shapes::Dim;
use crate::solver::context::PrepareContext;
use crate::solver::jacobian::{InverseMasses, Jacobian, Twists};
use crate::solver::phases::Footprint;
use crate::solver::restitution::Restitution;
use crate::solver::softness::{Softness, easing_lanes, inverse};

/// A point that is this much further away than the nearest bears no load yet, and has no say in
/// where the middle of the manifold is: in metres, and for a small body over its arm.
const BEARING_GAP: f32 = 0.01;
const BEARING_GAP_OVER_ARM: f32 = 0.05;
/// The compliance of a rigid point, over the manifold's inverse effective mass. It only slows the
/// solving by this share, and biases nothing.
const REGULARISATION: f32 = 1e-3;
/// Two bodies that turn together by fewer radians in a pass are taken to move in straight lines.
const LEAST_TURN: f32 = 1e-3;
/// Two bodies are stuck together if their skins slip by less than this share of the speed at which
/// their centres go round each other.
const STUCK: f32 = 0.25;

/// The two bodies of each lane, at the start of the pass.
struct Sides<D: Dim, L: Lanes> {
    bodies: [[u32; LANES]; 2],
    inverse_masses: [InverseMasses<D, L>; 2],
    /// From the first's centre of mass to the second's.
    offset: D::WideVector<L>,
    /// The motion of a second body that the solver does not move; otherwise zero.
    carried: (D::WideVector<L>, D::WideAngular<L>),
}

impl<D: Dim, L: Lanes> Sides<D, L> {
    /// The row along `direction` at the ends of `arms`.
    #[inline(always)]
    fn along(
        &self,
        direction: D::WideVector<L>,
        arms: [D::WideVector<L>; 2],
        drift: L,
        impulse: L,
    ) -> Jacobian<D> {
        let levers =
            [D::wide_cross::<L>(arms[0], direction), D::wide_cross::<L>(arms[1], direction)];
        let drift = drift + self.carried.0.dot(direction) + self.carried.1.dot(levers[1]);
        Jacobian::new(&self.inverse_masses, levers, drift, impulse)
    }

    /// The row about `axis`.
    #[inline(always)]
    fn about(&self, axis: D::WideAngular<L>, impulse: L) -> Jacobian<D> {
        Jacobian::new(&self.inverse_masses, [axis; 2], self.carried.1.dot(axis), impulse)
    }

    /// The part of an inverse effective mass along `direction` that does not come from turning.
    #[inline(always)]
    fn inverse_mass(&self, direction: D::WideVector<L>) -> L {
        let [first, second] = &self.inverse_masses;
        direction.times(direction).dot(first.inverse_mass + second.inverse_mass)
    }

    /// [`Row::centripetal`] at the ends of `arms`, unless it is zero.
    ///
    /// Arms stay as they are for a whole pass. Without this a load on a turntable would follow
    /// each tangent in turn, and spiral outwards.
    #[inline(always)]
    fn centripetal(
        &self,
        arms: [D::WideVector<L>; 2],
        context: &PrepareContext<D>,
    ) -> Option<D::WideVector<L>> {
        let (zero, motion, [first, second]) = (L::splat(0.0), context.motion, &self.bodies);
        let least =
            L::splat(LEAST_TURN * LEAST_TURN / (context.step.whole_pass * context.step.whole_pass));
        let spin_b = D::WideAngular::<L>::fetch(&motion.angular, second).0;
        if L::bits(least.lt(spin_b.dot(spin_b))) == 0 {
            return None;
        }
        let (spin_a, mut shared) = (D::WideAngular::<L>::fetch(&motion.angular, first).0, spin_b);
        for axis in 0..D::Angular::LEN {
            let (a, b) = (spin_a.axis(axis), spin_b.axis(axis));
            *shared.axis_mut(axis) = a.min(b).max(zero) + a.max(b).min(zero);
        }
        let orbit = D::WideVector::<L>::fetch(&motion.linear, first).0
            - D::WideVector::<L>::fetch(&motion.linear, second).0;
        let slip =
            orbit + D::wide_spin_at::<L>(spin_a, arms[0]) - D::wide_spin_at::<L>(spin_b, arms[1]);
        let turns = least.lt(shared.dot(shared))
            & slip.dot(slip).lt(orbit.dot(orbit) * L::splat(STUCK * STUCK));
        if L::bits(turns) == 0 {
            return None;
        }
        // The acceleration turns too. Taken a third of the way through, it ends the pass on the arc.
        let first = D::wide_spin_at::<L>(shared, orbit);
        let mean = first + D::wide_spin_at::<L>(shared, first) * L::splat(context.step.pass / 3.0);
        Some(WideCoordinates::select(turns, mean, WideCoordinates::zero()))
    }
}

/// The points of eight manifolds, taken as a whole.
struct Bearing<D: Dim, L: Lanes> {
    /// Each body's arm to the middle of the points that bear load.
    arms: [D::WideVector<L>; 2],
    inv_effective_mass: L,
    has_several: L::Mask,
}

impl<D: Dim, const GROUNDED: bool> GeneralRows<D, GROUNDED> {
    /// Makes a row for each of `self.lanes`.
    #[inline(always)]
    pub fn prepare<L: Lanes>(
        &mut self,
        list: &ContactList<ContactManifold>,
        dummy_index: u32,
        footprint: &mut Footprint,
        context: &PrepareContext<D>,
    ) {
        for row in 0..self.lanes.len() {
            self.look_ahead(row, list);
            let mut manifolds = [&ContactManifold::NONE; LANES];
            for (manifold, contact) in manifolds.iter_mut().zip(self.lanes[row]) {
                *manifold = list.data.get(contact as usize).unwrap_or(manifold);
            }
            self.prepare_row::<L>(&manifolds, dummy_index, footprint, context);
        }
    }

    #[inline(always)]
    fn prepare_row<L: Lanes>(
        &mut self,
        manifolds: &[&ContactManifold; LANES],
        dummy_index: u32,
        footprint: &mut Footprint,
        context: &PrepareContext<D>,
    ) {
        let PrepareContext { solver_bodies, motion, step, .. } = *context;
        let zero = L::splat(0.0);
        let (mut bodies, mut indices) = ([[0; LANES]; 2], [[dummy_index; LANES]; 2]);
        for (lane, manifold) in manifolds.iter().enumerate().filter(|(_, it)| it.is_solid()) {
            for (side, body) in manifold.bodies.into_iter().enumerate() {
                (bodies[side][lane], indices[side][lane]) = (body, solver_bodies.index_of(body));
            }
        }
        let first = footprint.claim(indices[0]);
        let second = if GROUNDED { first } else { footprint.claim(indices[1]) };
        let mut sides = Sides::<D, L> {
            bodies,
            inverse_masses: [
                InverseMasses::of(solver_bodies, first.indices()),
                InverseMasses::immovable(),
            ],
            offset: WideCoordinates::from_axes(&gather!(L, manifolds, ContactManifold.offset)),
            carried: (WideCoordinates::zero(), WideCoordinates::zero()),
        };
        if GROUNDED {
            sides.carried.0 = D::WideVector::<L>::fetch(&motion.linear, &bodies[1]).0;
            sides.carried.1 = D::WideAngular::<L>::fetch(&motion.angular, &bodies[1]).0;
        } else {
            sides.inverse_masses[1] = InverseMasses::of(solver_bodies, second.indices());
        }

        let (normal, friction) =
            D::WideVector::<L>::unpack(gather!(L, manifolds, ContactManifold.normal));
        let (surface_velocity, restitution) =
            D::WideVector::<L>::unpack(gather!(L, manifolds, ContactManifold.surface_velocity));
        let [rolling_resistance, softness, ..] =
            gather!(L, manifolds, ContactManifold.rolling_resistance);
        let tangents = D::wide_tangents::<L>(normal);
        let points =
            manifolds.iter().map(|it| it.points().len()).fold(1, usize::max).next_power_of_two();
        let points = points.min(2 * Row::<D>::TANGENTS);
        let (first_point, first_coupling) = (self.points.len(), self.couplings.len());
        let bearing = self.prepare_points(manifolds, points, &sides, normal, step.metre);
        let centripetal = sides.centripetal(bearing.arms, context);
        let easing = if GROUNDED { 0 } else { easing_lanes(&motion.easing, &bodies, step) };
        let regularisation = bearing.inv_effective_mass * L::splat(REGULARISATION);
        let row = Row::<D> {
            indices: [first, second],
            normal: normal.store(),
            inverse_masses: [
                sides.inverse_masses[0].inverse_mass.store(),
                sides.inverse_masses[1].inverse_mass.store(),
            ],
            softness: Softness::new(softness, easing, GROUNDED, step),
            inv_effective_mass: bearing.inv_effective_mass.store(),
            regularisation: L::select(bearing.has_several, regularisation, zero).store(),
            tangents: [tangents[0].store(), tangents[1].store()],
            friction: friction.store(),
            rolling_resistance: rolling_resistance.store(),
            centripetal: centripetal.unwrap_or(WideCoordinates::zero()).store(),
            first_point,
            first_coupling,
            first_friction_row: self.friction_rows.len(),
            points,
            twists: D::AXES == 3 && points > 1,
            rolls: L::bits(zero.lt(rolling_resistance)) != 0,
            turns: centripetal.is_some(),
        };
        if L::bits(zero.lt(restitution)) != 0 {
            self.prepare_restitution::<L>(&row, &bodies, restitution, context);
        }

        let (pull, twist) =
            D::WideVector::<L>::unpack(gather!(L, manifolds, ContactManifold.friction_impulse));
        let mut largest = zero;
        for &tangent in &tangents[..Row::<D>::TANGENTS] {
            let jacobian = sides.along(
                tangent,
                bearing.arms,
                surface_velocity.dot(tangent),
                pull.dot(tangent),
            );
            largest = largest
                .max(jacobian.coupling::<L, GROUNDED>(&jacobian) + sides.inverse_mass(tangent));
            self.friction_rows.push(jacobian);
        }
        self.share_mass(row.first_friction_row, largest);
        if row.twists {
            let jacobian = sides.about(D::wide_about::<L>(normal), twist);
            let inv_effective_mass = jacobian.coupling::<L, GROUNDED>(&jacobian);
            self.friction_rows.push(jacobian);
            self.share_mass(row.twist(), inv_effective_mass);
        }
        if row.rolls {
            let (impulses, mut sum) = (L::gather(|lane| manifolds[lane].rolling_impulse), zero);
            for (axis, &impulse) in impulses[..D::Angular::LEN].iter().enumerate() {
                let jacobian = sides.about(WideCoordinates::splat(D::Angular::unit(axis)), impulse);
                sum = sum + jacobian.coupling::<L, GROUNDED>(&jacobian);
                self.friction_rows.push(jacobian);
            }
            self.share_mass(row.first_roll(), sum);
        }
        self.rows.push(row);
    }

    /// Adds the row's points, and the matrix that couples them.
    #[inline(always)]
    fn prepare_points<L: Lanes>(
        &mut self,
        manifolds: &[&ContactManifold; LANES],
        count: usize,
        sides: &Sides<D, L>,
        normal: D::WideVector<L>,
        metre: f32,
    ) -> Bearing<D, L> {
        let (zero, one, unused) =
            (L::splat(0.0), L::splat(1.0), L::splat(ContactManifold::NO_POINT));
        let (mut arms, mut gaps, mut nearest) =
            ([D::WideVector::<L>::zero(); 4], [unused; 4], unused);
        for nth in 0..count {
            (arms[nth], gaps[nth]) =
                WideCoordinates::unpack(L::gather(|lane| manifolds[lane].points[nth]));
            nearest = nearest.min(gaps[nth]);
        }
        let small = arms[0].dot(arms[0]).sqrt() * L::splat(BEARING_GAP_OVER_ARM);
        let fading = inverse(L::splat(BEARING_GAP * metre).min(small)) * L::splat(2.0);
        let (mut weights, mut middle, mut sum) = ([zero; 4], D::WideVector::<L>::zero(), zero);
        for nth in 0..count {
            let weight = (L::splat(2.0) - (gaps[nth] - nearest) * fading).max(zero).min(one);
            weights[nth] = L::select(gaps[nth].lt(unused), weight, zero);
            (middle, sum) = (middle + arms[nth] * weights[nth], sum + weights[nth]);
        }
        middle = middle * inverse(sum);

        let (impulses, linear) =
            (L::gather(|lane| manifolds[lane].normal_impulses), sides.inverse_mass(normal));
        let (first_point, first_coupling) = (self.points.len(), self.couplings.len());
        let (mut even, mut stiffest) = (zero, zero);
        for nth in 0..count {
            let jacobian =
                sides.along(normal, [arms[nth], arms[nth] - sides.offset], zero, impulses[nth]);
            for (earlier, point) in self.points[first_point..].iter().enumerate() {
                let coupling = jacobian.coupling::<L, GROUNDED>(&point.jacobian) + linear;
                even = even + (coupling + coupling) * (weights[nth] * weights[earlier]);
                self.couplings.push(L::select(gaps[nth].lt(unused), coupling, zero).store());
            }
            let own = jacobian.coupling::<L, GROUNDED>(&jacobian) + linear;
            (even, stiffest) =
                (even + own * (weights[nth] * weights[nth]), stiffest.max(own * weights[nth]));
            self.couplings.push(own.store());
            let (gap, out) = (gaps[nth].store(), arms[nth] - middle);
            let twist_arm = out.dot(out).sqrt().store();
            self.points.push(Point {
                jacobian,
                gap,
                first_gap: gap,
                total_impulse: F32x8::ZERO,
                twist_arm,
            });
        }
        debug_assert_eq!(self.couplings.len(), first_coupling + entry(count, 0));
        Bearing {
            arms: [
                middle,
                middle - sides.offset + normal * L::select(nearest.lt(unused), nearest, zero),
            ],
            // Points that move alike share one spring's stiffness, as an even load on them shows.
            inv_effective_mass: stiffest.max(even * inverse(sum)),
            has_several: gaps[1].lt(unused),
        }
    }

    #[inline(always)]
    fn prepare_restitution<L: Lanes>(
        &mut self,
        row: &Row<D>,
        bodies: &[[u32; LANES]; 2],
        restitution: L,
        context: &PrepareContext<D>,
    ) {
        let (motion, normal) = (context.motion, D::WideVector::<L>::load(&row.normal));
        let mut accelerations = [D::WideVector::<L>::zero(); 2];
        let mut twists = Twists::<D, L, GROUNDED>::still();
        for side in 0..if GROUNDED { 1 } else { 2 } {
            accelerations[side] =
                D::WideVector::<L>::fetch(&motion.linear_acceleration, &bodies[side]).0;
            twists.linear[side] = D::WideVector::<L>::fetch(&motion.linear, &bodies[side]).0;
            twists.angular[side] = D::WideAngular::<L>::fetch(&motion.angular, &bodies[side]).0;
        }
        let points = &self.points[row.points()];
        let mut load = L::splat(0.0);
        for point in points {
            load = load + L::load(point.jacobian.impulse);
        }
        let load = (!GROUNDED).then_some(load * L::load(row.inv_effective_mass));
        for &speed in &row.speeds(points, &twists)[..points.len()] {
            let restitution =
                Restitution::new(restitution, speed, normal, accelerations, load, context.step);
            self.restitutions.push((self.rows.len(), restitution));
        }
    }

    /// Gives the friction rows from `first` on one effective mass. With one each, friction that has
    /// reached its limit would not point against the slip.
    #[inline(always)]
    fn share_mass<L: Lanes>(&mut self, first: usize, inv_effective_mass: L) {
        let mass = inverse(inv_effective_mass).store();
        self.friction_rows[first..].iter_mut().for_each(|row| row.effective_mass = mass);
    }
}
