//! The `[[body]]` table.

use std::sync::Arc;

use super::builder::{Builder, ExtraTable, collider, or_zero, transform};
use super::character::Character;
use super::material::{Factor, Fraction, Mass, table_with_material};
use super::repeat::Repeat;
use super::shape::{BodyShape, Parts};
use crate::bodies::{BodyKind, ColliderDef, Locks, Part};
use crate::components::{Collider, RigidBody, Velocity};
use crate::math::Coordinates;
use crate::scene::entry::Role;
use crate::scene::lattice::Lattice;
use crate::settings::Layers;
use crate::settings::reading::{At, Fault, Numbers, bounded, set, table};
use crate::shapes::{Dim, Shape};

bounded! {
    GravityScale(real f32) = -1e6, 1e6, "a number from -1000000 to 1000000";
    Tier(whole u8) = 0, 3, "0, 1, 2 or 3";
    Interval(whole u32) = 1, u32::MAX, "a whole number of ticks, 1 or more";
}

table_with_material! {
    /// A body, or a lattice of them.
    pub(super) struct Body {
        /// It need not be unique.
        name: Option<String>,
        kind: Option<Kind>,
        shape: BodyShape,
        /// Where the body's origin is.
        position: Option<Numbers>,
        /// About the world's x, then y, then z; one number in 2D.
        rotation_degrees: Option<Numbers>,
        /// In world units a second.
        velocity: Option<Numbers>,
        /// In radians a second; one number in 2D.
        angular_velocity: Option<Numbers>,
        offset: Option<Offset>,
        repeat: Option<Repeat>,
        /// Kilograms in a cubic unit of length; in 2D, a square one.
        density: Option<Mass>,
        /// In kilograms, in place of density.
        mass: Option<Mass>,
        /// How fast the velocity decays, per second.
        linear_damping: Option<Factor>,
        /// How fast the spin decays, per second.
        angular_damping: Option<Factor>,
        /// What gravity is multiplied by.
        gravity_scale: Option<GravityScale>,
        /// Whether the body cannot turn at all.
        lock_rotation: Option<bool>,
        /// The world's axes along or about which the body cannot move.
        locks: Option<Vec<Lock>>,
        /// How far other dynamic bodies may squeeze into this one.
        softness: Option<Fraction>,
        /// Whether the body is kept from passing through moving bodies at any speed.
        bullet: Option<bool>,
        /// Whether the body may fall asleep.
        can_sleep: Option<bool>,
        /// Whether the body is simulated.
        enabled: Option<bool>,
        /// The level-of-detail tier that the body keeps wherever the cameras are.
        pinned_tier: Option<Tier>,
        /// Whether the shape is solid only from its own +y.
        one_way: Option<bool>,
        /// Whether the body drops through one-way platforms.
        ignore_one_way: Option<bool>,
        /// The names of bodies that this one never touches or senses.
        ignore: Option<Vec<String>>,
        /// Whether solid contacts raise events.
        report_contacts: Option<bool>,
        /// Whether contacts go through the game's contact filter.
        filter_contacts: Option<bool>,
        /// Whether the shape only reports what overlaps it.
        sensor: Option<bool>,
        /// Whether a sensor also sees static bodies and surfaces.
        sense_statics: Option<bool>,
        /// Whether a sensor also sees other sensors.
        sense_sensors: Option<bool>,
        /// A sensor tests once in this many ticks.
        sense_interval: Option<Interval>,
        /// The game's own data, kept on the entity.
        extra: Option<ExtraTable>,
        character: Option<Character>,
    }
}

table! {
    /// What moves the body.
    #[derive(Clone, Copy)]
    enum Kind {
        Dynamic,
        Kinematic,
        Static,
    }

    #[derive(Clone, Copy)]
    enum Lock {
        X,
        Y,
        Z,
        RotationX,
        RotationY,
        RotationZ,
    }

    /// Moves the shape away from the body's origin.
    struct Offset {
        /// In the body's frame.
        position: Option<Numbers>,
        /// About the body's x, then y, then z; one number in 2D.
        rotation_degrees: Option<Numbers>,
    }
}

impl Body {
    pub fn build<D: Dim>(&self, scene: &mut Builder<D>) -> Result<(), Fault> {
        let collider_def = self.collider_def(&scene.settings().layers)?;
        let mut places = Lattice::single(transform(&self.position, &self.rotation_degrees)?);
        places.velocity = self.velocity()?;
        if let Some(repeat) = &self.repeat {
            repeat.apply(&mut places, &collider_def.parts).at("repeat")?;
            scene.make_room(places.len()).at("count").at("repeat")?;
        }
        let body = self.rigid_body()?;
        let collider = collider(body.body_def, collider_def)?;
        let role = Role::Body(body, collider);
        scene.add(self.name.as_deref().unwrap_or("body"), &self.extra, role, places);
        Ok(())
    }

    /// Adds `character`, and resolves `ignore` now that every body has its name.
    ///
    /// This body is the scene's `entry`.
    pub fn link<D: Dim>(&self, entry: usize, scene: &mut Builder<D>) -> Result<(), Fault> {
        if let Some(character) = &self.character {
            if self.kind() != BodyKind::Kinematic {
                return Err(Fault::must_be("\"kinematic\" for a character, or left out").at("kind"));
            }
            character.link(entry, scene).at("character")?;
        }
        let Some(names) = &self.ignore else { return Ok(()) };
        let ignored =
            names.iter().enumerate().map(|(index, name)| scene.body_named(name).at(index));
        let ignored: Vec<usize> = ignored.collect::<Result<_, _>>().at("ignore")?;
        let ids = scene.ids(entry);
        scene.link(move |world, spawned| {
            // The colliders of a lattice share their data, and must go on sharing it.
            let mut last: Option<(Collider<D>, Collider<D>)> = None;
            for &entity in spawned[ids.clone()].iter().flatten() {
                let Ok(collider) = world.query_one_mut::<&mut Collider<D>>(entity) else {
                    continue;
                };
                last.take_if(|(before, _)| {
                    !Arc::ptr_eq(&before.collider_def, &collider.collider_def)
                });
                let (_, after) = last.get_or_insert_with(|| {
                    let entities = ignored.iter().filter_map(|&id| spawned[id]);
                    (collider.clone(), collider.clone().with_ignored(entities))
                });
                *collider = after.clone();
            }
        });
        Ok(())
    }

    fn kind(&self) -> BodyKind {
        match self.kind {
            None if self.character.is_some() => BodyKind::Kinematic,
            None | Some(Kind::Dynamic) => BodyKind::Dynamic,
            Some(Kind::Kinematic) => BodyKind::Kinematic,
            Some(Kind::Static) => BodyKind::Static,
        }
    }

    fn velocity<D: Dim>(&self) -> Result<Velocity<D>, Fault> {
        Ok(Velocity {
            linear: self.speed(&self.velocity).at("velocity")?,
            angular: self.speed(&self.angular_velocity).at("angular_velocity")?,
        })
    }

    fn speed<C: Coordinates>(&self, written: &Option<Numbers>) -> Result<C, Fault> {
        let speed = or_zero(written)?;
        if self.kind() == BodyKind::Static && speed != C::ZERO {
            return Err(Fault::must_be("0 for a static body; one that moves is \"kinematic\""));
        }
        Ok(speed)
    }

    fn rigid_body(&self) -> Result<RigidBody, Fault> {
        if self.mass.is_some() && self.density.is_some() {
            return Err(Fault::says("is given with density; give only one").at("mass"));
        }
        let mut body = RigidBody::new(self.kind());
        let body_def = &mut body.body_def;
        body_def.mass = self.mass.map(f32::from);
        body_def.pinned_tier = self.pinned_tier.map(u8::from);
        body_def.locks = self.locks();
        set(&mut body_def.linear_damping, self.linear_damping);
        set(&mut body_def.angular_damping, self.angular_damping);
        set(&mut body_def.gravity_scale, self.gravity_scale);
        set(&mut body_def.softness, self.softness);
        set(&mut body_def.bullet, self.bullet);
        set(&mut body_def.can_sleep, self.can_sleep);
        set(&mut body_def.enabled, self.enabled);
        set(&mut body_def.ignore_one_way, self.ignore_one_way);
        Ok(body)
    }

    fn locks(&self) -> Locks {
        let named = self.locks.iter().flatten().map(|lock| match lock {
            Lock::X => Locks::TRANSLATION_X,
            Lock::Y => Locks::TRANSLATION_Y,
            Lock::Z => Locks::TRANSLATION_Z,
            Lock::RotationX => Locks::ROTATION_X,
            Lock::RotationY => Locks::ROTATION_Y,
            Lock::RotationZ => Locks::ROTATION_Z,
        });
        let upright = if self.lock_rotation == Some(true) { Locks::ROTATION } else { Locks::NONE };
        named.fold(upright, |all, lock| all | lock)
    }

    fn collider_def<D: Dim>(&self, layers: &Layers) -> Result<ColliderDef<D>, Fault> {
        // Each part takes all but its shape from this one.
        let mut like = Part::new(Shape::Ball { radius: 0.0 });
        self.coat(&mut like, layers)?;
        set(&mut like.density, self.density);
        set(&mut like.sensor, self.sensor);
        set(&mut like.one_way, self.one_way);
        if let Some(Offset { position, rotation_degrees }) = &self.offset {
            like.offset = transform::<D>(position, rotation_degrees).at("offset")?.pose();
        }
        let is_static = self.kind() == BodyKind::Static;
        let mut parts = Parts { layers, is_static, gathered: Vec::new() };
        parts.add(&self.shape, &like).at("shape")?;

        let mut collider_def = ColliderDef::new(parts.gathered);
        set(&mut collider_def.report_contacts, self.report_contacts);
        set(&mut collider_def.filter_contacts, self.filter_contacts);
        set(&mut collider_def.sense_statics, self.sense_statics);
        set(&mut collider_def.sense_sensors, self.sense_sensors);
        set(&mut collider_def.sense_interval, self.sense_interval);
        Ok(collider_def)
    }
}
