//! What stays the same about a body from tick to tick.

use std::sync::Arc;

use super::hash::hash_profile;
use super::{BodyKind, Dynamics, Fault, Flags, Form, Locks, Part};
use crate::math::{Aabb, Coordinates, Pose, Quad, max, min};
use crate::shapes::{Dim, Shape};

/// The range of masses in kilograms, and of densities: products of two still fit an `f32`.
const MASSES: std::ops::RangeInclusive<f32> = 1e-15..=1e15;
/// The largest coefficient of friction, damping or gravity, or offset of a part.
const LARGEST_FACTOR: f32 = 1e6;

/// A checked description of a body, and all that follows from it. Like bodies share one.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile<D: Dim> {
    pub dynamics: Dynamics,
    pub form: Arc<Form<D>>,
    pub flags: Flags,
    /// Of a body with one part: the square root of the friction, the restitution, the softness and
    /// the inner radius.
    pub skin: Quad,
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
    /// Half the size of a box about its centre of mass, along its own axes, and a distance from
    /// that box within which the whole body is.
    pub casing: Quad,
    /// The thinnest solid part holds a ball of this radius.
    pub inner_radius: f32,
    /// Equal for profiles that simulate alike.
    pub digest: u64,
}

impl<D: Dim> Profile<D> {
    pub fn new(dynamics: Dynamics, form: Arc<Form<D>>) -> Result<Self, Fault> {
        check_dynamics(&dynamics)?;
        for part in &form.parts {
            check_part(part, dynamics.kind)?;
        }
        if form.boundary && dynamics.kind != BodyKind::Static {
            return Err(Fault::new("RigidBody.kind", "must be static on a Surface"));
        }
        if form.sense_interval == 0 {
            return Err(Fault::new("Collider.sense_interval", "is 0; it must be at least 1"));
        }
        let mut profile = Self::massless(dynamics, form);
        if dynamics.kind == BodyKind::Dynamic {
            profile.weigh()?;
        }
        profile.measure();
        profile.classify();
        profile.digest = hash_profile(&profile);
        Ok(profile)
    }

    /// What a vacant index holds.
    pub fn vacant() -> Self {
        Self::massless(Dynamics::new(BodyKind::Static), Arc::new(Form::new([])))
    }

    fn massless(dynamics: Dynamics, form: Arc<Form<D>>) -> Self {
        let no_inertia = D::diagonal_inertia(D::Angular::ZERO);
        Self {
            dynamics,
            form,
            flags: Flags::VACANT,
            skin: Quad::ZERO,
            mass: 0.0,
            inverse_mass: 0.0,
            centre: D::Vector::ZERO,
            inertia: no_inertia,
            inverse_inertia: no_inertia,
            outer_radius: 0.0,
            casing: Quad::ZERO,
            inner_radius: 0.0,
            digest: 0,
        }
    }

    /// Whether this is the profile of a body so described.
    pub fn describes(&self, dynamics: &Dynamics, form: &Arc<Form<D>>) -> bool {
        self.dynamics == *dynamics && (Arc::ptr_eq(&self.form, form) || self.form == *form)
    }

    /// Whether one of the two asks for collision events, and nothing else tells them apart.
    pub fn differs_only_in_reporting(&self, other: &Self) -> bool {
        let report_contacts = other.form.report_contacts;
        self.form.report_contacts != report_contacts
            && self.dynamics == other.dynamics
            && Form { report_contacts, ..Form::clone(&self.form) } == *other.form
    }

    /// The parts that take part, sensors included.
    #[inline]
    pub fn parts(&self) -> &[Part<D>] {
        if self.form.enabled { &self.form.parts } else { &[] }
    }

    /// The parts that push, with their positions among all parts.
    #[inline]
    pub fn solid_parts(&self) -> impl Iterator<Item = (usize, &Part<D>)> {
        self.parts().iter().enumerate().filter(|(_, part)| !part.sensor)
    }

    /// The inverse mass along each of the world's axes: zero where it is locked.
    #[inline]
    pub fn inverse_masses(&self) -> D::Vector {
        self.dynamics.locks.free_translation::<D>() * self.inverse_mass
    }

    /// The inverse inertia about the world's axes: zero where it is locked.
    #[inline]
    pub fn inverse_inertia(&self, rotation: D::Rotation) -> D::Inertia {
        if !self.flags.has(Flags::PRECESSES) {
            return self.inverse_inertia;
        }
        let free = self.dynamics.locks.free_rotation::<D>();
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
        if self.dynamics.locks.free_rotation::<D>() != D::Angular::splat(1.0) {
            return spin;
        }
        D::precess(spin, self.inertia, rotation, seconds)
    }

    /// What the body's kind and locks leave of a velocity.
    #[inline]
    pub fn allowed(&self, linear: D::Vector, angular: D::Angular) -> (D::Vector, D::Angular) {
        let locks = match self.dynamics.kind {
            BodyKind::Dynamic => self.dynamics.locks,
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

    fn weigh(&mut self) -> Result<(), Fault> {
        let parts = &self.form.parts;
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
        Fault::unless_in("the mass of Collider", mass, MASSES)?;
        for (piece, centre, _) in pieces.clone() {
            self.centre += centre * (piece / mass);
        }
        for (piece, centre, inertia) in pieces {
            self.inertia = self.inertia + inertia + D::point_inertia(centre - self.centre) * piece;
        }

        self.mass = self.dynamics.mass.unwrap_or(mass);
        self.inverse_mass = 1.0 / self.mass;
        self.inertia = self.inertia * (self.mass / mass);
        let free = self.dynamics.locks.free_rotation::<D>();
        self.inverse_inertia = D::invert_inertia(self.inertia, free);
        Ok(())
    }

    fn measure(&mut self) {
        let outer = |part: &Part<D>| part.shape.outer_radius(part.offset.local_point(self.centre));
        let outer_radius = self.parts().iter().map(outer).fold(0.0, max);
        let inner = self.solid_parts().map(|(_, part)| part.shape.inner_radius());
        (self.outer_radius, self.inner_radius) = (outer_radius, inner.fold(outer_radius, min));

        let rounding = |part: &Part<D>| match part.shape {
            Shape::Ball { radius } | Shape::Capsule { radius, .. } => radius,
            _ => 0.0,
        };
        let rounding = self.parts().iter().map(rounding).fold(outer_radius, min);
        let boxes = self.parts().iter().map(|part| part.shape.aabb(&part.offset));
        let all = boxes.fold(Aabb::of_ball(self.centre, rounding), |all, one| all.union(&one));
        let reach = |axis: usize| {
            max((all.high - self.centre).axis(axis), (self.centre - all.low).axis(axis))
        };
        self.casing = Quad::new(D::Vector::from_fn(|axis| reach(axis) - rounding), rounding);
    }

    fn classify(&mut self) {
        let (dynamics, form, parts) = (&self.dynamics, &*self.form, self.parts());
        let dynamic = dynamics.kind == BodyKind::Dynamic;
        let free = dynamics.locks.free_rotation::<D>();
        let plain = !form.filter_contacts
            && form.ignored.is_empty()
            && parts.iter().all(|part| {
                !part.one_way
                    && part.rolling_resistance == 0.0
                    && part.surface_velocity == D::Vector::ZERO
            });
        let ball = matches!(parts, [Part { shape: Shape::Ball { .. }, sensor: false, .. }]);
        let unlocked = dynamics.locks.free_translation::<D>()
            == Locks::NONE.free_translation::<D>()
            && free == D::Angular::splat(free.axis(0));
        let moment = D::inertia_column(self.inertia, 0).axis(0);
        let even = self.inertia == D::diagonal_inertia(D::Angular::splat(moment));

        let mut flags = parts.first().map_or(Flags::VACANT, |part| Flags::of_layer(part.layer));
        for (flag, holds) in [
            (Flags::DYNAMIC, dynamic),
            (Flags::KINEMATIC, dynamics.kind == BodyKind::Kinematic),
            (Flags::STATIC, dynamics.kind == BodyKind::Static),
            (Flags::BOUNDARY, form.boundary),
            (Flags::SOLID, parts.iter().any(|part| !part.sensor)),
            (Flags::SENSOR, parts.iter().any(|part| part.sensor)),
            (Flags::PLAIN, plain),
            (Flags::ROUND, dynamic && plain && ball && unlocked),
            (Flags::BULLET, dynamic && dynamics.bullet),
            (Flags::OFF_CENTRE, self.centre != D::Vector::ZERO),
            (Flags::PRECESSES, !even && free != D::Angular::ZERO),
            (Flags::REPORTS, form.report_contacts),
            (Flags::COMPOUND, parts.len() > 1),
            (Flags::SLEEPLESS, !dynamics.can_sleep),
        ] {
            flags.set(flag, holds);
        }
        if let Some(part) = parts.first() {
            let core = if parts.len() == 1 { self.inner_radius } else { 0.0 };
            self.skin = Quad([part.friction.sqrt(), part.restitution, dynamics.softness, core]);
        }
        self.flags = flags;
    }
}

fn check_dynamics(dynamics: &Dynamics) -> Result<(), Fault> {
    let factors = || 0.0..=LARGEST_FACTOR;
    Fault::unless_in("RigidBody.mass", dynamics.mass.unwrap_or(1.0), MASSES)?;
    Fault::unless_in("RigidBody.linear_damping", dynamics.linear_damping, factors())?;
    Fault::unless_in("RigidBody.angular_damping", dynamics.angular_damping, factors())?;
    Fault::unless_within("RigidBody.gravity_scale", dynamics.gravity_scale, LARGEST_FACTOR)?;
    Fault::unless_in("RigidBody.softness", dynamics.softness, 0.0..=1.0)?;
    Fault::unless_in(
        "RigidBody.pinned_tier",
        dynamics.pinned_tier.map_or(0.0, f32::from),
        0.0..=3.0,
    )
}

fn check_part<D: Dim>(part: &Part<D>, kind: BodyKind) -> Result<(), Fault> {
    let factors = || 0.0..=LARGEST_FACTOR;
    part.shape
        .check()
        .map_err(|error| Fault::new("Collider.shape", format!("is wrong: {error}")))?;
    if kind != BodyKind::Static && matches!(part.shape, Shape::Mesh(_)) {
        let problem = "is a mesh, height field or chain, which only a static body can have";
        return Err(Fault::new("Collider.shape", problem));
    }
    Fault::unless_within("Collider.offset", part.offset.position, LARGEST_FACTOR)?;
    check_rotation::<D>("Collider.offset", part.offset.rotation)?;
    Fault::unless_in("Collider.density", part.density, MASSES)?;
    Fault::unless_in("Collider.friction", part.friction, factors())?;
    Fault::unless_in("Collider.restitution", part.restitution, 0.0..=1.0)?;
    Fault::unless_in("Collider.rolling_resistance", part.rolling_resistance, factors())?;
    Fault::unless_within("Collider.surface_velocity", part.surface_velocity, LARGEST_FACTOR)
}

/// Checks that a rotation has unit length, give or take what a game's own arithmetic loses.
pub fn check_rotation<D: Dim>(field: &'static str, rotation: D::Rotation) -> Result<(), Fault> {
    let squared: f32 = D::rotation_numbers(rotation).iter().map(|number| number * number).sum();
    if (0.9..=1.1).contains(&squared) {
        return Ok(());
    }
    Err(Fault::new(field, format!("holds {rotation:?}; a rotation must have length 1")))
}
