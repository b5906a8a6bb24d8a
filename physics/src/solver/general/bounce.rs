//! The restitution of manifolds.

use super::GeneralRows;
use super::lcp::{Lcp, entry};
use super::row::{Point, Row};
use crate::math::{F32x8, Lanes, outlined};
use crate::shapes::Dim;
use crate::solver::phases::BodyAccess;
use crate::solver::restitution::{Outcome, Restitution};
use crate::solver::stage::{Bounce, Progress, Rebound, SubStep};
use crate::solver::twists::Twists;

impl<D: Dim, const GROUNDED: bool> GeneralRows<D, GROUNDED> {
    #[inline(always)]
    pub(super) fn bounce<L: Lanes>(
        &mut self,
        states: &mut BodyAccess,
        bounce: Bounce,
        step: &SubStep,
        progress: &mut Progress,
    ) {
        let mut rest = &mut self.restitutions[..];
        outlined!(
            L,
            while let Some(&(nth, _)) = rest.first() {
                let row = &self.rows[nth];
                let mut elastic = Elastic {
                    row,
                    points: &mut self.points[row.points()],
                    couplings: &self.couplings[row.couplings()],
                    restitutions: rest.split_off_mut(..row.len()).unwrap_or_default(),
                };
                let mut struck = 0;
                if bounce.rebound == Rebound::Aim {
                    struck = elastic.aim::<L>(step, progress);
                }
                let reached = struck | bounce.reached::<L, GROUNDED>(states, &row.indices);
                if reached == 0 {
                    continue;
                }
                progress.effort += row.len();
                let mut bodies = Twists::<D, L, GROUNDED>::velocities(states, &row.indices);
                if let Some(at) = row.extras {
                    self.extras[at as usize].carry(&mut bodies, 1.0);
                }
                if bounce.rebound == Rebound::Propagate {
                    struck = elastic.propagate(&bodies);
                    progress.goes_on |= struck != 0;
                } else {
                    struck |= reached
                        & match row.len() {
                            1 => elastic.solve::<L, GROUNDED, 1>(&mut bodies),
                            3.. => elastic.solve::<L, GROUNDED, 4>(&mut bodies),
                            _ => elastic.solve::<L, GROUNDED, 2>(&mut bodies),
                        };
                    bodies.write(states, &row.indices);
                }
                bounce.strike::<L, GROUNDED>(states, &row.indices, struck, progress);
            }
        );
    }
}

/// A row with restitution, and its parts. Each method gives a bit for each lane that is struck.
struct Elastic<'a, D: Dim> {
    row: &'a Row<D>,
    points: &'a mut [Point<D>],
    couplings: &'a [F32x8],
    restitutions: &'a mut [(usize, Restitution)],
}

impl<D: Dim> Elastic<'_, D> {
    #[inline(always)]
    fn aim<L: Lanes>(&mut self, step: &SubStep, progress: &mut Progress) -> u32 {
        let mut struck = 0;
        for (nth, (point, (_, restitution))) in
            self.points.iter_mut().zip(&mut *self.restitutions).enumerate()
        {
            let outcome = Outcome {
                first_gap: L::load(point.first_gap),
                last_gap: L::load(point.gap),
                total_impulse: L::load(point.total_impulse),
                inv_effective_mass: L::load(self.couplings[entry(nth, nth)]),
            };
            struck |= restitution.aim(outcome, &mut point.impulse, step, progress);
        }
        struck
    }

    #[inline(always)]
    fn propagate<L: Lanes, const GROUNDED: bool>(self, bodies: &Twists<D, L, GROUNDED>) -> u32 {
        let (speeds, mut struck) = (self.row.speeds(self.points, bodies), 0);
        for ((point, (_, restitution)), speed) in
            self.points.iter().zip(self.restitutions).zip(speeds)
        {
            struck |= restitution.propagate(L::load(point.total_impulse), speed);
        }
        struck
    }

    /// With a number of points that the compiler knows, they stay in registers.
    #[inline(always)]
    fn solve<L: Lanes, const GROUNDED: bool, const N: usize>(
        self,
        bodies: &mut Twists<D, L, GROUNDED>,
    ) -> u32 {
        let (points, restitutions) = (&mut self.points[..N], &self.restitutions[..N]);
        let (couplings, speeds) = (&self.couplings[..entry(N, 0)], self.row.speeds(points, bodies));
        let (mut lcp, mut struck) = (Lcp::<L>::at_rest(couplings), 0);
        for (nth, (_, restitution)) in restitutions.iter().enumerate() {
            lcp.compliance[nth] = L::load(self.row.regularisation);
            lcp.residual[nth] = restitution.excess(speeds[nth]);
            lcp.impulses[nth] = L::load(points[nth].total_impulse) - restitution.settled();
        }
        let impulses = self.row.solve(points, &lcp, bodies);
        for (nth, (_, restitution)) in restitutions.iter().enumerate() {
            points[nth].total_impulse = (impulses[nth] + restitution.settled()).store();
            let change = impulses[nth] - lcp.impulses[nth];
            struck |= restitution.is_felt(change * L::load(couplings[entry(nth, nth)]));
        }
        struck
    }
}
