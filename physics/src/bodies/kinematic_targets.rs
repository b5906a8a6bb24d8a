//! Kinematic bodies that are given a pose to reach.

use super::{Geometry, Motion};
use crate::math::Pose;
use crate::shapes::Dim;

impl<D: Dim> Motion<D> {
    /// Gives a kinematic body the pose of its centre to reach in the next tick.
    pub fn set_target(&mut self, body: usize, pose: Pose<D>) {
        self.targets.resize(self.linear.len(), Pose::IDENTITY);
        self.targets[body] = pose;
        self.targeted.set(body, true);
    }

    /// Gives each body with a target the velocity that takes it there in `seconds`, and stops
    /// those that had one in the last tick and have none now.
    pub fn drive_to_targets(&mut self, geometry: &Geometry<D>, seconds: f32) {
        if self.targets.is_empty() {
            return;
        }
        for body in self.target_driven.iter() {
            self.linear[body] = Default::default();
            self.angular[body] = Default::default();
        }
        for body in self.targeted.iter() {
            let (from, to) = (geometry.pose(body), self.targets[body]);
            self.linear[body].velocity.set((to.position - from.position) / seconds);
            self.angular[body].velocity.set(D::turn_between(from.rotation, to.rotation) / seconds);
        }
        self.target_driven.clone_from(&self.targeted);
    }

    /// Puts each body with a target exactly on it, which rounding would miss.
    pub fn reach_targets(&mut self, geometry: &mut Geometry<D>) {
        if self.targets.is_empty() {
            return;
        }
        self.targeted.iter().for_each(|body| geometry.set_pose(body, self.targets[body]));
        self.targeted.clear();
    }
}
