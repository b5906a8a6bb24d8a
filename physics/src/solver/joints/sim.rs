//! A joint that is in force.

use std::sync::Arc;

use hecs::Entity;

use super::coordinate::{COUNT, DISTANCE, LINEAR, TWIST, bit};
use super::def::JointDef;
use super::solver_data::{DriveData, NO_LIMIT, SolverData};
use crate::bodies::{Flags, Geometry, Motion};
use crate::math::{Coordinates, Quad, Xyz, clamp, set_bits};
use crate::shapes::Dim;

/// A motor this near the limit that it drives at, in metres or radians, has stalled.
const STALLED: f32 = 1e-3;

/// What the last pass found in a joint.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JointReaction<D: Dim> {
    /// On the second body, at its anchor; the mean over the pass.
    pub force: D::Vector,
    pub torque: D::Angular,
    pub position: f32,
}

/// A force or a torque.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(16))]
pub struct Load {
    pub value: Xyz,
    /// How far a joint that is not refined gives under it: a length, or an angle.
    pub sag: f32,
}

/// The loads of a joint's last sub-step, which the next pass starts from.
#[derive(Clone, Copy, Debug, Default)]
pub struct WarmStart {
    pub force: Load,
    pub torque: Load,
    /// Along each driven row, in order.
    pub drives: [f32; COUNT],
    /// How far its locks and limits were stretched: a length, and an angle.
    pub errors: [f32; 2],
    /// That of the sub-step.
    pub refinement: f32,
    /// In the first joint of a mechanism: the [energy](super::energy) that it has yet to get back.
    pub deficit: f32,
}

impl WarmStart {
    pub fn numbers(&self) -> impl Iterator<Item = f32> {
        let loads = [Quad::of(self.force).0, Quad::of(self.torque).0].into_iter().flatten();
        loads.chain(self.drives).chain(self.errors).chain([self.refinement, self.deficit])
    }
}

/// A joint between two bodies that are both simulated.
///
/// It spans several cache lines. What each walk over all joints reads is in the first.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct JointSim<D: Dim> {
    /// `DANGLING` if a restored one has lost its entity.
    pub entity: Entity,
    pub bodies: [u32; 2],
    /// Those of the bodies, which tell when an index has passed to another.
    pub serials: [u64; 2],
    /// Shared with the component until that is first edited, which spares import a comparison.
    pub def: Arc<JointDef<D>>,
    /// It has been overloaded in this tick, and leaves at the end of it.
    pub broken: bool,
    is_breakable: bool,
    /// How many joints each body has.
    pub(super) valences: [u32; 2],
    pub digest: u64,
    pub reaction: JointReaction<D>,
    pub warm_start: WarmStart,
    pub(super) data: SolverData,
}

impl<D: Dim> JointSim<D> {
    /// Joins two bodies as they stand.
    pub fn new(
        entity: Entity,
        mut def: Arc<JointDef<D>>,
        bodies: [usize; 2],
        geometry: &Geometry<D>,
    ) -> Self {
        if !def.is_placed() {
            Arc::make_mut(&mut def).place(bodies.map(|body| geometry.origin(body)));
        }
        let serials = bodies.map(|body| geometry.serials[body]);
        Self::placed(entity, def, bodies.map(|body| body as u32), serials)
    }

    /// From a definition that has been placed.
    pub fn placed(
        entity: Entity,
        def: Arc<JointDef<D>>,
        bodies: [u32; 2],
        serials: [u64; 2],
    ) -> Self {
        Self {
            entity,
            bodies,
            serials,
            digest: def.digest(),
            reaction: JointReaction::default(),
            broken: false,
            is_breakable: def.is_breakable(),
            valences: [1; 2],
            data: SolverData::new(&def, Vec::new()),
            warm_start: WarmStart::default(),
            def,
        }
    }

    /// Carries on from the same joint before an edit, in a tick of `seconds`.
    pub fn continue_from(&mut self, old: &Self, seconds: f32) {
        (self.reaction, self.warm_start, self.valences) =
            (old.reaction, old.warm_start, old.valences);
        self.retarget(old.data.layout.driven, &old.data.targets(), seconds);
    }

    /// [`Self::continue_from`] in place, which allocates nothing. `def` must have been placed.
    pub fn edit(&mut self, def: &JointDef<D>, seconds: f32) {
        Arc::make_mut(&mut self.def).copy_from(def);
        (self.digest, self.is_breakable) = (def.digest(), def.is_breakable());
        let (driven, targets) = (self.data.layout.driven, self.data.targets());
        self.data = SolverData::new(def, std::mem::take(&mut self.data.drives));
        self.retarget(driven, &targets, seconds);
    }

    fn retarget(&mut self, driven: u8, targets: &[Option<f32>; COUNT], seconds: f32) {
        if self.data.layout.driven != driven {
            self.warm_start.drives = [0.0; COUNT];
        }
        self.data.move_targets_from(targets, seconds);
    }

    /// Those of its bodies that `moves` holds for: one twice, if not for the other.
    #[inline]
    pub fn moved(&self, moves: impl Fn(u32) -> bool) -> Option<[u32; 2]> {
        let [a, b] = self.bodies;
        match [moves(a), moves(b)] {
            _ if self.broken => None,
            [true, true] => Some([a, b]),
            [true, false] => Some([a, a]),
            [false, true] => Some([b, b]),
            [false, false] => None,
        }
    }

    #[inline]
    pub(super) fn end_tick(&mut self) {
        self.data.drives.iter_mut().for_each(|drive| drive.goal.target_speed = 0.0);
    }

    /// Whether both bodies are still where this has them.
    #[inline]
    pub fn has_bodies(&self, geometry: &Geometry<D>) -> bool {
        self.bodies.map(|body| geometry.serials.get(body as usize).copied())
            == self.serials.map(Some)
    }

    /// Wakes whichever of its bodies are still there.
    pub fn wake(&self, geometry: &Geometry<D>, motion: &mut Motion<D>) {
        for (body, serial) in self.bodies.map(|body| body as usize).into_iter().zip(self.serials) {
            if geometry.serials.get(body) == Some(&serial)
                && geometry.flags[body].has(Flags::DYNAMIC)
            {
                motion.mark_written(body);
            }
        }
    }

    /// Whether it locks the anchors together along some axis.
    #[inline]
    pub fn holds_anchors(&self) -> bool {
        self.data.layout.locked & LINEAR != 0
    }

    /// Whether it does nothing but lock, or is a rope.
    #[inline]
    pub(super) fn is_passive(&self) -> bool {
        let is_rope = |drive: &DriveData| {
            drive.actuator.max_force == 0.0 && Quad::of(drive.spring) == Quad::ZERO
        };
        let driven = self.data.layout.driven;
        driven == 0 || driven == bit(DISTANCE) && self.data.drives.iter().all(is_rope)
    }

    /// Whether it is passive, whole and not slack, and so does no work.
    #[inline]
    pub(super) fn is_holding(&self) -> bool {
        let is_taut = self.data.layout.driven == 0 || self.warm_start.drives[0] != 0.0;
        self.is_passive() && is_taut && !self.broken
    }

    /// Whether a motor has somewhere to go, and so keeps the bodies awake.
    pub fn is_running(&self) -> bool {
        let (layout, position) = (self.data.layout, self.reaction.position);
        set_bits(layout.driven).zip(&self.data.drives).any(|(coordinate, drive)| {
            let (speed, goal) = (drive.actuator.speed, drive.goal);
            let end = if speed > 0.0 { goal.high } else { goal.low };
            // Only the joint's position is known. Along another axis, a limit may have been reached.
            let has_room = match layout.position == Some(coordinate as u8) {
                true => (end - position) * speed.signum() > STALLED,
                false => end.abs() == NO_LIMIT,
            };
            speed != 0.0 && drive.actuator.max_force > 0.0 && has_room
        })
    }

    /// Takes the mean force and torque of a pass, and breaks if they are too much.
    #[inline]
    pub fn record_mean(&mut self, force: D::Vector, torque: D::Angular) {
        (self.reaction.force, self.reaction.torque) = (force, torque);
        self.broken = self.is_breakable
            && (force.length() > self.def.break_force || torque.length() > self.def.break_torque);
    }

    /// From one body's centre of mass to its anchor, in its own frame.
    #[inline(always)]
    pub fn arm(&self, side: usize, geometry: &Geometry<D>) -> Quad {
        let (anchor, body) = (self.data.anchors[side], self.bodies[side] as usize);
        if !geometry.flags[body].has(Flags::OFF_CENTRE) {
            return anchor;
        }
        Quad::new(anchor.get::<D::Vector>() - geometry.properties[body].centre)
    }

    /// The angle from which the twist is counted on. A wheel that counted its turns would lose its
    /// precision, so they count only where they matter.
    #[inline]
    pub(super) fn last_twist(&self) -> f32 {
        let Some(drive) = self.data.drive(TWIST).filter(|drive| drive.counts_turns()) else {
            return self.data.lock_positions[TWIST];
        };
        let is_shown = self.data.layout.position == Some(TWIST as u8);
        let twist = if is_shown { self.reaction.position } else { drive.goal.target };
        clamp(twist, drive.goal.low, drive.goal.high)
    }
}
