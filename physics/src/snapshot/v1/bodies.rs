//! Entities, bodies, and what acts on them, from format 1.

use super::convert::{FromV1, fields, variants, with};
use super::types;
use crate::bodies::{BodyDef, BodyKind, Locks};
use crate::components::{GravitySource, LodCamera, Transform, Velocity};
use crate::math::{Aabb, Pose};
use crate::settings::{Settings, TimeScale};
use crate::shapes::Dim;
use crate::snapshot::entities::{Entities, Role};
use crate::snapshot::pending::{Doomed, Load, Pull};
use crate::snapshot::registered::SavedComponent;
use crate::snapshot::shared::Shared;
use crate::snapshot::slot::SavedBody;
use crate::snapshot::stored_bodies::StoredBodies;
use crate::snapshot::stored_components::{Row, StoredComponents};
use crate::snapshot::stored_entity::StoredEntity;
use crate::snapshot::{Clock, Corrupt, Pending, SavedBodies, SavedSettings, Sleep};
use crate::sync::SyncStatus;

fields!(Entities => Entities { ids, free, members } new { moment: None });
variants!(Role => Role { Free, Member, Bystander });
fields!(Clock => Clock { ticks, scale, passes, elapsed });
variants!(TimeScale => TimeScale { Paused, Normal, Double, Quadruple });

with!(|old: String| -> Settings { Self::from_toml(&old).map_err(Corrupt::because) });
with!([D: Dim] |old: types::Settings| -> SavedSettings<D> {
    let (active, edited) = FromV1::from_v1((old.active, old.edited))?;
    Ok(Self { active, edited, ..Self::default() })
});

with!([D: Dim] |old: types::Bodies<D>| -> SavedBodies<D> {
    StoredBodies::from_v1(old).map(Self::unchecked)
});
fields!(Bodies<D> => StoredBodies<D> {
    components, bodies, settled, last_serial,
} new { properties: Shared::default(), is_v1: true });
fields!(Components<D> => StoredComponents<D> { body_def = dynamics, forms, rows, queue });
fields!(Row<D> => Row<D> { transform, velocity, body, collider, surface, standing });
variants!(Standing => SyncStatus { Unused, Simulated, Waiting, Idle });
fields!(Body<D> => SavedBody<D> {
    entity, serial, pose, previous, velocity, spin, rest, draws, awake, fresh, dropping, edited,
    steered, written, unexported,
} new { properties: 0 });

fields!(Dynamics => BodyDef {
    kind, enabled, bullet, ignore_one_way, can_sleep, locks, pinned_tier, mass, linear_damping,
    angular_damping, gravity_scale, softness,
} new { start_asleep: false });
variants!(BodyKind => BodyKind { Dynamic, Kinematic, Static });
with!(|old: u8| -> Locks { Ok(Self(old)) });

with!([D: Dim] |old: types::Pose<D>| -> Pose<D> {
    Ok(Self { position: old.position, rotation: old.rotation })
});
with!([D: Dim] |old: types::Pose<D>| -> Transform<D> { Pose::from_v1(old).map(Self::of) });
fields!(Velocity<D> => Velocity<D> { linear, angular });
fields!(GravitySource => GravitySource { radius, surface_gravity });
fields!(LodCamera<D> => LodCamera<D> { position, forward, orthographic_radius });

fields!(Pending<D> => Pending<D> { loads, targets, sources, reported, faults });
fields!(Load<D> => Load<D> { body, force, torque });
fields!(Pull<D> => Pull<D> { position, radius, surface_gravity });
fields!(Doomed => Doomed { body, field, problem });
fields!(Sleep<D> => Sleep<D> { rings, departed, woken, disturbed });
fields!(Aabb<D> => Aabb<D> { low, high });

with!([T: FromV1] |old: Vec<T::V1>| -> Shared<T> {
    Ok(Self { values: FromV1::from_v1(old)?, ..Self::default() })
});
with!([T: FromV1] |old: Vec<(StoredEntity, T::V1)>| -> SavedComponent<T> {
    FromV1::from_v1(old).map(Self)
});
