//! One part of a snapshot.

use std::any::Any;

use hecs::World;
use scree_scheduler::{Res, ResMut, Resource, Resources};

use super::{Corrupt, Entities, require};
use crate::bodies::{BodyKind, Differences};

/// Some of the simulated state, as plain data. The default stands for none of it.
pub trait Section: Clone + Default + Send + Sync + 'static {
    /// Overwrites this with the running state, keeping its own buffers.
    fn save(&mut self, from: &Saving);

    /// Makes the running state this. The entities are already back, and so are earlier sections.
    fn restore(&self, to: &mut Restoring);
}

/// A section that can be written out.
pub trait Stored: Section {
    /// Checks every index and number of a section that has just been read, so that neither
    /// [`Section::restore`] nor a later tick can fail, and works out what was not stored.
    fn validate(&mut self, context: &mut ValidationContext) -> Result<(), Corrupt>;
}

/// What a section is saved from. Import has just run.
pub struct Saving<'a> {
    pub world: &'a World,
    pub resources: &'a Resources,
    pub entities: &'a Entities,
}

/// What a section is restored to.
pub struct Restoring<'a> {
    pub world: &'a mut World,
    pub resources: &'a mut Resources,
    pub entities: &'a Entities,
    /// Scratch buffers. `unfit` is left empty.
    pub rows: &'a mut Vec<u32>,
    pub unfit: &'a mut Vec<u32>,
    pub differences: &'a mut Differences,
}

/// What a stored section may refer to, as far as the ones before it have told.
pub struct ValidationContext<'a> {
    pub entities: &'a Entities,
    /// `world.length_unit`.
    pub metre: f32,
    /// By index; `None` where it is vacant.
    pub bodies: Vec<Option<BodySummary>>,
    /// The indices of the bodies that have been through a tick are below this.
    pub settled: usize,
    /// For each joint in force, whether one of its bodies has gone or is about to.
    pub leaving_joints: Vec<bool>,
}

/// What other sections need to know of a stored body.
#[derive(Clone, Copy, Debug)]
pub struct BodySummary {
    pub kind: BodyKind,
    pub awake: bool,
    /// Whether its pose and velocity are possible.
    pub sane: bool,
    /// Whether the next tick sets it aside, so that they need not be.
    pub doomed: bool,
}

impl ValidationContext<'_> {
    /// The body at an index, which must hold one.
    pub fn body(&self, index: u32) -> Result<BodySummary, Corrupt> {
        let body = self.bodies.get(index as usize).copied().flatten();
        body.ok_or(Corrupt::new("a body is named that there is not"))
    }

    /// Checks that an index is that of a body which has been through a tick, or has left since.
    pub fn check_settled(&self, index: u32) -> Result<(), Corrupt> {
        require((index as usize) < self.settled, "a body is named that there never was")
    }
}

impl<'a> Saving<'a> {
    /// One of the resources that physics installs.
    pub fn get<T: Resource>(&self) -> Res<'a, T> {
        self.resources.get().expect(INSTALLED)
    }
}

impl Restoring<'_> {
    /// One of the resources that physics installs.
    pub fn get<T: Resource>(&self) -> ResMut<'_, T> {
        installed(self.resources)
    }
}

const INSTALLED: &str = "a game cannot name the resources of physics, so it cannot remove them";

pub(super) fn installed<T: Resource>(resources: &Resources) -> ResMut<'_, T> {
    resources.get_mut().expect(INSTALLED)
}

/// A [`Section`] of any type.
pub(super) trait AnySection: Any + Send + Sync {
    fn save(&mut self, from: &Saving);
    fn restore(&self, to: &mut Restoring);
    fn duplicate(&self) -> Box<dyn AnySection>;
}

impl<S: Section> AnySection for S {
    fn save(&mut self, from: &Saving) {
        Section::save(self, from);
    }

    fn restore(&self, to: &mut Restoring) {
        Section::restore(self, to);
    }

    fn duplicate(&self) -> Box<dyn AnySection> {
        Box::new(self.clone())
    }
}

/// A section that has been read, and not yet validated.
pub(super) type Decoded = Result<Box<dyn AnySection>, Corrupt>;
