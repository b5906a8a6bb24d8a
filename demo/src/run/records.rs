//! Bodies as `--bodies` and `--track` print them, read from the `hecs` world.

use std::collections::BTreeMap;

use scree_physics::generic::{Bodies, Transform, Velocity};
use scree_physics::hecs::{Entity, World};
use scree_physics::scheduler::prelude::*;
use scree_physics::{BodyKind, D2, D3, Dim, Name, RigidBody};
use serde::{Serialize, Serializer};

/// A dimension, with the form in which its rotations are printed.
pub trait Printable: Dim {
    fn print<S: Serializer>(rotation: &Self::Rotation, to: S) -> Result<S::Ok, S::Error>;
}

impl Printable for D2 {
    fn print<S: Serializer>(rotation: &Self::Rotation, to: S) -> Result<S::Ok, S::Error> {
        rotation.angle().serialize(to)
    }
}

impl Printable for D3 {
    fn print<S: Serializer>(rotation: &Self::Rotation, to: S) -> Result<S::Ok, S::Error> {
        rotation.to_array().serialize(to)
    }
}

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Record<D: Printable> {
    name: Name,
    kind: &'static str,
    position: D::Vector,
    #[serde(serialize_with = "D::print")]
    rotation: D::Rotation,
    velocity: D::Vector,
    angular_velocity: D::Angular,
    asleep: bool,
}

type Recorded<D> = (&'static Name, &'static RigidBody, &'static Transform<D>, &'static Velocity<D>);

impl<D: Printable> Record<D> {
    fn of(entity: Entity, shown: &Query<Recorded<D>>, bodies: &Bodies<D>) -> Option<Self> {
        let (name, body, transform, velocity) = shown.get(entity)?;
        Some(Self {
            name: name.clone(),
            kind: match body.kind() {
                BodyKind::Dynamic => "dynamic",
                BodyKind::Kinematic => "kinematic",
                BodyKind::Static => "static",
            },
            position: transform.position,
            rotation: transform.rotation,
            velocity: velocity.linear,
            angular_velocity: velocity.angular,
            asleep: bodies.get(entity).is_some_and(|body| body.is_asleep()),
        })
    }
}

pub fn of_all<D: Printable>(
    entities: &[Entity],
    schedule: &mut Schedule,
    world: &mut World,
) -> crate::error::Result<Vec<Record<D>>> {
    let records = schedule.run(world, |shown: Query<Recorded<D>>, bodies: Bodies<D>| {
        entities.iter().filter_map(|&entity| Record::of(entity, &shown, &bodies)).collect()
    });
    Ok(records?)
}

/// The bodies that are recorded after each tick, by name.
pub struct Tracks<D: Printable>(BTreeMap<String, (Entity, Vec<Record<D>>)>);

impl<D: Printable> Tracks<D> {
    /// `None` without names: a tick system that reads components makes every tick export them.
    pub fn of(
        names: &[String],
        bodies: &[Entity],
        world: &World,
    ) -> crate::error::Result<Option<Self>> {
        let known = world.view::<&Name>();
        let track = |name: &String| {
            let is_named =
                |body: &&Entity| known.get(**body).is_some_and(|its| its.as_str() == name);
            match bodies.iter().filter(is_named).collect::<Vec<_>>()[..] {
                [&body] => Ok((name.clone(), (body, Vec::new()))),
                [] => Err(format!("--track {name}: no body has this name")),
                ref all => Err(format!(
                    "--track {name}: {} bodies have this name; it must be one",
                    all.len()
                )),
            }
        };
        let tracks: BTreeMap<_, _> = names.iter().map(track).collect::<Result<_, _>>()?;
        Ok((!tracks.is_empty()).then_some(Self(tracks)))
    }

    pub fn into_records(self) -> BTreeMap<String, Vec<Record<D>>> {
        self.0.into_iter().map(|(name, (_, records))| (name, records)).collect()
    }
}

impl<D: Printable> SystemBundle for Tracks<D> {
    fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
        builder.insert_resource(self).add(track::<D>)
    }
}

#[system(group = FixedStep, after = scree_physics::PhysicsStepGroup)]
fn track<D: Printable>(
    mut tracks: ResMut<Tracks<D>>,
    shown: Query<Recorded<D>>,
    bodies: Bodies<D>,
) {
    for (entity, records) in tracks.0.values_mut() {
        records.extend(Record::of(*entity, &shown, &bodies));
    }
}
