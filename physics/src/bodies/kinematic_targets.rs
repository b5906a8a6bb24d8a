//! Kinematic bodies that are given a pose to reach.

use super::{BodyViewMut, Motion};
use crate::math::Pose;
use crate::shapes::Dim;

impl<D: Dim> Motion<D> {
    /// Gives a kinematic body the pose of its centre to reach in the next tick.
    pub fn set_target(&mut self, body: usize, pose: Pose<D>) {
        self.targets.resize(self.linear.len(), Pose::IDENTITY);
        self.targets[body] = pose;
        self.targeted.set(body, true);
    }
}

impl<D: Dim> BodyViewMut<'_, D> {
    /// Gives each body with a target the velocity that takes it there in `seconds`, and stops
    /// those that had one in the last tick and have none now.
    pub fn drive_to_targets(&mut self, seconds: f32) {
        let Self { geometry, motion } = self;
        if motion.targets.is_empty() {
            return;
        }
        for body in motion.target_driven.iter() {
            motion.linear[body] = Default::default();
            motion.angular[body] = Default::default();
        }
        for body in motion.targeted.iter() {
            let (from, to) = (geometry.pose(body), motion.targets[body]);
            motion.linear[body].velocity.set((to.position - from.position) / seconds);
            motion.angular[body]
                .velocity
                .set(D::turn_between(from.rotation, to.rotation) / seconds);
        }
        let targeted = std::mem::take(&mut motion.targeted);
        targeted.iter().for_each(|body| motion.unpark(geometry, body));
        motion.target_driven.clone_from(&targeted);
        motion.targeted = targeted;
    }

    /// Puts each body with a target exactly on it, which rounding would miss.
    pub fn reach_targets(&mut self) {
        let Self { geometry, motion } = self;
        if motion.targets.is_empty() {
            return;
        }
        motion.targeted.iter().for_each(|body| geometry.set_pose(body, motion.targets[body]));
        motion.targeted.clear();
    }
}
