//! The list of what a snapshot holds, and saving and restoring all of it.

use std::any::{Any, TypeId, type_name};

use hecs::{Component, Entity, World};
use scree_scheduler::{Backlog, During, HeldEvent, Resource, Resources, StateType};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::codec::{Codec, Content};
use super::encoding::{Encode, take, whole};
use super::entities::{EntityScratch, Purpose};
use super::registered::{SavedComponent, SavedResource};
use super::section::{AnySection, Decoded, installed};
use super::states::SavedState;
use super::unread::UnreadEvents;
use super::{
    Corrupt, Moved, Restoring, Saving, Section, Snapshot, SnapshotError, Stored, ValidationContext,
    v1,
};
use crate::bodies::Differences;
use crate::shapes::Dim;

/// The sections that every snapshot has. Any other may have been registered since it was saved.
const ESSENTIAL: [&str; 3] = ["scree.settings", "scree.clock", "scree.bodies"];

/// What a restore does about a section that the snapshot lacks.
#[derive(Clone, Copy, PartialEq)]
enum IfAbsent {
    RestoreDefault,
    Leave,
}

struct Entry {
    name: &'static str,
    section: TypeId,
    empty: fn() -> Box<dyn AnySection>,
    codec: Option<Codec>,
    if_absent: IfAbsent,
}

/// How to read a section that was stored under a name that is no longer registered.
struct Migration {
    name: &'static str,
    /// The section that it becomes.
    section: TypeId,
    decode: Box<Decode>,
}

type Decode = dyn Fn(&[u8]) -> Decoded + Send + Sync;

/// A snapshot that has been checked against a [`Registry`], so that restoring it cannot fail.
pub struct Opened<'a> {
    snapshot: &'a Snapshot,
    /// The sections that are not in it as they are to be restored, in order.
    decoded: Vec<(&'static str, Box<dyn AnySection>)>,
}

impl Opened<'_> {
    /// One of the sections that every snapshot has.
    pub fn essential<S: Section>(&self) -> &S {
        let live = self.snapshot.sections.iter().filter_map(|(_, content)| match content {
            Content::Live(section, _) => Some(section),
            Content::Bytes(_) => None,
        });
        let mut sections = self.decoded.iter().map(|(_, section)| section).chain(live);
        let section = sections.find_map(|section| (&**section as &dyn Any).downcast_ref());
        section.expect("a snapshot that lacks one does not open")
    }
}

/// The sections of a snapshot, in the order in which they are restored.
pub struct Registry {
    from_v1: fn(&str, &[u8]) -> Option<Decoded>,
    entries: Vec<Entry>,
    /// The components that make an entity simulated, and how to take each off.
    simulated: Vec<TypeId>,
    removers: Vec<fn(&mut World, Entity)>,
    events: Vec<TypeId>,
    migrations: Vec<Migration>,
    dropped: Vec<&'static str>,
    scratch: EntityScratch,
    rows: Vec<u32>,
    unfit: Vec<u32>,
    differences: Differences,
}

impl Registry {
    pub fn new<D: Dim>() -> Self {
        Self {
            from_v1: v1::section::<D>,
            entries: Vec::new(),
            simulated: Vec::new(),
            removers: Vec::new(),
            events: Vec::new(),
            migrations: Vec::new(),
            dropped: Vec::new(),
            scratch: EntityScratch::default(),
            rows: Vec::new(),
            unfit: Vec::new(),
            differences: Differences::default(),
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
    fn unstored<S: Section>(&mut self) -> &mut Self {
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
        self.unstored::<SavedComponent<T>>().left_if_absent()
    }

    #[track_caller]
    pub fn resource<T>(&mut self, name: &'static str) -> &mut Self
    where
        T: Resource + Clone + Serialize + DeserializeOwned,
    {
        self.add::<SavedResource<T>>(name, Some(Codec::of_serde::<SavedResource<T>>()))
            .left_if_absent()
    }

    #[track_caller]
    pub fn unstored_resource<T: Resource + Clone>(&mut self) -> &mut Self {
        self.unstored::<SavedResource<T>>().left_if_absent()
    }

    #[track_caller]
    pub fn state<S>(&mut self, name: &'static str) -> &mut Self
    where
        S: StateType + Serialize + DeserializeOwned,
    {
        self.simulates::<During<S>>()
            .add::<SavedState<S>>(name, Some(Codec::of_serde::<SavedState<S>>()))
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

    /// Rewinds the events of this type that tick readers have yet to read.
    #[track_caller]
    pub fn event<T: Resource + Clone + Encode>(&mut self, name: &'static str) -> &mut Self {
        self.events.push(TypeId::of::<T>());
        self.section::<UnreadEvents<T>>(name)
    }

    /// The same for an event whose own `serde` is its format.
    #[track_caller]
    pub fn serde_event<T>(&mut self, name: &'static str) -> &mut Self
    where
        T: Resource + Clone + Serialize + DeserializeOwned,
    {
        let known = self.events.contains(&TypeId::of::<T>());
        assert!(!known, "{name:?} cannot be registered for rollback: its type already is");
        self.events.push(TypeId::of::<T>());
        self.add::<UnreadEvents<T>>(name, Some(Codec::of_serde::<UnreadEvents<T>>()))
    }

    /// The same in memory alone, unless the type is rewound already.
    pub fn unstored_event<T: Resource>(&mut self) -> &mut Self {
        if self.events.contains(&TypeId::of::<T>()) {
            return self;
        }
        self.events.push(TypeId::of::<T>());
        self.unstored::<Backlog<HeldEvent<T>>>()
    }

    /// Reads the section `name` as an `Old`, in a snapshot that lacks the section `New`.
    #[track_caller]
    pub fn migration<Old: DeserializeOwned, New: Section>(
        &mut self,
        name: &'static str,
        convert: impl Fn(Old) -> New + Send + Sync + 'static,
    ) {
        self.assert_unused(name);
        let section = TypeId::of::<New>();
        let known = self.entries.iter().any(|it| it.section == section && it.codec.is_some());
        assert!(known, "{name:?} cannot be migrated: first register its new type under a new name");
        let decode = move |bytes: &[u8]| -> Decoded { Ok(Box::new(convert(whole(bytes, take)?))) };
        self.migrations.push(Migration { name, section, decode: Box::new(decode) });
    }

    /// Ignores the section `name`.
    #[track_caller]
    pub fn drop_section(&mut self, name: &'static str) {
        self.assert_unused(name);
        self.dropped.push(name);
    }

    #[track_caller]
    fn add<S: Section>(&mut self, name: &'static str, codec: Option<Codec>) -> &mut Self {
        let section = TypeId::of::<S>();
        let twin = self.entries.iter().find(|entry| entry.name == name || entry.section == section);
        if let Some(Entry { name: first, .. }) = twin {
            panic!("{name:?} cannot be registered for rollback: {first:?} has its name or type");
        }
        self.assert_unused(name);
        let if_absent = IfAbsent::RestoreDefault;
        self.entries.push(Entry {
            name,
            section,
            empty: || Box::new(S::default()),
            codec,
            if_absent,
        });
        self
    }

    /// Has the section that was added last left as it runs by a snapshot that lacks it.
    fn left_if_absent(&mut self) -> &mut Self {
        self.entries.last_mut().into_iter().for_each(|entry| entry.if_absent = IfAbsent::Leave);
        self
    }

    fn is_former(&self, name: &str) -> bool {
        self.dropped.contains(&name) || self.migrations.iter().any(|it| it.name == name)
    }

    #[track_caller]
    fn assert_unused(&self, name: &str) {
        let used = self.is_former(name) || self.entries.iter().any(|entry| entry.name == name);
        assert!(!used, "{name:?} is registered for rollback twice; give a changed type a new name");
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

    /// Checks that the snapshot fits this list, and reads the sections that are not live.
    pub fn open<'a>(
        &self,
        snapshot: &'a Snapshot,
        dimension: usize,
    ) -> Result<Opened<'a>, SnapshotError> {
        if snapshot.is_empty() {
            return Err(SnapshotError::Empty);
        }
        if usize::from(snapshot.dimension) != dimension {
            let found = snapshot.dimension.into();
            return Err(SnapshotError::Dimension { found, running: dimension });
        }
        for (name, content) in &snapshot.sections {
            let reads = |entry: &Entry| match content {
                Content::Live(..) => entry.live(content).is_some(),
                Content::Bytes(_) => entry.codec.is_some(),
            };
            let known = self.entries.iter().any(|entry| *entry.name == **name && reads(entry));
            if !known && !self.is_former(name) {
                return Err(SnapshotError::Unregistered(name.to_string()));
            }
        }
        if let Some(name) = ESSENTIAL.into_iter().find(|name| snapshot.section(name).is_none()) {
            return Err(SnapshotError::Lacks(name.into()));
        }
        let mut context = ValidationContext {
            entities: &snapshot.entities,
            bodies: Vec::new(),
            metre: 1.0,
            settled: 0,
            leaving_joints: Vec::new(),
        };
        let mut decoded = Vec::new();
        for entry in &self.entries {
            let Some((source, section)) = self.decode(entry, snapshot) else { continue };
            let mut section = section.map_err(|corrupt| corrupt.within(source))?;
            if let Some(codec) = entry.codec {
                (codec.validate)(&mut *section, &mut context)
                    .map_err(|corrupt| corrupt.within(source))?;
            }
            decoded.push((entry.name, section));
        }
        Ok(Opened { snapshot, decoded })
    }

    /// An entry's section, and the name that it was stored under. `None` if it is live in the
    /// snapshot, or is not to be restored.
    fn decode(&self, entry: &Entry, snapshot: &Snapshot) -> Option<(&'static str, Decoded)> {
        let is_v1 = snapshot.envelope.as_ref().is_some_and(|envelope| envelope.version == 1);
        let source = if is_v1 { v1::source(entry.name) } else { entry.name };
        let Some(content) = snapshot.section(source) else {
            let default = || (source, Ok((entry.empty)()));
            let restores_default = entry.if_absent == IfAbsent::RestoreDefault;
            return self.migrate(entry, snapshot).or_else(|| restores_default.then(default));
        };
        let (Content::Bytes(range), Some(codec)) = (content, entry.codec) else { return None };
        let bytes = snapshot.bytes(range.clone());
        let upgraded = if is_v1 { (self.from_v1)(entry.name, bytes) } else { None };
        let current = || Ok(codec.decode(bytes)?.unwrap_or_else(entry.empty));
        Some((source, upgraded.unwrap_or_else(current)))
    }

    fn migrate(&self, entry: &Entry, snapshot: &Snapshot) -> Option<(&'static str, Decoded)> {
        let mut migrations = self.migrations.iter().filter(|it| it.section == entry.section);
        migrations.find_map(|Migration { name, decode, .. }| {
            let section = match snapshot.section(name)? {
                Content::Bytes(range) => decode(snapshot.bytes(range.clone())),
                Content::Live(section, codec) => {
                    let mut bytes = Vec::new();
                    let encoded = codec.as_ref()?.encode(&**section, &mut bytes);
                    encoded.map_err(Corrupt::because).and_then(|()| decode(&bytes))
                }
            };
            Some((*name, section))
        })
    }

    /// Makes the running state that of the snapshot.
    pub fn restore(
        &mut self,
        world: &mut World,
        resources: &mut Resources,
        Opened { snapshot, decoded }: &Opened,
        purpose: Purpose,
    ) {
        let entities = &snapshot.entities;
        entities.restore(
            world,
            &mut installed(resources),
            &mut installed(resources),
            &self.simulated,
            purpose,
            &mut self.scratch,
        );
        for &entity in &self.scratch.dismissed {
            self.removers.iter().for_each(|remove| remove(world, entity));
        }
        let Self { rows, unfit, differences, .. } = self;
        let mut to = Restoring { world, resources, entities, rows, unfit, differences };
        let mut decoded = decoded.iter().peekable();
        for entry in &self.entries {
            let read = decoded.next_if(|(name, _)| *name == entry.name).map(|(_, read)| &**read);
            if let Some(section) = read.or_else(|| entry.live(snapshot.section(entry.name)?)) {
                section.restore(&mut to);
            }
        }
    }

    /// The unrelated entities that the last restore gave new ids.
    pub fn moved(&self) -> &[Moved] {
        &self.scratch.moved
    }
}

impl Entry {
    /// The section in `content`, if it is in memory and of this entry's type.
    fn live<'a>(&self, content: &'a Content) -> Option<&'a dyn AnySection> {
        let Content::Live(section, _) = content else { return None };
        ((&**section as &dyn Any).type_id() == self.section).then_some(&**section)
    }
}
