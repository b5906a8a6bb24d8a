//! Eight manifolds: their bodies, and their normal impulses.
//!
//! All is measured from the middle of a manifold. However many points it has, they then come to one
//! push and one torque there, and a point is little more than its lever.

use std::ops::Range;

use itertools::izip;

use super::lcp::{Lcp, entry};
use crate::math::{F32x8, Lanes, WideCoordinates, stream};
use crate::shapes::{Dim, Manifold};
use crate::solver::phases::SolverIndices;
use crate::solver::softness::Softness;
use crate::solver::stage::SubStep;
use crate::solver::twists::Twists;

pub struct Row<D: Dim> {
    pub indices: [SolverIndices; 2],
    pub normal: D::WideVector<F32x8>,
    /// For each body, the torque of a unit impulse along the normal, at the middle.
    pub levers: [D::WideAngular<F32x8>; 2],
    pub inverse_masses: [D::WideVector<F32x8>; 2],
    pub inverse_inertias: [D::WideInertia<F32x8>; 2],
    /// That of the spring at each point: the manifold's as a whole, or less on a face.
    pub inv_effective_mass: F32x8,
    /// The compliance of a rigid point: four in a plane leave one combination of impulses free.
    pub regularisation: F32x8,
    /// Where the row's parts start in the lists of its block.
    pub first_point: u32,
    pub first_coupling: u32,
    /// Zero, which is that of hard contacts, unless a lane is soft or eases.
    pub softness: u32,
    pub extras: Option<u32>,
    /// The most points of any lane, rounded up to one, two or four.
    pub points: u8,
}

pub struct Point<D: Dim> {
    /// The torque about the middle of a unit impulse here.
    pub lever: D::WideAngular<F32x8>,
    pub impulse: F32x8,
    pub gap: F32x8,
    pub first_gap: F32x8,
    pub total_impulse: F32x8,
}

/// What few rows need.
pub struct Extras<D: Dim> {
    /// The velocity and the spin of a second body that the solver does not move.
    pub carried: (D::WideVector<F32x8>, D::WideAngular<F32x8>),
    /// The velocity of the second's skin, less that of the first's.
    pub surface_velocity: D::WideVector<F32x8>,
    /// How the second body's point accelerates from the first's, because the two turn together.
    pub centripetal: D::WideVector<F32x8>,
    pub rolling: Option<Rolling<D>>,
}

/// The resistance to rolling.
pub struct Rolling<D: Dim> {
    /// The most torque, over the load.
    pub resistance: F32x8,
    pub mass: F32x8,
    pub impulse: D::WideAngular<F32x8>,
}

impl<D: Dim> Extras<D> {
    /// Gives a second body that the solver does not move its motion, times `scale`.
    #[inline(always)]
    pub fn carry<L: Lanes, const GROUNDED: bool>(
        &self,
        bodies: &mut Twists<D, L, GROUNDED>,
        scale: f32,
    ) {
        if GROUNDED {
            bodies.linear[1] = D::WideVector::<L>::load(&self.carried.0) * L::splat(scale);
            bodies.angular[1] = D::WideAngular::<L>::load(&self.carried.1) * L::splat(scale);
        }
    }

    /// The velocity that turning has added after `seconds`.
    #[inline(always)]
    pub fn turned<L: Lanes>(&self, seconds: f32) -> D::WideVector<L> {
        D::WideVector::<L>::load(&self.centripetal) * L::splat(seconds)
    }
}

/// One visit to a row's points.
#[derive(Clone, Copy)]
pub struct Visit<'a, L> {
    pub couplings: &'a [F32x8],
    pub softness: &'a Softness,
    /// The speed of parting that does not come from the bodies' velocities.
    pub turned: L,
    pub step: &'a SubStep,
}

impl<D: Dim> Row<D> {
    /// Lets the compiler drop the code for four points in 2D.
    #[inline(always)]
    pub fn len(&self) -> usize {
        usize::from(self.points).min(Manifold::<D>::MAX_POINTS)
    }

    #[inline(always)]
    pub fn points(&self) -> Range<usize> {
        self.first_point as usize..self.first_point as usize + self.len()
    }

    #[inline(always)]
    pub fn couplings(&self) -> Range<usize> {
        self.first_coupling as usize..self.first_coupling as usize + entry(self.len(), 0)
    }

    /// How fast each point parts.
    #[inline(always)]
    pub fn speeds<L: Lanes, const GROUNDED: bool>(
        &self,
        points: &[Point<D>],
        bodies: &Twists<D, L, GROUNDED>,
    ) -> [L; 4] {
        let ([first, second], [a, b]) = (&self.levers, bodies.angular);
        let middle = bodies.relative().dot(WideCoordinates::load(&self.normal))
            + (b.dot(WideCoordinates::load(second)) - a.dot(WideCoordinates::load(first)));
        let mut speeds = [middle; 4];
        for (speed, point) in speeds.iter_mut().zip(points).filter(|_| points.len() > 1) {
            *speed = middle + (b - a).dot(WideCoordinates::load(&point.lever));
        }
        speeds
    }

    /// Applies an impulse to the second body and its opposite to the first, each with its torque.
    #[inline(always)]
    pub fn apply<L: Lanes, const GROUNDED: bool>(
        &self,
        bodies: &mut Twists<D, L, GROUNDED>,
        impulse: D::WideVector<L>,
        torques: [D::WideAngular<L>; 2],
    ) {
        bodies.apply_impulse(&self.inverse_masses, impulse);
        self.spin(bodies, torques);
    }

    #[inline(always)]
    pub fn spin<L: Lanes, const GROUNDED: bool>(
        &self,
        bodies: &mut Twists<D, L, GROUNDED>,
        torques: [D::WideAngular<L>; 2],
    ) {
        let [first, second] = &self.inverse_inertias;
        bodies.angular[0] = bodies.angular[0] - D::wide_apply_inertia(first, torques[0]);
        if !GROUNDED {
            bodies.angular[1] = bodies.angular[1] + D::wide_apply_inertia(second, torques[1]);
        }
    }

    /// What some normal impulses come to: one impulse, and its torque on each body.
    #[inline(always)]
    pub fn wrench<L: Lanes>(
        &self,
        points: &[Point<D>],
        impulses: &[L; 4],
    ) -> (D::WideVector<L>, [D::WideAngular<L>; 2]) {
        let (mut sum, mut torque) = (impulses[0], D::WideAngular::<L>::zero());
        if let [first, others @ ..] = points
            && !others.is_empty()
        {
            torque = D::WideAngular::<L>::load(&first.lever) * impulses[0];
            for (point, &impulse) in others.iter().zip(&impulses[1..]) {
                sum = sum + impulse;
                torque = torque + D::WideAngular::<L>::load(&point.lever) * impulse;
            }
        }
        let [first, second] = &self.levers;
        let torques = [
            D::WideAngular::<L>::load(first) * sum + torque,
            D::WideAngular::<L>::load(second) * sum + torque,
        ];
        (D::WideVector::<L>::load(&self.normal) * sum, torques)
    }

    /// Solves `lcp`, applies the change, and gives the new impulses.
    #[inline(always)]
    pub fn solve<L: Lanes, const GROUNDED: bool>(
        &self,
        points: &[Point<D>],
        lcp: &Lcp<L>,
        bodies: &mut Twists<D, L, GROUNDED>,
    ) -> [L; 4] {
        let impulses = lcp.solve(points.len());
        let mut changes = impulses;
        for (change, &old) in changes.iter_mut().zip(&lcp.impulses) {
            *change = *change - old;
        }
        let (impulse, torques) = self.wrench(points, &changes);
        self.apply(bodies, impulse, torques);
        impulses
    }

    #[inline(always)]
    pub fn solve_normal<L: Lanes, const GROUNDED: bool, const RELAXING: bool>(
        &self,
        points: &mut [Point<D>],
        bodies: &mut Twists<D, L, GROUNDED>,
        visit: Visit<L>,
    ) {
        let (Visit { couplings, turned, step, .. }, zero) = (visit, L::splat(0.0));
        let speeds = self.speeds(points, bodies);
        let mut lcp = Lcp::at_rest(couplings);
        let (mut load, mut gaps) = (zero, [zero; 4]);
        stream(self);
        for (impulse, gap, point) in izip!(&mut lcp.impulses, &mut gaps, &*points) {
            stream(point);
            (*impulse, *gap) = (L::load(point.impulse), L::load(point.gap));
        }
        if RELAXING && step.is_ending {
            for point in &*points {
                load = load + L::load(point.impulse) + L::load(point.total_impulse);
            }
            for gap in &mut gaps[..points.len()] {
                *gap = step.relaxing_gap(*gap, load);
            }
        }
        if RELAXING && self.softness == 0 {
            for nth in 0..points.len() {
                lcp.residual[nth] =
                    speeds[nth] + (turned + gaps[nth].max(zero) * L::splat(step.rate));
                lcp.compliance[nth] = L::load(self.regularisation);
            }
        } else {
            let slacks =
                self.springs::<L, RELAXING>(&mut lcp, &gaps[..points.len()], &speeds, &visit);
            for nth in 0..points.len() {
                lcp.residual[nth] = speeds[nth] + (turned + slacks[nth]);
            }
        }
        let impulses = self.solve(points, &lcp, bodies);
        for (point, impulse) in points.iter_mut().zip(impulses) {
            point.impulse = impulse.store();
        }
    }

    /// Gives each point of `lcp` the compliance of its spring, and tells how fast that lets it close.
    /// Each choice is made outside its loop, so that the loop is unrolled.
    #[inline(always)]
    fn springs<L: Lanes, const RELAXING: bool>(
        &self,
        lcp: &mut Lcp<L>,
        gaps: &[L],
        speeds: &[L; 4],
        &Visit { softness, step, .. }: &Visit<L>,
    ) -> [L; 4] {
        let (zero, inv_effective_mass) = (L::splat(0.0), L::load(self.inv_effective_mass));
        let (mut slacks, mut eased) = ([zero; 4], [zero.lt(zero); 4]);
        for (nth, &gap) in gaps.iter().enumerate() {
            let bias = softness.bias::<L, RELAXING>(gap, step);
            let compliance = bias.compliance * inv_effective_mass;
            (slacks[nth], eased[nth]) = (bias.speed + compliance * lcp.impulses[nth], bias.eased);
            lcp.compliance[nth] = compliance.max(L::load(self.regularisation));
        }
        if !RELAXING && step.any_easing {
            for (nth, slack) in slacks[..gaps.len()].iter_mut().enumerate() {
                let excess = lcp.impulses[nth] - softness.most_eased(speeds[nth], step);
                *slack =
                    L::select(eased[nth], slack.min(zero).max(inv_effective_mass * excess), *slack);
            }
        }
        if !RELAXING && step.refinement > 1.0 {
            for (slack, &gap) in slacks.iter_mut().zip(gaps) {
                *slack = slack.max(softness.recovery(gap));
            }
        }
        slacks
    }
}
