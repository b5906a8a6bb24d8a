//! The contacts of round bodies in one block.

mod row;

use itertools::izip;

use self::row::{Grip, Row};
use super::block::{Packing, Sweep};
use super::bounce::Bounce;
use super::colour::Colouring;
use super::phases::{Footprint, States};
use super::spring::{Spring, Step};
use crate::contacts::{List, Touch};
use crate::math::{LANES, Lanes, WideCoordinates, prefetch, stream};
use crate::shapes::Dim;

/// How many rows ahead their contacts are asked for.
const AHEAD: usize = 4;

/// A large pile is bound by the bytes that each sweep reads. So what only some sweeps or some
/// contacts need is in lists of its own, and masses are worked out anew from the bodies.
///
/// When `GROUNDED`, the second body is static, and is neither read nor written.
#[derive(Default)]
pub struct RoundRows<D: Dim, const GROUNDED: bool> {
    /// The contacts of each row.
    lanes: Vec<[u32; LANES]>,
    rows: Vec<Row<D, GROUNDED>>,
    grips: Vec<Grip<D>>,
    /// By row, up to the last that has a soft contact.
    springs: Vec<Spring>,
    /// For each row with restitution, its index and its bounce.
    bounces: Vec<(usize, Bounce)>,
}

impl<D: Dim, const GROUNDED: bool> RoundRows<D, GROUNDED> {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.grips.clear();
        self.springs.clear();
        self.bounces.clear();
    }

    pub fn bounces(&self) -> bool {
        self.bounces.iter().any(|(_, bounce)| bounce.is_lively())
    }

    #[inline(always)]
    pub fn pack<L: Lanes>(
        &mut self,
        list: &List<Touch>,
        colouring: &mut Colouring,
        empty_seat: u32,
        footprint: &mut Footprint,
        packing: &Packing<D>,
    ) {
        let Packing { movers, motion, step, .. } = *packing;
        let len = list.len();
        let (owners, data) = (&list.owners[..len], &list.data[..len]);
        let others = if GROUNDED { owners } else { &list.others[..len] };
        let seats = |(&owner, &other)| [movers.seat_of(owner), movers.seat_of(other)];
        colouring.arrange((0..).zip(owners.iter().zip(others).map(seats)), &mut self.lanes);

        let zero = L::splat(0.0);
        for (nth, lanes) in self.lanes.iter().enumerate() {
            self.look_ahead(nth, data);
            let mut touches = [&Touch::NONE; LANES];
            let (mut bodies, mut seats) = ([[0; LANES]; 2], [[empty_seat; LANES]; 2]);
            for (lane, &contact) in lanes.iter().enumerate() {
                let contact = contact as usize;
                let Some(touch) = data.get(contact) else { break };
                touches[lane] = touch;
                (bodies[0][lane], bodies[1][lane]) = (owners[contact], others[contact]);
                seats[0][lane] = movers.seat_of(bodies[0][lane]);
                seats[1][lane] = movers.seat_of(bodies[1][lane]);
            }
            let first = footprint.claim(seats[0]);
            let seats = [first, if GROUNDED { first } else { footprint.claim(seats[1]) }];
            let (normal, gap) = D::WideVector::<L>::untag(L::gather(|lane| touches[lane].normal));
            let (slide, impulse) =
                D::WideVector::<L>::untag(L::gather(|lane| touches[lane].impulse));
            let [friction, restitution, softness, _] = L::gather(|lane| touches[lane].material);

            if L::bits(zero.lt(restitution)) != 0 {
                let mut velocities = [D::WideVector::<L>::zero(); 2];
                let mut drives = velocities;
                for side in 0..if GROUNDED { 1 } else { 2 } {
                    velocities[side] = D::WideVector::<L>::fetch(&motion.linear, &bodies[side]).0;
                    drives[side] = D::WideVector::<L>::fetch(&motion.linear_drive, &bodies[side]).0;
                }
                let speed = (velocities[1] - velocities[0]).dot(normal);
                self.bounces.push((nth, Bounce::new(restitution, speed, normal, drives, step)));
            }
            if L::bits(zero.lt(softness)) != 0 {
                self.springs.resize(nth, Spring::new(zero, GROUNDED, step));
                self.springs.push(Spring::new(softness, GROUNDED, step));
            }
            self.rows.push(Row::new(seats, normal, gap, impulse));
            // The normal has turned since this impulse was found.
            self.grips.push(Grip::new(gap, friction, slide - normal * slide.dot(normal)));
        }
    }

    #[inline(always)]
    pub fn sweep<L: Lanes>(&mut self, states: &mut States, sweep: Sweep, step: &Step) {
        let Self { rows, grips, springs, bounces, .. } = self;
        if rows.is_empty() {
            return;
        }
        let hard = Spring::new(L::splat(0.0), GROUNDED, step);
        let spring = |row: usize| springs.get(row).unwrap_or(&hard);
        match sweep {
            Sweep::WarmStart => {
                for (row, grip) in rows.iter().zip(grips) {
                    row.look_ahead(states);
                    row.warm_start::<L>(grip, states);
                }
            }
            Sweep::Push => {
                for (nth, row) in rows.iter_mut().enumerate() {
                    row.look_ahead(states);
                    stream(row);
                    row.push::<L>(spring(nth), states, step);
                }
            }
            Sweep::Relax { .. } => {
                for (nth, (row, grip)) in rows.iter_mut().zip(grips).enumerate() {
                    row.look_ahead(states);
                    stream(row);
                    stream(grip);
                    row.relax::<L>(grip, spring(nth), states, step);
                }
            }
            Sweep::Bounce { first } => {
                for (nth, bounce) in bounces {
                    rows[*nth].bounce::<L>(&mut grips[*nth], states, bounce, first, step);
                }
            }
        }
    }

    /// Writes the impulses back to the contacts.
    #[inline(always)]
    pub fn store_impulses<L: Lanes>(&self, list: &mut List<Touch>) {
        for (nth, (row, grip, lanes)) in izip!(&self.rows, &self.grips, &self.lanes).enumerate() {
            self.look_ahead(nth, &list.data);
            let (impulses, totals) = row.impulses::<L>(grip);
            for (lane, &contact) in lanes.iter().enumerate() {
                let Some(touch) = list.data.get_mut(contact as usize) else { break };
                (touch.impulse, touch.material.0[3]) = (impulses[lane], totals.0[lane]);
            }
        }
    }

    #[inline(always)]
    fn look_ahead(&self, row: usize, touches: &[Touch]) {
        if let Some(lanes) = self.lanes.get(row + AHEAD) {
            lanes.iter().for_each(|&contact| prefetch(touches.get(contact as usize)));
        }
    }
}
