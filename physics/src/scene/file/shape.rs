//! The `shape` key of a body.

use std::sync::Arc;

use super::level::{ChainTable, HeightFieldTable, MeshTable, TilesTable, VoxelsTable};
use super::material::{Mass, MaterialTable, set_materials, table_with_material};
use super::mesh_files::MeshFiles;
use super::placement::transform;
use super::shape_memory::{count_hull, count_hull_corners};
use super::size::{Size, impossible};
use crate::bodies::Part;
use crate::config::{At, Budget, Mistake, Numbers, set, table};
use crate::math::{Coordinates, Pose};
use crate::settings::Layers;
use crate::shapes::{Dim, Hull, Mesh, Shape};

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
        /// A cylinder along y, in 3D.
        Cylinder(CylinderTable),
        /// A cone with its apex at +y, in 3D.
        Cone(CylinderTable),
        /// A box with rounded edges.
        RoundedBox(RoundedBoxTable),
        /// All that is within a radius of a hull.
        RoundedHull(RoundedHullTable),
        /// The 2D name of a rounded hull.
        RoundedPolygon(RoundedHullTable),
        /// Several shapes as one.
        Compound(Vec<PartTable>),
        /// Triangles, for a static or kinematic body in 3D.
        Mesh(MeshTable),
        /// Terrain centred on the body, for a static or kinematic body in 3D.
        HeightField(HeightFieldTable),
        /// A line through some points, for a static or kinematic body in 2D.
        Chain(ChainTable),
        /// A tile map, for a static or kinematic body in 2D.
        Tiles(TilesTable),
        /// Voxels, for a static or kinematic body in 3D.
        Voxels(VoxelsTable),
        /// A compound of hulls that fills a closed mesh, in 3D.
        Decomposed(MeshTable),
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

    pub(super) struct CylinderTable {
        radius: Size,
        /// The shape is centred on half of it.
        height: Size,
    }

    pub(super) struct RoundedBoxTable {
        /// The full extents.
        size: Numbers<Size>,
        /// Of the edges.
        radius: Size,
    }

    pub(super) struct RoundedHullTable {
        points: Vec<Numbers>,
        /// How far the shape reaches beyond the hull of the points.
        radius: Size,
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
        /// What the shape is stretched by along its own axes: one number, or one for each.
        scale: Option<Numbers>,
        /// Those that triangles, segments and cells number from 1.
        materials: Option<Vec<MaterialTable>>,
        /// Kilograms in a cubic unit of length; in 2D, a square one.
        density: Option<Mass>,
        /// Whether the part only reports what overlaps it.
        sensor: Option<bool>,
        /// Whether the part is solid only from the top.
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
    pub files: &'a MeshFiles<D>,
    pub is_dynamic: bool,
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
            BodyShape::Cylinder(size) => size
                .build(|radius, half_height| Shape::Cylinder { radius, half_height })
                .at("cylinder"),
            BodyShape::Cone(size) => {
                size.build(|radius, half_height| Shape::Cone { radius, half_height }).at("cone")
            }
            BodyShape::RoundedBox(cuboid) => cuboid.build().at("rounded_box"),
            BodyShape::RoundedHull(hull) => hull.build(budget).at("rounded_hull"),
            BodyShape::RoundedPolygon(hull) => hull.build(budget).at("rounded_polygon"),
            BodyShape::Mesh(mesh) => self.level(3, || mesh.build(self.files, budget)).at("mesh"),
            BodyShape::HeightField(field) => {
                self.level(3, || field.build(budget)).at("height_field")
            }
            BodyShape::Chain(chain) => self.level(2, || chain.build(budget)).at("chain"),
            BodyShape::Tiles(tiles) => self.level(2, || tiles.build(budget)).at("tiles"),
            BodyShape::Voxels(voxels) => self.level(3, || voxels.build(budget)).at("voxels"),
            BodyShape::Decomposed(mesh) => {
                let hulls = only_in::<D>(3)
                    .and_then(|()| mesh.decompose(self.files, budget))
                    .at("decomposed")?;
                self.parts.extend(hulls.into_iter().map(|shape| Part { shape, ..parent.clone() }));
                return Ok(());
            }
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
        written.density.into_iter().for_each(|density| part.set_density(density.into()));
        set(&mut part.sensor, written.sensor);
        set(&mut part.one_way, written.one_way);
        set_materials(&mut part, &written.materials, self.budget).at("materials")?;
        if written.scale.is_none() {
            return self.add(&written.shape, &part).at("shape");
        }
        let (first, offset) =
            (self.parts.len(), std::mem::replace(&mut part.offset, Pose::IDENTITY));
        self.add(&written.shape, &part).at("shape")?;
        self.scale(first, &written.scale).at("scale")?;
        self.parts[first..].iter_mut().for_each(|part| part.offset = offset.pose(&part.offset));
        Ok(())
    }

    /// Level geometry, which exists in one dimension alone and is never dynamic.
    fn level(
        &self,
        axes: usize,
        build: impl FnOnce() -> Result<Mesh<D>, Mistake>,
    ) -> Result<Shape<D>, Mistake> {
        only_in::<D>(axes)?;
        if self.is_dynamic {
            let reason = "cannot be dynamic; its body must have kind = \"static\" or \"kinematic\"";
            return Err(Mistake::says(reason).assuming("kind"));
        }
        Ok(Shape::Mesh(Arc::new(build()?)))
    }

    /// Scales the parts from `first` on, about the origin of the frame that they are placed in.
    pub fn scale(&mut self, first: usize, written: &Option<Numbers>) -> Result<(), Mistake> {
        let Some(written) = written else { return Ok(()) };
        let along = written.spread(D::AXES)?;
        let scale = D::Vector::from_fn(|axis| along(axis).0);
        self.parts[first..].iter_mut().try_for_each(|part| {
            if let Shape::Hull(hull) | Shape::RoundedHull { hull, .. } = &part.shape {
                count_hull_corners(hull.vertices().len(), self.budget)?;
            }
            part.scale(scale).map_err(|error| impossible(error).assuming("shape"))
        })
    }
}

fn only_in<D: Dim>(axes: usize) -> Result<(), Mistake> {
    if axes == D::AXES {
        Ok(())
    } else {
        Err(Mistake::says(format_args!("exists only in {axes}D")))
    }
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
        Ok(Shape::Hull(Arc::new(hull(&self.points, budget)?)))
    }
}

impl RoundedHullTable {
    fn build<D: Dim>(&self, budget: &Budget) -> Result<Shape<D>, Mistake> {
        Ok(Shape::rounded_hull(hull(&self.points, budget)?, self.radius.0))
    }
}

fn hull<D: Dim>(points: &[Numbers], budget: &Budget) -> Result<Hull<D>, Mistake> {
    let points = Numbers::each::<D::Vector>(points).at("points")?;
    count_hull(points.len(), budget)?;
    let hull = Hull::new(&points).map_err(impossible)?;
    count_hull_corners(hull.vertices().len(), budget).map(|()| hull)
}

impl CylinderTable {
    fn build<D: Dim>(&self, shape: fn(f32, f32) -> Shape<D>) -> Result<Shape<D>, Mistake> {
        only_in::<D>(3).map(|()| shape(self.radius.0, 0.5 * self.height.0))
    }
}

impl RoundedBoxTable {
    fn build<D: Dim>(&self) -> Result<Shape<D>, Mistake> {
        let half_size = self.size.coordinates::<D::Vector>().at("size")? * 0.5;
        if half_size.numbers().any(|half| half <= self.radius.0) {
            return Err(Mistake::must_be("less than half the least size")
                .assuming("size")
                .at("radius"));
        }
        Ok(Shape::rounded_box(half_size, self.radius.0))
    }
}
