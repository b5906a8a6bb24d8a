//! From eight patches to a row.

use super::{GeneralRows, Point, Row};
use crate::contacts::{List, Patch};
use crate::math::{Coordinates, Eight, LANES, Lanes, WideCoordinates};
use crate::shapes::Dim;
use crate::solver::block::Packing;
use crate::solver::bounce::Bounce;
use crate::solver::jacobian::{Freedom, Hefts, Twists};
use crate::solver::phases::Footprint;
use crate::solver::spring::{Spring, inverse};

/// A point that is this much further away than the nearest, in metres, bears no load yet and has
/// no say in where the middle of the patch is.
const BEARING_GAP: f32 = 0.01;

/// The two bodies of each lane, at the start of the pass.
struct Sides<D: Dim, L: Lanes> {
    hefts: [Hefts<D, L>; 2],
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
    ) -> (Freedom<D>, L) {
        let levers =
            [D::wide_cross::<L>(arms[0], direction), D::wide_cross::<L>(arms[1], direction)];
        let drift = drift + self.carried.0.dot(direction) + self.carried.1.dot(levers[1]);
        let (freedom, turning) = Freedom::new(&self.hefts, levers, drift, impulse);
        let lightness = self.hefts[0].inverse_mass + self.hefts[1].inverse_mass;
        (freedom, turning + direction.times(direction).dot(lightness))
    }

    /// The freedom about `axis`, and its inverse mass.
    #[inline(always)]
    fn about(&self, axis: D::WideAngular<L>, impulse: L) -> (Freedom<D>, L) {
        Freedom::new(&self.hefts, [axis; 2], self.carried.1.dot(axis), impulse)
    }
}

impl<D: Dim, const GROUNDED: bool> GeneralRows<D, GROUNDED> {
    /// Makes a row for each of `self.lanes`.
    #[inline(always)]
    pub fn pack<L: Lanes>(
        &mut self,
        list: &List<Patch>,
        empty_seat: u32,
        footprint: &mut Footprint,
        packing: &Packing<D>,
    ) {
        for row in 0..self.lanes.len() {
            self.look_ahead(row, list);
            let mut patches = [&Patch::NONE; LANES];
            for (patch, contact) in patches.iter_mut().zip(self.lanes[row]) {
                *patch = list.data.get(contact as usize).unwrap_or(patch);
            }
            self.pack_row::<L>(&patches, empty_seat, footprint, packing);
        }
    }

    #[inline(always)]
    fn pack_row<L: Lanes>(
        &mut self,
        patches: &[&Patch; LANES],
        empty_seat: u32,
        footprint: &mut Footprint,
        packing: &Packing<D>,
    ) {
        let Packing { movers, geometry, motion, step, .. } = *packing;
        let zero = L::splat(0.0);
        let (mut bodies, mut seats) = ([[0; LANES]; 2], [[empty_seat; LANES]; 2]);
        for (lane, patch) in patches.iter().enumerate().filter(|(_, patch)| patch.is_solid()) {
            for (side, body) in patch.bodies.into_iter().enumerate() {
                (bodies[side][lane], seats[side][lane]) = (body, movers.seat_of(body));
            }
        }
        let first = footprint.claim(seats[0]);
        let second = if GROUNDED { first } else { footprint.claim(seats[1]) };
        let mut sides = Sides::<D, L> {
            hefts: [Hefts::of(movers, first.indices()), Hefts::immovable()],
            apart: D::WideVector::<L>::fetch(&geometry.balls, &bodies[0]).0
                - D::WideVector::<L>::fetch(&geometry.balls, &bodies[1]).0,
            carried: (WideCoordinates::zero(), WideCoordinates::zero()),
        };
        if GROUNDED {
            sides.carried.0 = D::WideVector::<L>::fetch(&motion.linear, &bodies[1]).0;
            sides.carried.1 = D::WideAngular::<L>::fetch(&motion.angular, &bodies[1]).0;
        } else {
            sides.hefts[1] = Hefts::of(movers, second.indices());
        }

        let (normal, friction) = D::WideVector::<L>::untag(L::gather(|lane| patches[lane].normal));
        let (slide, restitution) = D::WideVector::<L>::untag(L::gather(|lane| patches[lane].slide));
        let [rolling, softness, ..] = L::gather(|lane| patches[lane].material);
        let tangents = D::wide_tangents::<L>(normal);
        let points = patches.iter().map(|patch| patch.points().len()).max().unwrap_or(0);
        let row = Row::<D> {
            seats: [first, second],
            normal: normal.store(),
            inverse_masses: [
                sides.hefts[0].inverse_mass.store(),
                sides.hefts[1].inverse_mass.store(),
            ],
            spring: Spring::new(softness, GROUNDED, step),
            tangents: [tangents[0].store(), tangents[1].store()],
            friction: friction.store(),
            rolling: rolling.store(),
            first_point: self.points.len(),
            first_rub: self.rubs.len(),
            points,
            twists: D::AXES == 3 && points > 1,
            rolls: L::bits(zero.lt(rolling)) != 0,
        };

        let middle = self.pack_points(patches, points, &sides, normal, BEARING_GAP * step.metre);
        if L::bits(zero.lt(restitution)) != 0 {
            self.pack_bounces::<L>(&row, &bodies, restitution, packing);
        }

        let (pull, twist) =
            D::WideVector::<L>::untag(L::gather(|lane| patches[lane].friction_impulse));
        let mut lightest = zero;
        for &tangent in &tangents[..Row::<D>::TANGENTS] {
            let (rub, lightness) =
                sides.along(tangent, middle, slide.dot(tangent), pull.dot(tangent));
            self.rubs.push(rub);
            lightest = lightest.max(lightness);
        }
        self.share_mass(row.first_rub, lightest);
        if row.twists {
            let (rub, lightness) = sides.about(D::wide_about::<L>(normal), twist);
            self.rubs.push(rub);
            self.share_mass(row.twist(), lightness);
        }
        if row.rolls {
            let impulses = L::gather(|lane| patches[lane].rolling_impulse);
            let mut lightest = zero;
            for (axis, &impulse) in impulses[..D::Angular::LEN].iter().enumerate() {
                let (rub, lightness) =
                    sides.about(WideCoordinates::splat(D::Angular::unit(axis)), impulse);
                self.rubs.push(rub);
                lightest = lightest + lightness;
            }
            self.share_mass(row.first_roll(), lightest);
        }
        self.rows.push(row);
    }

    /// Adds the row's points, and gives each body's arm to the middle of those that bear load.
    #[inline(always)]
    fn pack_points<L: Lanes>(
        &mut self,
        patches: &[&Patch; LANES],
        count: usize,
        sides: &Sides<D, L>,
        normal: D::WideVector<L>,
        bearing_gap: f32,
    ) -> [D::WideVector<L>; 2] {
        let (zero, one) = (L::splat(0.0), L::splat(1.0));
        let mut points = [(D::WideVector::<L>::zero(), zero); 4];
        let points = &mut points[..count];
        let mut nearest = L::splat(Patch::NO_POINT);
        for (nth, point) in points.iter_mut().enumerate() {
            *point = WideCoordinates::untag(L::gather(|lane| patches[lane].points[nth]));
            nearest = nearest.min(point.1);
        }
        let (mut middle, mut weights) = (D::WideVector::<L>::zero(), zero);
        for &(arm, gap) in points.iter() {
            let weight =
                (L::splat(2.0) - (gap - nearest) * L::splat(2.0 / bearing_gap)).max(zero).min(one);
            (middle, weights) = (middle + arm * weight, weights + weight);
        }
        middle = middle * inverse(weights);

        let impulses = L::gather(|lane| patches[lane].normal_impulses);
        let unused = L::splat(Patch::NO_POINT);
        for (&(arm, gap), impulse) in points.iter().zip(impulses) {
            let (mut freedom, lightness) =
                sides.along(normal, [arm, arm + sides.apart], zero, impulse);
            freedom.mass = L::select(gap.lt(unused), inverse(lightness), zero).store();
            let (gap, reach) = (gap.store(), (arm - middle).dot(arm - middle).sqrt().store());
            self.points.push(Point { freedom, gap, first_gap: gap, total: Eight::ZERO, reach });
        }
        [middle, middle + sides.apart + normal * L::select(nearest.lt(unused), nearest, zero)]
    }

    #[inline(always)]
    fn pack_bounces<L: Lanes>(
        &mut self,
        row: &Row<D>,
        bodies: &[[u32; LANES]; 2],
        restitution: L,
        packing: &Packing<D>,
    ) {
        let (motion, normal) = (packing.motion, D::WideVector::<L>::load(&row.normal));
        let mut accelerations = [D::WideVector::<L>::zero(); 2];
        let mut twists = Twists::<D, L, GROUNDED>::still();
        for side in 0..if GROUNDED { 1 } else { 2 } {
            accelerations[side] = D::WideVector::<L>::fetch(&motion.linear_drive, &bodies[side]).0;
            twists.linear[side] = D::WideVector::<L>::fetch(&motion.linear, &bodies[side]).0;
            twists.angular[side] = D::WideAngular::<L>::fetch(&motion.angular, &bodies[side]).0;
        }
        for Point { freedom, .. } in &self.points[row.points()] {
            let speed =
                twists.relative().dot(normal) + twists.swing(freedom) + L::load(freedom.drift);
            let bounce = Bounce::new(restitution, speed, normal, accelerations, packing.step);
            self.bounces.push((self.rows.len(), bounce));
        }
    }

    /// Gives the freedoms from `first` on one mass. With a mass each, friction that has reached
    /// its limit would not point against the slip.
    #[inline(always)]
    fn share_mass<L: Lanes>(&mut self, first: usize, lightness: L) {
        let mass = inverse(lightness).store();
        self.rubs[first..].iter_mut().for_each(|rub| rub.mass = mass);
    }
}
