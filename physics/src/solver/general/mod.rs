//! Eight contacts between shapes of any kind.
//!
//! Each point pushes by itself. Friction acts once for the whole patch, at its middle: along the
//! tangents, against twisting about the normal, and against rolling.

mod prepare;

use super::jacobian::{Jacobian, Twists};
use super::phases::{BodyAccess, SolverIndices};
use super::restitution::Restitution;
use super::softness::{Softness, SubStep, shortening};
use super::stage::SolverStage;
use crate::contacts::{ContactList, ContactManifold};
use crate::math::{Coordinates, F32x8, LANES, Lanes, Quad, WideCoordinates, Xyz, prefetch, stream};
use crate::shapes::Dim;

/// How many times the points of a patch take turns in one sweep of a bounce, so that a box that
/// lands flat leaves flat.
const BOUNCE_ROUNDS: usize = 4;

struct Row<D: Dim> {
    indices: [SolverIndices; 2],
    normal: D::WideVector<F32x8>,
    inverse_masses: [D::WideVector<F32x8>; 2],
    spring: Softness,
    tangents: [D::WideVector<F32x8>; 2],
    friction: F32x8,
    /// The torque that resists rolling, over the load.
    rolling: F32x8,
    /// Where the row's points, and its friction, start in [`GeneralRows`].
    first_point: usize,
    first_friction_row: usize,
    /// The most points of any lane.
    points: usize,
    twists: bool,
    rolls: bool,
}

struct Point<D: Dim> {
    jacobian: Jacobian<D>,
    gap: F32x8,
    first_gap: F32x8,
    total: F32x8,
    /// How far the point is from the middle of the patch.
    reach: F32x8,
}

/// The general rows of one block. Rows differ in length, so their parts are kept in lists.
pub struct GeneralRows<D: Dim, const GROUNDED: bool> {
    /// The contacts of each row.
    pub lanes: Vec<[u32; LANES]>,
    rows: Vec<Row<D>>,
    points: Vec<Point<D>>,
    /// For each row: the tangents, then twisting if it twists, then rolling if it rolls.
    friction_rows: Vec<Jacobian<D>>,
    /// For each row with restitution: its index, and one bounce for each point.
    bounces: Vec<(usize, Restitution)>,
}

impl<D: Dim, const GROUNDED: bool> Default for GeneralRows<D, GROUNDED> {
    fn default() -> Self {
        Self {
            lanes: Vec::new(),
            rows: Vec::new(),
            points: Vec::new(),
            friction_rows: Vec::new(),
            bounces: Vec::new(),
        }
    }
}

impl<D: Dim> Row<D> {
    const TANGENTS: usize = D::AXES - 1;

    #[inline(always)]
    fn points(&self) -> std::ops::Range<usize> {
        self.first_point..self.first_point + self.points
    }

    #[inline(always)]
    fn twist(&self) -> usize {
        self.first_friction_row + Self::TANGENTS
    }

    #[inline(always)]
    fn first_roll(&self) -> usize {
        self.twist() + usize::from(self.twists)
    }

    #[inline(always)]
    fn friction_rows(&self) -> std::ops::Range<usize> {
        self.first_friction_row..self.first_roll() + if self.rolls { D::Angular::LEN } else { 0 }
    }

    /// Solves the points in turn. `solve` gives the change of a point's impulse from its speed.
    #[inline(always)]
    fn solve_normal<L: Lanes, const GROUNDED: bool>(
        &self,
        points: &mut [Point<D>],
        bodies: &mut Twists<D, L, GROUNDED>,
        mut solve: impl FnMut(usize, &mut Point<D>, L) -> L,
    ) {
        let normal = D::WideVector::<L>::load(&self.normal);
        let [first, second] = &self.inverse_masses;
        let inv_effective_mass = D::WideVector::<L>::load(first) + WideCoordinates::load(second);
        let inv_effective_mass = normal.times(normal).dot(inv_effective_mass);
        // All points share the normal, so their linear parts add up as one number.
        let (parting, mut sum) = (bodies.relative().dot(normal), L::splat(0.0));
        stream(self);
        for (nth, point) in points.iter_mut().enumerate() {
            stream(point);
            let speed = parting + sum * inv_effective_mass + bodies.swing(&point.jacobian);
            let change = solve(nth, point, speed + L::load(point.jacobian.drift));
            bodies.spin(&point.jacobian, change);
            sum = sum + change;
        }
        bodies.apply_impulse(&self.inverse_masses, normal * sum);
    }

    /// Resists motion along up to three freedoms that share one `limit`. They are the tangents if
    /// `SLIDING`, and otherwise purely angular.
    #[inline(always)]
    fn solve_friction<L: Lanes, const GROUNDED: bool, const SLIDING: bool>(
        &self,
        friction_rows: &mut [Jacobian<D>],
        bodies: &mut Twists<D, L, GROUNDED>,
        limit: L,
    ) {
        let (mut wanted, mut squared) = ([L::splat(0.0); 3], L::splat(0.0));
        for (nth, friction_row) in friction_rows.iter().enumerate() {
            stream(friction_row);
            let mut speed = bodies.swing(friction_row) + L::load(friction_row.drift);
            if SLIDING {
                speed = speed + bodies.relative().dot(WideCoordinates::load(&self.tangents[nth]));
            }
            wanted[nth] = L::load(friction_row.impulse) - L::load(friction_row.mass) * speed;
            squared = squared + wanted[nth] * wanted[nth];
        }
        if friction_rows.len() == 1 {
            wanted[0] = wanted[0].min(limit).max(-limit);
        } else {
            let scale = shortening(squared, limit);
            wanted = [wanted[0] * scale, wanted[1] * scale, wanted[2] * scale];
        }
        for (nth, friction_row) in friction_rows.iter_mut().enumerate() {
            let change = wanted[nth] - L::load(friction_row.impulse);
            friction_row.impulse = wanted[nth].store();
            bodies.spin(friction_row, change);
            if SLIDING {
                bodies.apply_impulse(
                    &self.inverse_masses,
                    D::WideVector::<L>::load(&self.tangents[nth]) * change,
                );
            }
        }
    }
}

impl<D: Dim, const GROUNDED: bool> GeneralRows<D, GROUNDED> {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.points.clear();
        self.friction_rows.clear();
        self.bounces.clear();
    }

    pub fn bounces(&self) -> bool {
        self.bounces.iter().any(|(_, bounce)| bounce.is_lively())
    }

    #[inline(always)]
    pub fn sweep<L: Lanes>(&mut self, states: &mut BodyAccess, stage: SolverStage, step: &SubStep) {
        match stage {
            SolverStage::WarmStart => self.warm_start::<L>(states),
            SolverStage::Push => self.push::<L>(states, step),
            SolverStage::Relax { elapsed } => self.relax::<L>(states, elapsed, step),
            SolverStage::Restitution { first } => self.bounce::<L>(states, first, step),
        }
    }

    #[inline(always)]
    fn warm_start<L: Lanes>(&self, states: &mut BodyAccess) {
        for row in &self.rows {
            let mut bodies = Twists::<D, L, GROUNDED>::velocities(states, &row.indices);
            let mut impulse = D::WideVector::<L>::zero();
            for Point { jacobian, .. } in &self.points[row.points()] {
                bodies.spin(jacobian, L::load(jacobian.impulse));
                impulse =
                    impulse + D::WideVector::<L>::load(&row.normal) * L::load(jacobian.impulse);
            }
            for (nth, friction_row) in self.friction_rows[row.friction_rows()].iter().enumerate() {
                bodies.spin(friction_row, L::load(friction_row.impulse));
                if nth < Row::<D>::TANGENTS {
                    impulse = impulse
                        + D::WideVector::<L>::load(&row.tangents[nth])
                            * L::load(friction_row.impulse);
                }
            }
            bodies.apply_impulse(&row.inverse_masses, impulse);
            bodies.write(states, &row.indices);
        }
    }

    #[inline(always)]
    fn push<L: Lanes>(&mut self, states: &mut BodyAccess, step: &SubStep) {
        for row in &self.rows {
            let mut bodies = Twists::<D, L, GROUNDED>::velocities(states, &row.indices);
            row.solve_normal(
                &mut self.points[row.points()],
                &mut bodies,
                #[inline(always)]
                |_, Point { jacobian, gap, .. }, speed| {
                    let (old, mass) = (L::load(jacobian.impulse), L::load(jacobian.mass));
                    let new = row.spring.impulse::<L, false>(old, mass, speed, L::load(*gap), step);
                    jacobian.impulse = new.store();
                    new - old
                },
            );
            bodies.write(states, &row.indices);
        }
    }

    /// `elapsed` is how much of the pass the bodies have moved through.
    #[inline(always)]
    fn relax<L: Lanes>(&mut self, states: &mut BodyAccess, elapsed: f32, step: &SubStep) {
        for row in &self.rows {
            let points = &mut self.points[row.points()];
            let moves = Twists::<D, L, GROUNDED>::moves(states, &row.indices);
            let parted = moves.relative().dot(WideCoordinates::load(&row.normal));
            let mut pushed = L::splat(0.0);
            for Point { jacobian, gap, first_gap, .. } in points.iter_mut() {
                pushed = pushed + L::load(jacobian.impulse);
                let drifted = L::load(jacobian.drift) * L::splat(elapsed);
                *gap = (L::load(*first_gap) + (parted + moves.swing(jacobian) + drifted)).store();
            }

            let mut bodies = Twists::<D, L, GROUNDED>::velocities(states, &row.indices);
            let (mut load, mut friction_row) = (L::splat(0.0), L::splat(0.0));
            row.solve_normal(
                points,
                &mut bodies,
                #[inline(always)]
                |_, Point { jacobian, gap, total, reach, .. }, speed| {
                    let (old, mass) = (L::load(jacobian.impulse), L::load(jacobian.mass));
                    let gap = step.relaxing_gap(L::load(*gap), pushed);
                    let new = row.spring.impulse::<L, true>(old, mass, speed, gap, step);
                    (jacobian.impulse, *total) = (new.store(), (L::load(*total) + new).store());
                    (load, friction_row) = (load + new, friction_row + new * L::load(*reach));
                    new - old
                },
            );

            let friction = L::load(row.friction);
            if row.rolls {
                let rolls = &mut self.friction_rows[row.first_roll()..][..D::Angular::LEN];
                row.solve_friction::<L, GROUNDED, false>(
                    rolls,
                    &mut bodies,
                    L::load(row.rolling) * load,
                );
            }
            if row.twists {
                row.solve_friction::<L, GROUNDED, false>(
                    &mut self.friction_rows[row.twist()..][..1],
                    &mut bodies,
                    friction * friction_row,
                );
            }
            let tangents = &mut self.friction_rows[row.first_friction_row..][..Row::<D>::TANGENTS];
            row.solve_friction::<L, GROUNDED, true>(tangents, &mut bodies, friction * load);
            bodies.write(states, &row.indices);
        }
    }

    #[inline(always)]
    fn bounce<L: Lanes>(&mut self, states: &mut BodyAccess, first: bool, step: &SubStep) {
        for bounces in self.bounces.chunk_by_mut(|a, b| a.0 == b.0) {
            let row = &self.rows[bounces[0].0];
            let points = &mut self.points[row.points()];
            for (point, (_, bounce)) in points.iter_mut().zip(bounces.iter_mut()).filter(|_| first)
            {
                let (start, end, total) =
                    (L::load(point.first_gap), L::load(point.gap), L::load(point.total));
                point.jacobian.impulse =
                    bounce.aim(start, end, total, L::load(point.jacobian.impulse), step).store();
            }
            let mut bodies = Twists::<D, L, GROUNDED>::velocities(states, &row.indices);
            for _ in 0..BOUNCE_ROUNDS.min(2 * row.points - 1) {
                row.solve_normal(
                    points,
                    &mut bodies,
                    #[inline(always)]
                    |nth, point, speed| {
                        let old = L::load(point.total);
                        let new = bounces[nth].1.total(old, L::load(point.jacobian.mass), speed);
                        point.total = new.store();
                        new - old
                    },
                );
            }
            bodies.write(states, &row.indices);
        }
    }

    /// Asks for the contacts of the row after this one.
    #[inline(always)]
    fn look_ahead(&self, row: usize, list: &ContactList<ContactManifold>) {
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
                (*impulse, total) = (L::load(point.jacobian.impulse), total + L::load(point.total));
            }
            let mut friction = D::WideVector::<L>::zero();
            for nth in 0..Row::<D>::TANGENTS {
                let impulse = L::load(self.friction_rows[row.first_friction_row + nth].impulse);
                friction = friction + D::WideVector::<L>::load(&row.tangents[nth]) * impulse;
            }
            let twist =
                if row.twists { L::load(self.friction_rows[row.twist()].impulse) } else { zero };
            let mut rolling = [zero; 4];
            for (impulse, friction_row) in rolling
                .iter_mut()
                .zip(&self.friction_rows[row.first_roll()..row.friction_rows().end])
            {
                *impulse = L::load(friction_row.impulse);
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
