//! Posing a ragdoll, and reading its pose.

use std::marker::PhantomData;

use hecs::{Entity, World};
use serde::{Deserialize, Serialize};

use crate::bodies::BodyKind;
use crate::components::{Joint, RenderTransform, RigidBody, Transform, Velocity};
use crate::shapes::Dim;

/// The bodies of a ragdoll. It starts limp.
///
/// This is only a list of entities, to keep anywhere. A pose is a `Transform` in the world for each
/// bone, in the order of the bones. A bone whose body or joint has gone is passed over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Ragdoll<D: Dim> {
    limbs: Vec<Limb>,
    #[serde(skip)]
    dimension: PhantomData<D>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Limb {
    pub body: Entity,
    pub parent: Option<usize>,
    /// What it takes to hold this bone, and all beyond it, out level.
    pub holding_torque: f32,
}

impl<D: Dim> Ragdoll<D> {
    pub(super) fn of(limbs: Vec<Limb>) -> Self {
        Self { limbs, dimension: PhantomData }
    }

    /// The body of each bone.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = Entity> + '_ {
        self.limbs.iter().map(|limb| limb.body)
    }

    /// The body of one bone.
    ///
    /// # Panics
    /// If there is no such bone.
    pub fn body(&self, bone: usize) -> Entity {
        self.limbs[bone].body
    }

    /// Drives each joint to how its two bones stand in `pose`, by the end of the next tick.
    ///
    /// At a `strength` of 1, a joint can just hold all beyond it out level, under 9.81 world units a
    /// second squared. Nothing moves the first bone, unless the game has made it kinematic: then it
    /// follows too.
    ///
    /// # Panics
    /// If `pose` is not as long as the bones.
    pub fn follow(&self, world: &World, pose: &[Transform<D>], strength: f32) {
        self.follow_with(world, pose, |_| strength);
    }

    /// [`Self::follow`], with a strength for each bone. At 0 that bone's joint is limp.
    pub fn follow_with(
        &self,
        world: &World,
        pose: &[Transform<D>],
        strength: impl Fn(usize) -> f32,
    ) {
        self.check(pose);
        for (bone, limb) in self.limbs.iter().enumerate() {
            if let Some(parent) = limb.parent.and_then(|parent| pose.get(parent))
                && let Ok(mut joint) = world.get::<&mut Joint<D>>(limb.body)
                && let Some([first, second]) = joint.local_frames()
            {
                let from = D::compose(parent.rotation, first.rotation);
                let target =
                    D::compose(D::inverse(from), D::compose(pose[bone].rotation, second.rotation));
                match strength(bone) {
                    0.0 => joint.clear_targets(),
                    strength => joint.set_target_rotation(target, strength * limb.holding_torque),
                }
            } else if world
                .get::<&RigidBody>(limb.body)
                .is_ok_and(|body| body.kind() == BodyKind::Kinematic)
                && let Ok(mut transform) = world.get::<&mut Transform<D>>(limb.body)
            {
                *transform = pose[bone];
            }
        }
    }

    /// Stops following.
    pub fn go_limp(&self, world: &World) {
        for mut joint in self.bodies().filter_map(|body| world.get::<&mut Joint<D>>(body).ok()) {
            joint.clear_targets();
        }
    }

    /// Teleports each bone, and gives it a velocity: for when an animated character turns into this.
    ///
    /// # Panics
    /// If `pose` is not as long as the bones.
    pub fn set_pose(&self, world: &World, pose: &[Transform<D>], velocity: D::Vector) {
        self.check(pose);
        for (body, &pose) in self.bodies().zip(pose) {
            if let Ok(mut transform) = world.get::<&mut Transform<D>>(body) {
                *transform = pose;
            }
            if let Ok(mut own) = world.get::<&mut Velocity<D>>(body) {
                *own = Velocity::from_linear(velocity);
            }
        }
    }

    /// Its pose as of the last tick. A bone that has gone is at the origin.
    pub fn pose<'a>(
        &'a self,
        world: &'a World,
    ) -> impl ExactSizeIterator<Item = Transform<D>> + 'a {
        self.bodies().map(|body| world.get::<&Transform<D>>(body).map(|it| *it).unwrap_or_default())
    }

    /// Its pose to draw: blended between the last two ticks, if `time.interpolate` is on.
    pub fn render_pose<'a>(
        &'a self,
        world: &'a World,
    ) -> impl ExactSizeIterator<Item = Transform<D>> + 'a {
        let blended = |(body, pose)| world.get::<&RenderTransform<D>>(body).map_or(pose, |it| **it);
        self.bodies().zip(self.pose(world)).map(blended)
    }

    /// Despawns the bodies that are left, and so their joints.
    pub fn despawn(self, world: &mut World) {
        self.bodies().for_each(|body| _ = world.despawn(body));
    }

    #[track_caller]
    fn check(&self, pose: &[Transform<D>]) {
        assert_eq!(pose.len(), self.limbs.len(), "a pose needs one Transform for each bone");
    }
}
