//! What the solver and sleep remember of single bodies. Few bodies have any of it.

use super::encoding::{Encode, record};
use super::slot::is_sane;
use super::{Corrupt, Restoring, Saving, Section, Stored, ValidationContext, require};
use crate::bodies::{Geometry, Motion, Refinement};
use crate::math::Xyz;
use crate::shapes::Dim;
use crate::sleep::{Islands, RestSample};

#[derive(Clone, Copy, Debug)]
pub struct SavedRestSample<D: Dim> {
    pub body: u32,
    pub velocity: D::Vector,
    pub change: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Settling<D: Dim> {
    /// One for each body, or none.
    pub refinements: Vec<u8>,
    pub easing: Vec<u32>,
    /// Of the awake bodies whose timers run.
    pub samples: Vec<SavedRestSample<D>>,
}

impl<D: Dim> Section for Settling<D> {
    fn save(&mut self, from: &Saving) {
        let (geometry, motion, islands) =
            (from.get::<Geometry<D>>(), from.get::<Motion<D>>(), from.get::<Islands>());
        self.refinements.clear();
        self.refinements.extend(motion.refinements.iter().map(|refinement| refinement.0));
        self.easing.clear();
        self.easing.extend(motion.easing.iter().map(|body| body as u32));
        self.samples.clear();
        let resting = geometry.awake.iter().take_while(|&body| body < islands.samples.len());
        let is_timed =
            |&body: &usize| motion.sleep_time[body] > 0.0 && geometry.is_awake_dynamic(body as u32);
        self.samples.extend(resting.filter(is_timed).map(|body| {
            let RestSample { velocity, change } = islands.samples[body];
            SavedRestSample { body: body as u32, velocity: velocity.get(), change }
        }));
    }

    fn restore(&self, to: &mut Restoring) {
        let (mut motion, mut islands) = (to.get::<Motion<D>>(), to.get::<Islands>());
        motion.refinements.clear();
        motion.refinements.extend(self.refinements.iter().map(|&bits| Refinement(bits)));
        motion.easing.clear();
        self.easing.iter().for_each(|&body| motion.easing.set(body as usize, true));
        islands.samples.clear();
        islands.samples.resize(
            if self.samples.is_empty() { 0 } else { motion.linear.len() },
            RestSample::default(),
        );
        for &SavedRestSample { body, velocity, change } in &self.samples {
            islands.samples[body as usize] = RestSample { velocity: Xyz::new(velocity), change };
        }
    }
}

impl<D: Dim> Stored for Settling<D> {
    fn validate(&mut self, context: &mut ValidationContext) -> Result<(), Corrupt> {
        let fits = self.refinements.is_empty() || self.refinements.len() == context.bodies.len();
        require(fits, "the levels of refinement are not one for each body")?;
        self.easing.iter().try_for_each(|&body| context.check_settled(body))?;
        self.samples.iter().try_for_each(|sample| {
            context.check_settled(sample.body)?;
            require(
                is_sane(sample.velocity) && is_sane(sample.change),
                "a velocity is not a number",
            )
        })
    }
}

record!(Settling<D: Dim> { refinements, easing, samples });
record!(SavedRestSample<D: Dim> { body, velocity, change });
