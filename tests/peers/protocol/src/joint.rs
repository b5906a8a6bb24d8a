//! A joint with no limit, motor or spring.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::State;

/// Holds a point of one body to a point of another. The two do not collide.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Joint {
    pub kind: JointKind,
    /// In the layout's order.
    pub bodies: [usize; 2],
    /// In the frame of each.
    pub anchors: [Vec3; 2],
    /// How the joint's own frame is turned in each. A hinge in 3D turns about its x.
    pub rotations: [Quat; 2],
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum JointKind {
    Fixed,
    Hinge,
    Ball,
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
    let (anchors, rotations) = ([Vec3::X, Vec3::Y * 3.0], [Quat::IDENTITY; 2]);
    let joint = Joint { kind: JointKind::Ball, bodies: [0, 1], anchors, rotations };
    let turned = State::flat([5.0, 0.0], std::f32::consts::FRAC_PI_2, [0.0; 2], 0.0);
    assert!((joint.stretch(&[State::default(), turned]) - 0.25).abs() < 1e-6);
}
