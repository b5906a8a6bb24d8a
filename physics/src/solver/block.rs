//! The rows that one thread solves together.

use itertools::izip;

use super::colour::Colouring;
use super::context::PrepareContext;
use super::general::GeneralRows;
use super::joints::JointRows;
use super::phases::{BodyAccess, Footprint, Rows};
use super::round::RoundRows;
use super::solver_bodies::AHEAD;
use super::stage::{Progress, SolverStage, SubStep};
use crate::bodies::Flags;
use crate::contacts::{ContactList, ContactManifold, Contacts, SphereContact};
use crate::math::{Lanes, outlined, prefetch};
use crate::shapes::Dim;

/// Contacts with what cannot move come last in each sweep, so that they have the last word.
#[derive(Default)]
pub struct SolverBlock<D: Dim> {
    pub joints: JointRows<D>,
    round: RoundRows<D, false>,
    general: GeneralRows<D, false>,
    grounded_round: RoundRows<D, true>,
    grounded_general: GeneralRows<D, true>,
    colouring: Colouring,
    /// The manifolds, by whether they are grounded and by their points: more than two, two, or one.
    classes: [[Vec<u32>; 3]; 2],
}

// SAFETY: `prepare` is the only way to fill the rows. It takes all their indices from the footprint
// that it is given, and `clear` drops them all.
#[allow(unsafe_code)]
unsafe impl<D: Dim> Rows for SolverBlock<D> {
    fn clear(&mut self) {
        self.joints.clear();
        self.round.clear();
        self.general.clear();
        self.grounded_round.clear();
        self.grounded_general.clear();
    }
}

impl<D: Dim> SolverBlock<D> {
    /// Whether a contact of this block would bounce if it were hit.
    pub fn is_lively(&self) -> bool {
        self.round.is_lively()
            || self.general.is_lively()
            || self.grounded_round.is_lively()
            || self.grounded_general.is_lively()
    }

    /// How many rows a sweep of restitution passes over.
    pub fn elastic_rows(&self) -> usize {
        self.round.elastic_rows()
            + self.general.elastic_rows()
            + self.grounded_round.elastic_rows()
            + self.grounded_general.elastic_rows()
    }

    /// Makes the rows for the contacts of the `nth` block.
    #[inline(always)]
    pub fn prepare<L: Lanes>(
        &mut self,
        _: L,
        nth: usize,
        contacts: &Contacts<D>,
        footprint: &mut Footprint,
        context: &PrepareContext<D>,
    ) {
        let (solver_bodies, dummy_index) =
            (context.solver_bodies, context.solver_bodies.dummy_index(nth));
        let colouring = &mut self.colouring;
        self.joints.prepare::<L>(nth, colouring, footprint, context);
        self.round.prepare::<L>(
            &contacts.round.lists()[nth],
            colouring,
            dummy_index,
            footprint,
            context,
        );
        self.grounded_round.prepare::<L>(
            &contacts.sphere_static.lists()[nth],
            colouring,
            dummy_index,
            footprint,
            context,
        );

        let list = &contacts.general.lists()[nth];
        self.classes.as_flattened_mut().iter_mut().for_each(Vec::clear);
        colouring.indices.resize(list.len(), [0; 2]);
        for (at, manifold, indices) in izip!(0.., &list.data, &mut colouring.indices) {
            prefetch(list.data.get(at as usize + AHEAD));
            let [a, b] = manifold.bodies;
            if manifold.is_solid() && context.solves(a) {
                let grounded = !context.geometry.flags[b as usize].has(Flags::DYNAMIC);
                *indices =
                    [a, if grounded { a } else { b }].map(|body| solver_bodies.index_of(body));
                let class = 3 - manifold.points().len().min(3);
                self.classes[usize::from(grounded)][class].push(at);
            }
        }
        let [free, grounded] =
            self.classes.each_ref().map(|it| it.iter().map(|it| it.iter().copied()));
        colouring.arrange(free, &mut self.general.lanes);
        self.general.prepare::<L>((list, &colouring.indices), dummy_index, footprint, context);
        colouring.arrange(grounded, &mut self.grounded_general.lanes);
        self.grounded_general.prepare::<L>(
            (list, &colouring.indices),
            dummy_index,
            footprint,
            context,
        );
    }

    #[inline(always)]
    pub fn sweep<L: Lanes>(
        &mut self,
        _: L,
        states: &mut BodyAccess,
        stage: SolverStage,
        step: &SubStep,
    ) -> Progress {
        let mut progress = Progress::default();
        outlined!(L, self.joints.sweep::<L>(states, stage, step));
        self.round.sweep::<L>(states, stage, step, &mut progress);
        self.general.sweep::<L>(states, stage, step, &mut progress);
        self.grounded_round.sweep::<L>(states, stage, step, &mut progress);
        self.grounded_general.sweep::<L>(states, stage, step, &mut progress);
        progress
    }

    /// Writes the impulses back to the contacts, for the next pass to start from.
    #[inline(always)]
    pub fn store_impulses<L: Lanes>(
        &self,
        _: L,
        round: &mut ContactList<SphereContact>,
        grounded: &mut ContactList<SphereContact>,
        general: &mut ContactList<ContactManifold>,
    ) {
        self.round.store_impulses::<L>(round);
        self.grounded_round.store_impulses::<L>(grounded);
        self.general.store_impulses::<L>(general);
        self.grounded_general.store_impulses::<L>(general);
    }
}
