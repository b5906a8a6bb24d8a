//! The contacts of round bodies in one block.

mod row;

use itertools::izip;

use self::row::{FrictionRow, Row};
use super::colour::Colouring;
use super::context::PrepareContext;
use super::phases::{BodyAccess, Footprint};
use super::restitution::Restitution;
use super::softness::{Softness, SubStep};
use super::stage::SolverStage;
use crate::contacts::{ContactList, SphereContact};
use crate::math::{LANES, Lanes, WideCoordinates, gather, prefetch, stream};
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
    friction_rows: Vec<FrictionRow<D>>,
    /// By row, up to the last that has a soft contact.
    springs: Vec<Softness>,
    /// For each row with restitution, its index and its bounce.
    bounces: Vec<(usize, Restitution)>,
}

impl<D: Dim, const GROUNDED: bool> RoundRows<D, GROUNDED> {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.friction_rows.clear();
        self.springs.clear();
        self.bounces.clear();
    }

    pub fn bounces(&self) -> bool {
        self.bounces.iter().any(|(_, bounce)| bounce.is_lively())
    }

    #[inline(always)]
    pub fn prepare<L: Lanes>(
        &mut self,
        list: &ContactList<SphereContact>,
        colouring: &mut Colouring,
        dummy_index: u32,
        footprint: &mut Footprint,
        context: &PrepareContext<D>,
    ) {
        let PrepareContext { solver_bodies, motion, step, .. } = *context;
        let len = list.len();
        let (owners, data) = (&list.owners[..len], &list.data[..len]);
        let others = if GROUNDED { owners } else { &list.others[..len] };
        let indices =
            |(&owner, &other)| [solver_bodies.index_of(owner), solver_bodies.index_of(other)];
        colouring.arrange((0..).zip(owners.iter().zip(others).map(indices)), &mut self.lanes);

        let zero = L::splat(0.0);
        for (nth, lanes) in self.lanes.iter().enumerate() {
            self.look_ahead(nth, data);
            let mut contacts = [&SphereContact::NONE; LANES];
            let (mut bodies, mut indices) = ([[0; LANES]; 2], [[dummy_index; LANES]; 2]);
            for (lane, &contact) in lanes.iter().enumerate() {
                let contact = contact as usize;
                let Some(record) = data.get(contact) else { break };
                contacts[lane] = record;
                (bodies[0][lane], bodies[1][lane]) = (owners[contact], others[contact]);
                indices[0][lane] = solver_bodies.index_of(bodies[0][lane]);
                indices[1][lane] = solver_bodies.index_of(bodies[1][lane]);
            }
            let first = footprint.claim(indices[0]);
            let indices = [first, if GROUNDED { first } else { footprint.claim(indices[1]) }];
            let (normal, gap) =
                D::WideVector::<L>::unpack(gather!(L, contacts, SphereContact.normal));
            let (slide, impulse) =
                D::WideVector::<L>::unpack(L::gather(|lane| contacts[lane].impulse));
            let [friction, restitution, softness, _] = gather!(L, contacts, SphereContact.friction);

            if L::bits(zero.lt(restitution)) != 0 {
                let mut velocities = [D::WideVector::<L>::zero(); 2];
                let mut drives = velocities;
                for side in 0..if GROUNDED { 1 } else { 2 } {
                    velocities[side] = D::WideVector::<L>::fetch(&motion.linear, &bodies[side]).0;
                    drives[side] =
                        D::WideVector::<L>::fetch(&motion.linear_acceleration, &bodies[side]).0;
                }
                let speed = (velocities[1] - velocities[0]).dot(normal);
                self.bounces
                    .push((nth, Restitution::new(restitution, speed, normal, drives, step)));
            }
            if L::bits(zero.lt(softness)) != 0 {
                self.springs.resize(nth, Softness::new(zero, GROUNDED, step));
                self.springs.push(Softness::new(softness, GROUNDED, step));
            }
            self.rows.push(Row::new(indices, normal, gap, impulse));
            // The normal has turned since this impulse was found.
            self.friction_rows.push(FrictionRow::new(
                gap,
                friction,
                slide - normal * slide.dot(normal),
            ));
        }
    }

    #[inline(always)]
    pub fn sweep<L: Lanes>(&mut self, states: &mut BodyAccess, stage: SolverStage, step: &SubStep) {
        let Self { rows, friction_rows, springs, bounces, .. } = self;
        if rows.is_empty() {
            return;
        }
        let hard = Softness::new(L::splat(0.0), GROUNDED, step);
        let spring = |row: usize| springs.get(row).unwrap_or(&hard);
        match stage {
            SolverStage::WarmStart => {
                for (row, friction_row) in rows.iter().zip(friction_rows) {
                    row.look_ahead(states);
                    row.warm_start::<L>(friction_row, states);
                }
            }
            SolverStage::Push => {
                for (nth, row) in rows.iter_mut().enumerate() {
                    row.look_ahead(states);
                    stream(row);
                    row.push::<L>(spring(nth), states, step);
                }
            }
            SolverStage::Relax { .. } => {
                for (nth, (row, friction_row)) in rows.iter_mut().zip(friction_rows).enumerate() {
                    row.look_ahead(states);
                    stream(row);
                    stream(friction_row);
                    row.relax::<L>(friction_row, spring(nth), states, step);
                }
            }
            SolverStage::Restitution { first } => {
                for (nth, bounce) in bounces {
                    rows[*nth].bounce::<L>(&mut friction_rows[*nth], states, bounce, first, step);
                }
            }
        }
    }

    /// Writes the impulses back to the contacts.
    #[inline(always)]
    pub fn store_impulses<L: Lanes>(&self, list: &mut ContactList<SphereContact>) {
        for (nth, (row, friction_row, lanes)) in
            izip!(&self.rows, &self.friction_rows, &self.lanes).enumerate()
        {
            self.look_ahead(nth, &list.data);
            let (impulses, totals) = row.impulses::<L>(friction_row);
            for (lane, &contact) in lanes.iter().enumerate() {
                let Some(record) = list.data.get_mut(contact as usize) else { break };
                (record.impulse, record.total_impulse) = (impulses[lane].to(), totals.0[lane]);
            }
        }
    }

    #[inline(always)]
    fn look_ahead(&self, row: usize, contacts: &[SphereContact]) {
        if let Some(lanes) = self.lanes.get(row + AHEAD) {
            lanes.iter().for_each(|&contact| prefetch(contacts.get(contact as usize)));
        }
    }
}
