//! Describes a scene's joints.

use std::collections::HashMap;

use protocol::Result;
use scree_physics::generic::Joint;
use scree_physics::hecs::{Entity, World};
use scree_physics::{JointAxis, JointKind, Name, SceneId};

use crate::space::InSpace;

/// In the order of the file. `bodies` are those of the layout.
pub fn describe<D: InSpace>(world: &World, bodies: &[Entity]) -> Result<Vec<protocol::Joint>> {
    let places: HashMap<Entity, usize> = bodies.iter().copied().zip(0..).collect();
    let mut query = world.query::<(&SceneId, &Name, &Joint<D>)>();
    let mut joints: Vec<_> = query.iter().collect();
    joints.sort_by_key(|(id, ..)| **id);
    let describe = |(_, name, joint): (_, &Name, &Joint<D>)| {
        plain(joint, &places).ok_or_else(|| {
            format!("\"{name}\" is more than a plain fixed, hinge or ball joint between two bodies")
                .into()
        })
    };
    joints.into_iter().map(describe).collect()
}

fn plain<D: InSpace>(joint: &Joint<D>, places: &HashMap<Entity, usize>) -> Option<protocol::Joint> {
    let [first, second] = joint.ends();
    let (kind, bare) = match joint.kind() {
        JointKind::Fixed => (protocol::JointKind::Fixed, Joint::fixed(first, second)),
        JointKind::Hinge => (protocol::JointKind::Hinge, Joint::hinge(first, second)),
        JointKind::Ball => (protocol::JointKind::Ball, D::ball_joint(first, second)),
        _ => return None,
    };
    let is_free = joint.limits().is_none()
        && joint.motor().is_none()
        && joint.spring().is_none()
        && joint.drive().is_none()
        && JointAxis::ALL.iter().all(|&axis| joint.axis_mode(axis) == bare.axis_mode(axis))
        && !D::limits_swing(joint);
    let lasts = joint.break_force().min(joint.break_torque()) == f32::INFINITY;
    let is_plain = is_free && lasts && joint.enabled() && !joint.collide();
    let frames = joint.local_frames().filter(|_| is_plain)?;
    Some(protocol::Joint {
        kind,
        bodies: [*places.get(&first)?, *places.get(&second)?],
        anchors: frames.map(|frame| D::lift(frame.position)),
        rotations: frames.map(|frame| D::lift_rotation(frame.rotation)),
    })
}
