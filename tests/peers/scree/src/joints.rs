//! Describes a scene's joints.

use std::collections::HashMap;

use protocol::Result;
use scree_physics::generic::Joint;
use scree_physics::hecs::{Entity, World};
use scree_physics::{AxisMode, JointAxis, JointKind, Name, SceneId};

use crate::InSpace;

/// In the order of the file. `bodies` are those of the layout.
pub fn describe<D: InSpace>(world: &World, bodies: &[Entity]) -> Result<Vec<protocol::Joint>> {
    let places: HashMap<Entity, usize> = bodies.iter().copied().zip(0..).collect();
    let mut query = world.query::<(&SceneId, &Name, &Joint<D>)>();
    let mut joints: Vec<_> = query.iter().collect();
    joints.sort_by_key(|(id, ..)| **id);
    let describe = |(_, name, joint): (_, &Name, &Joint<D>)| {
        plain(joint, &places).ok_or_else(|| {
            format!("\"{name}\" is more than a plain ball joint between two bodies").into()
        })
    };
    joints.into_iter().map(describe).collect()
}

fn plain<D: InSpace>(joint: &Joint<D>, places: &HashMap<Entity, usize>) -> Option<protocol::Joint> {
    let is_free = joint.limits().is_none()
        && joint.motor().is_none()
        && joint.spring().is_none()
        && JointAxis::ALL[..3].iter().all(|&axis| joint.axis_mode(axis) == AxisMode::LOCKED)
        && JointAxis::ALL[3..].iter().all(|&axis| joint.axis_mode(axis) == AxisMode::FREE)
        && !D::limits_swing(joint);
    let lasts = joint.break_force().min(joint.break_torque()) == f32::INFINITY;
    let is_plain = is_free && lasts && joint.enabled() && !joint.collide();
    let [first, second] = joint.ends().map(|end| places.get(&end).copied());
    let described =
        protocol::Joint { bodies: [first?, second?], anchors: joint.local_anchors()?.map(D::lift) };
    (is_plain && joint.kind() == JointKind::Ball).then_some(described)
}
