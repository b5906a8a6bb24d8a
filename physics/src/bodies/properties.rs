//! What stays the same about a body from tick to tick.

use std::sync::Arc;

use hecs::Entity;

use super::part_tree::PartTree;
use super::{BodyDef, BodyKind, ColliderDef, Flags, Locks, Material, Obb, Part, Swing};
use crate::math::{Aabb, Coordinates, Lanes, Pose, WideCoordinates};
use crate::shapes::{Dim, Mesh, PackedShape};

/// A checked description of a body, and all that follows from it. Like bodies share one.
#[derive(Clone, Debug, PartialEq)]
pub struct BodyProperties<D: Dim> {
    pub body_def: BodyDef,
    pub collider_def: Arc<ColliderDef<D>>,
    pub flags: Flags,
    pub material: Material,
    pub mass: f32,
    /// The mass that a kinematic body would have if it were dynamic.
    pub nominal_mass: f32,
    /// Zero unless the body is dynamic.
    pub inverse_mass: f32,
    /// The centre of mass, in the frame of the `Transform`.
    pub centre: D::Vector,
    /// About the centre of mass, in the body's frame.
    pub inertia: D::Inertia,
    /// Its inverse; zero unless the body is dynamic and free to turn.
    pub(super) inverse_inertia: D::Inertia,
    /// The whole body is within this of its centre of mass.
    pub outer_radius: f32,
    pub obb: Obb,
    pub swing: Swing,
    /// Its shape, if that is one solid convex part.
    pub(super) convex: Option<Box<PackedShape<D>>>,
    /// For a compound of many parts.
    pub(super) tree: Option<Box<PartTree<D>>>,
    /// The thinnest solid part holds a ball of this radius.
    pub inner_radius: f32,
    /// The ignore list, if that is not in order itself.
    pub(super) sorted_ignored: Box<[Entity]>,
    /// Equal for properties that simulate alike.
    pub digest: u64,
}

impl<D: Dim> BodyProperties<D> {
    /// What a vacant index holds.
    pub fn vacant() -> Self {
        Self::massless(BodyDef::new(BodyKind::Static), Arc::new(ColliderDef::new([])))
    }

    pub(super) fn massless(body_def: BodyDef, collider_def: Arc<ColliderDef<D>>) -> Self {
        let no_inertia = D::diagonal_inertia(D::Angular::ZERO);
        Self {
            body_def,
            collider_def,
            flags: Flags::VACANT,
            material: Material::default(),
            mass: 0.0,
            nominal_mass: 0.0,
            inverse_mass: 0.0,
            centre: D::Vector::ZERO,
            inertia: no_inertia,
            inverse_inertia: no_inertia,
            outer_radius: 0.0,
            obb: Obb::default(),
            swing: Swing::default(),
            convex: None,
            tree: None,
            inner_radius: 0.0,
            sorted_ignored: Box::default(),
            digest: 0,
        }
    }

    /// Those of a kinematic body while the solver moves it as a `mass` that cannot turn.
    pub fn with_lent_mass(&self, mass: f32) -> Self {
        let mut flags = self.flags | Flags::DYNAMIC | Flags::LENT_MASS;
        flags.set(Flags::KINEMATIC | Flags::PLAIN, false);
        let body_def = BodyDef { kind: BodyKind::Dynamic, locks: Locks::ROTATION, ..self.body_def };
        Self { body_def, flags, mass, inverse_mass: 1.0 / mass, ..self.clone() }
    }

    /// Whether its ignore list names an entity.
    #[inline]
    pub fn ignores(&self, entity: Entity) -> bool {
        let list = if self.sorted_ignored.is_empty() {
            &self.collider_def.ignored[..]
        } else {
            &self.sorted_ignored
        };
        list.binary_search(&entity).is_ok()
    }

    /// Whether these are the properties of a body so described.
    pub fn describes(&self, body_def: &BodyDef, collider_def: &Arc<ColliderDef<D>>) -> bool {
        self.body_def == *body_def
            && (Arc::ptr_eq(&self.collider_def, collider_def) || self.collider_def == *collider_def)
    }

    /// Whether the two ask for different events, and nothing else tells them apart.
    pub fn differs_only_in_reporting(&self, other: &Self) -> bool {
        let ColliderDef { report_contacts, impact_speed, .. } = *other.collider_def;
        (self.collider_def.report_contacts, self.collider_def.impact_speed)
            != (report_contacts, impact_speed)
            && self.body_def == other.body_def
            && ColliderDef {
                report_contacts,
                impact_speed,
                ..ColliderDef::clone(&self.collider_def)
            } == *other.collider_def
    }

    /// The parts that take part, sensors included.
    #[inline]
    pub fn parts(&self) -> &[Part<D>] {
        if self.collider_def.enabled { &self.collider_def.parts } else { &[] }
    }

    /// The parts that push, with their positions among all parts.
    #[inline]
    pub fn solid_parts(&self) -> impl Iterator<Item = (usize, &Part<D>)> {
        self.parts().iter().enumerate().filter(|(_, part)| !part.sensor)
    }

    /// The shape of a body that is [`Flags::CONVEX`].
    #[inline(always)]
    pub fn convex_shape(&self) -> &PackedShape<D> {
        self.convex.as_deref().expect("the flag is set only with the shape")
    }

    /// How far it reaches from its centre of mass against each of eight directions in its own frame,
    /// and along each. That is exact for most convex bodies, and otherwise no less.
    #[inline(always)]
    pub fn reaches<L: Lanes>(&self, directions: D::WideVector<L>) -> [L; 2] {
        if let Some(shape) = self.convex.as_deref().filter(|shape| shape.is_known_by_corners()) {
            return shape.reaches(directions);
        }
        let mut reach = L::splat(self.obb.rounding);
        for axis in 0..D::AXES {
            reach =
                reach + directions.axis(axis).magnitude() * L::splat(self.obb.half_size.0[axis]);
        }
        [reach; 2]
    }

    /// Whether there are so many parts that it pays to ask only for those nearby.
    #[inline]
    pub fn has_part_tree(&self) -> bool {
        self.tree.is_some()
    }

    /// The box round all parts, when the `Transform` is `origin`.
    pub fn aabb(&self, origin: &Pose<D>) -> Aabb<D> {
        if let Some(tree) = &self.tree {
            return tree.aabb(origin);
        }
        let boxes = self.parts().iter().map(|part| {
            let placed = part.placed(origin);
            placed.shape.aabb(&placed.pose)
        });
        boxes.fold(Aabb::empty(), |all, one| all.union(&one))
    }

    /// Visits each part that meets a box in the world, with its position, and perhaps others.
    #[inline]
    pub fn parts_near<'a>(
        &'a self,
        origin: &Pose<D>,
        aabb: impl FnOnce() -> Aabb<D>,
        mut visit: impl FnMut(usize, &'a Part<D>),
    ) {
        let parts = self.parts();
        match &self.tree {
            Some(tree) => {
                tree.overlapping(origin, &aabb(), &mut |index| visit(index, &parts[index]))
            }
            None => parts.iter().enumerate().for_each(|(index, part)| visit(index, part)),
        }
    }

    /// The same for a box that moves by `travel`. `visit` returns the fraction of that beyond which
    /// nothing matters any more.
    #[inline]
    pub fn parts_along(
        &self,
        origin: &Pose<D>,
        aabb: &Aabb<D>,
        travel: D::Vector,
        mut visit: impl FnMut(usize, &Part<D>) -> f32,
    ) {
        let parts = self.parts();
        match &self.tree {
            Some(tree) => {
                tree.along(origin, aabb, travel, &mut |index| visit(index, &parts[index]))
            }
            None => parts.iter().enumerate().for_each(|(index, part)| _ = visit(index, part)),
        }
    }

    /// If nothing but the shapes of meshes tells these from `old`: those meshes, each with its part
    /// and as it was.
    pub fn edited_meshes<'a>(
        &'a self,
        old: &'a Self,
    ) -> Option<impl Iterator<Item = (&'a Part<D>, [&'a Mesh<D>; 2])>> {
        let (new_def, old_def) = (&*self.collider_def, &*old.collider_def);
        let pairs = self.parts().iter().zip(old.parts());
        let meshes = |(new, old): (&'a Part<D>, &'a Part<D>)| {
            Some((new, [new.shape.as_mesh()?, old.shape.as_mesh()?]))
        };
        pairs.clone().find_map(meshes).filter(|_| self.body_def == old.body_def)?;
        let mut unedited = new_def.clone();
        for (part, old) in unedited.parts.iter_mut().zip(&old_def.parts) {
            if part.shape.as_mesh().and(old.shape.as_mesh()).is_some() {
                part.shape = old.shape.clone();
            }
        }
        (unedited == *old_def).then(|| pairs.filter_map(meshes))
    }

    /// The inverse mass along each of the world's axes: zero where it is locked.
    #[inline]
    pub fn inverse_masses(&self) -> D::Vector {
        self.body_def.locks.free_translation::<D>() * self.inverse_mass
    }

    /// The inverse inertia about the world's axes: zero where it is locked.
    #[inline]
    pub fn inverse_inertia(&self, rotation: D::Rotation) -> D::Inertia {
        if !self.flags.has(Flags::PRECESSES) {
            return self.inverse_inertia;
        }
        let free = self.body_def.locks.free_rotation::<D>();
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

    /// What the body's kind and locks leave of a velocity.
    #[inline]
    pub fn allowed(&self, linear: D::Vector, angular: D::Angular) -> (D::Vector, D::Angular) {
        let locks = match self.body_def.kind {
            BodyKind::Dynamic => self.body_def.locks,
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
}
