//! The `[[joint]]` table.

use std::sync::Arc;

use hecs::{Entity, World};

use super::actuators::{
    AxesTable, DriveTable, MotorTable, Signed, SpringTable, Strength, range, refuse,
};
use super::builder::SceneBuilder;
use super::pairing::BodyPairs;
use crate::components::{Joint, Transform};
use crate::config::{At, Mistake, Numbers, TableText, bounded, set, table};
use crate::math::Coordinates;
use crate::shapes::Dim;
use crate::solver::{Anchors, JointDef, JointKind, Orientation};

bounded! {
    Swing(real f32) = 0.0, 180.0, "a number of degrees from 0 to 180";
}

table! {
    /// A joint, or one for each of many pairs.
    pub(super) struct JointTable {
        /// It need not be unique.
        name: Option<String>,
        kind: JointKindName,
        /// The names of the two bodies. Each must fit exactly one.
        bodies: Option<[String; 2]>,
        /// In place of bodies: a lattice, each body of which is joined to the next along each axis.
        neighbours: Option<String>,
        /// In place of bodies: two lattices. Each body of the first is joined to the nearest of the
        /// second.
        nearest: Option<[String; 2]>,
        /// In the world, as the scene starts. For a distance joint, that of the first body.
        anchor: Option<Numbers>,
        /// Where the second body is held, if that is elsewhere.
        second_anchor: Option<Numbers>,
        /// In the world: what a hinge turns about, a slider moves along, or a ball twists about.
        axis: Option<Numbers>,
        /// In the world: the joint's y, along which a wheel rides.
        up: Option<Numbers>,
        /// The least and the most travel of a slider, or length of a distance joint.
        limits: Option<[Signed; 2]>,
        /// The least and the most angle of a hinge, or twist of a ball.
        limits_degrees: Option<[Signed; 2]>,
        /// How far a ball joint's axis may swing.
        swing_limit_degrees: Option<Swing>,
        /// In place of that, an ellipse: how far it may swing about its up, and towards it.
        swing_limits_degrees: Option<[Swing; 2]>,
        /// The length of a rod, or the length or travel that a spring pulls to.
        rest: Option<Signed>,
        /// The angle that a spring pulls to.
        rest_degrees: Option<Signed>,
        motor: Option<MotorTable>,
        spring: Option<SpringTable>,
        drive: Option<DriveTable>,
        axes: Option<AxesTable>,
        /// The force beyond which the joint breaks.
        break_force: Option<Strength>,
        /// The torque beyond which the joint breaks.
        break_torque: Option<Strength>,
        /// Whether the two bodies collide with each other.
        collide: Option<bool>,
        /// Whether the joint acts.
        enabled: Option<bool>,
        /// The game's own data, kept on the entity.
        extra: Option<TableText>,
    }

    /// Which motions the joint leaves free.
    #[derive(Clone, Copy)]
    enum JointKindName {
        Fixed,
        Distance,
        Hinge,
        Slider,
        Ball,
        Wheel,
        General,
    }
}

impl JointTable {
    /// Every body must have been built.
    pub fn build<D: Dim>(self, scene: &mut SceneBuilder<D>) -> Result<(), Mistake> {
        let joint_def = self.joint_def::<D>()?;
        let limit = scene.settings().world.limit;
        let anchors = [
            point::<D>(&self.anchor, limit).at("anchor")?,
            point::<D>(&self.second_anchor, limit).at("second_anchor")?,
        ];
        let pairing = self.pairing(scene)?;
        scene.budget().keep(pairing.bytes() + size_of_val(&joint_def.axes[..]))?;
        let midway = self.bodies.is_none();
        let name = self.name.as_deref().unwrap_or("joint");
        let ids = scene.add_joints(name, self.extra, pairing.lattice_count())?;
        scene.defer(move |world, spawned| {
            for (id, [first, second]) in ids.clone().zip(pairing.iter()) {
                // A hook may have left any of them out, or given the joint itself.
                if let [Some(entity), Some(first), Some(second)] =
                    [id, first, second].map(|id| spawned[id])
                    && !world.satisfies::<&Joint<D>>(entity)
                {
                    let joint_def = JointDef { ends: [first, second], ..joint_def.clone() };
                    // Cannot fail: the entity has just been spawned.
                    let _ = world.insert_one(entity, placed(world, joint_def, anchors, midway));
                }
            }
        })
    }

    fn pairing<D: Dim>(&self, scene: &SceneBuilder<D>) -> Result<BodyPairs<D>, Mistake> {
        let (key, pairing) = match (&self.bodies, &self.neighbours, &self.nearest) {
            (Some(names), None, None) => return BodyPairs::one(names, scene).at("bodies"),
            (None, Some(name), None) => ("neighbours", BodyPairs::neighbours(name, scene)),
            (None, None, Some(names)) => ("nearest", BodyPairs::nearest(names, scene)),
            _ => return Err(Mistake::says("needs exactly one of bodies, neighbours and nearest")),
        };
        let is_anchored = [("anchor", &self.anchor), ("second_anchor", &self.second_anchor)];
        refuse(is_anchored.map(|(key, at)| (key, at.is_some())), "is for one pair of bodies only")?;
        let pairing = pairing.at(key)?;
        scene.check_room_for_joints(pairing.lattice_count().unwrap_or(0)).at(key)?;
        Ok(pairing)
    }

    /// All but the ends and the anchors.
    fn joint_def<D: Dim>(&self) -> Result<JointDef<D>, Mistake> {
        let kind = match self.kind {
            JointKindName::Fixed => JointKind::Fixed,
            JointKindName::Distance => JointKind::Distance,
            JointKindName::Hinge => JointKind::Hinge,
            JointKindName::Slider => JointKind::Slider,
            JointKindName::Wheel => JointKind::Wheel,
            JointKindName::General => JointKind::General,
            JointKindName::Ball if D::AXES == 3 => JointKind::Ball,
            JointKindName::Ball => return Err(Mistake::must_be("\"hinge\" in 2D").at("kind")),
        };
        self.check_keys::<D>(kind)?;
        let mut joint = JointDef::new(kind, [Entity::DANGLING; 2]);
        if let Some(axis) = &self.axis {
            let axis = axis.coordinates::<D::Vector>().at("axis")?.direction();
            let axis = axis.ok_or_else(|| Mistake::must_be("a direction, not zero").at("axis"))?;
            joint.axis = Orientation::World(axis);
        }
        if let Some(up) = &self.up {
            let up = up.coordinates::<D::Vector>().at("up")?.direction();
            joint.up = Some(up.ok_or_else(|| Mistake::must_be("a direction, not zero").at("up"))?);
        } else if kind == JointKind::Wheel {
            joint.up = Some(D::Vector::unit(1));
        }
        if joint.check_frames(0.0).is_err() {
            return Err(Mistake::must_be("a direction that crosses the axis").at("up"));
        }
        let least = if kind.is_distance() { 0.0 } else { f32::NEG_INFINITY };
        let lengths = range(self.limits, least).at("limits")?;
        let degrees = range(self.limits_degrees, least).at("limits_degrees")?;
        joint.limits = lengths.or(degrees.map(|both| both.map(f32::to_radians)));
        if self.rest.is_some_and(|rest| rest.0 < least) {
            return Err(Mistake::must_be("0 or more, as it is a length").at("rest"));
        }
        joint.rest = self.rest.map(f32::from).or(self.rest_degrees.map(|it| it.0.to_radians()));
        let swings = self.swing_limits_degrees.or(self.swing_limit_degrees.map(|it| [it; 2]));
        joint.swing_limits = swings.map(|both| both.map(|it| it.0.to_radians()));
        let drive = self.drive.as_ref().map(|it| it.build(kind.is_angular() == Some(true), least));
        joint.drive = drive.transpose().at("drive")?;
        set(&mut joint.axes, self.axes.as_ref().map(AxesTable::build::<D>).transpose().at("axes")?);
        joint.motor = self.motor.as_ref().map(MotorTable::build);
        joint.spring = self.spring.as_ref().map(SpringTable::build).transpose().at("spring")?;
        set(&mut joint.break_force, self.break_force);
        set(&mut joint.break_torque, self.break_torque);
        set(&mut joint.collide, self.collide);
        set(&mut joint.enabled, self.enabled);
        Ok(joint)
    }

    /// Refuses the keys that this kind of joint would ignore.
    fn check_keys<D: Dim>(&self, kind: JointKind) -> Result<(), Mistake> {
        let lengths = [("limits", self.limits.is_some()), ("rest", self.rest.is_some())];
        let angles = [
            ("limits_degrees", self.limits_degrees.is_some()),
            ("rest_degrees", self.rest_degrees.is_some()),
        ];
        let drives = [
            ("motor", self.motor.is_some()),
            ("spring", self.spring.is_some()),
            ("drive", self.drive.is_some()),
        ];
        let swings = [
            ("swing_limit_degrees", self.swing_limit_degrees.is_some()),
            ("swing_limits_degrees", self.swing_limits_degrees.is_some()),
        ];
        if !kind.swings() || D::AXES == 2 {
            refuse(swings, "is for a ball joint only, or a general one in 3D")?;
        } else if swings[0].1 {
            refuse([swings[1]], "is given with swing_limit_degrees; give only one")?;
        }
        match kind.is_angular() {
            None => refuse([&lengths[..], &angles, &drives].concat(), "is not for a fixed joint"),
            Some(false) => {
                refuse(angles, "is for a hinge or a ball; this joint takes limits and rest")
            }
            Some(true) => {
                refuse(lengths, "is a length; this joint takes limits_degrees and rest_degrees")
            }
        }
    }
}

fn point<D: Dim>(written: &Option<Numbers>, limit: f32) -> Result<Option<D::Vector>, Mistake> {
    match written.as_ref().map(Numbers::coordinates::<D::Vector>).transpose()? {
        Some(point) if point.numbers().any(|number| number.abs() > limit) => {
            let allowed = format!("within {limit} of the origin (world.limit)");
            Err(Mistake::must_be(allowed).assuming("limit"))
        }
        point => Ok(point),
    }
}

/// Sets a joint in its bodies as they were spawned, so that it is the same whenever it joins.
fn placed<D: Dim>(
    world: &World,
    mut joint_def: JointDef<D>,
    [anchor, second_anchor]: [Option<D::Vector>; 2],
    midway: bool,
) -> Joint<D> {
    let origin = |end| world.get::<&Transform<D>>(end).map(|it| *it).unwrap_or_default().pose();
    let origins = joint_def.ends.map(origin);
    let [first, second] = origins.map(|origin| origin.position);
    joint_def.anchors = Anchors::World(if joint_def.kind.is_distance() {
        [anchor.unwrap_or(first), second_anchor.unwrap_or(second)]
    } else {
        let anchor = anchor.unwrap_or(if midway { (first + second) * 0.5 } else { second });
        [anchor, second_anchor.unwrap_or(anchor)]
    });
    joint_def.place(origins);
    Joint { def: Arc::new(joint_def), reaction: Default::default() }
}
