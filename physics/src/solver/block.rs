//! The rows that one thread solves together.

use super::colour::Colouring;
use super::general::GeneralRows;
use super::joints::{Agenda, JointRows, Joints};
use super::movers::Movers;
use super::phases::{Footprint, Rows, States};
use super::round::RoundRows;
use super::spring::Step;
use crate::bodies::{Flags, Geometry, Motion};
use crate::contacts::{Contacts, List, Patch, Touch};
use crate::math::Lanes;
use crate::shapes::Dim;

/// What rows are made from, besides their contacts.
#[derive(Clone, Copy)]
pub struct Packing<'a, D: Dim> {
    pub movers: &'a Movers,
    pub geometry: &'a Geometry<D>,
    pub motion: &'a Motion<D>,
    pub joints: &'a Joints<D>,
    pub agenda: &'a Agenda,
    pub step: &'a Step,
}

/// One visit to every row.
#[derive(Clone, Copy)]
pub enum Sweep {
    /// Applies the impulses that the last pass ended with.
    WarmStart,
    /// Pushes overlapping bodies apart.
    Push,
    /// Takes the push back out of the velocities, and applies friction.
    Relax {
        elapsed: f32,
    },
    Bounce {
        first: bool,
    },
}

/// Contacts with what cannot move come last in each sweep, so that they have the last word.
#[derive(Default)]
pub struct Block<D: Dim> {
    pub joints: JointRows<D>,
    round: RoundRows<D, false>,
    general: GeneralRows<D, false>,
    grounded_round: RoundRows<D, true>,
    grounded_general: GeneralRows<D, true>,
    colouring: Colouring,
    bounces: bool,
}

impl<D: Dim> Rows for Block<D> {
    fn clear(&mut self) {
        self.joints.clear();
        self.round.clear();
        self.general.clear();
        self.grounded_round.clear();
        self.grounded_general.clear();
    }
}

impl<D: Dim> Block<D> {
    /// Whether a contact of this block would bounce if it were hit.
    pub fn bounces(&self) -> bool {
        self.bounces
    }

    /// Makes the rows for the contacts of the `nth` block.
    #[inline(always)]
    pub fn pack<L: Lanes>(
        &mut self,
        _: L,
        nth: usize,
        contacts: &Contacts<D>,
        footprint: &mut Footprint,
        packing: &Packing<D>,
    ) {
        let (movers, empty_seat) = (packing.movers, packing.movers.empty_seat(nth));
        let colouring = &mut self.colouring;
        self.joints.pack::<L>(nth, colouring, footprint, packing);
        self.round.pack::<L>(
            &contacts.round.lists()[nth],
            colouring,
            empty_seat,
            footprint,
            packing,
        );
        self.grounded_round.pack::<L>(
            &contacts.grounded.lists()[nth],
            colouring,
            empty_seat,
            footprint,
            packing,
        );

        let list = &contacts.general.lists()[nth];

        let moves = |body: u32| packing.geometry.flags[body as usize].has(Flags::DYNAMIC);
        let patches = |grounded: bool| {
            let wanted =
                move |patch: &Patch| patch.is_solid() && moves(patch.bodies[1]) != grounded;
            (0..).zip(&list.data).filter(move |(_, patch)| wanted(patch)).map(move |(at, patch)| {
                (at, [0, usize::from(!grounded)].map(|side| movers.seat_of(patch.bodies[side])))
            })
        };
        colouring.arrange(patches(false), &mut self.general.lanes);
        self.general.pack::<L>(list, empty_seat, footprint, packing);
        colouring.arrange(patches(true), &mut self.grounded_general.lanes);
        self.grounded_general.pack::<L>(list, empty_seat, footprint, packing);

        self.bounces = self.round.bounces()
            || self.general.bounces()
            || self.grounded_round.bounces()
            || self.grounded_general.bounces();
    }

    #[inline(always)]
    pub fn sweep<L: Lanes>(&mut self, _: L, states: &mut States, sweep: Sweep, step: &Step) {
        if matches!(sweep, Sweep::Bounce { .. }) && !self.bounces {
            return;
        }
        self.joints.sweep::<L>(states, sweep, step);
        self.round.sweep::<L>(states, sweep, step);
        self.general.sweep::<L>(states, sweep, step);
        self.grounded_round.sweep::<L>(states, sweep, &step.grounded());
        self.grounded_general.sweep::<L>(states, sweep, &step.grounded());
    }

    /// Writes the impulses back to the contacts, for the next pass to start from.
    #[inline(always)]
    pub fn store_impulses<L: Lanes>(
        &self,
        _: L,
        round: &mut List<Touch>,
        grounded: &mut List<Touch>,
        general: &mut List<Patch>,
    ) {
        self.round.store_impulses::<L>(round);
        self.grounded_round.store_impulses::<L>(grounded);
        self.general.store_impulses::<L>(general);
        self.grounded_general.store_impulses::<L>(general);
    }
}
