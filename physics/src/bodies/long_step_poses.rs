//! Where a body is on the way through a long step, whose end it has already reached.

use super::{BodyView, BodyViewMut, Flags};
use crate::math::{Coordinates, Pose};
use crate::shapes::Dim;

/// The move of a long step.
#[derive(Clone, Copy, Debug)]
pub struct LongMove<D: Dim> {
    /// The pose of the centre of mass at the end. In two halves, since a whole one is padded.
    position: D::Vector,
    rotation: D::Rotation,
    /// In each pass.
    shift: D::Vector,
    turn: D::Angular,
    /// See [`Flags::OFF_CENTRE`].
    pub off_centre: bool,
}

impl<D: Dim> LongMove<D> {
    pub const NONE: Self = Self {
        position: D::Vector::ZERO,
        rotation: D::NO_ROTATION,
        off_centre: false,
        shift: D::Vector::ZERO,
        turn: D::Angular::ZERO,
    };

    /// The pose so many `passes` before the end, on the chord of the move.
    #[inline(always)]
    pub fn before_the_end(&self, passes: f32) -> Pose<D> {
        let mut pose =
            Pose::<D> { position: self.position - self.shift * passes, rotation: self.rotation };
        if self.turn != D::Angular::ZERO {
            pose.rotation = D::turned(pose.rotation, self.turn * -passes);
        }
        pose
    }
}

impl<D: Dim> BodyView<'_, D> {
    /// Of a body that has a long step.
    #[inline(always)]
    pub fn long_move(self, body: usize) -> LongMove<D> {
        let Self { geometry, motion } = self;
        let share = if geometry.long_steps.span(body) == 4 { 0.25 } else { 0.5 };
        LongMove {
            position: geometry.centre(body),
            rotation: geometry.rotations[body],
            off_centre: geometry.flags[body].has(Flags::OFF_CENTRE),
            shift: motion.delta_position[body].get::<D::Vector>() * share,
            turn: motion.delta_rotation[body].get::<D::Angular>() * share,
        }
    }

    /// Where a body that has a long step should be by now, between two passes.
    #[inline(always)]
    pub fn on_time(self, body: usize) -> Pose<D> {
        self.long_move(body).before_the_end(self.geometry.long_steps.get(body).lead as f32)
    }

    /// Where to draw it, once `blend` of the last tick is over.
    #[inline(always)]
    pub fn drawn_in_long_step(self, body: usize, blend: f32) -> Pose<D> {
        let geometry = self.geometry;
        match geometry.previous.get(body).filter(|_| geometry.blending.contains(body)) {
            Some(from) => from.blended(self.on_time(body), blend),
            None => self
                .long_move(body)
                .before_the_end(geometry.long_steps.get(body).lead as f32 + (1.0 - blend)),
        }
    }
}

impl<D: Dim> BodyViewMut<'_, D> {
    /// Notes where each body with a long step is drawn as a tick starts. Only a tick of exactly one
    /// pass can do without: it lies wholly within the step.
    pub fn blend_from_long_steps(&mut self) {
        let mut previous = std::mem::take(&mut self.geometry.previous);
        let mut blending = std::mem::take(&mut self.geometry.blending);
        for body in self.geometry.long_steps.bodies() {
            if let Some(previous) = previous.get_mut(body) {
                *previous = self.read().on_time(body);
                blending.set(body, true);
            }
        }
        (self.geometry.previous, self.geometry.blending) = (previous, blending);
    }
}
