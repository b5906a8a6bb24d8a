//! Eight joints of any one layout.
//!
//! A joint's rows turn with its bodies, so its impulses cannot be kept along them from sweep to
//! sweep. Instead a batch remembers what it last did to the velocities. Each push takes that back
//! and solves afresh, which mends the warm start that was made along the old rows.

use super::constraint_row::ConstraintRow;
use super::coordinate::{ANGULAR, CONE, COUNT, DISTANCE, LINEAR, SWING, TWIST, bit, is_angle};
use super::drive::AxisDrive;
use super::ends::{BodyPair, Ends, Spatial, WorldFrames, load};
use super::frames::{Reference, Swing};
use super::lock::{DIRECT_REFINEMENT, abs, max_speed, pushed_speed, sag, slack_share};
use super::sim::JointSim;
use super::solver_data::Layout;
use crate::math::{
    Coordinates, F32x8, LANES, Lanes, WideCoordinates, max, outlined, prefetch_all, set_bits,
};
use crate::shapes::Dim;
use crate::solver::phases::BodyAccess;
use crate::solver::portions::Portion;
use crate::solver::stage::SubStep;

/// The rows of all batches, which differ in length. Each has its locked rows, then its driven ones.
pub struct RowStore<D: Dim> {
    pub rows: Vec<ConstraintRow<D>>,
    pub drives: Vec<AxisDrive>,
}

impl<D: Dim> Default for RowStore<D> {
    fn default() -> Self {
        Self { rows: Vec::new(), drives: Vec::new() }
    }
}

impl<D: Dim> RowStore<D> {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.drives.clear();
    }
}

pub struct Batch<D: Dim> {
    pub ends: Ends<D>,
    pub layout: Layout,
    /// Whether a direct system solves it. Its rows are then not made orthogonal.
    is_direct: bool,
    first_row: usize,
    first_drive: usize,
    lock_positions: [F32x8; COUNT],
    reference: Reference,
    /// What the batch has added to each body's velocity in this sub-step.
    applied: [Spatial<D, F32x8>; 2],
    /// The impulse on the second body, about its anchor: of the last sub-step, and of them all.
    pub impulse: Spatial<D, F32x8>,
    total: Spatial<D, F32x8>,
    /// From each centre of mass to where the force acts.
    pub arms: [D::WideVector<F32x8>; 2],
    /// From the first anchor to the second.
    pub gap: D::WideVector<F32x8>,
    position: F32x8,
    /// The two errors and the refinement of the last pass.
    last: [F32x8; 3],
}

impl<D: Dim> Batch<D> {
    #[inline(always)]
    pub fn new<L: Lanes>(
        ends: Ends<D>,
        sims: &[&JointSim<D>; LANES],
        is_direct: bool,
        store: &mut RowStore<D>,
        step: &SubStep,
    ) -> Self {
        let (layout, seconds) = (sims[0].data.layout, L::splat(step.seconds));
        let (first_row, first_drive) = (store.rows.len(), store.drives.len());
        store.rows.resize(first_row + layout.locks() + layout.drives(), ConstraintRow::blank());
        for (nth, coordinate) in set_bits(layout.driven).enumerate() {
            let force = L::load(F32x8(sims.map(|sim| sim.warm_start.drives[nth])));
            store.rows[first_row + layout.locks() + nth].impulse = (force * seconds).store();
            let mut valence = L::splat(1.0);
            for side in 0..2 {
                let moves = L::splat(0.0).lt(L::load(ends.inertia_traces[side])
                    + L::load(ends.inverse_masses[side].inverse_mass.axis(0)));
                let own = L::load(F32x8(sims.map(|sim| sim.valences[side] as f32)));
                valence = L::select(moves, valence.max(own), valence);
            }
            let left = L::load(F32x8(sims.map(|sim| sim.data.seconds_to_targets)));
            let data = sims.map(|sim| &sim.data.drives[nth]);
            store.drives.push(AxisDrive::new(
                data,
                left,
                valence,
                max_speed(is_angle(coordinate), step),
            ));
        }
        let mut lock_positions = [F32x8::ZERO; COUNT];
        for coordinate in set_bits(layout.locked) {
            lock_positions[coordinate] = F32x8(sims.map(|sim| sim.data.lock_positions[coordinate]));
        }
        let force = D::WideVector::<L>::from_axes(&L::gather(|lane| sims[lane].warm_start.force));
        let torque =
            D::WideAngular::<L>::from_axes(&L::gather(|lane| sims[lane].warm_start.torque));
        let nothing = (WideCoordinates::zero(), WideCoordinates::zero());
        Self {
            ends,
            layout,
            is_direct,
            first_row,
            first_drive,
            lock_positions,
            reference: Reference {
                twist: F32x8(sims.map(JointSim::last_twist)),
                cone: [0, 1].map(|axis| F32x8(sims.map(|sim| sim.data.cone[axis]))),
            },
            applied: [nothing; 2],
            impulse: ((force * seconds).store(), (torque * seconds).store()),
            total: nothing,
            arms: [WideCoordinates::zero(); 2],
            gap: WideCoordinates::zero(),
            position: F32x8::ZERO,
            last: [
                F32x8(sims.map(|sim| sim.warm_start.errors[0])),
                F32x8(sims.map(|sim| sim.warm_start.errors[1])),
                F32x8(sims.map(|sim| sim.warm_start.refinement)),
            ],
        }
    }

    #[inline(always)]
    pub fn rows<'a>(&self, store: &'a RowStore<D>) -> &'a [ConstraintRow<D>] {
        &store.rows[self.first_row..][..self.layout.locks() + self.layout.drives()]
    }

    #[inline(always)]
    pub fn parts<'a>(
        &self,
        store: &'a mut RowStore<D>,
    ) -> (&'a mut [ConstraintRow<D>], &'a mut [AxisDrive]) {
        let (locks, drives) = (self.layout.locks(), self.layout.drives());
        (
            &mut store.rows[self.first_row..][..locks + drives],
            &mut store.drives[self.first_drive..][..drives],
        )
    }

    /// Applies the impulse that the last pass ended with, at the anchors as they now stand.
    #[inline(always)]
    pub fn warm_start<L: Lanes>(
        &mut self,
        store: &mut RowStore<D>,
        states: &mut BodyAccess,
        step: &SubStep,
    ) {
        let (frames, (linear, angular)) = (self.ends.start::<L>(), load::<D, L>(&self.impulse));
        let arms = if self.layout.is_pinned { frames.arms } else { frames.rail() };
        self.linearize(&frames, store, false, step);
        if self.refinement(step) > 1.0 {
            self.slacken::<L>(store, step);
        }
        // Its lanes may share a body, so its system does the rest.
        if self.is_direct {
            return;
        }
        let mut bodies = BodyPair::<D, L>::velocities(states, &self.ends.indices);
        for (side, sign) in [-1.0, 1.0].into_iter().enumerate() {
            let masses = self.ends.inverse_masses[side].cast::<L>();
            let velocity = linear.times(masses.inverse_mass) * L::splat(sign);
            let spin =
                masses.turn(D::wide_cross::<L>(arms[side], linear) + angular) * L::splat(sign);
            bodies.linear[side] = bodies.linear[side] + velocity;
            bodies.angular[side] = bodies.angular[side] + spin;
            self.applied[side] = (velocity.store(), spin.store());
        }
        bodies.write(states, &self.ends.indices);
    }

    #[inline(always)]
    fn refinement(&self, step: &SubStep) -> f32 {
        if self.is_direct { DIRECT_REFINEMENT } else { step.refinement }
    }

    /// The most that a lock or a limit is out: a length, and an angle.
    #[inline(always)]
    fn errors<L: Lanes>(&self, store: &RowStore<D>) -> [L; 2] {
        let (locked, driven) = self.rows(store).split_at(self.layout.locks());
        let mut errors = [L::splat(0.0); 2];
        for (nth, row) in locked.iter().enumerate() {
            let most = &mut errors[usize::from(self.lock_is_angle(nth))];
            *most = most.max(abs(L::load(row.position) - L::load(row.slack)));
        }
        let drives = &store.drives[self.first_drive..];
        for ((coordinate, row), drive) in set_bits(self.layout.driven).zip(driven).zip(drives) {
            let most = &mut errors[usize::from(is_angle(coordinate))];
            *most = most.max(drive.excess(L::load(row.position)));
        }
        errors
    }

    #[inline(always)]
    fn slacken<L: Lanes>(&self, store: &mut RowStore<D>, step: &SubStep) {
        let (mut shares, [length, angle, refinement]) = (self.errors::<L>(store), self.last);
        for (share, last) in shares.iter_mut().zip([length, angle]) {
            *share = slack_share(
                *share,
                L::load(last),
                L::load(refinement),
                self.refinement(step),
                step,
            );
        }
        let (rows, drives) = self.parts(store);
        let (locked, driven) = rows.split_at_mut(self.layout.locks());
        for (nth, row) in locked.iter_mut().enumerate() {
            row.slack =
                (L::load(row.position) * shares[usize::from(self.lock_is_angle(nth))]).store();
        }
        for ((coordinate, row), drive) in set_bits(self.layout.driven).zip(driven).zip(drives) {
            drive.slacken(L::load(row.position), shares[usize::from(is_angle(coordinate))]);
        }
    }

    /// Brings the rows to where the bodies are after `elapsed` seconds of the pass.
    #[inline(always)]
    pub fn follow<L: Lanes>(
        &mut self,
        store: &mut RowStore<D>,
        states: &BodyAccess,
        elapsed: f32,
        step: &SubStep,
    ) {
        self.linearize(&self.ends.after::<L>(states, elapsed), store, step.is_ending, step);
    }

    #[inline(always)]
    fn linearize<L: Lanes>(
        &mut self,
        frames: &WorldFrames<D, L>,
        store: &mut RowStore<D>,
        is_last: bool,
        step: &SubStep,
    ) {
        // A direct system takes each row's mass from the first round, and the rest from the second.
        for round in 0..1 + usize::from(self.is_direct) {
            self.set_rows(frames, store, is_last);
            let (rows, drives) = self.parts(store);
            if round == 0 {
                let locks = rows.len() - drives.len();
                outlined!(
                    L,
                    ConstraintRow::reduce::<L>(
                        rows,
                        locks,
                        #[inline(always)]
                        |nth, position| drives[nth].excess(position),
                        &self.ends,
                        step.metre
                    )
                );
            }
            for row in rows.iter_mut().filter(|_| self.ends.has_kinematic) {
                row.kinematic_speed = row.speed(&self.ends.kinematic::<L>()).store();
            }
        }
        let arms = if self.layout.is_distance() { frames.arms } else { frames.rail() };
        (self.arms, self.gap) = ([arms[0].store(), arms[1].store()], frames.gap.store());
    }

    #[inline(always)]
    fn set_rows<L: Lanes>(
        &mut self,
        frames: &WorldFrames<D, L>,
        store: &mut RowStore<D>,
        is_last: bool,
    ) {
        let (layout, (rows, _)) = (self.layout, self.parts(store));
        let (mut own, mut nth) = (layout.locked, 0);
        if layout.is_pinned {
            frames.pin(rows);
            (own, nth) = (own & !LINEAR, D::AXES);
        }
        if layout.is_aligned {
            own &= !ANGULAR;
            frames.align(&mut rows[layout.locks() - D::Angular::LEN..]);
        }
        let mut swing = Swing::none();
        if D::AXES == 3 && (own | layout.driven) & (SWING | bit(CONE)) != 0 {
            swing = outlined!(L, Swing::between(frames.rotations));
        }
        // A position that nothing drives is only needed at the end.
        let shown = layout.position.filter(|_| is_last).map_or(0, |it| bit(it.into()));
        let mut spare = None;
        for (mask, first) in [
            (own, nth),
            (layout.driven, layout.locks()),
            (shown & !(own | layout.driven), rows.len()),
        ] {
            nth = first;
            for coordinate in set_bits(mask) {
                let row = rows.get_mut(nth).unwrap_or_else(|| spare.insert(ConstraintRow::blank()));
                outlined!(L, frames.row(coordinate, &swing, &self.reference, row));
                if coordinate == TWIST && layout.driven & bit(TWIST) != 0 {
                    self.reference.twist = row.position;
                }
                if shown == bit(coordinate) {
                    self.position = row.position;
                }
                if own & bit(coordinate) != 0 {
                    let error = L::load(row.position) - L::load(self.lock_positions[coordinate]);
                    row.position = error.min(L::load(row.max_error)).store();
                }
                nth += 1;
            }
        }
    }

    /// Whether the `nth` locked row is an angle. The linear ones come first.
    #[inline(always)]
    pub fn lock_is_angle(&self, nth: usize) -> bool {
        let locked = self.layout.locked;
        let linear = (locked & LINEAR).count_ones() as usize;
        let distance = usize::from(locked & bit(DISTANCE) != 0);
        match self.layout.is_aligned {
            true => nth >= linear + distance,
            false => nth >= linear && nth + distance < self.layout.locks(),
        }
    }

    #[inline(always)]
    pub fn solve<L: Lanes, const RELAXING: bool>(
        &mut self,
        store: &mut RowStore<D>,
        states: &mut BodyAccess,
        step: &SubStep,
    ) {
        let (rows, drives) = self.parts(store);
        // The next batch most likely has as many rows.
        let (next, next_rows) = (size_of::<Self>(), size_of_val(rows));
        prefetch_all(&self.ends.indices, 2 * next);
        prefetch_all(&self.applied, next);
        prefetch_all(&self.ends.inverse_masses, next);
        prefetch_all(&self.layout, next);
        let (locked, driven) = rows.split_at_mut(self.layout.locks());
        let mut bodies = BodyPair::<D, L>::velocities(states, &self.ends.indices);
        let mut free = (bodies.linear, bodies.angular);
        for side in 0..2 {
            let (linear, angular) = load::<D, L>(&self.applied[side]);
            (free.0[side], free.1[side]) = (free.0[side] - linear, free.1[side] - angular);
        }
        // Relaxing only adds to the push. Were that turned with the rows, after the bodies have
        // moved by it, every swing would lose energy.
        if !RELAXING {
            (bodies.linear, bodies.angular) = free;
        }

        // The locks slow down together, so that the joint still closes in a straight line.
        let (mut wanted, mut excess) = ([L::splat(0.0); COUNT], L::splat(1.0));
        for (nth, row) in locked.iter().enumerate().filter(|_| !RELAXING) {
            let speed = row.speed(&bodies) + L::load(row.kinematic_speed);
            let pushed = pushed_speed(speed, L::load(row.position) - L::load(row.slack), step);
            wanted[nth] = L::select(L::splat(0.0).lt(L::load(row.mass)), pushed, L::splat(0.0));
            excess = excess
                .max(abs(wanted[nth]) * L::splat(1.0 / max_speed(self.lock_is_angle(nth), step)));
        }
        let scale = L::splat(1.0) / excess;
        for (row, &wanted) in locked.iter_mut().zip(&wanted) {
            let speed = row.speed(&bodies) + L::load(row.kinematic_speed);
            prefetch_all(row, next_rows);
            let change = L::load(row.mass) * if RELAXING { -speed } else { wanted * scale - speed };
            row.impulse = (if RELAXING { L::load(row.impulse) + change } else { change }).store();
            row.apply(change, &self.ends, &mut bodies);
        }

        // Driven rows are not orthogonal to each other, so each must see the others' impulses.
        for row in driven.iter().skip(1).filter(|_| !RELAXING) {
            row.apply(L::load(row.impulse), &self.ends, &mut bodies);
        }
        for (nth, (row, drive)) in driven.iter_mut().zip(drives).enumerate() {
            let old = if nth == 0 && !RELAXING { L::splat(0.0) } else { L::load(row.impulse) };
            let speed = row.speed(&bodies) + L::load(row.kinematic_speed)
                - old * L::load(row.inv_effective_mass);
            let new = drive.impulse::<D, L, RELAXING>(row, speed, step);
            row.impulse = new.store();
            row.apply(new - old, &self.ends, &mut bodies);
        }

        for side in 0..2 {
            let (linear, angular) =
                (bodies.linear[side] - free.0[side], bodies.angular[side] - free.1[side]);
            self.applied[side] = (linear.store(), angular.store());
        }
        bodies.write(states, &self.ends.indices);
    }

    /// Sums up a sub-step's impulses.
    #[inline(always)]
    pub fn accumulate<L: Lanes>(&mut self, store: &mut RowStore<D>) {
        let (mut linear, mut angular) = (D::WideVector::<L>::zero(), D::WideAngular::<L>::zero());
        for row in self.parts(store).0 {
            linear = linear + D::WideVector::<L>::load(&row.direction) * L::load(row.impulse);
            angular = angular + D::WideAngular::<L>::load(&row.levers[1]) * L::load(row.impulse);
        }
        angular = angular - D::wide_cross::<L>(WideCoordinates::load(&self.arms[1]), linear);
        let total = load::<D, L>(&self.total);
        self.impulse = (linear.store(), angular.store());
        self.total = ((total.0 + linear).store(), (total.1 + angular).store());
    }

    /// Hands each joint its reaction, and the loads that the next pass starts from.
    #[inline(always)]
    pub fn record<L: Lanes>(
        &self,
        store: &RowStore<D>,
        sims: &mut Portion<JointSim<D>>,
        step: &SubStep,
    ) {
        let (locked, driven) = store.rows[self.first_row..].split_at(self.layout.locks());
        let (driven, drives) = (&driven[..self.layout.drives()], &store.drives[self.first_drive..]);
        // A direct system does not give as a sweep would, so only its load tells.
        let unseen = L::splat(if self.is_direct { f32::MAX } else { 0.0 });
        // Of lengths, and of angles.
        let mut sags = [L::splat(0.0); 2];
        for (nth, row) in locked.iter().enumerate() {
            let change = abs(L::load(row.impulse) * L::load(row.inv_effective_mass));
            let most = &mut sags[usize::from(self.lock_is_angle(nth))];
            *most = most.max(sag(abs(L::load(row.position)).max(unseen), change, step));
        }
        for ((coordinate, row), drive) in set_bits(self.layout.driven).zip(driven).zip(drives) {
            let most = &mut sags[usize::from(is_angle(coordinate))];
            *most = most.max(sag(
                drive.excess(L::load(row.position)).max(unseen),
                abs(L::load(drive.stopped)),
                step,
            ));
        }

        let (last, total) = (load::<D, L>(&self.impulse), load::<D, L>(&self.total));
        let [length, angle] = self.errors::<L>(store);
        let errors = [length.store(), angle.store()];
        let (rate, mean) = (L::splat(step.rate), L::splat(1.0 / step.pass));
        let forces = L::to_quads((last.0 * rate).pack(sags[0]));
        let torques = L::to_quads((last.1 * rate).pack(sags[1]));
        let mean_forces = L::to_quads((total.0 * mean).pack(mean));
        let mean_torques = L::to_quads((total.1 * mean).pack(mean));
        for (lane, &joint) in self.ends.joints.iter().enumerate() {
            let Some(sim) = sims.get_mut(joint as usize) else { break };
            let last = sim.warm_start;
            (sim.warm_start.force, sim.warm_start.torque) = (forces[lane].to(), torques[lane].to());
            sim.warm_start.errors = errors.map(|errors| errors.0[lane]);
            sim.warm_start.refinement = self.refinement(step);
            if self.is_direct {
                sim.warm_start.remember_strain(&last, step.pass);
            }
            for (force, row) in sim.warm_start.drives.iter_mut().zip(driven) {
                *force = row.impulse.0[lane] / step.seconds;
            }
            sim.data.seconds_to_targets = max(sim.data.seconds_to_targets - step.pass, 0.0);
            sim.reaction.position = self.position.0[lane];
            sim.record_mean(mean_forces[lane].get(), mean_torques[lane].get());
        }
    }
}
