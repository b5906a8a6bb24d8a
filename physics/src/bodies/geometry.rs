//! Where bodies are, and what they are.

use std::sync::Arc;

use hecs::Entity;
use scree_scheduler::Pool;

use super::column::{BodyColumn, Lazy, NO_BODY, columns};
use super::{BitSet, BodyProperties, BoundingSphere, Flags, LongSteps, Material};
use crate::math::{Aabb, Coordinates, Pose, Xyz};
use crate::shapes::{Dim, Shape};

/// With fewer bodies than this at work, waking a worker costs more than it saves.
const PARALLEL_BODIES: usize = 256;

columns! {
    /// The columns that queries read. Only the pipeline and teleports write them.
    #[derive(Clone, Debug)]
    pub struct Geometry<D>;
    fn put(entity: Entity, properties: Arc<BodyProperties<D>>, pose: Pose<D>);
    whole {
        /// [`BodyProperties::material`], where eight can be gathered at once.
        materials: Vec<Material> = properties.material,
        entities: Vec<Entity> = entity,
        /// The order of insertion, counted from 1; 0 until the body's first tick. Never reused.
        serials: Vec<u64> = 0,
        /// The tier of detail that each body was last awake in. Empty unless there are tiers.
        tiers: Lazy<u8> = 0,
        /// The kinematic bodies that have stood still for a while, and cost a pass nothing. To a
        /// game they are awake. Within a pass, so are the bodies that wait it out after a long step.
        parked: BitSet = false,
        /// The sleepers that are islands of their own, and bear awake bodies without waking.
        frozen: BitSet = false,
        long_steps: LongSteps = (),
    }
    chunks GeometryChunk<D> from pose_chunks {
        bounding_spheres: Vec<BoundingSphere> =
            BoundingSphere { centre: Xyz::new(pose.position), radius: properties.outer_radius },
        rotations: Vec<D::Rotation> = pose.rotation,
        /// The bodies that moved in the last tick, and so are drawn between two poses.
        blending: BitSet = false,
        /// The pose of each blending body before that tick. Empty unless interpolating.
        previous: Lazy<Pose<D>> = pose,
        /// The dynamic bodies that are not asleep, and the kinematic ones that are not parked.
        awake: BitSet = properties.flags.has(Flags::MOVING),
        flags: Vec<Flags> = properties.flags,
        properties: Vec<Arc<BodyProperties<D>>> = properties,
    }
    shared {
        /// How many bodies `awake` holds.
        pub awake_count: usize = 0,
        /// The pairs that a joint keeps from colliding, sorted, each with its lower index first.
        pub no_collide_pairs: Vec<[u32; 2]> = Vec::new(),
        /// By body: where the pairs start that have it first. Bodies past the end have none.
        pub(super) no_collide_starts: Vec<u32> = Vec::new(),
        /// The index of each entity's body, by `Entity::id`.
        pub(super) by_entity: Vec<u32> = Vec::new(),
    }
}

impl<D: Dim> Geometry<D> {
    /// The length of every column, vacant indices included.
    #[inline]
    pub fn len(&self) -> usize {
        self.bounding_spheres.len()
    }

    /// The index of every body.
    pub fn bodies(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.len()).filter(|&body| !self.flags[body].is_vacant())
    }

    /// The index of an entity's body.
    #[inline]
    pub fn index_of(&self, entity: Entity) -> Option<usize> {
        self.index_of_id(entity.id()).filter(|&body| self.entities[body] == entity)
    }

    /// The index of the body of whichever entity last had this `Entity::id`.
    #[inline(always)]
    pub fn index_of_id(&self, id: u32) -> Option<usize> {
        self.by_entity.get(id as usize).filter(|&&body| body != NO_BODY).map(|&body| body as usize)
    }

    /// The same for many ids, with [`NO_BODY`] for none.
    #[inline(always)]
    pub fn indices_of_ids(&self, ids: &[u32], bodies: &mut [u32]) {
        let by_entity = &self.by_entity[..];
        for (body, &id) in bodies.iter_mut().zip(ids) {
            *body = by_entity.get(id as usize).copied().unwrap_or(NO_BODY);
        }
    }

    #[inline(always)]
    pub fn centre(&self, body: usize) -> D::Vector {
        self.bounding_spheres[body].centre.get()
    }

    /// The radius of a ball about the centre of mass that holds the whole body.
    #[inline(always)]
    pub fn radius(&self, body: usize) -> f32 {
        self.bounding_spheres[body].radius
    }

    /// The pose of the centre of mass.
    #[inline(always)]
    pub fn pose(&self, body: usize) -> Pose<D> {
        Pose { position: self.centre(body), rotation: self.rotations[body] }
    }

    /// The pose of the entity's `Transform`, which parts are placed by.
    #[inline(always)]
    pub fn origin(&self, body: usize) -> Pose<D> {
        self.origin_at(body, self.pose(body))
    }

    /// What [`Self::origin`] would be with the centre of mass at `pose`.
    #[inline(always)]
    pub fn origin_at(&self, body: usize, pose: Pose<D>) -> Pose<D> {
        if self.flags[body].has(Flags::OFF_CENTRE) {
            pose.shifted(-self.centre_offset(body, pose.rotation))
        } else {
            pose
        }
    }

    /// Out of line, or the compiler works it out for every body and then selects.
    #[inline(never)]
    fn centre_offset(&self, body: usize, rotation: D::Rotation) -> D::Vector {
        D::rotate(rotation, self.properties[body].centre)
    }

    /// The box round all of a body's parts.
    pub fn aabb(&self, body: usize) -> Aabb<D> {
        self.properties[body].aabb(&self.origin(body))
    }

    /// Whether a ball may reach into a surface. Cheap, and never wrongly false.
    #[inline]
    pub fn nears_surface(&self, surface: usize, centre: D::Vector, radius: f32) -> bool {
        let local = self.pose(surface).local_point(centre);
        match self.properties[surface].collider_def.parts[0].shape {
            Shape::Plane { normal } => local.dot(normal) < radius,
            Shape::InsideBall { radius: room } => local.length() + radius > room,
            Shape::InsideBox { half_size } => {
                (0..D::AXES).any(|axis| local.axis(axis).abs() + radius > half_size.axis(axis))
            }
            _ => local.length() < radius + self.radius(surface),
        }
    }

    /// The tier of detail, counted from 0.
    #[inline(always)]
    pub fn tier(&self, body: usize) -> usize {
        self.tiers.get(body).map_or(0, |&tier| tier.into())
    }

    #[inline]
    pub fn is_asleep(&self, body: usize) -> bool {
        self.flags[body].has(Flags::DYNAMIC)
            && !self.awake.contains(body)
            && !self.parked.contains(body)
    }

    /// Whether a body is dynamic and awake.
    #[inline(always)]
    pub fn is_awake_dynamic(&self, body: u32) -> bool {
        self.flags[body as usize].has(Flags::DYNAMIC) && self.awake.contains(body as usize)
    }

    /// How many bodies are awake or parked.
    pub fn active_count(&self) -> usize {
        self.awake_count + self.parked.count()
    }

    /// A kinematic body that is not awake is parked.
    pub fn set_awake(&mut self, body: usize, awake: bool) {
        let is_kinematic = |flags: &Flags| flags.has(Flags::KINEMATIC);
        self.parked.set(body, !awake && self.flags.get(body).is_some_and(is_kinematic));
        self.awake_count += usize::from(awake);
        self.awake_count -= usize::from(self.awake.contains(body));
        self.awake.set(body, awake);
        self.frozen.set(body, false);
    }

    /// Puts the centre of mass at `pose`.
    pub fn set_pose(&mut self, body: usize, pose: Pose<D>) {
        self.bounding_spheres[body].centre.set(pose.position);
        self.rotations[body] = pose.rotation;
    }

    /// `pool`, or the calling thread alone if few bodies are awake.
    pub fn select_pool<'a>(&self, pool: Pool<'a>) -> Pool<'a> {
        if self.awake_count < PARALLEL_BODIES { Pool::serial() } else { pool }
    }

    /// The chunks, with a `previous` pose for each body if they `interpolate`.
    pub fn chunks_mut(
        &mut self,
        interpolate: bool,
    ) -> impl ExactSizeIterator<Item = GeometryChunk<'_, D>> + Send {
        let len = if interpolate { self.len() } else { 0 };
        self.previous.resize(len, Pose::IDENTITY);
        self.pose_chunks()
    }

    /// Fills an index, or the one past the end, with a body at `origin`.
    pub(super) fn place(
        &mut self,
        body: usize,
        entity: Entity,
        properties: Arc<BodyProperties<D>>,
        origin: Pose<D>,
    ) {
        let pose = properties.centred(origin);
        self.set_awake(body, properties.flags.has(Flags::MOVING));
        self.put(body, entity, properties, pose);
    }

    /// Makes `body` the index that an entity's id finds.
    pub(super) fn link(&mut self, entity: Entity, body: u32) {
        let id = entity.id() as usize;
        if self.by_entity.len() <= id {
            self.by_entity.resize(id + 1, NO_BODY);
        }
        self.by_entity[id] = body;
    }
}
