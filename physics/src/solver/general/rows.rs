//! The manifolds of one block, through each stage.

use super::friction::Friction;
use super::lcp::entry;
use super::row::{Extras, Point, Row, Visit};
use crate::contacts::{ContactList, ContactManifold};
use crate::math::{F32x8, LANES, Lanes, Quad, WideCoordinates, Xyz, outlined, prefetch, stream};
use crate::shapes::Dim;
use crate::solver::phases::BodyAccess;
use crate::solver::restitution::Restitution;
use crate::solver::softness::Softness;
use crate::solver::stage::{Progress, SolverStage, SubStep};
use crate::solver::twists::Twists;

/// Rows differ in length, so their parts are kept in lists.
///
/// When `GROUNDED`, the second body is static or kinematic, and is neither read nor written.
pub struct GeneralRows<D: Dim, const GROUNDED: bool> {
    /// The contacts of each row.
    pub lanes: Vec<[u32; LANES]>,
    pub(super) rows: Vec<Row<D>>,
    /// One for each row.
    pub(super) frictions: Vec<Friction<D>>,
    pub(super) points: Vec<Point<D>>,
    /// For each row, the inverse effective mass of its points, as [`Lcp`] takes it.
    pub(super) couplings: Vec<F32x8>,
    pub(super) softnesses: Vec<Softness>,
    pub(super) extras: Vec<Extras<D>>,
    /// For each point of a row with restitution: the row's index, and how the point bounces.
    pub(super) restitutions: Vec<(usize, Restitution)>,
}

impl<D: Dim, const GROUNDED: bool> Default for GeneralRows<D, GROUNDED> {
    fn default() -> Self {
        Self {
            lanes: Vec::new(),
            rows: Vec::new(),
            frictions: Vec::new(),
            points: Vec::new(),
            couplings: Vec::new(),
            softnesses: Vec::new(),
            extras: Vec::new(),
            restitutions: Vec::new(),
        }
    }
}

/// Runs `$visit` on a row's points and couplings. With a length that the compiler knows, they stay
/// in registers.
macro_rules! with_points {
    ($rows:ident, $row:ident, |$points:ident, $couplings:ident| $visit:expr) => {
        match $row.len() {
            1 => with_points!($rows, $row, 1, |$points, $couplings| $visit),
            3.. if D::AXES == 3 => with_points!($rows, $row, 4, |$points, $couplings| $visit),
            _ => with_points!($rows, $row, 2, |$points, $couplings| $visit),
        }
    };
    ($rows:ident, $row:ident, $len:literal, |$points:ident, $couplings:ident| $visit:expr) => {{
        let $points = &mut $rows.points[$row.first_point as usize..][..$len];
        let $couplings = &$rows.couplings[$row.first_coupling as usize..][..entry($len, 0)];
        $visit
    }};
}

impl<D: Dim, const GROUNDED: bool> GeneralRows<D, GROUNDED> {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.frictions.clear();
        self.points.clear();
        self.couplings.clear();
        self.softnesses.clear();
        self.extras.clear();
        self.restitutions.clear();
    }

    pub fn is_lively(&self) -> bool {
        self.restitutions.iter().any(|(_, restitution)| restitution.is_lively::<F32x8>())
    }

    pub fn elastic_rows(&self) -> usize {
        self.restitutions.chunk_by(|a, b| a.0 == b.0).count()
    }

    #[inline(always)]
    pub fn sweep<L: Lanes>(
        &mut self,
        states: &mut BodyAccess,
        stage: SolverStage,
        step: &SubStep,
        progress: &mut Progress,
    ) {
        match stage {
            _ if self.rows.is_empty() => {}
            SolverStage::WarmStart => self.warm_start::<L>(states),
            SolverStage::Push { elapsed } => self.push::<L>(states, elapsed, step),
            SolverStage::RelaxJoints { .. } => {}
            SolverStage::Relax { elapsed } => self.relax::<L>(states, elapsed, step),
            SolverStage::Restitution(bounce) => self.bounce::<L>(states, bounce, step, progress),
        }
    }

    #[inline(always)]
    fn warm_start<L: Lanes>(&self, states: &mut BodyAccess) {
        outlined!(
            L,
            for (row, friction) in self.rows.iter().zip(&self.frictions) {
                let (points, mut impulses) = (&self.points[row.points()], [L::splat(0.0); 4]);
                stream(row);
                stream(friction);
                for (impulse, point) in impulses.iter_mut().zip(points) {
                    stream(point);
                    *impulse = L::load(point.impulse);
                }
                let ((push, pushing), pull) =
                    (row.wrench(points, &impulses), friction.impulse::<L>(row));
                let mut torque = D::wide_about::<L>(WideCoordinates::load(&row.normal))
                    * L::load(friction.twist_impulse);
                if let Some(rolling) =
                    row.extras.and_then(|at| self.extras[at as usize].rolling.as_ref())
                {
                    torque = torque + WideCoordinates::load(&rolling.impulse);
                }
                let pulling = friction.torques::<L>(pull);
                let torques = [pushing[0] + pulling[0] + torque, pushing[1] + pulling[1] + torque];
                let mut bodies = Twists::<D, L, GROUNDED>::velocities(states, &row.indices);
                row.apply(&mut bodies, push + pull, torques);
                bodies.write(states, &row.indices);
            }
        );
    }

    #[inline(always)]
    fn push<L: Lanes>(&mut self, states: &mut BodyAccess, elapsed: f32, step: &SubStep) {
        // A sub-step's velocity is that of its middle.
        let seconds = elapsed + 0.5 * step.seconds;
        outlined!(L, {
            // Copies, which no write to a body can change.
            let (step, states) = (&{ *step }, &mut states.reborrow());
            for row in &self.rows {
                let mut bodies = Twists::<D, L, GROUNDED>::velocities(states, &row.indices);
                let (softness, mut turned) =
                    (&self.softnesses[row.softness as usize], L::splat(0.0));
                if let Some(extras) = row.extras.map(|at| &self.extras[at as usize]) {
                    extras.carry(&mut bodies, 1.0);
                    turned = extras.turned::<L>(seconds).dot(WideCoordinates::load(&row.normal));
                }
                with_points!(self, row, |points, couplings| {
                    let visit = Visit { couplings, softness, turned, step };
                    row.solve_normal::<L, GROUNDED, false>(points, &mut bodies, visit)
                });
                bodies.write(states, &row.indices);
            }
        });
    }

    #[inline(always)]
    fn relax<L: Lanes>(&mut self, states: &mut BodyAccess, elapsed: f32, step: &SubStep) {
        let seconds = elapsed - 0.5 * step.seconds;
        outlined!(L, {
            // Copies, which no write to a body can change.
            let (step, states) = (&{ *step }, &mut states.reborrow());
            for (row, friction) in self.rows.iter().zip(&mut self.frictions) {
                let mut moves = Twists::<D, L, GROUNDED>::moves(states, &row.indices);
                let mut bodies = Twists::<D, L, GROUNDED>::velocities(states, &row.indices);
                let (softness, mut turned) =
                    (&self.softnesses[row.softness as usize], L::splat(0.0));
                let (mut drift, mut rolling) = (None, None);
                if let Some(at) = row.extras {
                    let extras = &mut self.extras[at as usize];
                    extras.carry(&mut bodies, 1.0);
                    extras.carry(&mut moves, elapsed);
                    moves.linear[0] = moves.linear[0] - extras.turned::<L>(0.5 * elapsed * elapsed);
                    turned = extras.turned::<L>(seconds).dot(WideCoordinates::load(&row.normal));
                    drift = Some(
                        extras.turned::<L>(seconds)
                            + WideCoordinates::load(&extras.surface_velocity),
                    );
                    rolling = extras.rolling.as_mut();
                }
                stream(friction);

                let (mut load, mut twist_load) = (L::splat(0.0), L::splat(0.0));
                with_points!(self, row, |points, couplings| {
                    let parted = row.speeds(points, &moves);
                    for (point, parted) in points.iter_mut().zip(parted) {
                        point.gap = (L::load(point.first_gap) + parted).store();
                    }
                    let visit = Visit { couplings, softness, turned, step };
                    row.solve_normal::<L, GROUNDED, true>(points, &mut bodies, visit);
                    let twists = D::AXES == 3 && points.len() > 1;
                    for point in points {
                        let (impulse, lever) =
                            (L::load(point.impulse), D::WideAngular::<L>::load(&point.lever));
                        point.total_impulse = (L::load(point.total_impulse) + impulse).store();
                        load = load + impulse;
                        if twists {
                            twist_load = twist_load + impulse * lever.dot(lever).sqrt();
                        }
                    }
                });
                if let Some(rolling) = rolling {
                    rolling.solve(row, &mut bodies, load);
                }
                if D::AXES == 3 && row.len() > 1 {
                    friction.solve_twist(row, &mut bodies, twist_load);
                }
                friction.solve_sliding(row, &mut bodies, load, drift);
                bodies.write(states, &row.indices);
            }
        });
    }

    /// Asks for the contacts of the row after this one.
    #[inline(always)]
    pub(super) fn look_ahead(
        &self,
        row: usize,
        list: &ContactList<ContactManifold>,
        is_whole: bool,
    ) {
        let Some(contacts) = self.lanes.get(row + 1) else { return };
        for manifold in contacts.iter().filter_map(|&contact| list.data.get(contact as usize)) {
            if is_whole {
                prefetch(Some(&manifold.bodies));
                prefetch(Some(&manifold.points[2]));
            }
            prefetch(Some(&manifold.total_impulse));
            prefetch(Some(&manifold.offset));
        }
    }

    /// Writes the impulses back to the contacts.
    #[inline(always)]
    pub fn store_impulses<L: Lanes>(&self, list: &mut ContactList<ContactManifold>) {
        let zero = L::splat(0.0);
        for (nth, (row, friction)) in self.rows.iter().zip(&self.frictions).enumerate() {
            self.look_ahead(nth, list, false);
            let (mut normals, mut total) = ([zero; 4], zero);
            for (impulse, point) in normals.iter_mut().zip(&self.points[row.points()]) {
                (*impulse, total) = (L::load(point.impulse), total + L::load(point.total_impulse));
            }
            let pull = friction.impulse::<L>(row);
            let frictions = L::to_quads(pull.pack(L::load(friction.twist_impulse)));
            let (normals, totals) = (L::to_quads(normals), total.store());
            let rolling = row.extras.and_then(|at| self.extras[at as usize].rolling.as_ref());
            for (lane, &contact) in self.lanes[nth].iter().enumerate() {
                let Some(manifold) = list.data.get_mut(contact as usize) else { break };
                let Quad([x, y, z, twist]) = frictions[lane];
                (manifold.friction_impulse, manifold.twist_impulse) = (Xyz([x, y, z]), twist);
                (manifold.normal_impulses, manifold.total_impulse) =
                    (normals[lane].0, totals.0[lane]);
                manifold.rolling_impulse =
                    rolling.map_or(Quad::ZERO, |it| Quad::new(it.impulse.lane(lane)));
            }
        }
    }
}
