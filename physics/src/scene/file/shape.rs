//! The `shape` key of a body.

use std::any::Any;
use std::sync::Arc;

use super::material::{Mass, table_with_material};
use super::placement::transform;
use super::shape_memory::{count_hull, count_hull_corners, count_mesh};
use crate::bodies::Part;
use crate::config::{At, Budget, Finite, Mistake, Numbers, bounded, set, table};
use crate::math::{D2, D3};
use crate::settings::Layers;
use crate::shapes::{Dim, Hull, Mesh, Shape, ShapeError};

bounded! {
    Size(real f32) = 1e-18, 1e7, "a length above 0 and at most 10000000";
    VertexIndex(whole u32) = 0, u32::MAX, "a whole number, 0 or more";
}

table! {
    /// The shape of a body. Give exactly one.
    pub(super) enum BodyShape {
        /// A sphere.
        Sphere(SphereTable),
        /// The 2D name of a sphere.
        Circle(SphereTable),
        /// A box.
        Box(BoxTable),
        /// A capsule along y.
        Capsule(CapsuleTable),
        /// The smallest convex shape round some points.
        Hull(HullTable),
        /// The 2D name of a hull.
        Polygon(HullTable),
        /// Several shapes as one.
        Compound(Vec<PartTable>),
        /// Triangles, for a static body in 3D.
        Mesh(MeshTable),
        /// Terrain centred on the body, for a static body in 3D.
        HeightField(HeightFieldTable),
        /// A line through some points, for a static body in 2D.
        Chain(ChainTable),
    }

    pub(super) struct SphereTable {
        pub radius: Size,
    }

    pub(super) struct BoxTable {
        /// The full extents.
        pub size: Numbers<Size>,
    }

    pub(super) struct CapsuleTable {
        radius: Size,
        /// From tip to tip.
        height: Size,
    }

    pub(super) struct HullTable {
        points: Vec<Numbers>,
    }

    pub(super) struct MeshTable {
        vertices: Vec<Numbers>,
        /// Three places in the list of vertices for each, counted from 0.
        triangles: Vec<[VertexIndex; 3]>,
    }

    pub(super) struct HeightFieldTable {
        /// One row for each step along z, with one height for each step along x.
        heights: Vec<Vec<Finite>>,
        /// The full extents along x and z.
        size: [Size; 2],
    }

    pub(super) struct ChainTable {
        points: Vec<Numbers>,
        /// Whether the last point is joined to the first.
        closed: Option<bool>,
    }
}

table_with_material! {
    /// One part of a compound. What it leaves out, it takes from the body.
    pub(super) struct PartTable {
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

impl BodyShape {
    /// Stands for a shape that is missing or wrong, while the rest of its table is checked.
    pub const PLACEHOLDER: Self = Self::Sphere(SphereTable::UNIT);
}

/// Gathers the parts of one collider.
pub(super) struct PartsBuilder<'a, D: Dim> {
    pub layers: &'a Layers,
    pub budget: &'a Budget,
    pub is_static: bool,
    pub parts: Vec<Part<D>>,
}

impl<D: Dim> PartsBuilder<'_, D> {
    /// Adds `shape`, with the offset and the material of `parent`.
    pub fn add(&mut self, shape: &BodyShape, parent: &Part<D>) -> Result<(), Mistake> {
        let budget = self.budget;
        let shape = match shape {
            BodyShape::Sphere(ball) | BodyShape::Circle(ball) => Ok(ball.build()),
            BodyShape::Box(cuboid) => cuboid.build().at("box"),
            BodyShape::Capsule(capsule) => capsule.build().at("capsule"),
            BodyShape::Hull(points) => points.build(budget).at("hull"),
            BodyShape::Polygon(points) => points.build(budget).at("polygon"),
            BodyShape::Mesh(mesh) => self.static_mesh(|| mesh.build(budget)).at("mesh"),
            BodyShape::HeightField(field) => {
                self.static_mesh(|| field.build(budget)).at("height_field")
            }
            BodyShape::Chain(chain) => self.static_mesh(|| chain.build(budget)).at("chain"),
            BodyShape::Compound(parts) => return self.add_all(parts, parent).at("compound"),
        }?;
        shape.check().map_err(impossible)?;
        self.parts.push(Part { shape, ..parent.clone() });
        Ok(())
    }

    fn add_all(&mut self, parts: &[PartTable], parent: &Part<D>) -> Result<(), Mistake> {
        if parts.is_empty() {
            return Err(Mistake::must_be("a list of at least one part"));
        }
        self.budget.keep(2 * parts.len() * size_of::<Part<D>>())?;
        parts.iter().enumerate().try_for_each(|(index, part)| self.add_one(part, parent).at(index))
    }

    fn add_one(&mut self, written: &PartTable, parent: &Part<D>) -> Result<(), Mistake> {
        let offset = transform::<D>(&written.position, &written.rotation_degrees)?.pose();
        let mut part = Part { offset: parent.offset.pose(&offset), ..parent.clone() };
        written.apply_material(&mut part, self.layers)?;
        set(&mut part.density, written.density);
        set(&mut part.sensor, written.sensor);
        set(&mut part.one_way, written.one_way);
        self.add(&written.shape, &part).at("shape")
    }

    /// Level geometry, which cannot move and exists in one dimension alone.
    fn static_mesh<Own: Dim>(
        &self,
        build: impl FnOnce() -> Result<Mesh<Own>, Mistake>,
    ) -> Result<Shape<D>, Mistake> {
        let elsewhere = || Mistake::says(format_args!("exists only in {}D", Own::AXES));
        if Own::AXES != D::AXES {
            return Err(elsewhere());
        }
        if !self.is_static {
            let reason = "cannot move; its body must have kind = \"static\"";
            return Err(Mistake::says(reason).assuming("kind"));
        }
        let mesh: Arc<dyn Any + Send + Sync> = Arc::new(build()?);
        mesh.downcast().map(Shape::Mesh).map_err(|_| elsewhere())
    }
}

pub(super) fn impossible(error: ShapeError) -> Mistake {
    Mistake::says(format_args!("is impossible: {error}"))
}

impl SphereTable {
    pub const UNIT: Self = Self { radius: Size(1.0) };

    pub fn build<D: Dim>(&self) -> Shape<D> {
        Shape::Ball { radius: self.radius.0 }
    }
}

impl BoxTable {
    pub fn half_size<D: Dim>(&self) -> Result<D::Vector, Mistake> {
        Ok(self.size.coordinates::<D::Vector>().at("size")? * 0.5)
    }

    pub fn build<D: Dim>(&self) -> Result<Shape<D>, Mistake> {
        Ok(Shape::Box { half_size: self.half_size::<D>()? })
    }
}

impl CapsuleTable {
    pub fn build<D: Dim>(&self) -> Result<Shape<D>, Mistake> {
        let (Size(radius), Size(height)) = (self.radius, self.height);
        if height < 2.0 * radius {
            let allowed = format!("at least twice the radius, {}, from tip to tip", 2.0 * radius);
            return Err(Mistake::must_be(allowed).at("height"));
        }
        Ok(Shape::Capsule { radius, half_segment: 0.5 * height - radius })
    }
}

impl HullTable {
    fn build<D: Dim>(&self, budget: &Budget) -> Result<Shape<D>, Mistake> {
        let points = Numbers::each::<D::Vector>(&self.points).at("points")?;
        count_hull(points.len(), budget)?;
        let hull = Hull::new(&points).map_err(impossible)?;
        count_hull_corners(hull.vertices().len(), budget)?;
        Ok(Shape::Hull(Arc::new(hull)))
    }
}

impl MeshTable {
    fn build(&self, budget: &Budget) -> Result<Mesh<D3>, Mistake> {
        let vertices = Numbers::each(&self.vertices).at("vertices")?;
        count_mesh(vertices.len(), self.triangles.len(), budget)?;
        let triangles: Vec<_> = self.triangles.iter().map(|each| each.map(u32::from)).collect();
        Mesh::<D3>::new(&vertices, &triangles).map_err(|error| match error {
            ShapeError::Index { piece, vertices, .. } => {
                let allowed = format!("three of the {vertices} vertices, counted from 0");
                Mistake::must_be(allowed).assuming("vertices").at(piece).at("triangles")
            }
            other => impossible(other),
        })
    }
}

impl HeightFieldTable {
    fn build(&self, budget: &Budget) -> Result<Mesh<D3>, Mistake> {
        let (rows, columns) = (self.heights.len(), self.heights.first().map_or(0, Vec::len));
        if let Some(row) = self.heights.iter().position(|row| row.len() != columns) {
            let mistake = Mistake::must_be(format_args!("a list of {columns}, like the first row"));
            return Err(mistake.assuming("heights").at(row).at("heights"));
        }
        count_mesh(rows * columns, 2 * rows * columns, budget)?;
        let heights: Vec<f32> = self.heights.iter().flatten().map(|height| height.0).collect();
        let size = self.size.map(f32::from).into();
        Mesh::height_field(&heights, columns, rows, size).map_err(impossible)
    }
}

impl ChainTable {
    fn build(&self, budget: &Budget) -> Result<Mesh<D2>, Mistake> {
        let points = Numbers::each(&self.points).at("points")?;
        count_mesh(points.len(), points.len(), budget)?;
        Mesh::chain(&points, self.closed.unwrap_or(false)).map_err(impossible)
    }
}
