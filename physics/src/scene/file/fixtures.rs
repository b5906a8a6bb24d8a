//! The tables of what stands around the bodies: surfaces, gravity sources and cameras.

use super::builder::{Builder, ExtraTable, collider, or_zero, transform};
use super::material::table_with_material;
use super::shape::{Ball, Capsule, Cuboid, Size, impossible};
use crate::bodies::{BodyDef, BodyKind, ColliderDef, Part};
use crate::components::{self, LodCamera};
use crate::math::{Coordinates, max};
use crate::scene::entry::Role;
use crate::scene::lattice::Lattice;
use crate::settings::reading::{Acceleration, At, Fault, Numbers, Positive, set, table};
use crate::shapes::{Dim, Shape};

table_with_material! {
    /// A solid boundary that no dynamic body ends up beyond.
    pub(super) struct Surface {
        /// It need not be unique.
        name: Option<String>,
        shape: SurfaceShape,
        /// Where the shape's origin is.
        position: Option<Numbers>,
        /// About the world's x, then y, then z; one number in 2D.
        rotation_degrees: Option<Numbers>,
        /// Whether the surface takes part.
        enabled: Option<bool>,
        /// Whether contacts raise events.
        report_contacts: Option<bool>,
        /// The game's own data, kept on the entity.
        extra: Option<ExtraTable>,
    }
}

table! {
    /// The shape of a surface. Give exactly one.
    enum SurfaceShape {
        /// An endless plane.
        Plane(Plane),
        /// A solid sphere.
        Sphere(Ball),
        /// The 2D name of a sphere.
        Circle(Ball),
        /// A solid box.
        Box(Cuboid),
        /// A solid capsule along y.
        Capsule(Capsule),
        /// The inside of a sphere.
        InsideSphere(Ball),
        /// The 2D name of inside_sphere.
        InsideCircle(Ball),
        /// The inside of a box.
        InsideBox(Cuboid),
    }

    struct Plane {
        /// Out of the solid side, at any length. Up by default.
        normal: Option<Numbers>,
    }

    /// Pulls bodies as a planet of even density does. It has no shape of its own.
    pub(super) struct GravitySource {
        /// It need not be unique.
        name: Option<String>,
        /// Its centre.
        position: Option<Numbers>,
        /// The distance at which the pull is strongest.
        radius: Option<Size>,
        /// The acceleration at that distance.
        surface_gravity: Option<Acceleration>,
        /// The game's own data, kept on the entity.
        extra: Option<ExtraTable>,
    }

    /// A viewpoint for level of detail.
    pub(super) struct Camera {
        /// It need not be unique.
        name: Option<String>,
        /// Where it is.
        position: Option<Numbers>,
        /// Where it looks, at any length. Zero looks every way.
        forward: Option<Numbers>,
        /// Makes the view orthographic: how far it sees to each side.
        orthographic_radius: Option<Positive>,
        /// The game's own data, kept on the entity.
        extra: Option<ExtraTable>,
    }
}

impl Surface {
    pub fn build<D: Dim>(&self, scene: &mut Builder<D>) -> Result<(), Fault> {
        let mut part = Part::new(self.shape.build().at("shape")?);
        self.coat(&mut part, &scene.settings().layers)?;
        let mut collider_def = ColliderDef::new([part]);
        set(&mut collider_def.enabled, self.enabled);
        set(&mut collider_def.report_contacts, self.report_contacts);
        let collider = collider(BodyDef::new(BodyKind::Static), collider_def)?;
        let role = Role::Surface(components::Surface::of(collider));
        let place = Lattice::single(transform(&self.position, &self.rotation_degrees)?);
        scene.add(self.name.as_deref().unwrap_or("surface"), &self.extra, role, place);
        Ok(())
    }
}

impl SurfaceShape {
    fn build<D: Dim>(&self) -> Result<Shape<D>, Fault> {
        let shape = match self {
            Self::Plane(plane) => Shape::Plane { normal: plane.normal().at("normal").at("plane")? },
            Self::Sphere(ball) | Self::Circle(ball) => ball.build(),
            Self::Box(cuboid) => cuboid.build().at("box")?,
            Self::Capsule(capsule) => capsule.build().at("capsule")?,
            Self::InsideSphere(ball) | Self::InsideCircle(ball) => {
                Shape::InsideBall { radius: ball.radius.0 }
            }
            Self::InsideBox(cuboid) => {
                Shape::InsideBox { half_size: cuboid.half_size::<D>().at("inside_box")? }
            }
        };
        shape.check().map_err(impossible)?;
        Ok(shape)
    }
}

impl Plane {
    fn normal<C: Coordinates>(&self) -> Result<C, Fault> {
        let Some(written) = &self.normal else { return Ok(C::unit(1)) };
        let normal: C = written.coordinates()?;
        // For a normal whose square is too large or too small for a float.
        let rescaled = || (normal / normal.numbers().map(f32::abs).fold(0.0, max)).direction();
        normal.direction().or_else(rescaled).ok_or_else(|| Fault::must_be("a direction, not zero"))
    }
}

impl GravitySource {
    pub fn build<D: Dim>(&self, scene: &mut Builder<D>) -> Result<(), Fault> {
        let metre = scene.settings().world.length_unit;
        let mut source = components::GravitySource::new(metre, 9.81 * metre);
        set(&mut source.radius, self.radius);
        set(&mut source.surface_gravity, self.surface_gravity);
        let place = Lattice::single(transform(&self.position, &None)?);
        let name = self.name.as_deref().unwrap_or("gravity_source");
        scene.add(name, &self.extra, Role::GravitySource(source), place);
        Ok(())
    }
}

impl Camera {
    pub fn build<D: Dim>(&self, scene: &mut Builder<D>) -> Result<(), Fault> {
        let place = transform::<D>(&self.position, &None)?;
        let forward = match self.forward {
            Some(_) => or_zero(&self.forward).at("forward")?,
            // Into the screen, which in 2D is no direction at all.
            None => D::Vector::from_fn(|axis| if axis == 2 { -1.0 } else { 0.0 }),
        };
        let mut camera = LodCamera::perspective(place.position, forward);
        camera.orthographic_radius = self.orthographic_radius.map(f32::from);
        let name = self.name.as_deref().unwrap_or("camera");
        scene.add(name, &self.extra, Role::Camera(camera), Lattice::single(place));
        Ok(())
    }
}
