//! One part of a snapshot.

use std::any::Any;

use hecs::World;
use scree_scheduler::{Res, ResMut, Resource, Resources};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Cast, Damage, require};
use crate::bodies::BodyKind;

/// Some of the simulated state, as plain data. The default stands for none of it.
pub trait Section: Clone + Default + Send + Sync + 'static {
    /// Overwrites this with the running state, keeping its own buffers.
    fn save(&mut self, from: &Saving);

    /// Makes the running state this. The entities are already back, and so are earlier sections.
    fn restore(&self, to: &mut Restoring);
}

/// A section that can be written out.
pub trait Stored: Section + Serialize + DeserializeOwned {
    /// Checks every index and number of a section that has just been read, so that neither
    /// [`Section::restore`] nor a later tick can fail, and works out what was not stored.
    fn open(&mut self, outline: &mut Outline) -> Result<(), Damage>;
}

/// What a section is saved from. Import has just run.
pub struct Saving<'a> {
    pub world: &'a World,
    pub resources: &'a Resources,
    pub cast: &'a Cast,
}

/// What a section is restored to.
pub struct Restoring<'a> {
    pub world: &'a mut World,
    pub resources: &'a mut Resources,
    pub cast: &'a Cast,
    /// Room to work in.
    pub rows: &'a mut Vec<u32>,
}

/// What a stored section may refer to, as far as the ones before it have told.
pub struct Outline<'a> {
    pub cast: &'a Cast,
    /// By index; `None` where it is vacant.
    pub bodies: Vec<Option<Sketch>>,
    /// The indices of the bodies that have been through a tick are below this.
    pub settled: usize,
}

/// What other sections need to know of a stored body.
#[derive(Clone, Copy, Debug)]
pub struct Sketch {
    pub kind: BodyKind,
    pub awake: bool,
    /// Whether its pose and velocity are possible.
    pub sane: bool,
    /// Whether the next tick sets it aside, so that they need not be.
    pub doomed: bool,
}

impl Outline<'_> {
    /// The body at an index, which must hold one.
    pub fn body(&self, index: u32) -> Result<Sketch, Damage> {
        let body = self.bodies.get(index as usize).copied().flatten();
        body.ok_or(Damage::new("a body is named that there is not"))
    }

    /// Checks that an index is that of a body which has been through a tick, or has left since.
    pub fn check_settled(&self, index: u32) -> Result<(), Damage> {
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

/// How one type of section is written and read.
#[derive(Clone, Copy)]
pub(super) struct Codec {
    pub encode: fn(&dyn Any) -> postcard::Result<Vec<u8>>,
    pub decode: fn(&[u8], &mut Outline) -> Opening,
    /// Stands in for a section that a stored snapshot lacks.
    pub absent: fn(&mut Outline) -> Opening,
}

type Opening = Result<Box<dyn AnySection>, Damage>;

fn open<S: Stored>(mut section: S, outline: &mut Outline) -> Opening {
    section.open(outline)?;
    Ok(Box::new(section))
}

impl Codec {
    pub fn of<S: Stored>() -> Self {
        Self {
            encode: |section| {
                let section: &S = section.downcast_ref().expect("a codec stays with its section");
                postcard::to_allocvec(section)
            },
            decode: |bytes, outline| open::<S>(read(bytes)?, outline),
            absent: |outline| open(S::default(), outline),
        }
    }
}

/// Reads a value that takes up all of `bytes`.
pub(super) fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Damage> {
    let (value, rest) = postcard::take_from_bytes(bytes)
        .map_err(|error| Damage::new(format!("a value cannot be read ({error})")))?;
    require(rest.is_empty(), "there are bytes after the end").map(|()| value)
}

/// A section as a snapshot holds it.
pub(super) enum Content {
    /// As it was saved. With no codec, it is left out of the stored form.
    Live(Box<dyn AnySection>, Option<Codec>),
    /// As it was stored: only the `Rollback` that restores it knows its type.
    Bytes(Vec<u8>),
}

impl Clone for Content {
    fn clone(&self) -> Self {
        match self {
            Self::Live(section, codec) => Self::Live(section.duplicate(), *codec),
            Self::Bytes(bytes) => Self::Bytes(bytes.clone()),
        }
    }
}
