//! A ball joint.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::State;

/// Holds a point of one body to a point of another. The two do not collide.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Joint {
    /// In the layout's order.
    pub bodies: [usize; 2],
    /// In the frame of each.
    pub anchors: [Vec3; 2],
}

impl Joint {
    /// The gap between the anchors, over the length of both arms.
    pub fn stretch(&self, states: &[State]) -> f32 {
        let [a, b] = [0, 1].map(|side| {
            let State { position, rotation, .. } = states[self.bodies[side]];
            position + rotation * self.anchors[side]
        });
        a.distance(b) / (self.anchors[0].length() + self.anchors[1].length())
    }
}

#[test]
fn stretch_is_the_gap_over_the_arms() {
    let joint = Joint { bodies: [0, 1], anchors: [Vec3::X, Vec3::Y * 3.0] };
    let turned = State::flat([5.0, 0.0], std::f32::consts::FRAC_PI_2, [0.0; 2], 0.0);
    assert!((joint.stretch(&[State::default(), turned]) - 0.25).abs() < 1e-6);
}
