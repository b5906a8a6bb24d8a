//! The list of what a snapshot holds, and saving and restoring all of it.

use std::any::{Any, TypeId, type_name};

use hecs::{Component, Entity, World};
use scree_scheduler::{Resource, Resources};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::codec::{Codec, Content};
use super::encoding::Encode;
use super::entities::EntityScratch;
use super::registered::{SavedComponent, SavedResource};
use super::section::{AnySection, Decoded, installed};
use super::{
    Moved, Restoring, Saving, Section, Snapshot, SnapshotError, Stored, ValidationContext, v1,
};
use crate::shapes::Dim;

/// What starts the name of each of Scree's own sections. A snapshot that lacks one was stored
/// before there was such state.
const OURS: &str = "scree.";

struct Entry {
    name: &'static str,
    section: TypeId,
    empty: fn() -> Box<dyn AnySection>,
    codec: Option<Codec>,
}

/// The sections of a snapshot, in the order in which they are restored.
pub struct Registry {
    from_v1: fn(&str, &[u8]) -> Option<Decoded>,
    entries: Vec<Entry>,
    /// The components that make an entity simulated, and how to take each off.
    simulated: Vec<TypeId>,
    removers: Vec<fn(&mut World, Entity)>,
    event_droppers: Vec<fn(&Resources)>,
    scratch: EntityScratch,
    rows: Vec<u32>,
}

impl Registry {
    pub fn new<D: Dim>() -> Self {
        Self {
            from_v1: v1::section::<D>,
            entries: Vec::new(),
            simulated: Vec::new(),
            removers: Vec::new(),
            event_droppers: Vec::new(),
            scratch: EntityScratch::default(),
            rows: Vec::new(),
        }
    }

    /// Adds a section. Panics if there is one of that name or type.
    #[track_caller]
    pub fn section<S: Stored + Encode>(&mut self, name: &'static str) -> &mut Self {
        self.add::<S>(name, Some(Codec::of::<S>()))
    }

    /// Adds a section that the solver can do without. If it was stored under another `revision`,
    /// its default is restored.
    #[track_caller]
    pub fn cache<S: Stored + Encode>(&mut self, name: &'static str, revision: u32) -> &mut Self {
        self.add::<S>(name, Some(Codec::of_cache::<S>(revision)))
    }

    /// Adds a section that is left out of the stored form.
    #[track_caller]
    pub fn unstored<S: Section>(&mut self) -> &mut Self {
        self.add::<S>(type_name::<S>(), None)
    }

    /// Rewinds a component wherever a simulated entity has it.
    #[track_caller]
    pub fn component<T: Component + Clone + Encode>(&mut self, name: &'static str) -> &mut Self {
        self.section::<SavedComponent<T>>(name)
    }

    /// The same for a component whose own `serde` is its format.
    #[track_caller]
    pub fn serde_component<T>(&mut self, name: &'static str) -> &mut Self
    where
        T: Component + Clone + Serialize + DeserializeOwned,
    {
        self.add::<SavedComponent<T>>(name, Some(Codec::of_serde::<SavedComponent<T>>()))
    }

    #[track_caller]
    pub fn unstored_component<T: Component + Clone>(&mut self) -> &mut Self {
        self.unstored::<SavedComponent<T>>()
    }

    #[track_caller]
    pub fn resource<T>(&mut self, name: &'static str) -> &mut Self
    where
        T: Resource + Clone + Serialize + DeserializeOwned,
    {
        self.add::<SavedResource<T>>(name, Some(Codec::of_serde::<SavedResource<T>>()))
    }

    #[track_caller]
    pub fn unstored_resource<T: Resource + Clone>(&mut self) -> &mut Self {
        self.unstored::<SavedResource<T>>()
    }

    /// Counts every entity with this component as simulated.
    pub fn simulates<T: Component>(&mut self) -> &mut Self {
        self.simulated.push(TypeId::of::<T>());
        self.furnishes::<T>()
    }

    /// Takes this component off an entity that stops being simulated, as import gave it one.
    pub fn furnishes<T: Component>(&mut self) -> &mut Self {
        self.removers.push(|world, entity| _ = world.remove_one::<T>(entity));
        self
    }

    /// Has a restore drop the events of this type.
    pub fn event<T: Resource>(&mut self) -> &mut Self {
        self.event_droppers.push(Resources::clear_events::<T>);
        self
    }

    #[track_caller]
    fn add<S: Section>(&mut self, name: &'static str, codec: Option<Codec>) -> &mut Self {
        let section = TypeId::of::<S>();
        let twin = self.entries.iter().find(|entry| entry.name == name || entry.section == section);
        if let Some(Entry { name: first, .. }) = twin {
            panic!("{name:?} cannot be registered for rollback: {first:?} has its name or type");
        }
        self.entries.push(Entry { name, section, empty: || Box::new(S::default()), codec });
        self
    }

    /// Overwrites `snapshot`.
    pub fn save(
        &mut self,
        world: &mut World,
        resources: &Resources,
        (dimension, tick): (usize, u64),
        snapshot: &mut Snapshot,
    ) {
        (snapshot.dimension, snapshot.tick) = (dimension as u8, tick);
        snapshot.envelope = None;
        snapshot.entities.save(world, &self.simulated, &installed(resources), &mut self.scratch);

        let reusable = snapshot.sections.len() == self.entries.len()
            && snapshot.sections.iter().zip(&self.entries).all(|((name, content), entry)| {
                **name == *entry.name && entry.live(content).is_some()
            });
        if !reusable {
            let empty = |entry: &Entry| (entry.name.into(), Content::Live((entry.empty)(), None));
            snapshot.sections = self.entries.iter().map(empty).collect();
        }
        let from = Saving { world, resources, entities: &snapshot.entities };
        for ((_, content), entry) in snapshot.sections.iter_mut().zip(&self.entries) {
            if let Content::Live(section, codec) = content {
                section.save(&from);
                *codec = entry.codec;
            }
        }
    }

    /// Restores all of `snapshot`, or changes nothing.
    pub fn restore(
        &mut self,
        world: &mut World,
        resources: &mut Resources,
        dimension: usize,
        snapshot: &Snapshot,
    ) -> Result<&[Moved], SnapshotError> {
        if snapshot.is_empty() {
            return Err(SnapshotError::Empty);
        }
        if usize::from(snapshot.dimension) != dimension {
            let found = snapshot.dimension.into();
            return Err(SnapshotError::Dimension { found, running: dimension });
        }
        let opened = self.open(snapshot)?;

        // Nothing below can fail.
        snapshot.entities.restore(
            world,
            &self.simulated,
            &mut installed(resources),
            &mut self.scratch,
        );
        for &entity in &self.scratch.dismissed {
            self.removers.iter().for_each(|remove| remove(world, entity));
        }
        let mut to =
            Restoring { world, resources, entities: &snapshot.entities, rows: &mut self.rows };
        let mut opened = opened.iter().peekable();
        for entry in &self.entries {
            let read = opened.next_if(|(name, _)| *name == entry.name).map(|(_, read)| &**read);
            if let Some(section) = read.or_else(|| entry.live(snapshot.section(entry.name)?)) {
                section.restore(&mut to);
            }
        }
        self.event_droppers.iter().for_each(|drop_events| drop_events(resources));
        Ok(&self.scratch.moved)
    }

    /// Checks that the snapshot fits this list, and reads the sections that are not live.
    fn open(&self, snapshot: &Snapshot) -> Result<Vec<Opened>, SnapshotError> {
        for (name, content) in &snapshot.sections {
            let reads = |entry: &Entry| match content {
                Content::Live(..) => entry.live(content).is_some(),
                Content::Bytes(_) => entry.codec.is_some(),
            };
            if !self.entries.iter().any(|entry| *entry.name == **name && reads(entry)) {
                return Err(SnapshotError::Unregistered(name.to_string()));
            }
        }
        let mut context = ValidationContext {
            entities: &snapshot.entities,
            bodies: Vec::new(),
            settled: 0,
            leaving_joints: Vec::new(),
        };
        let version = snapshot.envelope.as_ref().map(|envelope| envelope.version);
        let mut opened = Vec::new();
        for Entry { name, codec, empty, .. } in &self.entries {
            let Some(codec) = codec else { continue };
            let source = if version == Some(1) { v1::source(name) } else { name };
            let decoded = match snapshot.section(source) {
                Some(Content::Live(..)) => continue,
                Some(Content::Bytes(range)) => {
                    let bytes = snapshot.bytes(range.clone());
                    let upgraded =
                        if version == Some(1) { (self.from_v1)(name, bytes) } else { None };
                    upgraded.map_or_else(|| codec.decode(bytes), |section| section.map(Some))
                }
                None if name.starts_with(OURS) => Ok(None),
                None => return Err(SnapshotError::Lacks((*name).into())),
            };
            let mut section =
                decoded.map_err(|corrupt| corrupt.within(source))?.unwrap_or_else(empty);
            (codec.validate)(&mut *section, &mut context)
                .map_err(|corrupt| corrupt.within(source))?;
            opened.push((*name, section));
        }
        Ok(opened)
    }
}

type Opened = (&'static str, Box<dyn AnySection>);

impl Entry {
    /// The section in `content`, if it is in memory and of this entry's type.
    fn live<'a>(&self, content: &'a Content) -> Option<&'a dyn AnySection> {
        let Content::Live(section, _) = content else { return None };
        ((&**section as &dyn Any).type_id() == self.section).then_some(&**section)
    }
}
