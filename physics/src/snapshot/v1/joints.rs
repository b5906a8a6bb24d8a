//! Joints, from format 1.

use super::convert::{FromV1, fields, variants, with};
use super::types;
use crate::components::Joint;
use crate::math::Quad;
use crate::shapes::Dim;
use crate::snapshot::joints::SavedJoint;
use crate::snapshot::{Corrupt, JointImpulses, SavedJoints};
use crate::solver::{
    Anchors, JointAxis, JointDef, JointKind, JointReaction, Motor, Spring, WarmStart,
};

fields!(Joints<D> => SavedJoints<D> { sims = links, faulty });
fields!(Link<D> => SavedJoint<D> { entity, bodies, serials, def = description, reaction = reading });
with!([D: Dim] |old: types::Joints<D>| -> JointImpulses<D> {
    let warm_start = |link: &types::Link<D>| {
 let [force, torque, drives] = link.loads.map(Quad);
 WarmStart { force, torque, drives } };
 Ok(Self { warm_starts: old.links.iter().map(warm_start).collect(), ..Self::default() })
});

fields!(Joint<D> => Joint<D> { def = description, reaction = reading });
fields!(Description<D> => JointDef<D> {
    kind, ends, anchors, axis = bearing, rest, limits, swing_limit, motor, spring, break_force,
    break_torque, collide, enabled,
});
fields!(Reading<D> => JointReaction<D> { force, torque, position });
fields!(Motor => Motor { speed, max_force });
variants!(JointKind => JointKind { Fixed, Distance, Hinge, Slider, Ball });
variants!(Spring => Spring { Tuned { frequency, damping_ratio }, Linear { stiffness, damping } });
variants!(Anchors<D> => Anchors<D> { Default, World(points), Local(points) });
with!([D: Dim] |old: types::Bearing<D>| -> JointAxis<D> {
    Ok(match old {
        types::Bearing::Default => Self::Default,
        types::Bearing::World(axis) => Self::World(axis),
        types::Bearing::Local(frames) => Self::Local(frames),
    })
});
