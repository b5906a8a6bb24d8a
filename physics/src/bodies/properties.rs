//! What stays the same about a body from tick to tick.

use std::sync::Arc;

use super::hash::hash_properties;
use super::{BadValue, BodyDef, BodyKind, ColliderDef, Flags, Locks, Material, Obb, Part};
use crate::math::{Aabb, Coordinates, Pose, Xyz, max, min};
use crate::shapes::{Dim, Shape};

/// The range of masses in kilograms, and of densities: products of two still fit an `f32`.
const MASSES: std::ops::RangeInclusive<f32> = 1e-15..=1e15;
/// The largest coefficient of friction, damping or gravity, or offset of a part.
const LARGEST_FACTOR: f32 = 1e6;

/// A checked description of a body, and all that follows from it. Like bodies share one.
#[derive(Clone, Debug, PartialEq)]
pub struct BodyProperties<D: Dim> {
    pub body_def: BodyDef,
    pub collider_def: Arc<ColliderDef<D>>,
    pub flags: Flags,
    pub material: Material,
    pub mass: f32,
    /// Zero unless the body is dynamic.
    pub inverse_mass: f32,
    /// The centre of mass, in the frame of the `Transform`.
    pub centre: D::Vector,
    /// About the centre of mass, in the body's frame.
    pub inertia: D::Inertia,
    /// Its inverse; zero unless the body is dynamic and free to turn.
    inverse_inertia: D::Inertia,
    /// The whole body is within this of its centre of mass.
    pub outer_radius: f32,
    pub obb: Obb,
    /// The thinnest solid part holds a ball of this radius.
    pub inner_radius: f32,
    /// Equal for profiles that simulate alike.
    pub digest: u64,
}

impl<D: Dim> BodyProperties<D> {
    pub fn new(body_def: BodyDef, collider_def: Arc<ColliderDef<D>>) -> Result<Self, BadValue> {
        check_dynamics(&body_def)?;
        for part in &collider_def.parts {
            check_part(part, body_def.kind)?;
        }
        if collider_def.boundary && body_def.kind != BodyKind::Static {
            return Err(BadValue::new("RigidBody.kind", "must be static on a Surface"));
        }
        if collider_def.sense_interval == 0 {
            return Err(BadValue::new("Collider.sense_interval", "is 0; it must be at least 1"));
        }
        let mut properties = Self::massless(body_def, collider_def);
        if body_def.kind == BodyKind::Dynamic {
            properties.weigh()?;
        }
        properties.measure();
        properties.classify();
        properties.digest = hash_properties(&properties);
        Ok(properties)
    }

    /// What a vacant index holds.
    pub fn vacant() -> Self {
        Self::massless(BodyDef::new(BodyKind::Static), Arc::new(ColliderDef::new([])))
    }

    fn massless(body_def: BodyDef, collider_def: Arc<ColliderDef<D>>) -> Self {
        let no_inertia = D::diagonal_inertia(D::Angular::ZERO);
        Self {
            body_def,
            collider_def,
            flags: Flags::VACANT,
            material: Material::default(),
            mass: 0.0,
            inverse_mass: 0.0,
            centre: D::Vector::ZERO,
            inertia: no_inertia,
            inverse_inertia: no_inertia,
            outer_radius: 0.0,
            obb: Obb::default(),
            inner_radius: 0.0,
            digest: 0,
        }
    }

    /// Whether this is the profile of a body so described.
    pub fn describes(&self, body_def: &BodyDef, collider_def: &Arc<ColliderDef<D>>) -> bool {
        self.body_def == *body_def
            && (Arc::ptr_eq(&self.collider_def, collider_def) || self.collider_def == *collider_def)
    }

    /// Whether one of the two asks for collision events, and nothing else tells them apart.
    pub fn differs_only_in_reporting(&self, other: &Self) -> bool {
        let report_contacts = other.collider_def.report_contacts;
        self.collider_def.report_contacts != report_contacts
            && self.body_def == other.body_def
            && ColliderDef { report_contacts, ..ColliderDef::clone(&self.collider_def) }
                == *other.collider_def
    }

    /// The parts that take part, sensors included.
    #[inline]
    pub fn parts(&self) -> &[Part<D>] {
        if self.collider_def.enabled { &self.collider_def.parts } else { &[] }
    }

    /// The parts that push, with their positions among all parts.
    #[inline]
    pub fn solid_parts(&self) -> impl Iterator<Item = (usize, &Part<D>)> {
        self.parts().iter().enumerate().filter(|(_, part)| !part.sensor)
    }

    /// The inverse mass along each of the world's axes: zero where it is locked.
    #[inline]
    pub fn inverse_masses(&self) -> D::Vector {
        self.body_def.locks.free_translation::<D>() * self.inverse_mass
    }

    /// The inverse inertia about the world's axes: zero where it is locked.
    #[inline]
    pub fn inverse_inertia(&self, rotation: D::Rotation) -> D::Inertia {
        if !self.flags.has(Flags::PRECESSES) {
            return self.inverse_inertia;
        }
        let free = self.body_def.locks.free_rotation::<D>();
        if free == D::Angular::splat(1.0) {
            D::rotate_inertia(self.inverse_inertia, rotation)
        } else {
            D::invert_inertia(D::rotate_inertia(self.inertia, rotation), free)
        }
    }

    /// The inverse inertia of a round body, which is one number.
    pub fn round_inverse_inertia(&self) -> f32 {
        D::inertia_column(self.inverse_inertia, 0).axis(0)
    }

    /// The spin of the body after `seconds` of turning freely.
    pub fn precess(&self, spin: D::Angular, rotation: D::Rotation, seconds: f32) -> D::Angular {
        // A lock takes up the torque that would make the axis wander.
        if self.body_def.locks.free_rotation::<D>() != D::Angular::splat(1.0) {
            return spin;
        }
        D::precess(spin, self.inertia, rotation, seconds)
    }

    /// What the body's kind and locks leave of a velocity.
    #[inline]
    pub fn allowed(&self, linear: D::Vector, angular: D::Angular) -> (D::Vector, D::Angular) {
        let locks = match self.body_def.kind {
            BodyKind::Dynamic => self.body_def.locks,
            BodyKind::Kinematic => Locks::NONE,
            BodyKind::Static => Locks::TRANSLATION | Locks::ROTATION,
        };
        if locks == Locks::NONE {
            return (linear, angular);
        }
        (linear.times(locks.free_translation::<D>()), angular.times(locks.free_rotation::<D>()))
    }

    /// The pose of the centre of mass, when the `Transform` is `origin`.
    #[inline]
    pub fn centred(&self, origin: Pose<D>) -> Pose<D> {
        if self.flags.has(Flags::OFF_CENTRE) {
            origin.shifted(D::rotate(origin.rotation, self.centre))
        } else {
            origin
        }
    }

    fn weigh(&mut self) -> Result<(), BadValue> {
        let parts = &self.collider_def.parts;
        let only_sensors = parts.iter().all(|part| part.sensor);
        let pieces = parts.iter().filter(|part| only_sensors || !part.sensor).map(|part| {
            let unit = part.shape.mass();
            let inertia = D::rotate_inertia(unit.inertia, part.offset.rotation) * part.density;
            (unit.mass * part.density, part.offset.point(unit.centre), inertia)
        });

        let mut mass: f32 = pieces.clone().map(|(mass, ..)| mass).sum();
        if parts.is_empty() {
            // A body with no shape turns like a unit mass a unit away.
            (mass, self.inertia) = (1.0, D::diagonal_inertia(D::Angular::splat(1.0)));
        }
        BadValue::unless_in("the mass of Collider", mass, MASSES)?;
        for (piece, centre, _) in pieces.clone() {
            self.centre += centre * (piece / mass);
        }
        for (piece, centre, inertia) in pieces {
            self.inertia = self.inertia + inertia + D::point_inertia(centre - self.centre) * piece;
        }

        self.mass = self.body_def.mass.unwrap_or(mass);
        self.inverse_mass = 1.0 / self.mass;
        self.inertia = self.inertia * (self.mass / mass);
        let free = self.body_def.locks.free_rotation::<D>();
        self.inverse_inertia = D::invert_inertia(self.inertia, free);
        Ok(())
    }

    fn measure(&mut self) {
        let outer = |part: &Part<D>| part.shape.outer_radius(part.offset.local_point(self.centre));
        let outer_radius = self.parts().iter().map(outer).fold(0.0, max);
        let inner = self.solid_parts().map(|(_, part)| part.shape.inner_radius());
        (self.outer_radius, self.inner_radius) = (outer_radius, inner.fold(outer_radius, min));

        let rounding = |part: &Part<D>| part.shape.rounding();
        let rounding = self.parts().iter().map(rounding).fold(outer_radius, min);
        let boxes = self.parts().iter().map(|part| part.shape.aabb(&part.offset));
        let all = boxes.fold(Aabb::of_ball(self.centre, rounding), |all, one| all.union(&one));
        let reach = |axis: usize| {
            max((all.high - self.centre).axis(axis), (self.centre - all.low).axis(axis))
        };
        self.obb = Obb {
            half_size: Xyz::new(D::Vector::from_fn(|axis| reach(axis) - rounding)),
            rounding,
        };
    }

    fn classify(&mut self) {
        let (body_def, collider_def, parts) = (&self.body_def, &*self.collider_def, self.parts());
        let dynamic = body_def.kind == BodyKind::Dynamic;
        let free = body_def.locks.free_rotation::<D>();
        let plain = !collider_def.filter_contacts
            && collider_def.ignored.is_empty()
            && parts.iter().all(|part| {
                !part.one_way
                    && part.rolling_resistance == 0.0
                    && part.surface_velocity == D::Vector::ZERO
            });
        let ball = matches!(parts, [Part { shape: Shape::Ball { .. }, sensor: false, .. }]);
        let unlocked = body_def.locks.free_translation::<D>()
            == Locks::NONE.free_translation::<D>()
            && free == D::Angular::splat(free.axis(0));
        let moment = D::inertia_column(self.inertia, 0).axis(0);
        let even = self.inertia == D::diagonal_inertia(D::Angular::splat(moment));

        let mut flags = parts.first().map_or(Flags::VACANT, |part| Flags::of_layer(part.layer));
        for (flag, holds) in [
            (Flags::DYNAMIC, dynamic),
            (Flags::KINEMATIC, body_def.kind == BodyKind::Kinematic),
            (Flags::STATIC, body_def.kind == BodyKind::Static),
            (Flags::BOUNDARY, collider_def.boundary),
            (Flags::SOLID, parts.iter().any(|part| !part.sensor)),
            (Flags::SENSOR, parts.iter().any(|part| part.sensor)),
            (Flags::PLAIN, plain),
            (Flags::ROUND, dynamic && plain && ball && unlocked),
            (Flags::BULLET, dynamic && body_def.bullet),
            (Flags::OFF_CENTRE, self.centre != D::Vector::ZERO),
            (Flags::PRECESSES, !even && free != D::Angular::ZERO),
            (Flags::REPORTS, collider_def.report_contacts),
            (Flags::COMPOUND, parts.len() > 1),
            (Flags::SLEEPLESS, !body_def.can_sleep),
        ] {
            flags.set(flag, holds);
        }
        if let Some(part) = parts.first() {
            self.material = Material {
                sqrt_friction: part.friction.sqrt(),
                restitution: part.restitution,
                softness: body_def.softness,
                inner_radius: if parts.len() == 1 { self.inner_radius } else { 0.0 },
            };
        }
        self.flags = flags;
    }
}

fn check_dynamics(body_def: &BodyDef) -> Result<(), BadValue> {
    let factors = || 0.0..=LARGEST_FACTOR;
    BadValue::unless_in("RigidBody.mass", body_def.mass.unwrap_or(1.0), MASSES)?;
    BadValue::unless_in("RigidBody.linear_damping", body_def.linear_damping, factors())?;
    BadValue::unless_in("RigidBody.angular_damping", body_def.angular_damping, factors())?;
    BadValue::unless_within("RigidBody.gravity_scale", body_def.gravity_scale, LARGEST_FACTOR)?;
    BadValue::unless_in("RigidBody.softness", body_def.softness, 0.0..=1.0)?;
    BadValue::unless_in(
        "RigidBody.pinned_tier",
        body_def.pinned_tier.map_or(0.0, f32::from),
        0.0..=3.0,
    )
}

fn check_part<D: Dim>(part: &Part<D>, kind: BodyKind) -> Result<(), BadValue> {
    let factors = || 0.0..=LARGEST_FACTOR;
    part.shape
        .check()
        .map_err(|error| BadValue::new("Collider.shape", format!("is wrong: {error}")))?;
    if kind != BodyKind::Static && matches!(part.shape, Shape::Mesh(_)) {
        let problem = "is a mesh, height field or chain, which only a static body can have";
        return Err(BadValue::new("Collider.shape", problem));
    }
    BadValue::unless_within("Collider.offset", part.offset.position, LARGEST_FACTOR)?;
    check_rotation::<D>("Collider.offset", part.offset.rotation)?;
    BadValue::unless_in("Collider.density", part.density, MASSES)?;
    BadValue::unless_in("Collider.friction", part.friction, factors())?;
    BadValue::unless_in("Collider.restitution", part.restitution, 0.0..=1.0)?;
    BadValue::unless_in("Collider.rolling_resistance", part.rolling_resistance, factors())?;
    BadValue::unless_within("Collider.surface_velocity", part.surface_velocity, LARGEST_FACTOR)
}

/// Checks that a rotation has unit length, give or take what a game's own arithmetic loses.
pub fn check_rotation<D: Dim>(field: &'static str, rotation: D::Rotation) -> Result<(), BadValue> {
    let squared: f32 = D::rotation_numbers(rotation).iter().map(|number| number * number).sum();
    if (0.9..=1.1).contains(&squared) {
        return Ok(());
    }
    Err(BadValue::new(field, format!("holds {rotation:?}; a rotation must have length 1")))
}
