//! From bones to bodies and joints.

use std::sync::Arc;

use hecs::{Entity, World};

use super::bone::{Bone, BoneJoint};
use super::doll::{Limb, Ragdoll};
use crate::bodies::{BadValue, BodyProperties, check_rotation};
use crate::components::{Collider, Joint, RigidBody, Transform, Velocity};
use crate::math::{Coordinates, Pose, max};
use crate::shapes::{Dim, separation};
use crate::solver::{JointKind, Motor, from_x};

/// In kilograms for each cubic metre. In 2D, a bone counts as being as deep as it is thick.
const DENSITY: f32 = 1000.0;
/// What a joint's strength is measured against, in metres a second squared.
const GRAVITY: f32 = 9.81;
/// The friction of a limp joint, as a strength. Without any, a heap would rock for ever.
const FRICTION: f32 = 0.03;

/// A list of bones that makes no ragdoll.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("bone {bone} is wrong: {problem}")]
#[non_exhaustive]
pub struct RagdollError {
    /// The bone's place in the list.
    pub bone: usize,
    problem: String,
}

/// A bone's body, in the model.
struct Part<D: Dim> {
    body: RigidBody,
    collider: Collider<D>,
    properties: BodyProperties<D>,
    pose: Pose<D>,
}

impl<D: Dim> Ragdoll<D> {
    /// Spawns a body for each bone, with the model's origin at `place`. Each but the first has the
    /// `Joint` to its parent. Bones that overlap in the model never collide.
    ///
    /// # Errors
    /// If a bone is wrong. Nothing has been spawned then.
    pub fn spawn(
        world: &mut World,
        bones: &[Bone<D>],
        place: Transform<D>,
    ) -> Result<Self, RagdollError> {
        let wrong = |bone: usize| {
            move |bad: BadValue| RagdollError {
                bone,
                problem: format!("{} {}", bad.field, bad.problem),
            }
        };
        if bones.is_empty() {
            return Err(RagdollError { bone: 0, problem: "there is none".into() });
        }
        let parts = bones.iter().enumerate().map(|(nth, bone)| bone.part(nth).map_err(wrong(nth)));
        let parts: Vec<Part<D>> = parts.collect::<Result<_, _>>()?;
        let joints =
            bones.iter().enumerate().map(|(nth, bone)| bone.joint(&parts, nth).map_err(wrong(nth)));
        let joints: Vec<_> = joints.collect::<Result<_, _>>()?;

        let mut limbs: Vec<_> = bones
            .iter()
            .map(|bone| Limb { body: Entity::DANGLING, parent: bone.parent, holding_torque: 0.0 })
            .collect();
        for (nth, part) in parts.iter().enumerate() {
            let centre = part.pose.point(part.properties.centre);
            for above in std::iter::successors(Some(nth), |&bone| bones[bone].parent) {
                let arm = max(
                    (centre - parts[above].pose.position).length(),
                    part.properties.inner_radius,
                );
                limbs[above].holding_torque += part.properties.mass * GRAVITY * arm;
            }
        }
        for (nth, (part, joint)) in parts.iter().zip(joints).enumerate() {
            let overlapped = (0..nth)
                .filter(|&other| bones[nth].parent != Some(other) && part.overlaps(&parts[other]));
            let ignored = overlapped
                .map(|other| limbs[other].body)
                .chain(part.collider.ignored().iter().copied());
            let collider = part.collider.clone().with_ignored(ignored);
            let transform = Transform::of(place.pose().pose(&part.pose));
            let body = world.spawn((transform, Velocity::<D>::ZERO, part.body.clone(), collider));
            limbs[nth].body = body;
            if let Some((mut joint, parent)) = joint.zip(bones[nth].parent) {
                joint.def_mut().ends = [limbs[parent].body, body];
                joint.set_motor(Motor::friction(FRICTION * limbs[nth].holding_torque));
                // Cannot fail: the entity has just been spawned.
                let _ = world.insert_one(body, joint);
            }
        }
        Ok(Self::of(limbs))
    }
}

impl<D: Dim> Bone<D> {
    fn part(&self, nth: usize) -> Result<Part<D>, BadValue> {
        if self.parent.map_or(nth > 0, |parent| parent >= nth) {
            let problem = format!(
                "is {:?}; the first bone has none, and each other an earlier one",
                self.parent
            );
            return Err(BadValue::new("parent", problem));
        }
        let pose = self.pose.pose();
        check_rotation::<D>("rotation", pose.rotation)?;
        let along = pose.local_point(self.tip);
        let Some(direction) = along.direction() else {
            return Err(BadValue::new(
                "tip",
                format!("is {:?}; it must be apart from the joint", self.tip),
            ));
        };
        let collider = self.collider.clone().unwrap_or_else(|| {
            let rotation =
                D::compose(from_x::<D>(direction), D::inverse(from_x::<D>(D::Vector::unit(1))));
            let depth = if D::AXES == 2 { 2.0 * self.radius } else { 1.0 };
            let capsule = Collider::capsule(self.radius, max(along.length(), 2.0 * self.radius));
            capsule
                .with_offset(Transform { position: along * 0.5, rotation })
                .with_density(DENSITY * depth)
        });
        let body = RigidBody::dynamic().with_mass(self.mass);
        let properties =
            BodyProperties::new(body.body_def, Arc::clone(&collider.collider_def), 1.0)?;
        Ok(Part { body, collider, properties, pose })
    }

    /// The joint to its parent, set in the two bones' frames. Its ends are yet to be given.
    fn joint(&self, parts: &[Part<D>], nth: usize) -> Result<Option<Joint<D>>, BadValue> {
        let Some(parent) = self.parent else { return Ok(None) };
        let stand_ins = [Entity::DANGLING, Entity::from_bits(1 << 32).unwrap_or(Entity::DANGLING)];
        let hinge = Joint::new(JointKind::Hinge, stand_ins[0], stand_ins[1]);
        let joint = match self.joint {
            BoneJoint::Hinge { axis, limits: [low, high] } if D::AXES == 3 => {
                hinge.with_axis(D::Vector::from_fn(|nth| axis.axis(nth))).with_limits(low, high)
            }
            BoneJoint::Hinge { axis, limits: [low, high] } if axis.axis(0) < 0.0 => {
                hinge.with_limits(-high, -low)
            }
            BoneJoint::Hinge { limits: [low, high], .. } => hinge.with_limits(low, high),
            BoneJoint::Socket { swing: [_, swing], .. } if D::AXES == 2 => {
                hinge.with_limits(-swing, swing)
            }
            BoneJoint::Socket { swing, up, twist: [low, high] } => {
                let mut ball =
                    hinge.with_axis(self.tip - self.pose.position).with_limits(low, high);
                let def = ball.def_mut();
                (def.kind, def.swing_limits, def.up) = (JointKind::Ball, Some(swing), up);
                ball
            }
        };
        let mut joint = joint.at(self.pose.position);
        joint.def.check(0.0)?;
        joint.def_mut().place([parts[parent].pose, parts[nth].pose]);
        Ok(Some(joint))
    }
}

impl<D: Dim> Part<D> {
    fn overlaps(&self, other: &Self) -> bool {
        self.properties.parts().iter().any(|ours| {
            let meets = |theirs: &crate::bodies::Part<D>| {
                separation(ours.placed(&self.pose), theirs.placed(&other.pose), 0.0).is_some()
            };
            other.properties.parts().iter().any(meets)
        })
    }
}
