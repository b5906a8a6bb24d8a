//! The `shape` key of a body.

use std::any::Any;
use std::sync::Arc;

use super::builder::transform;
use super::material::{Mass, table_with_material};
use crate::bodies::Part;
use crate::math::{D2, D3};
use crate::settings::Layers;
use crate::settings::reading::{At, Fault, Finite, Numbers, bounded, set, table};
use crate::shapes::{Dim, Hull, Mesh, Shape, ShapeError};

bounded! {
    Size(real f32) = 1e-18, 1e7, "a length above 0 and at most 10000000";
    Index(whole u32) = 0, u32::MAX, "a whole number, 0 or more";
}

table! {
    /// The shape of a body. Give exactly one.
    pub(super) enum BodyShape {
        /// A sphere.
        Sphere(Ball),
        /// The 2D name of a sphere.
        Circle(Ball),
        /// A box.
        Box(Cuboid),
        /// A capsule along y.
        Capsule(Capsule),
        /// The smallest convex shape round some points.
        Hull(Points),
        /// The 2D name of a hull.
        Polygon(Points),
        /// Several shapes as one.
        Compound(Vec<CompoundPart>),
        /// Triangles, for a static body in 3D.
        Mesh(Triangles),
        /// Terrain centred on the body, for a static body in 3D.
        HeightField(HeightField),
        /// A line through some points, for a static body in 2D.
        Chain(Chain),
    }

    pub(super) struct Ball {
        pub radius: Size,
    }

    pub(super) struct Cuboid {
        /// The full extents.
        pub size: Numbers<Size>,
    }

    pub(super) struct Capsule {
        radius: Size,
        /// From tip to tip.
        height: Size,
    }

    pub(super) struct Points {
        points: Vec<Numbers>,
    }

    pub(super) struct Triangles {
        vertices: Vec<Numbers>,
        /// Three places in the list of vertices for each, counted from 0.
        triangles: Vec<[Index; 3]>,
    }

    pub(super) struct HeightField {
        /// One row for each step along z, with one height for each step along x.
        heights: Vec<Vec<Finite>>,
        /// The full extents along x and z.
        size: [Size; 2],
    }

    pub(super) struct Chain {
        points: Vec<Numbers>,
        /// Whether the last point is joined to the first.
        closed: Option<bool>,
    }
}

table_with_material! {
    /// One part of a compound. What it leaves out, it takes from the body.
    pub(super) struct CompoundPart {
        shape: BodyShape,
        /// In the body's frame.
        position: Option<Numbers>,
        /// About the body's x, then y, then z; one number in 2D.
        rotation_degrees: Option<Numbers>,
        /// Kilograms in a cubic unit of length; in 2D, a square one.
        density: Option<Mass>,
        /// Whether the part only reports what overlaps it.
        sensor: Option<bool>,
        /// Whether the part is solid only from its own +y.
        one_way: Option<bool>,
    }
}

/// Gathers the parts of one collider.
pub(super) struct Parts<'a, D: Dim> {
    pub layers: &'a Layers,
    pub is_static: bool,
    pub gathered: Vec<Part<D>>,
}

impl<D: Dim> Parts<'_, D> {
    /// Adds `shape`, with the offset and the material of `like`.
    pub fn add(&mut self, shape: &BodyShape, like: &Part<D>) -> Result<(), Fault> {
        let shape = match shape {
            BodyShape::Sphere(ball) | BodyShape::Circle(ball) => Ok(ball.build()),
            BodyShape::Box(cuboid) => cuboid.build().at("box"),
            BodyShape::Capsule(capsule) => capsule.build().at("capsule"),
            BodyShape::Hull(points) => points.build().at("hull"),
            BodyShape::Polygon(points) => points.build().at("polygon"),
            BodyShape::Mesh(mesh) => self.level(|| mesh.build()).at("mesh"),
            BodyShape::HeightField(field) => self.level(|| field.build()).at("height_field"),
            BodyShape::Chain(chain) => self.level(|| chain.build()).at("chain"),
            BodyShape::Compound(parts) => return self.add_all(parts, like).at("compound"),
        }?;
        shape.check().map_err(impossible)?;
        self.gathered.push(Part { shape, ..like.clone() });
        Ok(())
    }

    fn add_all(&mut self, parts: &[CompoundPart], like: &Part<D>) -> Result<(), Fault> {
        if parts.is_empty() {
            return Err(Fault::must_be("a list of at least one part"));
        }
        parts.iter().enumerate().try_for_each(|(index, part)| self.add_one(part, like).at(index))
    }

    fn add_one(&mut self, written: &CompoundPart, like: &Part<D>) -> Result<(), Fault> {
        let offset = transform::<D>(&written.position, &written.rotation_degrees)?.pose();
        let mut part = Part { offset: like.offset.pose(&offset), ..like.clone() };
        written.coat(&mut part, self.layers)?;
        set(&mut part.density, written.density);
        set(&mut part.sensor, written.sensor);
        set(&mut part.one_way, written.one_way);
        self.add(&written.shape, &part).at("shape")
    }

    /// Level geometry, which cannot move and exists in one dimension alone.
    fn level<Own: Dim>(
        &self,
        build: impl FnOnce() -> Result<Mesh<Own>, Fault>,
    ) -> Result<Shape<D>, Fault> {
        let elsewhere = || Fault::says(format_args!("exists only in {}D", Own::AXES));
        if Own::AXES != D::AXES {
            return Err(elsewhere());
        }
        if !self.is_static {
            return Err(Fault::says("cannot move; its body must have kind = \"static\""));
        }
        let mesh: Arc<dyn Any + Send + Sync> = Arc::new(build()?);
        mesh.downcast().map(Shape::Mesh).map_err(|_| elsewhere())
    }
}

pub(super) fn impossible(error: ShapeError) -> Fault {
    Fault::says(format_args!("is impossible: {error}"))
}

impl Ball {
    pub fn build<D: Dim>(&self) -> Shape<D> {
        Shape::Ball { radius: self.radius.0 }
    }
}

impl Cuboid {
    pub fn half_size<D: Dim>(&self) -> Result<D::Vector, Fault> {
        Ok(self.size.coordinates::<D::Vector>().at("size")? * 0.5)
    }

    pub fn build<D: Dim>(&self) -> Result<Shape<D>, Fault> {
        Ok(Shape::Box { half_size: self.half_size::<D>()? })
    }
}

impl Capsule {
    pub fn build<D: Dim>(&self) -> Result<Shape<D>, Fault> {
        let (Size(radius), Size(height)) = (self.radius, self.height);
        if height < 2.0 * radius {
            let allowed = format!("at least twice the radius, {}, from tip to tip", 2.0 * radius);
            return Err(Fault::must_be(allowed).at("height"));
        }
        Ok(Shape::Capsule { radius, half_segment: 0.5 * height - radius })
    }
}

impl Points {
    fn build<D: Dim>(&self) -> Result<Shape<D>, Fault> {
        let points = Numbers::each::<D::Vector>(&self.points).at("points")?;
        Ok(Shape::Hull(Arc::new(Hull::new(&points).map_err(impossible)?)))
    }
}

impl Triangles {
    fn build(&self) -> Result<Mesh<D3>, Fault> {
        let vertices = Numbers::each(&self.vertices).at("vertices")?;
        let triangles: Vec<_> = self.triangles.iter().map(|each| each.map(u32::from)).collect();
        Mesh::<D3>::new(&vertices, &triangles).map_err(|error| match error {
            ShapeError::Index { piece, vertices, .. } => {
                let allowed = format!("three of the {vertices} vertices, counted from 0");
                Fault::must_be(allowed).at(piece).at("triangles")
            }
            other => impossible(other),
        })
    }
}

impl HeightField {
    fn build(&self) -> Result<Mesh<D3>, Fault> {
        let (rows, columns) = (self.heights.len(), self.heights.first().map_or(0, Vec::len));
        if let Some(row) = self.heights.iter().position(|row| row.len() != columns) {
            let fault = Fault::must_be(format_args!("a list of {columns}, like the first row"));
            return Err(fault.at(row).at("heights"));
        }
        let heights: Vec<f32> = self.heights.iter().flatten().map(|height| height.0).collect();
        let size = self.size.map(f32::from).into();
        Mesh::height_field(&heights, columns, rows, size).map_err(impossible)
    }
}

impl Chain {
    fn build(&self) -> Result<Mesh<D2>, Fault> {
        let points = Numbers::each(&self.points).at("points")?;
        Mesh::chain(&points, self.closed.unwrap_or(false)).map_err(impossible)
    }
}
