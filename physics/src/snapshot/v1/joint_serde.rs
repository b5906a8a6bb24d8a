//! `serde` for the public [`Joint`], in the layout that games have stored it in since 0.1.0.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::convert::FromV1;
use super::types;
use crate::components::Joint;
use crate::shapes::Dim;
use crate::solver::{Anchors, JointAxis, JointDef, JointKind, JointReaction, Motor, Spring};

impl<'de, D: Dim> Deserialize<'de> for Joint<D> {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        Self::from_v1(types::Joint::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl<D: Dim> Serialize for Joint<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let JointReaction { force, torque, position } = self.reaction;
        let reading = types::Reading { force, torque, position };
        types::Joint { description: stored(&self.def), reading }.serialize(serializer)
    }
}

fn stored<D: Dim>(joint: &JointDef<D>) -> types::Description<D> {
    types::Description {
        kind: match joint.kind {
            JointKind::Fixed => types::JointKind::Fixed,
            JointKind::Distance => types::JointKind::Distance,
            JointKind::Hinge => types::JointKind::Hinge,
            JointKind::Slider => types::JointKind::Slider,
            JointKind::Ball => types::JointKind::Ball,
        },
        ends: joint.ends.map(Into::into),
        anchors: match joint.anchors {
            Anchors::Default => types::Anchors::Default,
            Anchors::World(points) => types::Anchors::World(points),
            Anchors::Local(points) => types::Anchors::Local(points),
        },
        bearing: match joint.axis {
            JointAxis::Default => types::Bearing::Default,
            JointAxis::World(axis) => types::Bearing::World(axis),
            JointAxis::Local(frames) => types::Bearing::Local(frames),
        },
        rest: joint.rest,
        limits: joint.limits,
        swing_limit: joint.swing_limit,
        motor: joint.motor.map(|Motor { speed, max_force }| types::Motor { speed, max_force }),
        spring: joint.spring.map(|spring| match spring {
            Spring::Tuned { frequency, damping_ratio } => {
                types::Spring::Tuned { frequency, damping_ratio }
            }
            Spring::Linear { stiffness, damping } => types::Spring::Linear { stiffness, damping },
        }),
        break_force: joint.break_force,
        break_torque: joint.break_torque,
        collide: joint.collide,
        enabled: joint.enabled,
    }
}
