//! Where bodies are, and what they are.

use std::sync::Arc;

use hecs::Entity;
use itertools::izip;
use scree_scheduler::Pool;

use super::column::{CHUNK, Column, NO_BODY, put};
use super::{BitSet, BodyProperties, BoundingSphere, Flags, Material, StepParams};
use crate::math::{Aabb, Coordinates, Pose, Xyz, prefetch};
use crate::shapes::{Dim, Shape};

/// With fewer bodies than this at work, waking a worker costs more than it saves.
const PARALLEL_BODIES: usize = 256;

/// The columns that queries read. Only the pipeline and teleports write them.
#[derive(Clone, Debug)]
pub struct Geometry<D: Dim> {
    pub bounding_spheres: Vec<BoundingSphere>,
    pub rotations: Vec<D::Rotation>,
    pub flags: Vec<Flags>,
    /// [`BodyProperties::skin`], where eight can be gathered at once.
    pub materials: Vec<Material>,
    pub properties: Vec<Arc<BodyProperties<D>>>,
    pub entities: Vec<Entity>,
    /// The order of joining, counted from 1; 0 until the body's first tick. Never reused.
    pub serials: Vec<u64>,
    /// The dynamic bodies that are not asleep, and every kinematic one.
    pub awake: BitSet,
    /// The bodies that moved in the last tick, and so are drawn between two poses.
    pub blending: BitSet,
    /// The pose of each blending body before that tick. Empty unless interpolating.
    pub previous: Vec<Pose<D>>,
    /// The tier of detail that each body was last awake in. Empty unless there are tiers.
    pub tiers: Vec<u8>,
    /// How many bodies `awake` holds.
    pub awake_count: usize,
    /// The pairs that a joint keeps from colliding, sorted, each with its lower index first.
    pub no_collide_pairs: Vec<[u32; 2]>,
    /// The index of each entity's body, by `Entity::id`.
    pub(super) by_entity: Vec<u32>,
}

/// The poses of one [`CHUNK`] of bodies, to write.
pub struct GeometryChunk<'a, D: Dim> {
    pub bounding_spheres: &'a mut [BoundingSphere],
    pub rotations: &'a mut [D::Rotation],
    pub previous: &'a mut [Pose<D>],
    pub blending: &'a mut [u64],
    pub awake: &'a [u64],
    pub flags: &'a [Flags],
    pub properties: &'a [Arc<BodyProperties<D>>],
}

impl<D: Dim> Default for Geometry<D> {
    fn default() -> Self {
        Self {
            bounding_spheres: Vec::new(),
            rotations: Vec::new(),
            flags: Vec::new(),
            materials: Vec::new(),
            properties: Vec::new(),
            entities: Vec::new(),
            serials: Vec::new(),
            awake: BitSet::default(),
            blending: BitSet::default(),
            previous: Vec::new(),
            tiers: Vec::new(),
            awake_count: 0,
            no_collide_pairs: Vec::new(),
            by_entity: Vec::new(),
        }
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

    /// Prepares for [`Self::index_of_id`].
    #[inline(always)]
    pub fn expect_id(&self, id: u32) {
        prefetch(self.by_entity.get(id as usize));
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
        let origin = self.origin(body);
        let boxes = self.properties[body].parts().iter().map(|part| {
            let placed = part.placed(&origin);
            placed.shape.aabb(&placed.pose)
        });
        boxes.fold(Aabb::empty(), |all, one| all.union(&one))
    }

    /// The pair filter: whether two bodies can push each other, by their kinds, layers, ignore
    /// lists and joints.
    #[inline(always)]
    pub fn can_collide(&self, a: usize, b: usize, params: &StepParams) -> bool {
        self.may_collide(a, b, params)
            && !self.ignore_each_other(a, b)
            && !self.joint_disables_collision(a, b)
    }

    /// Whether two bodies can push each other, as far as their kinds and layers tell.
    #[inline(always)]
    pub fn may_collide(&self, a: usize, b: usize, params: &StepParams) -> bool {
        let (a, b) = (self.flags[a], self.flags[b]);
        (a & b).has(Flags::SOLID)
            && (a | b).has(Flags::DYNAMIC)
            && (params.collides(a.layer(), b.layer()) || (a | b).has(Flags::COMPOUND))
    }

    /// Whether either of two bodies lists the other among those that it never touches.
    #[inline(always)]
    pub fn ignore_each_other(&self, a: usize, b: usize) -> bool {
        let lists = |a: usize, b: usize| {
            self.properties[a].collider_def.ignored.contains(&self.entities[b])
        };
        !(self.flags[a] & self.flags[b]).has(Flags::PLAIN) && (lists(a, b) || lists(b, a))
    }

    /// Whether a joint keeps two bodies from colliding.
    #[inline(always)]
    pub fn joint_disables_collision(&self, a: usize, b: usize) -> bool {
        (self.flags[a] & self.flags[b]).has(Flags::NO_COLLIDE_JOINT)
            && !(self.flags[a] | self.flags[b]).has(Flags::BOUNDARY)
            && self.no_collide_pairs.binary_search(&[a.min(b) as u32, a.max(b) as u32]).is_ok()
    }

    /// Replaces the pairs that joints keep from colliding.
    pub fn set_no_collide_pairs(&mut self, pairs: impl Iterator<Item = [u32; 2]>) {
        for body in self.no_collide_pairs.drain(..).flatten() {
            self.flags[body as usize].set(Flags::NO_COLLIDE_JOINT, false);
        }
        self.no_collide_pairs.extend(pairs.map(|[a, b]| [a.min(b), a.max(b)]));
        self.no_collide_pairs.sort_unstable();
        for &body in self.no_collide_pairs.as_flattened() {
            // A restored joint may have lost a body, whose flags must go on saying so.
            let flags = &mut self.flags[body as usize];
            flags.set(Flags::NO_COLLIDE_JOINT, !flags.is_vacant());
        }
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
        self.flags[body].has(Flags::DYNAMIC) && !self.awake.contains(body)
    }

    /// Whether a body is dynamic and awake.
    #[inline(always)]
    pub fn is_awake_dynamic(&self, body: u32) -> bool {
        self.flags[body as usize].has(Flags::DYNAMIC) && self.awake.contains(body as usize)
    }

    pub fn set_awake(&mut self, body: usize, awake: bool) {
        self.awake_count += usize::from(awake);
        self.awake_count -= usize::from(self.awake.contains(body));
        self.awake.set(body, awake);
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

    pub fn chunks_mut(
        &mut self,
        interpolate: bool,
    ) -> impl ExactSizeIterator<Item = GeometryChunk<'_, D>> + Send {
        self.previous
            .resize(if interpolate { self.bounding_spheres.len() } else { 0 }, Pose::IDENTITY);
        let mut previous = self.previous.chunks_mut(CHUNK);
        izip!(
            self.bounding_spheres.chunks_mut(CHUNK),
            self.rotations.chunks_mut(CHUNK),
            self.blending.chunks_mut(),
            self.awake.chunks(),
            self.flags.chunks(CHUNK),
            self.properties.chunks(CHUNK),
        )
        .map(move |(bounding_spheres, rotations, blending, awake, flags, properties)| {
            let previous = previous.next().unwrap_or_default();
            GeometryChunk {
                bounding_spheres,
                rotations,
                previous,
                blending,
                awake,
                flags,
                properties,
            }
        })
    }

    /// Fills a vacant index, or the one past the end, with a body at `origin`.
    pub(super) fn put(
        &mut self,
        body: usize,
        entity: Entity,
        properties: Arc<BodyProperties<D>>,
        origin: Pose<D>,
    ) {
        let pose = properties.centred(origin);
        put(
            &mut self.bounding_spheres,
            body,
            BoundingSphere { centre: Xyz::new(pose.position), radius: properties.outer_radius },
        );
        put(&mut self.rotations, body, pose.rotation);
        put(&mut self.flags, body, properties.flags);
        put(&mut self.materials, body, properties.material);
        put(&mut self.entities, body, entity);
        put(&mut self.serials, body, 0);
        if !self.previous.is_empty() {
            put(&mut self.previous, body, pose);
        }
        if !self.tiers.is_empty() {
            put(&mut self.tiers, body, 0);
        }
        self.set_awake(body, properties.flags.has(Flags::MOVING));
        self.blending.set(body, false);
        put(&mut self.properties, body, properties);
        self.link(entity, body as u32);
    }

    pub(super) fn link(&mut self, entity: Entity, body: u32) {
        let id = entity.id() as usize;
        if self.by_entity.len() <= id {
            self.by_entity.resize(id + 1, NO_BODY);
        }
        self.by_entity[id] = body;
    }

    pub(super) fn columns(&mut self) -> [&mut dyn Column; 11] {
        [
            &mut self.bounding_spheres,
            &mut self.rotations,
            &mut self.flags,
            &mut self.materials,
            &mut self.properties,
            &mut self.entities,
            &mut self.serials,
            &mut self.awake,
            &mut self.blending,
            &mut self.previous,
            &mut self.tiers,
        ]
    }
}
