//! The joints that are in force. Their components are saved like any other.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::slot::is_sane;
use super::{Damage, Outline, Restoring, Saving, Section, Stored, require};
use crate::bodies::Geometry;
use crate::math::{Pose, Quad};
use crate::shapes::Dim;
use crate::solver::{Description, Joints, Link, Reading};

/// Beyond any `world.limit`, which may have been lowered since a joint joined.
const WIDEST_WORLD: f32 = 1e20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct SavedJoints<D: Dim> {
    /// In the order of solving. One whose component or body has gone stays until the next tick.
    links: Vec<SavedLink<D>>,
    /// The entities whose joints have been reported as wrong.
    faulty: Vec<Entity>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
struct SavedLink<D: Dim> {
    /// `None` if the world has been cleared, and no longer has the id.
    entity: Option<Entity>,
    bodies: [u32; 2],
    serials: [u64; 2],
    description: Description<D>,
    reading: Reading<D>,
    loads: [Quad; 3],
}

impl<D: Dim> Section for SavedJoints<D> {
    fn save(&mut self, from: &Saving) {
        let joints = from.get::<Joints<D>>();
        self.links.clear();
        self.links.extend(joints.links.iter().map(|link| {
            let Link { entity, bodies, serials, description, reading, loads, .. } = *link;
            let entity = ((entity.id() as usize) < from.cast.id_count()).then_some(entity);
            SavedLink { entity, bodies, serials, description, reading, loads }
        }));
        self.faulty.clone_from(&joints.faulty);
    }

    fn restore(&self, to: &mut Restoring) {
        let mut joints = to.get::<Joints<D>>();
        joints.links.clear();
        joints.links.extend(self.links.iter().map(SavedLink::link));
        joints.faulty.clone_from(&self.faulty);
        joints.reindex(&mut to.get::<Geometry<D>>());
    }
}

impl<D: Dim> Stored for SavedJoints<D> {
    fn open(&mut self, outline: &mut Outline) -> Result<(), Damage> {
        require(self.faulty.is_sorted(), "the joints that are wrong are out of order")?;
        self.links.iter().try_for_each(|link| link.check(outline))
    }
}

impl<D: Dim> SavedLink<D> {
    fn link(&self) -> Link<D> {
        let entity = self.entity.unwrap_or(Entity::DANGLING);
        // The description is placed already, so where the bodies stand has no say.
        let origins = [Pose::IDENTITY; 2];
        let mut link = Link::placed(entity, self.description, self.bodies, self.serials, origins);
        (link.reading, link.loads) = (self.reading, self.loads);
        link
    }

    fn check(&self, outline: &Outline) -> Result<(), Damage> {
        let Self { entity, bodies, serials, description, reading, loads } = self;
        let known = entity.is_none_or(|entity| (entity.id() as usize) < outline.cast.id_count());
        require(known, "a joint is on an entity that there never was")?;
        bodies.iter().try_for_each(|&body| outline.check_settled(body))?;
        require(bodies[0] != bodies[1], "a joint has one body at both ends")?;
        require(!serials.contains(&0), "a joint has a body that has been through no tick")?;
        description
            .check(WIDEST_WORLD)
            .map_err(|fault| Damage::new(format!("{} {}", fault.field, fault.problem)))?;
        let placed = description.frames().is_some() && description.rest.is_some();
        require(placed && description.enabled, "a joint is in force that has not joined")?;

        // What threw a body out of the world may have overflowed its joints too.
        let leaves = |&body: &u32| outline.body(body).map_or(true, |body| body.doomed);
        let mut numbers = loads.iter().flat_map(|load| load.0).chain([reading.position]);
        let sane = numbers.all(is_sane) && is_sane(reading.force) && is_sane(reading.torque);
        require(sane || bodies.iter().any(leaves), "a joint's load is not a number")
    }
}
