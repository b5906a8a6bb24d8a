//! What level of detail remembers: who is frozen, and who is in a long step.

use super::encoding::{Encode, record};
use super::slot::is_sane;
use super::{Corrupt, Restoring, Saving, Section, Stored, ValidationContext, require};
use crate::bodies::{BodyKind, BodySet, Geometry, LongStep, Motion, StepParams};
use crate::map::Map;
use crate::shapes::Dim;

#[derive(Clone, Copy, Debug)]
pub struct SavedLongStep<D: Dim> {
    pub body: u32,
    /// How many passes it spans, and how many of them are still to come.
    pub span: u32,
    pub lead: u32,
    /// How far the whole of it moved and turned the body.
    pub shift: D::Vector,
    pub turn: D::Angular,
}

#[derive(Clone, Debug, Default)]
pub struct Detail<D: Dim> {
    pub frozen: Vec<u32>,
    pub long_steps: Vec<SavedLongStep<D>>,
    /// The bodies that may take no long step for now.
    pub barred: Vec<u32>,
}

impl<D: Dim> Section for Detail<D> {
    fn save(&mut self, from: &Saving) {
        let (geometry, motion) = (from.get::<Geometry<D>>(), from.get::<Motion<D>>());
        self.frozen.clear();
        self.frozen.extend(geometry.frozen.iter().map(|body| body as u32));
        self.barred.clear();
        self.barred.extend(geometry.long_steps.with(|word| word.barred).map(|body| body as u32));
        self.long_steps.clear();
        self.long_steps.extend(geometry.long_steps.bodies().map(|body| {
            let LongStep { span, lead } = geometry.long_steps.get(body);
            let (shift, turn) =
                (motion.delta_position[body].get(), motion.delta_rotation[body].get());
            SavedLongStep { body: body as u32, span, lead, shift, turn }
        }));
    }

    fn restore(&self, to: &mut Restoring) {
        let (mut geometry, mut motion) = (to.get::<Geometry<D>>(), to.get::<Motion<D>>());
        geometry.frozen.clear();
        for body in self.frozen.iter().map(|&body| body as usize) {
            geometry.frozen.set(body, true);
            motion.clear_accelerations(body);
        }
        let (moved, mut map) = (&mut to.get::<BodySet<D>>().changes.moved, to.get::<Map<D>>());
        map.refile_sleepers(moved, &geometry);

        geometry.long_steps.words.clear();
        self.barred.iter().for_each(|&body| geometry.long_steps.bar(body as usize));
        for &SavedLongStep { body, span, lead, shift, turn } in &self.long_steps {
            geometry.long_steps.set(body as usize, LongStep { span, lead });
            motion.delta_position[body as usize].set(shift);
            motion.delta_rotation[body as usize].set(turn);
            // Export keeps a copy of its way.
            motion.unexported.set(body as usize, true);
        }
        // Other bodies were ahead of time when the grids were made.
        if !(self.long_steps.is_empty() && map.earlier.is_empty()) {
            map.rebuild(moved, &geometry, &motion, &to.get::<StepParams>(), to.resources.pool());
        }
    }
}

impl<D: Dim> Stored for Detail<D> {
    fn validate(&mut self, context: &mut ValidationContext) -> Result<(), Corrupt> {
        self.barred.iter().try_for_each(|&body| context.check_settled(body))?;
        for &index in &self.frozen {
            let body = context.body(index)?;
            require(body.kind == BodyKind::Dynamic && !body.awake, "a frozen body is not asleep")?;
        }
        self.long_steps.iter().try_for_each(|step| {
            context.check_settled(step.body)?;
            let body = context.body(step.body)?;
            let possible = body.kind == BodyKind::Dynamic
                && body.awake
                && matches!(step.span, 2 | 4)
                && step.lead < step.span
                && (body.doomed || is_sane(step.shift) && is_sane(step.turn));
            require(possible, "a body is in a long step that it cannot be in")
        })
    }
}

record!(Detail<D: Dim> { frozen, long_steps, barred });
record!(SavedLongStep<D: Dim> { body, span, lead, shift, turn });
