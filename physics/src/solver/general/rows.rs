//! The manifolds of one block, through each stage.

use super::lcp::{Lcp, entry};
use super::row::{Point, Row};
use crate::contacts::{ContactList, ContactManifold};
use crate::math::{
    Coordinates, F32x8, LANES, Lanes, Quad, WideCoordinates, Xyz, outlined, prefetch,
};
use crate::shapes::Dim;
use crate::solver::jacobian::{Jacobian, Twists};
use crate::solver::phases::BodyAccess;
use crate::solver::restitution::{Outcome, Restitution};
use crate::solver::stage::{Rebound, SolverStage, SubStep};

/// Rows differ in length, so their parts are kept in lists.
///
/// When `GROUNDED`, the second body is static or kinematic, and is neither read nor written.
pub struct GeneralRows<D: Dim, const GROUNDED: bool> {
    /// The contacts of each row.
    pub lanes: Vec<[u32; LANES]>,
    pub(super) rows: Vec<Row<D>>,
    pub(super) points: Vec<Point<D>>,
    /// For each row, the inverse effective mass of its points, as [`Lcp`] takes it.
    pub(super) couplings: Vec<F32x8>,
    /// For each row: the tangents, then twisting if it twists, then rolling if it rolls.
    pub(super) friction_rows: Vec<Jacobian<D>>,
    /// For each point of a row with restitution: the row's index, and how the point bounces.
    pub(super) restitutions: Vec<(usize, Restitution)>,
}

impl<D: Dim, const GROUNDED: bool> Default for GeneralRows<D, GROUNDED> {
    fn default() -> Self {
        Self {
            lanes: Vec::new(),
            rows: Vec::new(),
            points: Vec::new(),
            couplings: Vec::new(),
            friction_rows: Vec::new(),
            restitutions: Vec::new(),
        }
    }
}

impl<D: Dim, const GROUNDED: bool> GeneralRows<D, GROUNDED> {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.points.clear();
        self.couplings.clear();
        self.friction_rows.clear();
        self.restitutions.clear();
    }

    pub fn is_lively(&self) -> bool {
        self.restitutions.iter().any(|(_, restitution)| restitution.is_lively::<F32x8>())
    }

    /// Tells whether restitution needs another round.
    #[inline(always)]
    pub fn sweep<L: Lanes>(
        &mut self,
        states: &mut BodyAccess,
        stage: SolverStage,
        step: &SubStep,
    ) -> bool {
        match stage {
            _ if self.rows.is_empty() => {}
            SolverStage::WarmStart => self.warm_start::<L>(states),
            SolverStage::Push { elapsed } => self.push::<L>(states, elapsed, step),
            SolverStage::Relax { elapsed } => self.relax::<L>(states, elapsed, step),
            SolverStage::Restitution(rebound) => return self.bounce::<L>(states, rebound, step),
        }
        false
    }

    #[inline(always)]
    fn warm_start<L: Lanes>(&self, states: &mut BodyAccess) {
        outlined!(
            L,
            for row in &self.rows {
                let mut bodies = Twists::<D, L, GROUNDED>::velocities(states, &row.indices);
                let mut impulse = D::WideVector::<L>::zero();
                for Point { jacobian, .. } in &self.points[row.points()] {
                    bodies.spin(jacobian, L::load(jacobian.impulse));
                    impulse =
                        impulse + D::WideVector::<L>::load(&row.normal) * L::load(jacobian.impulse);
                }
                for (nth, jacobian) in self.friction_rows[row.friction_rows()].iter().enumerate() {
                    bodies.spin(jacobian, L::load(jacobian.impulse));
                    if nth < Row::<D>::TANGENTS {
                        let tangent = D::WideVector::<L>::load(&row.tangents[nth]);
                        impulse = impulse + tangent * L::load(jacobian.impulse);
                    }
                }
                bodies.apply_impulse(&row.inverse_masses, impulse);
                bodies.write(states, &row.indices);
            }
        );
    }

    #[inline(always)]
    fn push<L: Lanes>(&mut self, states: &mut BodyAccess, elapsed: f32, step: &SubStep) {
        // A sub-step's velocity is that of its middle.
        let seconds = elapsed + 0.5 * step.seconds;
        outlined!(
            L,
            for row in &self.rows {
                let (points, couplings) =
                    (&mut self.points[row.points()], &self.couplings[row.couplings()]);
                let mut bodies = Twists::<D, L, GROUNDED>::velocities(states, &row.indices);
                row.solve_normal::<L, GROUNDED, false>(
                    points,
                    couplings,
                    &mut bodies,
                    seconds,
                    step,
                );
                bodies.write(states, &row.indices);
            }
        );
    }

    #[inline(always)]
    fn relax<L: Lanes>(&mut self, states: &mut BodyAccess, elapsed: f32, step: &SubStep) {
        let seconds = elapsed - 0.5 * step.seconds;
        outlined!(
            L,
            for row in &self.rows {
                let (points, couplings) =
                    (&mut self.points[row.points()], &self.couplings[row.couplings()]);
                let moves = Twists::<D, L, GROUNDED>::moves(states, &row.indices);
                let parted = moves.relative().dot(WideCoordinates::load(&row.normal))
                    + row.turned_speed(&row.normal, 0.5 * elapsed * elapsed);
                for Point { jacobian, gap, first_gap, .. } in points.iter_mut() {
                    let drifted = L::load(jacobian.drift) * L::splat(elapsed);
                    *gap =
                        (L::load(*first_gap) + (parted + moves.swing(jacobian) + drifted)).store();
                }

                let mut bodies = Twists::<D, L, GROUNDED>::velocities(states, &row.indices);
                row.solve_normal::<L, GROUNDED, true>(
                    points,
                    couplings,
                    &mut bodies,
                    seconds,
                    step,
                );
                let (mut load, mut twist_load) = (L::splat(0.0), L::splat(0.0));
                for Point { jacobian, total_impulse, twist_arm, .. } in points {
                    let impulse = L::load(jacobian.impulse);
                    *total_impulse = (L::load(*total_impulse) + impulse).store();
                    (load, twist_load) =
                        (load + impulse, twist_load + impulse * L::load(*twist_arm));
                }

                let friction = L::load(row.friction);
                if row.rolls {
                    let rolls = &mut self.friction_rows[row.first_roll()..][..D::Angular::LEN];
                    let limit = L::load(row.rolling_resistance) * load;
                    row.solve_friction::<L, GROUNDED, false>(rolls, &mut bodies, limit, seconds);
                }
                if row.twists {
                    let twist = &mut self.friction_rows[row.twist()..][..1];
                    row.solve_friction::<L, GROUNDED, false>(
                        twist,
                        &mut bodies,
                        friction * twist_load,
                        seconds,
                    );
                }
                let tangents =
                    &mut self.friction_rows[row.first_friction_row..][..Row::<D>::TANGENTS];
                row.solve_friction::<L, GROUNDED, true>(
                    tangents,
                    &mut bodies,
                    friction * load,
                    seconds,
                );
                bodies.write(states, &row.indices);
            }
        );
    }

    #[inline(always)]
    fn bounce<L: Lanes>(
        &mut self,
        states: &mut BodyAccess,
        rebound: Rebound,
        step: &SubStep,
    ) -> bool {
        let (zero, mut goes_on) = (L::splat(0.0), false);
        outlined!(
            L,
            for restitutions in self.restitutions.chunk_by_mut(|a, b| a.0 == b.0) {
                let row = &self.rows[restitutions[0].0];
                let (points, couplings) =
                    (&mut self.points[row.points()], &self.couplings[row.couplings()]);
                let mut bodies = Twists::<D, L, GROUNDED>::velocities(states, &row.indices);
                let speeds = row.speeds(points, &bodies);
                let compliance = [L::load(row.regularisation); 4];
                let mut lcp = Lcp {
                    inv_effective_mass: couplings,
                    compliance,
                    residual: [zero; 4],
                    impulses: [zero; 4],
                };
                for (nth, (point, (_, restitution))) in
                    points.iter_mut().zip(&mut *restitutions).enumerate()
                {
                    let total_impulse = L::load(point.total_impulse);
                    if rebound == Rebound::Aim {
                        let outcome = Outcome {
                            first_gap: L::load(point.first_gap),
                            last_gap: L::load(point.gap),
                            total_impulse,
                            inv_effective_mass: L::load(couplings[entry(nth, nth)]),
                        };
                        goes_on |= restitution.aim(outcome, &mut point.jacobian.impulse, step);
                    } else if rebound == Rebound::Propagate {
                        goes_on |= restitution.propagate(total_impulse, speeds[nth]);
                    }
                    lcp.residual[nth] = restitution.excess(speeds[nth]);
                    lcp.impulses[nth] = total_impulse - restitution.settled();
                }
                if rebound == Rebound::Propagate {
                    continue;
                }
                let impulses = lcp.solve(row.len());
                row.apply(points, &mut bodies, &lcp.impulses, &impulses);
                for ((point, (_, restitution)), impulse) in
                    points.iter_mut().zip(&*restitutions).zip(impulses)
                {
                    point.total_impulse = (impulse + restitution.settled()).store();
                }
                bodies.write(states, &row.indices);
            }
        );
        goes_on
    }

    /// Asks for the contacts of the row after this one.
    #[inline(always)]
    pub(super) fn look_ahead(&self, row: usize, list: &ContactList<ContactManifold>) {
        let contacts = self.lanes.get(row + 1).into_iter().flatten();
        for manifold in contacts.filter_map(|&contact| list.data.get(contact as usize)) {
            prefetch(Some(&manifold.normal));
            prefetch(Some(&manifold.points[3]));
            prefetch(Some(&manifold.friction_impulse));
        }
    }

    /// Writes the impulses back to the contacts.
    #[inline(always)]
    pub fn store_impulses<L: Lanes>(&self, list: &mut ContactList<ContactManifold>) {
        let zero = L::splat(0.0);
        for (nth, (row, lanes)) in self.rows.iter().zip(&self.lanes).enumerate() {
            self.look_ahead(nth, list);
            let (mut normals, mut total) = ([zero; 4], zero);
            for (impulse, point) in normals.iter_mut().zip(&self.points[row.points()]) {
                (*impulse, total) =
                    (L::load(point.jacobian.impulse), total + L::load(point.total_impulse));
            }
            let mut friction = D::WideVector::<L>::zero();
            for nth in 0..Row::<D>::TANGENTS {
                let impulse = L::load(self.friction_rows[row.first_friction_row + nth].impulse);
                friction = friction + D::WideVector::<L>::load(&row.tangents[nth]) * impulse;
            }
            let twist =
                if row.twists { L::load(self.friction_rows[row.twist()].impulse) } else { zero };
            let mut rolling = [zero; 4];
            let rolls = &self.friction_rows[row.first_roll()..row.friction_rows().end];
            for (impulse, jacobian) in rolling.iter_mut().zip(rolls) {
                *impulse = L::load(jacobian.impulse);
            }

            let (normals, frictions) = (L::to_quads(normals), L::to_quads(friction.pack(twist)));
            let (rollings, totals) = (L::to_quads(rolling), total.store());
            for (lane, &contact) in lanes.iter().enumerate() {
                let Some(manifold) = list.data.get_mut(contact as usize) else { break };
                let Quad([x, y, z, twist]) = frictions[lane];
                (manifold.friction_impulse, manifold.twist_impulse) = (Xyz([x, y, z]), twist);
                (manifold.normal_impulses, manifold.rolling_impulse) =
                    (normals[lane].0, rollings[lane]);
                manifold.total_impulse = totals.0[lane];
            }
        }
    }
}
