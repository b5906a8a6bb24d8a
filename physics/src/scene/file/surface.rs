//! The `[[surface]]` table.

use super::builder::{SceneBuilder, collider};
use super::material::{Speed, table_with_material};
use super::placement::transform;
use super::shape::{BoxTable, CapsuleTable, SphereTable};
use super::size::impossible;
use crate::bodies::{BodyDef, BodyKind, ColliderDef, Part};
use crate::components::Surface;
use crate::config::{At, Mistake, Numbers, TableText, set, table};
use crate::math::{Coordinates, max};
use crate::scene::entry::Template;
use crate::scene::lattice::Places;
use crate::shapes::{Dim, Shape};

table_with_material! {
    /// A solid boundary that no dynamic body ends up beyond.
    pub(super) struct SurfaceTable {
        /// It need not be unique.
        name: Option<String>,
        #[cfg_attr(feature = "schema", schemars(with = "SurfaceShape"))]
        shape: Option<SurfaceShape>,
        /// Where the shape's origin is.
        position: Option<Numbers>,
        /// About the world's x, then y, then z; one number in 2D.
        rotation_degrees: Option<Numbers>,
        /// Whether the surface takes part.
        enabled: Option<bool>,
        /// Whether contacts raise events.
        report_contacts: Option<bool>,
        /// The speed of approach above which a hit raises an event.
        impact_speed: Option<Speed>,
        /// The game's own data, kept on the entity.
        extra: Option<TableText>,
    }
}

table! {
    /// The shape of a surface. Give exactly one.
    enum SurfaceShape {
        /// An endless plane.
        Plane(PlaneTable),
        /// A solid sphere.
        Sphere(SphereTable),
        /// The 2D name of a sphere.
        Circle(SphereTable),
        /// A solid box.
        Box(BoxTable),
        /// A solid capsule along y.
        Capsule(CapsuleTable),
        /// The inside of a sphere.
        InsideSphere(SphereTable),
        /// The 2D name of inside_sphere.
        InsideCircle(SphereTable),
        /// The inside of a box.
        InsideBox(BoxTable),
    }

    struct PlaneTable {
        /// Out of the solid side, at any length. Up by default.
        normal: Option<Numbers>,
    }
}

impl SurfaceTable {
    pub fn build<D: Dim>(self, scene: &mut SceneBuilder<D>) -> Result<(), Mistake> {
        let place = Places::at(transform(&self.position, &self.rotation_degrees)?);
        // The shape comes last, so that the other keys are checked whatever is wrong with it.
        let mut part = Part::new(SphereTable::UNIT.build());
        self.apply_material(&mut part, &scene.settings().layers)?;
        part.shape = self.shape.ok_or_else(|| Mistake::missing("shape"))?.build().at("shape")?;
        let mut collider_def = ColliderDef::new([part]);
        set(&mut collider_def.enabled, self.enabled);
        set(&mut collider_def.report_contacts, self.report_contacts);
        collider_def.impact_speed = self.impact_speed.map(f32::from);
        let surface =
            Surface::of(collider(BodyDef::new(BodyKind::Static), collider_def, scene.settings())?);
        let name = self.name.as_deref().unwrap_or("surface");
        scene.add(name, self.extra, Template::Surface(surface), place).map(drop)
    }
}

impl SurfaceShape {
    fn build<D: Dim>(&self) -> Result<Shape<D>, Mistake> {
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

impl PlaneTable {
    fn normal<C: Coordinates>(&self) -> Result<C, Mistake> {
        let Some(written) = &self.normal else { return Ok(C::unit(1)) };
        let normal: C = written.coordinates()?;
        // For a normal whose square is too large or too small for a float.
        let rescaled = || (normal / normal.numbers().map(f32::abs).fold(0.0, max)).direction();
        normal
            .direction()
            .or_else(rescaled)
            .ok_or_else(|| Mistake::must_be("a direction, not zero"))
    }
}
