//! Joints, from format 1.

use super::convert::{FromV1, fields, variants, with};
use super::types;
use crate::components::Joint;
use crate::math::Xyz;
use crate::shapes::Dim;
use crate::snapshot::joints::SavedJoint;
use crate::snapshot::{Corrupt, JointImpulses, SavedJoints};
use crate::solver::{
    Anchors, JointDef, JointKind, JointReaction, Load, Motor, Orientation, Spring, WarmStart,
};

fields!(Joints<D> => SavedJoints<D> { sims = links, faulty });
fields!(Link<D> => SavedJoint<D> { entity, bodies, serials, def = description, reaction = reading });
with!([D: Dim] |old: types::Joints<D>| -> JointImpulses<D> {
    let warm_start = |link: &types::Link<D>| {
 let [force, torque, _] = link.loads.map(|[x, y, z, _]| Load { value: Xyz([x, y, z]), sag: 0.0 });
WarmStart { force, torque, ..WarmStart::default() } };
 Ok(Self { warm_starts: old.links.iter().map(warm_start).collect(), ..Self::default() })
});

fields!(Joint<D> => Joint<D> { def = description, reaction = reading });
with!([D: Dim] |old: types::Description<D>| -> JointDef<D> {
    Ok(Self {
        anchors: FromV1::from_v1(old.anchors)?,
        axis: FromV1::from_v1(old.bearing)?,
        rest: old.rest,
        limits: old.limits,
        swing_limits: old.swing_limit.map(|radians| [radians; 2]),
        motor: FromV1::from_v1(old.motor)?,
        spring: FromV1::from_v1(old.spring)?,
        break_force: old.break_force,
        break_torque: old.break_torque,
        collide: old.collide,
        enabled: old.enabled,
        ..Self::new(FromV1::from_v1(old.kind)?, FromV1::from_v1(old.ends)?)
    })
});
fields!(Reading<D> => JointReaction<D> { force, torque, position });
fields!(Motor => Motor { speed, max_force });
variants!(JointKind => JointKind { Fixed, Distance, Hinge, Slider, Ball });
variants!(Spring => Spring { Tuned { frequency, damping_ratio }, Linear { stiffness, damping } });
variants!(Anchors<D> => Anchors<D> { Default, World(points), Local(points) });
with!([D: Dim] |old: types::Bearing<D>| -> Orientation<D> {
    Ok(match old {
        types::Bearing::Default => Self::Default,
        types::Bearing::World(axis) => Self::World(axis),
        types::Bearing::Local(frames) => Self::Local(frames),
    })
});
