//! Eight manifolds.

use std::ops::Range;

use super::lcp::{Lcp, entry};
use crate::math::{Coordinates, F32x8, Lanes, WideCoordinates, stream};
use crate::shapes::Dim;
use crate::solver::jacobian::{Jacobian, Twists};
use crate::solver::phases::SolverIndices;
use crate::solver::softness::{Softness, bursts, shortening};
use crate::solver::stage::SubStep;

pub struct Row<D: Dim> {
    pub indices: [SolverIndices; 2],
    pub normal: D::WideVector<F32x8>,
    pub inverse_masses: [D::WideVector<F32x8>; 2],
    pub softness: Softness,
    /// Of the manifold as a whole, which sets how stiff each of its points is.
    pub inv_effective_mass: F32x8,
    /// The compliance of a rigid point: four in a plane leave one combination of impulses free.
    pub regularisation: F32x8,
    pub tangents: [D::WideVector<F32x8>; 2],
    pub friction: F32x8,
    /// The torque that resists rolling, over the load.
    pub rolling_resistance: F32x8,
    /// How the second body's point accelerates from the first's, because the two turn together.
    pub centripetal: D::WideVector<F32x8>,
    /// Where the row's parts start in the lists of its block.
    pub first_point: usize,
    pub first_coupling: usize,
    pub first_friction_row: usize,
    /// The most points of any lane, rounded up to one, two or four.
    pub points: usize,
    pub twists: bool,
    pub rolls: bool,
    /// Whether `centripetal` is not zero.
    pub turns: bool,
}

pub struct Point<D: Dim> {
    pub jacobian: Jacobian<D>,
    pub gap: F32x8,
    pub first_gap: F32x8,
    pub total_impulse: F32x8,
    /// How far the point is from the middle of the manifold.
    pub twist_arm: F32x8,
}

impl<D: Dim> Row<D> {
    pub const TANGENTS: usize = D::AXES - 1;

    /// Lets the compiler drop the code for four points in 2D.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.points.min(2 * Self::TANGENTS)
    }

    #[inline(always)]
    pub fn points(&self) -> Range<usize> {
        self.first_point..self.first_point + self.len()
    }

    #[inline(always)]
    pub fn couplings(&self) -> Range<usize> {
        self.first_coupling..self.first_coupling + entry(self.len(), 0)
    }

    #[inline(always)]
    pub fn twist(&self) -> usize {
        self.first_friction_row + Self::TANGENTS
    }

    #[inline(always)]
    pub fn first_roll(&self) -> usize {
        self.twist() + usize::from(self.twists)
    }

    #[inline(always)]
    pub fn friction_rows(&self) -> Range<usize> {
        self.first_friction_row..self.first_roll() + if self.rolls { D::Angular::LEN } else { 0 }
    }

    /// The speed that turning has added along `direction` after `seconds`.
    #[inline(always)]
    pub fn turned_speed<L: Lanes>(&self, direction: &D::WideVector<F32x8>, seconds: f32) -> L {
        match self.turns {
            true => {
                D::WideVector::<L>::load(&self.centripetal).dot(WideCoordinates::load(direction))
                    * L::splat(seconds)
            }
            false => L::splat(0.0),
        }
    }

    /// How fast each point parts.
    #[inline(always)]
    pub fn speeds<L: Lanes, const GROUNDED: bool>(
        &self,
        points: &[Point<D>],
        bodies: &Twists<D, L, GROUNDED>,
    ) -> [L; 4] {
        let parting = bodies.relative().dot(WideCoordinates::load(&self.normal));
        let mut speeds = [L::splat(0.0); 4];
        for (speed, Point { jacobian, .. }) in speeds.iter_mut().zip(points) {
            *speed = parting + bodies.swing(jacobian) + L::load(jacobian.drift);
        }
        speeds
    }

    /// Applies the difference between two sets of normal impulses.
    #[inline(always)]
    pub fn apply<L: Lanes, const GROUNDED: bool>(
        &self,
        points: &[Point<D>],
        bodies: &mut Twists<D, L, GROUNDED>,
        old: &[L; 4],
        new: &[L; 4],
    ) {
        // All points share the normal, so their linear parts add up as one number.
        let mut sum = L::splat(0.0);
        for (nth, point) in points.iter().enumerate().take(4) {
            bodies.spin(&point.jacobian, new[nth] - old[nth]);
            sum = sum + (new[nth] - old[nth]);
        }
        bodies.apply_impulse(&self.inverse_masses, D::WideVector::<L>::load(&self.normal) * sum);
    }

    /// Solves the points for velocities that hold `seconds` into the pass.
    #[inline(always)]
    pub fn solve_normal<L: Lanes, const GROUNDED: bool, const RELAXING: bool>(
        &self,
        points: &mut [Point<D>],
        couplings: &[F32x8],
        bodies: &mut Twists<D, L, GROUNDED>,
        seconds: f32,
        step: &SubStep,
    ) {
        // With a length that the compiler knows, the points stay in registers.
        macro_rules! solve {
            ($len:literal) => {{
                let (points, couplings) = (&mut points[..$len], &couplings[..entry($len, 0)]);
                self.solve_points::<L, GROUNDED, RELAXING>(points, couplings, bodies, seconds, step)
            }};
        }
        match self.len() {
            1 => solve!(1),
            3.. if D::AXES == 3 => solve!(4),
            _ => solve!(2),
        }
    }

    #[inline(always)]
    fn solve_points<L: Lanes, const GROUNDED: bool, const RELAXING: bool>(
        &self,
        points: &mut [Point<D>],
        couplings: &[F32x8],
        bodies: &mut Twists<D, L, GROUNDED>,
        seconds: f32,
        step: &SubStep,
    ) {
        let zero = L::splat(0.0);
        let (speeds, turned) =
            (self.speeds(points, bodies), self.turned_speed::<L>(&self.normal, seconds));
        let mut lcp = Lcp {
            inv_effective_mass: couplings,
            compliance: [zero; 4],
            residual: [zero; 4],
            impulses: [zero; 4],
        };
        let mut load = zero;
        stream(self);
        for (impulse, point) in lcp.impulses.iter_mut().zip(&*points) {
            stream(point);
            *impulse = L::load(point.jacobian.impulse);
            load = load + *impulse + L::load(point.total_impulse);
        }
        for (nth, point) in points.iter().enumerate().take(4) {
            let gap = L::load(point.gap);
            let gap = if RELAXING { step.relaxing_gap(gap, load) } else { gap };
            let bias = self.softness.bias::<L, RELAXING>(gap, step);
            let compliance = bias.compliance * L::load(self.inv_effective_mass);
            let mut slack = bias.speed + compliance * lcp.impulses[nth];
            if !RELAXING && step.any_easing {
                let released = L::load(self.inv_effective_mass) * lcp.impulses[nth];
                let eased = L::select(bursts(speeds[nth], step), released, slack.min(zero));
                slack = L::select(bias.eased, eased, slack);
            }
            if !RELAXING && step.refinement > 1.0 {
                slack = slack.max(self.softness.recovery(gap));
            }
            lcp.residual[nth] = speeds[nth] + turned + slack;
            lcp.compliance[nth] = compliance.max(L::load(self.regularisation));
        }
        let impulses = lcp.solve(points.len());
        self.apply(points, bodies, &lcp.impulses, &impulses);
        for (point, impulse) in points.iter_mut().zip(impulses) {
            point.jacobian.impulse = impulse.store();
        }
    }

    /// Resists motion along up to three rows that share one `limit`. They are the tangents if
    /// `SLIDING`, and otherwise purely angular.
    #[inline(always)]
    pub fn solve_friction<L: Lanes, const GROUNDED: bool, const SLIDING: bool>(
        &self,
        rows: &mut [Jacobian<D>],
        bodies: &mut Twists<D, L, GROUNDED>,
        limit: L,
        seconds: f32,
    ) {
        let (mut wanted, mut squared) = ([L::splat(0.0); 3], L::splat(0.0));
        for (nth, row) in rows.iter().enumerate() {
            stream(row);
            let mut speed = bodies.swing(row) + L::load(row.drift);
            if SLIDING {
                let tangent = &self.tangents[nth];
                speed = speed
                    + bodies.relative().dot(WideCoordinates::load(tangent))
                    + self.turned_speed(tangent, seconds);
            }
            wanted[nth] = L::load(row.impulse) - L::load(row.effective_mass) * speed;
            squared = squared + wanted[nth] * wanted[nth];
        }
        if rows.len() == 1 {
            wanted[0] = wanted[0].min(limit).max(-limit);
        } else {
            let scale = shortening(squared, limit);
            wanted = [wanted[0] * scale, wanted[1] * scale, wanted[2] * scale];
        }
        for (nth, row) in rows.iter_mut().enumerate() {
            let change = wanted[nth] - L::load(row.impulse);
            row.impulse = wanted[nth].store();
            bodies.spin(row, change);
            if SLIDING {
                bodies.apply_impulse(
                    &self.inverse_masses,
                    D::WideVector::<L>::load(&self.tangents[nth]) * change,
                );
            }
        }
    }
}
