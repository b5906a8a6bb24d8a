//! Eight contacts between shapes of any kind.
//!
//! Each point pushes by itself. Friction acts once for the whole patch, at its middle: along the
//! tangents, against twisting about the normal, and against rolling.

mod pack;

use super::block::Sweep;
use super::bounce::Bounce;
use super::jacobian::{Freedom, Twists};
use super::phases::{Seats, States};
use super::spring::{Spring, Step, shortening};
use crate::contacts::{List, Patch};
use crate::math::{Coordinates, Eight, LANES, Lanes, WideCoordinates, prefetch, stream};
use crate::shapes::Dim;

/// How many times the points of a patch take turns in one sweep of a bounce, so that a box that
/// lands flat leaves flat.
const BOUNCE_ROUNDS: usize = 4;

struct Row<D: Dim> {
    seats: [Seats; 2],
    normal: D::WideVector<Eight>,
    inverse_masses: [D::WideVector<Eight>; 2],
    spring: Spring,
    tangents: [D::WideVector<Eight>; 2],
    friction: Eight,
    /// The torque that resists rolling, over the load.
    rolling: Eight,
    /// Where the row's points, and its friction, start in [`GeneralRows`].
    first_point: usize,
    first_rub: usize,
    /// The most points of any lane.
    points: usize,
    twists: bool,
    rolls: bool,
}

struct Point<D: Dim> {
    freedom: Freedom<D>,
    gap: Eight,
    first_gap: Eight,
    total: Eight,
    /// How far the point is from the middle of the patch.
    reach: Eight,
}

/// The general rows of one block. Rows differ in length, so their parts are kept in lists.
pub struct GeneralRows<D: Dim, const GROUNDED: bool> {
    /// The contacts of each row.
    pub lanes: Vec<[u32; LANES]>,
    rows: Vec<Row<D>>,
    points: Vec<Point<D>>,
    /// For each row: the tangents, then twisting if it twists, then rolling if it rolls.
    rubs: Vec<Freedom<D>>,
    /// For each row with restitution: its index, and one bounce for each point.
    bounces: Vec<(usize, Bounce)>,
}

impl<D: Dim, const GROUNDED: bool> Default for GeneralRows<D, GROUNDED> {
    fn default() -> Self {
        Self {
            lanes: Vec::new(),
            rows: Vec::new(),
            points: Vec::new(),
            rubs: Vec::new(),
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
        self.first_rub + Self::TANGENTS
    }

    #[inline(always)]
    fn first_roll(&self) -> usize {
        self.twist() + usize::from(self.twists)
    }

    #[inline(always)]
    fn rubs(&self) -> std::ops::Range<usize> {
        self.first_rub..self.first_roll() + if self.rolls { D::Angular::LEN } else { 0 }
    }

    /// Solves the points in turn. `solve` gives the change of a point's impulse from its speed.
    #[inline(always)]
    fn press<L: Lanes, const GROUNDED: bool>(
        &self,
        points: &mut [Point<D>],
        bodies: &mut Twists<D, L, GROUNDED>,
        mut solve: impl FnMut(usize, &mut Point<D>, L) -> L,
    ) {
        let normal = D::WideVector::<L>::load(&self.normal);
        let [first, second] = &self.inverse_masses;
        let lightness = D::WideVector::<L>::load(first) + WideCoordinates::load(second);
        let lightness = normal.times(normal).dot(lightness);
        // All points share the normal, so their linear parts add up as one number.
        let (parting, mut sum) = (bodies.relative().dot(normal), L::splat(0.0));
        stream(self);
        for (nth, point) in points.iter_mut().enumerate() {
            stream(point);
            let speed = parting + sum * lightness + bodies.swing(&point.freedom);
            let change = solve(nth, point, speed + L::load(point.freedom.drift));
            bodies.spin(&point.freedom, change);
            sum = sum + change;
        }
        bodies.shove(&self.inverse_masses, normal * sum);
    }

    /// Resists motion along up to three freedoms that share one `limit`. They are the tangents if
    /// `SLIDING`, and otherwise purely angular.
    #[inline(always)]
    fn resist<L: Lanes, const GROUNDED: bool, const SLIDING: bool>(
        &self,
        rubs: &mut [Freedom<D>],
        bodies: &mut Twists<D, L, GROUNDED>,
        limit: L,
    ) {
        let (mut wanted, mut squared) = ([L::splat(0.0); 3], L::splat(0.0));
        for (nth, rub) in rubs.iter().enumerate() {
            stream(rub);
            let mut speed = bodies.swing(rub) + L::load(rub.drift);
            if SLIDING {
                speed = speed + bodies.relative().dot(WideCoordinates::load(&self.tangents[nth]));
            }
            wanted[nth] = L::load(rub.impulse) - L::load(rub.mass) * speed;
            squared = squared + wanted[nth] * wanted[nth];
        }
        if rubs.len() == 1 {
            wanted[0] = wanted[0].min(limit).max(-limit);
        } else {
            let scale = shortening(squared, limit);
            wanted = [wanted[0] * scale, wanted[1] * scale, wanted[2] * scale];
        }
        for (nth, rub) in rubs.iter_mut().enumerate() {
            let change = wanted[nth] - L::load(rub.impulse);
            rub.impulse = wanted[nth].store();
            bodies.spin(rub, change);
            if SLIDING {
                bodies.shove(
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
        self.rubs.clear();
        self.bounces.clear();
    }

    pub fn bounces(&self) -> bool {
        self.bounces.iter().any(|(_, bounce)| bounce.is_lively())
    }

    #[inline(always)]
    pub fn sweep<L: Lanes>(&mut self, states: &mut States, sweep: Sweep, step: &Step) {
        match sweep {
            Sweep::WarmStart => self.warm_start::<L>(states),
            Sweep::Push => self.push::<L>(states, step),
            Sweep::Relax { elapsed } => self.relax::<L>(states, elapsed, step),
            Sweep::Bounce { first } => self.bounce::<L>(states, first, step),
        }
    }

    #[inline(always)]
    fn warm_start<L: Lanes>(&self, states: &mut States) {
        for row in &self.rows {
            let mut bodies = Twists::<D, L, GROUNDED>::velocities(states, &row.seats);
            let mut impulse = D::WideVector::<L>::zero();
            for Point { freedom, .. } in &self.points[row.points()] {
                bodies.spin(freedom, L::load(freedom.impulse));
                impulse =
                    impulse + D::WideVector::<L>::load(&row.normal) * L::load(freedom.impulse);
            }
            for (nth, rub) in self.rubs[row.rubs()].iter().enumerate() {
                bodies.spin(rub, L::load(rub.impulse));
                if nth < Row::<D>::TANGENTS {
                    impulse = impulse
                        + D::WideVector::<L>::load(&row.tangents[nth]) * L::load(rub.impulse);
                }
            }
            bodies.shove(&row.inverse_masses, impulse);
            bodies.write(states, &row.seats);
        }
    }

    #[inline(always)]
    fn push<L: Lanes>(&mut self, states: &mut States, step: &Step) {
        for row in &self.rows {
            let mut bodies = Twists::<D, L, GROUNDED>::velocities(states, &row.seats);
            row.press(
                &mut self.points[row.points()],
                &mut bodies,
                #[inline(always)]
                |_, Point { freedom, gap, .. }, speed| {
                    let (old, mass) = (L::load(freedom.impulse), L::load(freedom.mass));
                    let new = row.spring.impulse::<L, false>(old, mass, speed, L::load(*gap), step);
                    freedom.impulse = new.store();
                    new - old
                },
            );
            bodies.write(states, &row.seats);
        }
    }

    /// `elapsed` is how much of the pass the bodies have moved through.
    #[inline(always)]
    fn relax<L: Lanes>(&mut self, states: &mut States, elapsed: f32, step: &Step) {
        for row in &self.rows {
            let points = &mut self.points[row.points()];
            let moves = Twists::<D, L, GROUNDED>::moves(states, &row.seats);
            let parted = moves.relative().dot(WideCoordinates::load(&row.normal));
            let mut pushed = L::splat(0.0);
            for Point { freedom, gap, first_gap, .. } in points.iter_mut() {
                pushed = pushed + L::load(freedom.impulse);
                let drifted = L::load(freedom.drift) * L::splat(elapsed);
                *gap = (L::load(*first_gap) + (parted + moves.swing(freedom) + drifted)).store();
            }

            let mut bodies = Twists::<D, L, GROUNDED>::velocities(states, &row.seats);
            let (mut load, mut grip) = (L::splat(0.0), L::splat(0.0));
            row.press(
                points,
                &mut bodies,
                #[inline(always)]
                |_, Point { freedom, gap, total, reach, .. }, speed| {
                    let (old, mass) = (L::load(freedom.impulse), L::load(freedom.mass));
                    let gap = step.relaxing_gap(L::load(*gap), pushed);
                    let new = row.spring.impulse::<L, true>(old, mass, speed, gap, step);
                    (freedom.impulse, *total) = (new.store(), (L::load(*total) + new).store());
                    (load, grip) = (load + new, grip + new * L::load(*reach));
                    new - old
                },
            );

            let friction = L::load(row.friction);
            if row.rolls {
                let rolls = &mut self.rubs[row.first_roll()..][..D::Angular::LEN];
                row.resist::<L, GROUNDED, false>(rolls, &mut bodies, L::load(row.rolling) * load);
            }
            if row.twists {
                row.resist::<L, GROUNDED, false>(
                    &mut self.rubs[row.twist()..][..1],
                    &mut bodies,
                    friction * grip,
                );
            }
            let tangents = &mut self.rubs[row.first_rub..][..Row::<D>::TANGENTS];
            row.resist::<L, GROUNDED, true>(tangents, &mut bodies, friction * load);
            bodies.write(states, &row.seats);
        }
    }

    #[inline(always)]
    fn bounce<L: Lanes>(&mut self, states: &mut States, first: bool, step: &Step) {
        for bounces in self.bounces.chunk_by_mut(|a, b| a.0 == b.0) {
            let row = &self.rows[bounces[0].0];
            let points = &mut self.points[row.points()];
            for (point, (_, bounce)) in points.iter_mut().zip(bounces.iter_mut()).filter(|_| first)
            {
                let (start, end, total) =
                    (L::load(point.first_gap), L::load(point.gap), L::load(point.total));
                point.freedom.impulse =
                    bounce.aim(start, end, total, L::load(point.freedom.impulse), step).store();
            }
            let mut bodies = Twists::<D, L, GROUNDED>::velocities(states, &row.seats);
            for _ in 0..BOUNCE_ROUNDS.min(2 * row.points - 1) {
                row.press(
                    points,
                    &mut bodies,
                    #[inline(always)]
                    |nth, point, speed| {
                        let old = L::load(point.total);
                        let new = bounces[nth].1.total(old, L::load(point.freedom.mass), speed);
                        point.total = new.store();
                        new - old
                    },
                );
            }
            bodies.write(states, &row.seats);
        }
    }

    /// Asks for the contacts of the row after this one.
    #[inline(always)]
    fn look_ahead(&self, row: usize, list: &List<Patch>) {
        let contacts = self.lanes.get(row + 1).into_iter().flatten();
        for patch in contacts.filter_map(|&contact| list.data.get(contact as usize)) {
            for part in [&patch.normal, &patch.points[3], &patch.friction_impulse] {
                prefetch(Some(part));
            }
        }
    }

    /// Writes the impulses back to the contacts.
    #[inline(always)]
    pub fn store_impulses<L: Lanes>(&self, list: &mut List<Patch>) {
        let zero = L::splat(0.0);
        for (nth, (row, lanes)) in self.rows.iter().zip(&self.lanes).enumerate() {
            self.look_ahead(nth, list);
            let (mut normals, mut total) = ([zero; 4], zero);
            for (impulse, point) in normals.iter_mut().zip(&self.points[row.points()]) {
                (*impulse, total) = (L::load(point.freedom.impulse), total + L::load(point.total));
            }
            let mut friction = D::WideVector::<L>::zero();
            for nth in 0..Row::<D>::TANGENTS {
                let impulse = L::load(self.rubs[row.first_rub + nth].impulse);
                friction = friction + D::WideVector::<L>::load(&row.tangents[nth]) * impulse;
            }
            let twist = if row.twists { L::load(self.rubs[row.twist()].impulse) } else { zero };
            let mut rolling = [zero; 4];
            for (impulse, rub) in
                rolling.iter_mut().zip(&self.rubs[row.first_roll()..row.rubs().end])
            {
                *impulse = L::load(rub.impulse);
            }

            let (normals, frictions) =
                (L::to_quads(normals), L::to_quads(friction.with_tag(twist)));
            let (rollings, totals) = (L::to_quads(rolling), total.store());
            for (lane, &contact) in lanes.iter().enumerate() {
                let Some(patch) = list.data.get_mut(contact as usize) else { break };
                (patch.normal_impulses, patch.friction_impulse) = (normals[lane], frictions[lane]);
                (patch.rolling_impulse, patch.material.0[3]) = (rollings[lane], totals.0[lane]);
            }
        }
    }
}
