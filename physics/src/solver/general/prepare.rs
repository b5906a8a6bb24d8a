//! From eight patches to a row.

use super::{GeneralRows, Point, Row};
use crate::contacts::{ContactList, ContactManifold};
use crate::math::{Coordinates, F32x8, LANES, Lanes, WideCoordinates, gather};
use crate::shapes::Dim;
use crate::solver::context::PrepareContext;
use crate::solver::jacobian::{InverseMasses, Jacobian, Twists};
use crate::solver::phases::Footprint;
use crate::solver::restitution::Restitution;
use crate::solver::softness::{Softness, inverse};

/// A point that is this much further away than the nearest, in metres, bears no load yet and has
/// no say in where the middle of the patch is.
const BEARING_GAP: f32 = 0.01;

/// The two bodies of each lane, at the start of the pass.
struct Sides<D: Dim, L: Lanes> {
    inverse_masses: [InverseMasses<D, L>; 2],
    /// From the second's centre of mass to the first's.
    apart: D::WideVector<L>,
    /// The motion of a second body that the solver does not move; otherwise zero.
    carried: (D::WideVector<L>, D::WideAngular<L>),
}

impl<D: Dim, L: Lanes> Sides<D, L> {
    /// The freedom along `direction` at the ends of `arms`, and its inverse mass.
    #[inline(always)]
    fn along(
        &self,
        direction: D::WideVector<L>,
        arms: [D::WideVector<L>; 2],
        drift: L,
        impulse: L,
    ) -> (Jacobian<D>, L) {
        let levers =
            [D::wide_cross::<L>(arms[0], direction), D::wide_cross::<L>(arms[1], direction)];
        let drift = drift + self.carried.0.dot(direction) + self.carried.1.dot(levers[1]);
        let (jacobian, turning) = Jacobian::new(&self.inverse_masses, levers, drift, impulse);
        let inv_effective_mass =
            self.inverse_masses[0].inverse_mass + self.inverse_masses[1].inverse_mass;
        (jacobian, turning + direction.times(direction).dot(inv_effective_mass))
    }

    /// The freedom about `axis`, and its inverse mass.
    #[inline(always)]
    fn about(&self, axis: D::WideAngular<L>, impulse: L) -> (Jacobian<D>, L) {
        Jacobian::new(&self.inverse_masses, [axis; 2], self.carried.1.dot(axis), impulse)
    }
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
        let PrepareContext { solver_bodies, geometry, motion, step, .. } = *context;
        let zero = L::splat(0.0);
        let (mut bodies, mut indices) = ([[0; LANES]; 2], [[dummy_index; LANES]; 2]);
        for (lane, manifold) in
            manifolds.iter().enumerate().filter(|(_, manifold)| manifold.is_solid())
        {
            for (side, body) in manifold.bodies.into_iter().enumerate() {
                (bodies[side][lane], indices[side][lane]) = (body, solver_bodies.index_of(body));
            }
        }
        let first = footprint.claim(indices[0]);
        let second = if GROUNDED { first } else { footprint.claim(indices[1]) };
        let mut sides = Sides::<D, L> {
            inverse_masses: [
                InverseMasses::of(solver_bodies, first.indices()),
                InverseMasses::immovable(),
            ],
            apart: D::WideVector::<L>::fetch(&geometry.bounding_spheres, &bodies[0]).0
                - D::WideVector::<L>::fetch(&geometry.bounding_spheres, &bodies[1]).0,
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
        let (slide, restitution) =
            D::WideVector::<L>::unpack(gather!(L, manifolds, ContactManifold.surface_velocity));
        let [rolling, softness, ..] = gather!(L, manifolds, ContactManifold.rolling_resistance);
        let tangents = D::wide_tangents::<L>(normal);
        let points = manifolds.iter().map(|manifold| manifold.points().len()).max().unwrap_or(0);
        let row = Row::<D> {
            indices: [first, second],
            normal: normal.store(),
            inverse_masses: [
                sides.inverse_masses[0].inverse_mass.store(),
                sides.inverse_masses[1].inverse_mass.store(),
            ],
            spring: Softness::new(softness, GROUNDED, step),
            tangents: [tangents[0].store(), tangents[1].store()],
            friction: friction.store(),
            rolling: rolling.store(),
            first_point: self.points.len(),
            first_friction_row: self.friction_rows.len(),
            points,
            twists: D::AXES == 3 && points > 1,
            rolls: L::bits(zero.lt(rolling)) != 0,
        };

        let middle =
            self.prepare_points(manifolds, points, &sides, normal, BEARING_GAP * step.metre);
        if L::bits(zero.lt(restitution)) != 0 {
            self.prepare_restitution::<L>(&row, &bodies, restitution, context);
        }

        let (pull, twist) =
            D::WideVector::<L>::unpack(gather!(L, manifolds, ContactManifold.friction_impulse));
        let mut largest_inv_mass = zero;
        for &tangent in &tangents[..Row::<D>::TANGENTS] {
            let (friction_row, inv_effective_mass) =
                sides.along(tangent, middle, slide.dot(tangent), pull.dot(tangent));
            self.friction_rows.push(friction_row);
            largest_inv_mass = largest_inv_mass.max(inv_effective_mass);
        }
        self.share_mass(row.first_friction_row, largest_inv_mass);
        if row.twists {
            let (friction_row, inv_effective_mass) = sides.about(D::wide_about::<L>(normal), twist);
            self.friction_rows.push(friction_row);
            self.share_mass(row.twist(), inv_effective_mass);
        }
        if row.rolls {
            let impulses = L::gather(|lane| manifolds[lane].rolling_impulse);
            let mut largest_inv_mass = zero;
            for (axis, &impulse) in impulses[..D::Angular::LEN].iter().enumerate() {
                let (friction_row, inv_effective_mass) =
                    sides.about(WideCoordinates::splat(D::Angular::unit(axis)), impulse);
                self.friction_rows.push(friction_row);
                largest_inv_mass = largest_inv_mass + inv_effective_mass;
            }
            self.share_mass(row.first_roll(), largest_inv_mass);
        }
        self.rows.push(row);
    }

    /// Adds the row's points, and gives each body's arm to the middle of those that bear load.
    #[inline(always)]
    fn prepare_points<L: Lanes>(
        &mut self,
        manifolds: &[&ContactManifold; LANES],
        count: usize,
        sides: &Sides<D, L>,
        normal: D::WideVector<L>,
        bearing_gap: f32,
    ) -> [D::WideVector<L>; 2] {
        let (zero, one) = (L::splat(0.0), L::splat(1.0));
        let mut points = [(D::WideVector::<L>::zero(), zero); 4];
        let points = &mut points[..count];
        let mut nearest = L::splat(ContactManifold::NO_POINT);
        for (nth, point) in points.iter_mut().enumerate() {
            *point = WideCoordinates::unpack(L::gather(|lane| manifolds[lane].points[nth]));
            nearest = nearest.min(point.1);
        }
        let (mut middle, mut weights) = (D::WideVector::<L>::zero(), zero);
        for &(arm, gap) in points.iter() {
            let weight =
                (L::splat(2.0) - (gap - nearest) * L::splat(2.0 / bearing_gap)).max(zero).min(one);
            (middle, weights) = (middle + arm * weight, weights + weight);
        }
        middle = middle * inverse(weights);

        let impulses = L::gather(|lane| manifolds[lane].normal_impulses);
        let unused = L::splat(ContactManifold::NO_POINT);
        for (&(arm, gap), impulse) in points.iter().zip(impulses) {
            let (mut jacobian, inv_effective_mass) =
                sides.along(normal, [arm, arm + sides.apart], zero, impulse);
            jacobian.mass = L::select(gap.lt(unused), inverse(inv_effective_mass), zero).store();
            let (gap, reach) = (gap.store(), (arm - middle).dot(arm - middle).sqrt().store());
            self.points.push(Point { jacobian, gap, first_gap: gap, total: F32x8::ZERO, reach });
        }
        [middle, middle + sides.apart + normal * L::select(nearest.lt(unused), nearest, zero)]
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
        for Point { jacobian, .. } in &self.points[row.points()] {
            let speed =
                twists.relative().dot(normal) + twists.swing(jacobian) + L::load(jacobian.drift);
            let bounce = Restitution::new(restitution, speed, normal, accelerations, context.step);
            self.bounces.push((self.rows.len(), bounce));
        }
    }

    /// Gives the freedoms from `first` on one mass. With a mass each, friction that has reached
    /// its limit would not point against the slip.
    #[inline(always)]
    fn share_mass<L: Lanes>(&mut self, first: usize, inv_effective_mass: L) {
        let mass = inverse(inv_effective_mass).store();
        self.friction_rows[first..].iter_mut().for_each(|friction_row| friction_row.mass = mass);
    }
}
