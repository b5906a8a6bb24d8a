//! The contacts of round bodies in one block.

mod row;

use itertools::izip;

use self::row::{FrictionRow, Row};
use super::colour::Colouring;
use super::context::PrepareContext;
use super::phases::{BodyAccess, Footprint};
use super::restitution::Restitution;
use super::softness::{Softness, easing_lanes};
use super::stage::{Bounce, Progress, SolverStage, SubStep};
use crate::contacts::{ContactList, SphereContact};
use crate::math::{F32x8, LANES, Lanes, WideCoordinates, gather, outlined, prefetch, stream};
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
    /// The contacts that are not left to another batch, where some are.
    solved: Vec<u32>,
    rows: Vec<Row<D, GROUNDED>>,
    friction_rows: Vec<FrictionRow<D>>,
    /// By row, up to the last that has a soft or easing contact.
    softnesses: Vec<Softness>,
    /// For each row with restitution, its index and how it bounces.
    restitutions: Vec<(usize, Restitution)>,
}

impl<D: Dim, const GROUNDED: bool> RoundRows<D, GROUNDED> {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.friction_rows.clear();
        self.softnesses.clear();
        self.restitutions.clear();
    }

    pub fn elastic_rows(&self) -> usize {
        self.restitutions.len()
    }

    pub fn is_lively(&self) -> bool {
        self.restitutions.iter().any(|(_, restitution)| restitution.is_lively::<F32x8>())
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
        colouring.indices.clear();
        colouring.indices.extend(owners.iter().zip(others).map(indices));
        if context.skipped.words().is_empty() {
            colouring.arrange(std::iter::once(0..len as u32), &mut self.lanes);
        } else {
            self.solved.clear();
            self.solved.extend((0..len as u32).filter(|&at| context.solves(owners[at as usize])));
            colouring.arrange([self.solved.iter().copied()], &mut self.lanes);
        }

        let (zero, by_contact) = (L::splat(0.0), &colouring.indices[..len]);
        for (nth, lanes) in self.lanes.iter().enumerate() {
            self.look_ahead(nth, data);
            let mut contacts = [&SphereContact::NONE; LANES];
            let (mut bodies, mut indices) = ([[0; LANES]; 2], [[dummy_index; LANES]; 2]);
            for (lane, &contact) in lanes.iter().enumerate() {
                let contact = contact as usize;
                let Some(record) = data.get(contact) else { break };
                contacts[lane] = record;
                (bodies[0][lane], bodies[1][lane]) = (owners[contact], others[contact]);
                [indices[0][lane], indices[1][lane]] = by_contact[contact];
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
                let (mut accelerations, mut inv_masses) = (velocities, [zero; 2]);
                for side in 0..if GROUNDED { 1 } else { 2 } {
                    (velocities[side], inv_masses[side]) =
                        D::WideVector::<L>::fetch(&motion.linear, &bodies[side]);
                    accelerations[side] =
                        D::WideVector::<L>::fetch(&motion.linear_acceleration, &bodies[side]).0;
                }
                let mut speed = (velocities[1] - velocities[0]).dot(normal);
                if !GROUNDED && context.geometry.long_steps.in_use() {
                    let spans = context.geometry.long_steps.spans_of::<L>(&bodies[0]);
                    speed = speed * spans;
                    accelerations =
                        [accelerations[0] * (spans * spans), accelerations[1] * (spans * spans)];
                }
                let load = (!GROUNDED).then_some(impulse * (inv_masses[0] + inv_masses[1]));
                self.restitutions.push((
                    nth,
                    Restitution::new(restitution, speed, normal, accelerations, load, step),
                ));
            }
            let easing = if GROUNDED { 0 } else { easing_lanes(&motion.easing, &bodies, step) };
            if L::bits(zero.lt(softness)) | easing != 0 {
                self.softnesses.resize(nth, Softness::new(zero, GROUNDED, step));
                let springs = Softness::new(softness, GROUNDED, step);
                self.softnesses.push(springs.easing::<D, L>(easing, &bodies, motion, step));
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
            SolverStage::Push { .. } => self.push::<L>(states, step),
            SolverStage::RelaxJoints { .. } => {}
            SolverStage::Relax { .. } => self.relax::<L>(states, step),
            SolverStage::Restitution(bounce) => self.bounce::<L>(states, bounce, step, progress),
        }
    }

    #[inline(always)]
    fn warm_start<L: Lanes>(&self, states: &mut BodyAccess) {
        outlined!(
            L,
            for (row, friction_row) in self.rows.iter().zip(&self.friction_rows) {
                row.look_ahead(states);
                row.warm_start::<L>(friction_row, states);
            }
        );
    }

    #[inline(always)]
    fn push<L: Lanes>(&mut self, states: &mut BodyAccess, step: &SubStep) {
        let (hard, softnesses) =
            (Softness::new(L::splat(0.0), GROUNDED, step), &self.softnesses[..]);
        outlined!(L, {
            // Copies, which no write to a body can change.
            let (step, mut states) = (*step, states.reborrow());
            for (nth, row) in self.rows.iter_mut().enumerate() {
                row.look_ahead(&states);
                stream(row);
                row.push::<L>(softnesses.get(nth).unwrap_or(&hard), &mut states, &step);
            }
        });
    }

    #[inline(always)]
    fn relax<L: Lanes>(&mut self, states: &mut BodyAccess, step: &SubStep) {
        let softnesses = &self.softnesses[..];
        outlined!(L, {
            let (step, mut states) = (*step, states.reborrow());
            for (nth, (row, friction_row)) in
                self.rows.iter_mut().zip(&mut self.friction_rows).enumerate()
            {
                row.look_ahead(&states);
                stream(row);
                stream(friction_row);
                row.relax::<L>(friction_row, softnesses.get(nth), &mut states, &step);
            }
        });
    }

    #[inline(always)]
    fn bounce<L: Lanes>(
        &mut self,
        states: &mut BodyAccess,
        bounce: Bounce,
        step: &SubStep,
        progress: &mut Progress,
    ) {
        outlined!(
            L,
            for (nth, restitution) in &mut self.restitutions {
                let row = (&mut self.friction_rows[*nth], restitution);
                self.rows[*nth].bounce::<L>(row, states, bounce, step, progress);
            }
        );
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
