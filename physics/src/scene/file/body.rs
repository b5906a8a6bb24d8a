//! The `[[body]]` table.

use super::builder::{SceneBuilder, collider};
use super::character::CharacterTable;
use super::material::{
    Factor, Fraction, Mass, MaterialTable, Speed, set_materials, table_with_material,
};
use super::placement::{or_zero, transform};
use super::repeat::RepeatTable;
use super::shape::{BodyShape, PartsBuilder};
use super::vehicle::VehicleTable;
use super::water::WaterTable;
use crate::bodies::{BodyKind, ColliderDef, Locks, Part};
use crate::components::{RigidBody, Velocity};
use crate::config::{At, Mistake, Numbers, TableText, bounded, set, table};
use crate::math::Coordinates;
use crate::scene::entry::Template;
use crate::scene::lattice::{Lattice, Places};
use crate::shapes::{Dim, Shape};

bounded! {
    GravityScale(real f32) = -1e6, 1e6, "a number from -1000000 to 1000000";
    TierIndex(whole u8) = 0, 3, "0, 1, 2 or 3";
    Interval(whole u32) = 1, u32::MAX, "a whole number of ticks, 1 or more";
}

table_with_material! {
    /// A body, or a lattice of them.
    pub(super) struct BodyTable {
        /// It need not be unique.
        name: Option<String>,
        kind: Option<BodyKindName>,
        #[cfg_attr(feature = "schema", schemars(with = "BodyShape"))]
        shape: Option<BodyShape>,
        /// Where the body's origin is.
        position: Option<Numbers>,
        /// About the world's x, then y, then z; one number in 2D.
        rotation_degrees: Option<Numbers>,
        /// In world units a second.
        velocity: Option<Numbers>,
        /// In radians a second; one number in 2D.
        angular_velocity: Option<Numbers>,
        offset: Option<OffsetTable>,
        /// What the shape and its offset are stretched by: one number, or one for each axis.
        scale: Option<Numbers>,
        /// Those that triangles, segments and cells number from 1.
        materials: Option<Vec<MaterialTable>>,
        repeat: Option<RepeatTable>,
        /// Kilograms in a cubic unit of length; in 2D, a square one.
        density: Option<Mass>,
        /// In kilograms, in place of density.
        mass: Option<Mass>,
        /// In the body's frame, in place of the shape's own.
        centre_of_mass: Option<Numbers>,
        /// The moments about the body's axes, in place of the shape's own; one number in 2D.
        inertia: Option<Numbers>,
        /// How fast the velocity decays, per second.
        linear_damping: Option<Factor>,
        /// How fast the spin decays, per second.
        angular_damping: Option<Factor>,
        /// What gravity is multiplied by.
        gravity_scale: Option<GravityScale>,
        /// Whether the body cannot turn at all.
        lock_rotation: Option<bool>,
        /// The world's axes along or about which the body cannot move.
        locks: Option<Vec<LockName>>,
        /// How far other dynamic bodies may squeeze into this one.
        softness: Option<Fraction>,
        /// Whether the body is kept from passing through moving bodies at any speed.
        bullet: Option<bool>,
        /// Whether the body may fall asleep.
        can_sleep: Option<bool>,
        /// Whether the body is asleep until something disturbs it.
        start_asleep: Option<bool>,
        /// Whether the body is simulated.
        enabled: Option<bool>,
        /// The level-of-detail tier that the body keeps wherever the cameras are.
        pinned_tier: Option<TierIndex>,
        /// Whether the shape is solid only from the top.
        one_way: Option<bool>,
        /// Whether the body drops through one-way platforms.
        ignore_one_way: Option<bool>,
        /// The names of bodies that this one never touches or senses.
        #[expect(dead_code, reason = "`IgnoreKey` reads it again, once every body has its name")]
        ignore: Option<Vec<String>>,
        /// Whether solid contacts raise events.
        report_contacts: Option<bool>,
        /// The speed of approach above which a hit raises an event.
        impact_speed: Option<Speed>,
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
        extra: Option<TableText>,
        water: Option<WaterTable>,
        character: Option<CharacterTable>,
        vehicle: Option<VehicleTable>,
    }
}

table! {
    /// What moves the body.
    #[derive(Clone, Copy)]
    enum BodyKindName {
        Dynamic,
        Kinematic,
        Static,
    }

    #[derive(Clone, Copy)]
    enum LockName {
        X,
        Y,
        Z,
        RotationX,
        RotationY,
        RotationZ,
    }

    /// Moves the shape away from the body's origin.
    struct OffsetTable {
        /// In the body's frame.
        position: Option<Numbers>,
        /// About the body's x, then y, then z; one number in 2D.
        rotation_degrees: Option<Numbers>,
    }
}

impl BodyTable {
    pub fn build<D: Dim>(self, scene: &mut SceneBuilder<D>) -> Result<(), Mistake> {
        let corner = transform(&self.position, &self.rotation_degrees)?;
        let (velocity, body) = (self.velocity()?, self.rigid_body()?);
        self.check_start_asleep(velocity != Velocity::ZERO).at("start_asleep")?;
        let character = self.character.as_ref().map(CharacterTable::build::<D>);
        let character = character.transpose().at("character")?;
        if character.is_some() && self.kind() != BodyKind::Kinematic {
            return Err(Mistake::must_be("\"kinematic\" for a character, or left out").at("kind"));
        }
        let vehicle =
            self.vehicle.as_ref().map(VehicleTable::build::<D>).transpose().at("vehicle")?;
        if vehicle.is_some() && self.kind() != BodyKind::Dynamic {
            return Err(Mistake::says("is for a dynamic body only").at("vehicle"));
        }
        let collider_def = self.collider_def(scene)?;
        let mut places = Places::One(corner, velocity);
        if let Some(repeat) = &self.repeat {
            let mut lattice = Lattice { velocity, ..Lattice::single(corner) };
            repeat.apply(&mut lattice, &collider_def.parts).at("repeat")?;
            scene.check_room_for_bodies(lattice.len()).at("count").at("repeat")?;
            places = Places::Many(Box::new(lattice));
        }
        self.shape.as_ref().ok_or_else(|| Mistake::missing("shape"))?;
        let collider = collider(body.body_def, collider_def, scene.settings())?;
        let name = self.name.as_deref().unwrap_or("body");
        let ids = scene.add(name, self.extra, Template::Body(body, collider), places)?;
        if let Some(vehicle) = vehicle {
            scene.budget().keep(2 * size_of_val(vehicle.wheel_states()))?;
            scene.attach(vehicle, ids.clone())?;
        }
        character.map_or(Ok(()), |character| scene.attach(character, ids))
    }

    fn kind(&self) -> BodyKind {
        match self.kind {
            None if self.character.is_some() => BodyKind::Kinematic,
            None if self.water.is_some() => BodyKind::Static,
            None | Some(BodyKindName::Dynamic) => BodyKind::Dynamic,
            Some(BodyKindName::Kinematic) => BodyKind::Kinematic,
            Some(BodyKindName::Static) => BodyKind::Static,
        }
    }

    fn velocity<D: Dim>(&self) -> Result<Velocity<D>, Mistake> {
        Ok(Velocity {
            linear: self.speed(&self.velocity).at("velocity")?,
            angular: self.speed(&self.angular_velocity).at("angular_velocity")?,
        })
    }

    fn speed<C: Coordinates>(&self, written: &Option<Numbers>) -> Result<C, Mistake> {
        let speed = or_zero(written)?;
        if self.kind() == BodyKind::Static && speed != C::ZERO {
            return Err(Mistake::must_be("0 for a static body; one that moves is \"kinematic\""));
        }
        Ok(speed)
    }

    /// Refuses what would leave the key without effect.
    fn check_start_asleep(&self, is_moving: bool) -> Result<(), Mistake> {
        let obstacle = match self.start_asleep {
            Some(true) if self.kind() != BodyKind::Dynamic => "is not dynamic",
            Some(true) if self.can_sleep == Some(false) => "has can_sleep = false",
            Some(true) if is_moving => "has a velocity",
            _ => return Ok(()),
        };
        Err(Mistake::must_be(format_args!("false for a body that {obstacle}")))
    }

    fn rigid_body(&self) -> Result<RigidBody, Mistake> {
        if self.mass.is_some() && self.density.is_some() {
            return Err(Mistake::says("is given with density; give only one").at("mass"));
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
        set(&mut body_def.start_asleep, self.start_asleep);
        set(&mut body_def.enabled, self.enabled);
        set(&mut body_def.ignore_one_way, self.ignore_one_way);
        Ok(body)
    }

    fn locks(&self) -> Locks {
        let named = self.locks.iter().flatten().map(|lock| match lock {
            LockName::X => Locks::TRANSLATION_X,
            LockName::Y => Locks::TRANSLATION_Y,
            LockName::Z => Locks::TRANSLATION_Z,
            LockName::RotationX => Locks::ROTATION_X,
            LockName::RotationY => Locks::ROTATION_Y,
            LockName::RotationZ => Locks::ROTATION_Z,
        });
        let upright = if self.lock_rotation == Some(true) { Locks::ROTATION } else { Locks::NONE };
        named.fold(upright, |all, lock| all | lock)
    }

    fn collider_def<D: Dim>(&self, scene: &SceneBuilder<D>) -> Result<ColliderDef<D>, Mistake> {
        let (layers, budget) = (&scene.settings().layers, scene.budget());
        // Each part takes all but its shape from this one.
        let mut parent = Part::new(Shape::Ball { radius: 0.0 });
        self.apply_material(&mut parent, layers)?;
        self.density.into_iter().for_each(|density| parent.set_density(density.into()));
        set(&mut parent.sensor, self.sensor);
        set(&mut parent.one_way, self.one_way);
        if let Some(OffsetTable { position, rotation_degrees }) = &self.offset {
            parent.offset = transform::<D>(position, rotation_degrees).at("offset")?.pose();
        }
        set_materials(&mut parent, &self.materials, budget).at("materials")?;
        let (files, is_dynamic) = (&scene.mesh_files, self.kind() == BodyKind::Dynamic);
        let mut builder = PartsBuilder { layers, budget, files, is_dynamic, parts: Vec::new() };
        builder.add(self.shape.as_ref().unwrap_or(&BodyShape::PLACEHOLDER), &parent).at("shape")?;
        builder.scale(0, &self.scale).at("scale")?;

        let mut collider_def = ColliderDef::new(builder.parts);
        let water = self.water.as_ref().map(|it| it.build(scene.settings().world.length_unit));
        collider_def.set_water(water.transpose().at("water")?);
        set(&mut collider_def.report_contacts, self.report_contacts);
        collider_def.impact_speed = self.impact_speed.map(f32::from);
        set(&mut collider_def.filter_contacts, self.filter_contacts);
        set(&mut collider_def.sense_statics, self.sense_statics);
        set(&mut collider_def.sense_sensors, self.sense_sensors);
        set(&mut collider_def.sense_interval, self.sense_interval);
        let (centre, inertia) = (self.centre_of_mass.as_ref(), self.inertia.as_ref());
        collider_def.centre_of_mass =
            centre.map(Numbers::coordinates).transpose().at("centre_of_mass")?;
        collider_def.inertia = inertia.map(Numbers::coordinates).transpose().at("inertia")?;
        Ok(collider_def)
    }
}
