//! `serde` for the public [`Joint`].
//!
//! A joint that 0.1.0 could hold is written as 0.1.0 wrote it. A format without field names has no
//! room for more fields, so all that has come since goes into one more variant of the kind.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::stored_entity::StoredEntity;
use crate::components::Joint;
use crate::shapes::Dim;
use crate::solver::{
    Anchors, AxisMode, Drive, JointAxis, JointDef, JointKind, JointReaction, Motor, Orientation,
    Spring,
};

#[derive(Serialize, Deserialize)]
#[serde(bound = "", rename = "Joint")]
struct StoredJoint<D: Dim> {
    description: Description<D>,
    reading: Reading<D>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Description<D: Dim> {
    kind: StoredKind<D>,
    ends: [StoredEntity; 2],
    anchors: StoredAnchors<D>,
    bearing: Bearing<D>,
    rest: Option<f32>,
    limits: Option<[f32; 2]>,
    swing_limit: Option<f32>,
    motor: Option<Motor>,
    spring: Option<Spring>,
    break_force: f32,
    break_torque: f32,
    collide: bool,
    enabled: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Reading<D: Dim> {
    force: D::Vector,
    torque: D::Angular,
    position: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "", rename = "JointKind")]
enum StoredKind<D: Dim> {
    Fixed,
    Distance,
    Hinge,
    Slider,
    Ball,
    Extended(Extension<D>),
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Extension<D: Dim> {
    kind: JointKind,
    up: Option<D::Vector>,
    /// Where it differs from `swing_limit`, which is about y.
    swing_limit_z: Option<f32>,
    drive: Option<Drive>,
    axes: Vec<(JointAxis, AxisMode)>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "", rename = "Anchors")]
enum StoredAnchors<D: Dim> {
    Default,
    World([D::Vector; 2]),
    Local([D::Vector; 2]),
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
enum Bearing<D: Dim> {
    Default,
    World(D::Vector),
    Local([D::Rotation; 2]),
}

impl<D: Dim> Serialize for Joint<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let JointDef {
            kind,
            ends,
            anchors,
            axis,
            up,
            rest,
            limits,
            swing_limits,
            motor,
            spring,
            drive,
            axes,
            break_force,
            break_torque,
            collide,
            enabled,
        } = JointDef::clone(&self.def);
        let swing_limit_z =
            swing_limits.filter(|[y, z]| y.to_bits() != z.to_bits()).map(|[_, z]| z);
        let is_plain =
            up.is_none() && swing_limit_z.is_none() && drive.is_none() && axes.is_empty();
        let description = Description::<D> {
            kind: match kind {
                JointKind::Fixed if is_plain => StoredKind::Fixed,
                JointKind::Distance if is_plain => StoredKind::Distance,
                JointKind::Hinge if is_plain => StoredKind::Hinge,
                JointKind::Slider if is_plain => StoredKind::Slider,
                JointKind::Ball if is_plain => StoredKind::Ball,
                kind => StoredKind::Extended(Extension { kind, up, swing_limit_z, drive, axes }),
            },
            ends: ends.map(Into::into),
            anchors: match anchors {
                Anchors::Default => StoredAnchors::Default,
                Anchors::World(points) => StoredAnchors::World(points),
                Anchors::Local(points) => StoredAnchors::Local(points),
            },
            bearing: match axis {
                Orientation::Default => Bearing::Default,
                Orientation::World(axis) => Bearing::World(axis),
                Orientation::Local(frames) => Bearing::Local(frames),
            },
            swing_limit: swing_limits.map(|[y, _]| y),
            rest,
            limits,
            motor,
            spring,
            break_force,
            break_torque,
            collide,
            enabled,
        };
        let JointReaction { force, torque, position } = self.reaction;
        StoredJoint { description, reading: Reading { force, torque, position } }
            .serialize(serializer)
    }
}

impl<'de, D: Dim> Deserialize<'de> for Joint<D> {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        let StoredJoint::<D> { description, reading } = StoredJoint::deserialize(deserializer)?;
        let Description {
            kind,
            ends,
            anchors,
            bearing,
            rest,
            limits,
            swing_limit,
            motor,
            spring,
            break_force,
            break_torque,
            collide,
            enabled,
        } = description;
        let plain =
            |kind| Extension { kind, up: None, swing_limit_z: None, drive: None, axes: Vec::new() };
        let Extension { kind, up, swing_limit_z, drive, axes } = match kind {
            StoredKind::Fixed => plain(JointKind::Fixed),
            StoredKind::Distance => plain(JointKind::Distance),
            StoredKind::Hinge => plain(JointKind::Hinge),
            StoredKind::Slider => plain(JointKind::Slider),
            StoredKind::Ball => plain(JointKind::Ball),
            StoredKind::Extended(extension) => extension,
        };
        let def = JointDef {
            ends: ends.map(Into::into),
            anchors: match anchors {
                StoredAnchors::Default => Anchors::Default,
                StoredAnchors::World(points) => Anchors::World(points),
                StoredAnchors::Local(points) => Anchors::Local(points),
            },
            axis: match bearing {
                Bearing::Default => Orientation::Default,
                Bearing::World(axis) => Orientation::World(axis),
                Bearing::Local(frames) => Orientation::Local(frames),
            },
            swing_limits: swing_limit.map(|y| [y, swing_limit_z.unwrap_or(y)]),
            kind,
            up,
            rest,
            limits,
            motor,
            spring,
            drive,
            axes,
            break_force,
            break_torque,
            collide,
            enabled,
        };
        let Reading { force, torque, position } = reading;
        Ok(Self { def: Arc::new(def), reaction: JointReaction { force, torque, position } })
    }
}
