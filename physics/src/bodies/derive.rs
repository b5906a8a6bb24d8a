//! Checking a body's definition, and working out all that follows from it.

use std::sync::Arc;

use super::defs::MASSES;
use super::digest::Digest;
use super::part_tree::PartTree;
use super::{
    BadValue, BodyDef, BodyKind, BodyProperties, ColliderDef, Flags, Locks, Material, Obb, Part,
    Swing,
};
use crate::math::{Aabb, Coordinates, Xyz, max, min};
use crate::shapes::{Dim, PackedShape, Shape};

impl<D: Dim> BodyProperties<D> {
    /// `metre` is `world.length_unit`.
    pub fn new(
        body_def: BodyDef,
        collider_def: Arc<ColliderDef<D>>,
        metre: f32,
    ) -> Result<Self, BadValue> {
        check(&body_def, &collider_def)?;
        let mut properties = Self::massless(body_def, collider_def);
        if body_def.kind == BodyKind::Dynamic {
            properties.compute_mass(metre)?;
        } else if body_def.kind == BodyKind::Kinematic {
            let solids = properties
                .solid_parts()
                .map(|(_, it)| it.shape.mass().mass * it.unit_density(metre));
            properties.nominal_mass = body_def.mass.unwrap_or_else(|| solids.sum());
        }
        properties.compute_bounds();
        properties.swing = properties.compute_swing();
        if let [part @ Part { sensor: false, .. }] = properties.parts() {
            let pose = part.offset.shifted(-properties.centre);
            properties.convex = PackedShape::new(&part.shape, pose).map(Box::new);
        }
        properties.tree = PartTree::new(properties.parts());
        properties.compute_flags();
        properties.compute_digest();
        if !properties.collider_def.ignored.is_sorted() {
            properties.sorted_ignored = properties.collider_def.ignored[..].into();
            properties.sorted_ignored.sort_unstable();
        }
        Ok(properties)
    }

    fn compute_mass(&mut self, metre: f32) -> Result<(), BadValue> {
        let parts = &self.collider_def.parts;
        let only_sensors = parts.iter().all(|part| part.sensor);
        let pieces = parts.iter().filter(|part| only_sensors || !part.sensor).map(|part| {
            let (unit, density) = (part.shape.mass(), part.unit_density(metre));
            let inertia = D::rotate_inertia(unit.inertia, part.offset.rotation) * density;
            (unit.mass * density, part.offset.point(unit.centre), inertia)
        });

        let mut mass: f32 = pieces.clone().map(|(mass, ..)| mass).sum();
        if parts.is_empty() {
            // A body with no shape turns like a kilogram a metre away.
            (mass, self.inertia) = (1.0, D::diagonal_inertia(D::Angular::splat(metre * metre)));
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
        self.inertia = self
            .collider_def
            .inertia
            .map_or(self.inertia * (self.mass / mass), D::diagonal_inertia);
        self.centre = self.collider_def.centre_of_mass.unwrap_or(self.centre);
        let free = self.body_def.locks.free_rotation::<D>();
        self.inverse_inertia = D::invert_inertia(self.inertia, free);
        Ok(())
    }

    fn compute_bounds(&mut self) {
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

    fn compute_swing(&self) -> Swing {
        let (outer, inner) = (self.outer_radius, self.inner_radius);
        let mut swing = Swing { axle: Xyz::ZERO, radius: outer - self.obb.rounding };
        let [part] = self.parts() else { return swing };
        let (aside, up) = (part.offset.local_point(self.centre), D::Vector::unit(1));
        if aside == part.shape.centroid() {
            swing.radius = min(swing.radius, max(outer * outer - inner * inner, 0.0).sqrt());
        }
        if matches!(part.shape, Shape::Ball { .. }) && aside == D::Vector::ZERO {
            swing.radius = 0.0;
        } else if part.shape.is_round_about_y() && aside == up * aside.axis(1) {
            swing.axle.set(D::rotate(part.offset.rotation, up));
        }
        swing
    }

    fn compute_flags(&mut self) {
        let (body_def, collider_def, parts) = (&self.body_def, &*self.collider_def, self.parts());
        let dynamic = body_def.kind == BodyKind::Dynamic;
        let free = body_def.locks.free_rotation::<D>();
        let plain = !collider_def.filter_contacts
            && collider_def.ignored.is_empty()
            && parts.iter().all(|part| {
                !part.one_way
                    && part.materials.is_none()
                    && part.friction_mix.or(part.restitution_mix).is_none()
                    && part.rolling_resistance == 0.0
                    && part.surface_velocity == D::Vector::ZERO
            });
        let ball = matches!(parts, [Part { shape: Shape::Ball { .. }, sensor: false, .. }])
            && collider_def.centre_of_mass.is_none()
            && collider_def.inertia.is_none();
        let unlocked = body_def.locks.free_translation::<D>()
            == Locks::NONE.free_translation::<D>()
            && free == D::Angular::splat(free.axis(0));
        let moment = D::inertia_column(self.inertia, 0).axis(0);
        let even = self.inertia == D::diagonal_inertia(D::Angular::splat(moment));

        let intricate =
            self.has_part_tree() || parts.iter().any(|part| part.shape.as_mesh().is_some());
        let mut flags = parts.first().map_or(Flags::VACANT, |part| Flags::of_layer(part.layer));
        for (flag, holds) in [
            (Flags::DYNAMIC, dynamic),
            (Flags::KINEMATIC, body_def.kind == BodyKind::Kinematic),
            (Flags::STATIC, body_def.kind == BodyKind::Static),
            (Flags::BOUNDARY, collider_def.boundary),
            (Flags::SOLID, parts.iter().any(|part| !part.sensor)),
            (Flags::SENSOR, parts.iter().any(|part| part.sensor)),
            (Flags::WATER, collider_def.water.is_some() && parts.iter().any(|part| part.sensor)),
            (Flags::PLAIN, plain),
            (Flags::RIM, parts.iter().any(|part| part.shape.has_rim())),
            (Flags::CONVEX, self.convex.is_some()),
            (Flags::ROUND, dynamic && plain && ball && unlocked),
            (Flags::BULLET, dynamic && body_def.bullet),
            (Flags::OFF_CENTRE, self.centre != D::Vector::ZERO),
            (Flags::PRECESSES, !even && free != D::Angular::ZERO),
            (Flags::REPORTS, collider_def.report_contacts),
            (Flags::IMPACTS, collider_def.impact_speed.is_some()),
            (Flags::COMPOUND, parts.len() > 1),
            (Flags::LEVEL, body_def.kind == BodyKind::Kinematic && intricate),
            (Flags::PINNED, body_def.pinned_tier.is_some()),
            (Flags::SLEEPLESS, !body_def.can_sleep),
        ] {
            flags.set(flag, holds);
        }
        if let Some(part) = parts.first() {
            self.material = Material {
                sqrt_friction: part.friction.sqrt(),
                restitution: part.restitution,
                softness: body_def.softness,
                inner_radius: self.inner_radius,
            };
        }
        self.flags = flags;
    }

    fn compute_digest(&mut self) {
        let mut digest = Digest::new(self.body_def.kind as u64);
        let (linear, angular) = self.allowed(D::Vector::splat(1.0), D::Angular::splat(1.0));
        digest.numbers(&linear);
        digest.numbers(&angular);
        digest.numbers(&self.mass);
        self.body_def.hash_into(&mut digest);
        self.collider_def.hash_into(&mut digest);
        self.digest = digest.flush();
        for part in &self.collider_def.parts {
            part.hash_into(&mut digest);
            self.digest = digest.flush();
        }
    }
}

/// Checks each property's range, and the rules that tie two together.
fn check<D: Dim>(body_def: &BodyDef, collider_def: &ColliderDef<D>) -> Result<(), BadValue> {
    let moves = body_def.kind != BodyKind::Static;
    body_def.check_ranges()?;
    for part in &collider_def.parts {
        part.check_ranges()?;
        if collider_def.water.is_some() && part.sensor && !part.shape.is_convex() {
            return Err(BadValue::new("Collider.shape", "must be convex to hold water"));
        }
        if body_def.kind == BodyKind::Dynamic && part.shape.as_mesh().is_some() {
            let problem = "is a mesh, height field, chain or grid, which only a static or kinematic body can have";
            return Err(BadValue::new("Collider.shape", problem));
        }
    }
    if moves && collider_def.boundary {
        return Err(BadValue::new("RigidBody.kind", "must be static on a Surface"));
    }
    collider_def.check_ranges()
}
