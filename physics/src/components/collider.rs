//! The component that gives an entity a shape.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use hecs::Entity;
use scree_scheduler::DefaultFloats;

use super::property::properties;
use super::{Stamp, Transform};
use crate::bodies::{ColliderDef, MixRule, Part, Water};
use crate::math::{D2, D3};
use crate::settings::Layer;
use crate::shapes::{Dim, HeightField, Hull, Mesh, MeshData, Shape, ShapeError};

/// The shape of an entity, and what it is made of. With no `RigidBody` it is static.
///
/// Clones share their data until one is edited, so a crowd of clones costs 16 bytes each. A size
/// that is impossible sets the body aside, with a `SetAside` event that names it.
///
/// On a compound, the setters of a material, layer or flag apply to every part, and the getters
/// read the first.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// let ball = Collider::sphere(0.5).with_restitution(0.8);
/// let coin = Collider::sphere(0.3).with_sensor(true);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Collider<D: Dim> {
    pub(crate) stamp: Stamp,
    /// Never without a part.
    pub(crate) collider_def: Arc<ColliderDef<D>>,
}

impl Collider<D3> {
    /// A sphere.
    pub fn sphere(radius: f32) -> Self {
        Self::of(Shape::Ball { radius })
    }

    /// The smallest convex shape round `points`.
    ///
    /// # Errors
    /// If there are fewer than four points, or they lie in one plane, or one is not finite.
    pub fn hull(points: &[Vec3]) -> Result<Self, ShapeError> {
        Self::built(|| Ok(Shape::Hull(Arc::new(Hull::new(points)?))))
    }

    /// All that is within `radius` of the [hull](Self::hull) round `points`.
    ///
    /// # Errors
    /// As for a hull.
    pub fn rounded_hull(points: &[Vec3], radius: f32) -> Result<Self, ShapeError> {
        Self::built(|| Ok(Shape::rounded_hull(Hull::new(points)?, radius)))
    }

    /// A cylinder along y, centred on half its height.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::of(Shape::Cylinder { radius, half_height: 0.5 * height })
    }

    /// A cone with its apex at +y, centred on half its height.
    pub fn cone(radius: f32, height: f32) -> Self {
        Self::of(Shape::Cone { radius, half_height: 0.5 * height })
    }

    /// A mesh of two-sided triangles, for static and kinematic bodies. Degenerate triangles are
    /// [skipped](Self::skipped).
    ///
    /// # Errors
    /// If an index is out of range, or a vertex is not finite.
    pub fn mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, ShapeError> {
        Self::of_mesh(|| Mesh::new(vertices.to_vec(), triangles.to_vec()))
    }

    /// The [mesh](Self::mesh) of all triangles in an OBJ file, or in the default scene of a glTF
    /// file. Needs the `mesh-files` feature.
    ///
    /// # Errors
    /// If the file is missing or broken, or has no triangle.
    #[cfg(feature = "mesh-files")]
    pub fn mesh_file(path: impl AsRef<std::path::Path>) -> Result<Self, ShapeError> {
        Self::of_mesh(|| {
            let file = crate::shapes::Triangles::load(path.as_ref())?;
            Mesh::new(file.vertices, file.triangles)
        })
    }

    /// A compound of hulls that fills about what a closed mesh encloses, for a dynamic body that is
    /// concave. It takes a good part of a second, so clone the result. Needs the `decomposition`
    /// feature.
    ///
    /// # Errors
    /// As for a [mesh](Self::mesh), or if the mesh is flat.
    #[cfg(feature = "decomposition")]
    pub fn decomposed(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, ShapeError> {
        let hulls = DefaultFloats::around(|| {
            crate::shapes::decompose(&Mesh::new(vertices.to_vec(), triangles.to_vec())?)
        })?;
        Self::compound(hulls.into_iter().map(Self::of))
    }

    /// Terrain for static and kinematic bodies: `rows` rows along z, each of `columns` heights
    /// along x, spread over `size` and centred on the entity.
    ///
    /// # Errors
    /// If the heights do not fill the grid, or one is not finite.
    pub fn height_field(
        heights: &[f32],
        columns: usize,
        rows: usize,
        size: Vec2,
    ) -> Result<Self, ShapeError> {
        Self::of_mesh(|| {
            let field = HeightField::new::<D3>(heights, [columns, rows], size.into())?;
            Ok(Mesh::of(MeshData::HeightField(field)))
        })
    }
}

impl Collider<D2> {
    /// A circle.
    pub fn circle(radius: f32) -> Self {
        Self::of(Shape::Ball { radius })
    }

    /// The smallest convex polygon round `points`.
    ///
    /// # Errors
    /// If there are fewer than three points, or they lie on one line, or one is not finite.
    pub fn polygon(points: &[Vec2]) -> Result<Self, ShapeError> {
        Self::built(|| Ok(Shape::Hull(Arc::new(Hull::new(points)?))))
    }

    /// All that is within `radius` of the [polygon](Self::polygon) round `points`.
    ///
    /// # Errors
    /// As for a polygon.
    pub fn rounded_polygon(points: &[Vec2], radius: f32) -> Result<Self, ShapeError> {
        Self::built(|| Ok(Shape::rounded_hull(Hull::new(points)?, radius)))
    }

    /// A line through `points`, for static and kinematic bodies; `closed` joins the last to the
    /// first.
    ///
    /// # Errors
    /// If there are too few points, or one is not finite.
    pub fn chain(points: &[Vec2], closed: bool) -> Result<Self, ShapeError> {
        Self::of_mesh(|| Mesh::chain(points, closed))
    }
}

impl<D: Dim> Collider<D> {
    pub(crate) fn of(shape: Shape<D>) -> Self {
        Self::from_def(Arc::new(ColliderDef::new([Part::new(shape)])))
    }

    /// Works a shape out, with the same bits in any floating-point mode of the caller.
    fn built(shape: impl FnOnce() -> Result<Shape<D>, ShapeError>) -> Result<Self, ShapeError> {
        DefaultFloats::around(|| shape().map(Self::of))
    }

    pub(super) fn of_mesh(
        mesh: impl FnOnce() -> Result<Mesh<D>, ShapeError>,
    ) -> Result<Self, ShapeError> {
        Self::built(|| Ok(Shape::Mesh(Arc::new(mesh()?))))
    }

    pub(crate) fn from_def(collider_def: Arc<ColliderDef<D>>) -> Self {
        Self { stamp: Stamp::default(), collider_def }
    }

    /// A box with these full extents.
    pub fn cuboid(size: D::Vector) -> Self {
        Self::of(Shape::Box { half_size: size * 0.5 })
    }

    /// A box with these full extents, whose edges and corners are rounded off by `radius`.
    pub fn rounded_cuboid(size: D::Vector, radius: f32) -> Self {
        Self::of(DefaultFloats::around(|| Shape::rounded_box(size * 0.5, radius)))
    }

    /// A capsule along y, `height` from tip to tip.
    pub fn capsule(radius: f32, height: f32) -> Self {
        let half_segment = DefaultFloats::around(|| 0.5 * height - radius);
        Self::of(Shape::Capsule { radius, half_segment })
    }

    /// Several colliders as one. Each keeps its shape, offset, material, layer and its sensor and
    /// one-way flags; set anything else on the compound.
    ///
    /// # Errors
    /// If there is no part.
    pub fn compound(parts: impl IntoIterator<Item = Self>) -> Result<Self, ShapeError> {
        let collider_def =
            ColliderDef::new(parts.into_iter().flat_map(|part| part.collider_def.parts.clone()));
        if collider_def.parts.is_empty() {
            return Err(ShapeError::EmptyCompound);
        }
        Ok(Self::from_def(Arc::new(collider_def)))
    }

    /// Moved and turned by `offset`, away from the entity's own `Transform`.
    #[must_use]
    pub fn with_offset(mut self, offset: Transform<D>) -> Self {
        DefaultFloats::around(|| {
            self.edit_parts(|part| part.offset = offset.pose().trued().pose(&part.offset))
        });
        self
    }

    /// A copy that is stretched from the entity's origin along each axis, offsets and all. It
    /// shares the data of its meshes and hulls. A negative factor mirrors it.
    ///
    /// ```
    /// # use scree_physics::d3::prelude::*;
    /// let barrel = Collider::cylinder(0.5, 1.0);
    /// assert_eq!(barrel.scaled(Vec3::new(2.0, 3.0, 2.0))?, Collider::cylinder(1.0, 3.0));
    /// assert!(barrel.scaled(Vec3::new(2.0, 1.0, 1.0)).is_err());
    /// # Ok::<(), scree_physics::ShapeError>(())
    /// ```
    ///
    /// # Errors
    /// If a round shape would no longer be round, if a turned part would be sheared, or if a factor
    /// or the result is out of range.
    pub fn scaled(&self, scale: D::Vector) -> Result<Self, ShapeError> {
        let mut scaled = self.clone();
        scaled.stamp.mark_edited();
        let parts = &mut Arc::make_mut(&mut scaled.collider_def).parts;
        DefaultFloats::around(|| parts.iter_mut().try_for_each(|part| part.scale(scale)))?;
        Ok(scaled)
    }

    /// How many degenerate triangles or segments were left out of a mesh or chain.
    pub fn skipped(&self) -> usize {
        self.collider_def
            .parts
            .iter()
            .filter_map(|part| part.shape.as_mesh())
            .map(Mesh::skipped)
            .sum()
    }

    /// The entities that this collider never touches or senses.
    pub fn ignored(&self) -> &[Entity] {
        &self.collider_def.ignored
    }

    /// Sets [`ignored`](Self::ignored). It is enough for one of a pair to name the other.
    pub fn set_ignored(&mut self, entities: impl IntoIterator<Item = Entity>) {
        self.stamp.mark_edited();
        Arc::make_mut(&mut self.collider_def).ignored = entities.into_iter().collect();
    }

    /// With another [`ignored`](Self::ignored).
    #[must_use]
    pub fn with_ignored(mut self, entities: impl IntoIterator<Item = Entity>) -> Self {
        self.set_ignored(entities);
        self
    }

    /// The water that fills the collider's sensor parts, if any does.
    pub fn water(&self) -> Option<Water<D>> {
        self.collider_def.water
    }

    /// Sets [`water`](Self::water). If no part is a sensor yet, water makes them all sensors.
    pub fn set_water(&mut self, water: impl Into<Option<Water<D>>>) {
        let water = water.into();
        self.edit(|collider_def| collider_def.set_water(water));
    }

    /// With another [`water`](Self::water).
    #[must_use]
    pub fn with_water(mut self, water: impl Into<Option<Water<D>>>) -> Self {
        self.set_water(water);
        self
    }

    pub(super) fn collider_def(&self) -> &ColliderDef<D> {
        &self.collider_def
    }

    pub(super) fn first_part(&self) -> &Part<D> {
        &self.collider_def.parts[0]
    }

    pub(super) fn edit(&mut self, edit: impl Fn(&mut ColliderDef<D>)) {
        self.stamp.mark_edited();
        edit(Arc::make_mut(&mut self.collider_def));
    }

    pub(super) fn edit_parts(&mut self, edit: impl Fn(&mut Part<D>)) {
        self.edit(|collider_def| collider_def.parts.iter_mut().for_each(&edit));
    }

    /// Kilograms in a cubic unit of length (in 2D, a square one). Until it is set, it is 1 kg in a
    /// cubic metre, whatever `world.length_unit` is. Sensors weigh nothing, unless the body has no
    /// other part.
    pub fn density(&self) -> f32 {
        self.first_part().density
    }

    /// Sets [`density`](Self::density).
    pub fn set_density(&mut self, density: f32) {
        self.edit_parts(|part| part.set_density(density));
    }

    /// With another [`density`](Self::density).
    #[must_use]
    pub fn with_density(mut self, density: f32) -> Self {
        self.set_density(density);
        self
    }

    properties! { first_part, edit_parts;
        /// The coefficient of friction; 0.5 by default. A pair uses the geometric mean.
        friction, set_friction, with_friction: f32;
        /// From 0 (the default) to 1: how much speed a bounce keeps. A pair uses the larger.
        restitution, set_restitution, with_restitution: f32;
        /// The torque that resists rolling, over the load times the radius; 0 by default. A pair
        /// uses the larger.
        rolling_resistance, set_rolling_resistance, with_rolling_resistance: f32;
        /// How the skin slides along the shape, in the shape's own frame: a conveyor belt.
        surface_velocity, set_surface_velocity, with_surface_velocity: D::Vector;
        /// The collision layer.
        layer, set_layer, with_layer: Layer;
        /// Whether the shape only reports what overlaps it, and never pushes.
        sensor, set_sensor, with_sensor: bool;
        /// Whether the shape is solid only to bodies that land on its top: its own +y, or its own
        /// −y where `world.gravity` points along +y.
        one_way, set_one_way, with_one_way: bool;
    }

    properties! { optional first_part, edit_parts;
        /// How a pair's friction is mixed; `None` (the default) leaves it to the other side, and
        /// then to the geometric mean.
        friction_mix, set_friction_mix, with_friction_mix: Option<MixRule>;
        /// The same for restitution, whose default is the larger.
        restitution_mix, set_restitution_mix, with_restitution_mix: Option<MixRule>;
    }

    properties! { optional collider_def, edit;
        /// The speed of approach above which a hit raises an `Impact`, in world units a second.
        /// `None` by default. A pair uses the lower.
        impact_speed, set_impact_speed, with_impact_speed: Option<f32>;
    }

    properties! { collider_def, edit;
        /// Whether the collider takes part. While it does not, its body keeps its mass and moves on.
        enabled, set_enabled, with_enabled: bool;
        /// Whether solid contacts raise `CollisionEnter` and `CollisionExit`.
        report_contacts, set_report_contacts, with_report_contacts: bool;
        /// Whether contacts go through the contact filter before they are solved.
        filter_contacts, set_filter_contacts, with_filter_contacts: bool;
        /// Whether a sensor also sees static colliders and surfaces.
        sense_statics, set_sense_statics, with_sense_statics: bool;
        /// Whether a sensor also sees other sensors.
        sense_sensors, set_sense_sensors, with_sense_sensors: bool;
        /// A sensor tests once in this many ticks; 1 by default.
        sense_interval, set_sense_interval, with_sense_interval: u32;
    }

    properties! { optional collider_def, edit;
        /// The body's centre of mass, in the frame of its `Transform`, or `None` (the default) for
        /// that of the shapes. Moving it leaves the inertia as it is.
        centre_of_mass, set_centre_of_mass, with_centre_of_mass: Option<D::Vector>;
        /// The body's moments of inertia about its own axes, through its centre of mass, or `None`
        /// (the default) for those of the shapes. They do not follow the mass.
        inertia, set_inertia, with_inertia: Option<D::Angular>;
    }
}
