//! A scene under construction.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use hecs::{Component, Entity, World};

use super::mesh_files::MeshFiles;
use crate::bodies::{BodyDef, BodyProperties, ColliderDef};
use crate::components::{Collider, Name, Transform};
use crate::config::{Budget, Document, Mistake, TableText, push_lean};
use crate::math::mix;
use crate::scene::components::Extra;
use crate::scene::contents::Scene;
use crate::scene::entry::{Entry, Template};
use crate::scene::lattice::{Lattice, Places};
use crate::settings::Settings;
use crate::shapes::Dim;

/// What an `Arc` and the allocator add to a value, in bytes.
const ARC_BYTES: usize = 32;

/// What a name takes in a map whose nodes are half full, beside its text.
const NAME_BYTES: usize = 64 + ARC_BYTES;

/// How many of the latest templates a new one is compared with.
const RECENT_TEMPLATES: usize = 16;

/// How many names a misspelt one is compared with.
const SUGGESTED_NAMES: usize = 20_000;

pub(super) struct SceneBuilder<'d, D: Dim> {
    scene: Scene<D>,
    budget: &'d Budget,
    pub mesh_files: MeshFiles<D>,
    /// Where the ids of each entry end.
    id_ends: Vec<u32>,
    names: BTreeMap<Arc<str>, NamedBodies>,
    /// The names of bodies with a mistake. What names one of them cannot be checked.
    distrusted: BTreeSet<String>,
    recent_templates: Vec<Arc<Template<D>>>,
    /// How many bodies, and how many joints, all lattices so far make.
    lattice_bodies: usize,
    lattice_joints: usize,
}

/// The bodies that share a name.
#[derive(Clone, Copy, Default)]
struct NamedBodies {
    first_entry: u32,
    count: u32,
}

impl<'d, D: Dim> SceneBuilder<'d, D> {
    /// What each table takes, at the least. The caller of [`Self::new`] counts it.
    pub const ENTRY_BYTES: usize = size_of::<Entry<D>>() + size_of::<u32>();

    pub fn new(settings: Settings, entry_count: usize, document: &'d Document) -> Self {
        Self {
            scene: Scene {
                settings,
                entries: Vec::with_capacity(entry_count),
                deferred: Vec::new(),
            },
            budget: document.budget(),
            mesh_files: MeshFiles::beside(document.file()),
            id_ends: Vec::with_capacity(entry_count),
            names: BTreeMap::new(),
            distrusted: BTreeSet::new(),
            recent_templates: Vec::new(),
            lattice_bodies: 0,
            lattice_joints: 0,
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.scene.settings
    }

    /// Where a table counts the memory that grows with its size, such as a mesh's.
    pub fn budget(&self) -> &'d Budget {
        self.budget
    }

    /// Adds the entities of one table, and gives their ids. It fails only for want of memory.
    pub fn add(
        &mut self,
        name: &str,
        extra: Option<TableText>,
        template: Template<D>,
        mut places: Places<D>,
    ) -> Result<Range<usize>, Mistake> {
        let entry = self.id_ends.len();
        let extra = extra.map(Extra::new);
        let mut bytes = extra.as_ref().map_or(0, |extra| extra.bytes() + 2 * ARC_BYTES);
        let body_count = if matches!(template, Template::Body(..)) { places.len() } else { 0 };
        if let Places::Many(lattice) = &mut places {
            lattice.seed = mix(self.settings().world.seed, entry as u64);
            self.lattice_bodies += body_count;
            bytes += size_of::<Lattice<D>>() + ARC_BYTES;
        }
        self.budget.keep(bytes)?;
        let name = self.intern(name, entry, body_count)?;
        let template = self.share(template)?;
        let first = self.id_ends.last().copied().unwrap_or(0);
        self.id_ends.push(first + places.len() as u32);
        self.scene.entries.push(Entry { name, extra, template, places });
        Ok(self.ids(entry))
    }

    /// Adds the entities of one joint, or of `count` for a lattice, and gives their ids.
    pub fn add_joints(
        &mut self,
        name: &str,
        extra: Option<TableText>,
        count: Option<usize>,
    ) -> Result<Range<usize>, Mistake> {
        self.lattice_joints += count.unwrap_or(0);
        let row = |count| Lattice { count: [count, 1, 1], ..Lattice::single(Transform::IDENTITY) };
        let places = count.map(|count| Places::Many(Box::new(row(count))));
        self.add(name, extra, Template::Joint, places.unwrap_or(Places::at(Transform::IDENTITY)))
    }

    /// Holds the place of a body that could not be built, so that entries keep the file's numbers.
    pub fn skip_body(&mut self) {
        // The scene is refused whatever comes of this.
        let _ = self.add_joints("body", None, None);
    }

    pub fn distrust(&mut self, name: String) {
        self.distrusted.insert(name);
    }

    /// Holds a lattice against `max_bodies`. Only lattices make more than the file spells out.
    pub fn check_room_for_bodies(&self, count: usize) -> Result<(), Mistake> {
        let most = self.settings().world.max_bodies;
        if self.lattice_bodies.saturating_add(count) <= most {
            return Ok(());
        }
        let allowed =
            format!("smaller: the lattices may make {most} bodies in all (world.max_bodies)");
        Err(Mistake::must_be(allowed).assuming("max_bodies"))
    }

    /// The same for the joints of a lattice, which have a count of their own.
    pub fn check_room_for_joints(&self, count: usize) -> Result<(), Mistake> {
        let most = self.settings().world.max_bodies;
        if self.lattice_joints.saturating_add(count) <= most {
            return Ok(());
        }
        let reason = format!(
            "makes too many joints: the lattices may have {most} in all (world.max_bodies)"
        );
        Err(Mistake::says(reason).assuming("max_bodies"))
    }

    /// The ids of the entities of an entry.
    pub fn ids(&self, entry: usize) -> Range<usize> {
        let start = entry.checked_sub(1).map_or(0, |before| self.id_ends[before]);
        start as usize..self.id_ends[entry] as usize
    }

    /// The id of the one body with this name.
    pub fn body_named(&self, name: &str) -> Result<usize, Mistake> {
        match self.named(name)? {
            (entry, 1) => Ok(self.ids(entry).start),
            (_, count) => {
                Err(Mistake::must_be(format_args!("the name of one body, but {count} have it")))
            }
        }
    }

    /// The one lattice with this name, and the id of its first body.
    pub fn lattice_named(&self, name: &str) -> Result<(Lattice<D>, usize), Mistake> {
        let (entry, count) = self.named(name)?;
        if count != self.ids(entry).len() {
            return Err(Mistake::must_be("the name of one [[body]] table, but several have it"));
        }
        Ok((self.scene.entries[entry].places.lattice(), self.ids(entry).start))
    }

    /// Leaves work for when the entities exist. It fails only for want of memory.
    pub fn defer(
        &mut self,
        step: impl Fn(&mut World, &[Option<Entity>]) + Send + Sync + 'static,
    ) -> Result<(), Mistake> {
        self.budget.keep(size_of_val(&step) + 2 * ARC_BYTES)?;
        push_lean(&mut self.scene.deferred, Arc::new(step));
        Ok(())
    }

    /// Gives a component to each of these bodies, unless a hook has given it one.
    pub fn attach<T: Component + Clone>(
        &mut self,
        component: T,
        ids: Range<usize>,
    ) -> Result<(), Mistake> {
        self.defer(move |world, spawned| {
            for &entity in spawned[ids.clone()].iter().flatten() {
                if !world.satisfies::<&T>(entity) {
                    // Cannot fail: the entity has just been spawned.
                    let _ = world.insert_one(entity, component.clone());
                }
            }
        })
    }

    pub fn finish(self) -> Scene<D> {
        self.scene
    }

    /// The first entry of the bodies with this name, and how many they are.
    fn named(&self, name: &str) -> Result<(usize, usize), Mistake> {
        if self.distrusted.contains(name) {
            return Err(Mistake::consequence());
        }
        if let Some(bodies) = self.names.get(name).filter(|bodies| bodies.count > 0) {
            return Ok((bodies.first_entry as usize, bodies.count as usize));
        }
        let known = self.names.iter().take(SUGGESTED_NAMES).filter(|(_, bodies)| bodies.count > 0);
        let known: Vec<_> = known.map(|(name, _)| name).collect();
        Err(Mistake::unknown_name(name, &known, "the name of a body").assuming("body"))
    }

    /// Keeps one copy of each name, and counts the bodies that have it.
    fn intern(&mut self, name: &str, entry: usize, body_count: usize) -> Result<Name, Mistake> {
        let shared = match self.names.get_key_value(name) {
            Some((shared, _)) => Arc::clone(shared),
            None => self.budget.keep(name.len() + NAME_BYTES).map(|()| name.into())?,
        };
        let bodies = self.names.entry(Arc::clone(&shared)).or_default();
        if bodies.count == 0 {
            bodies.first_entry = entry as u32;
        }
        bodies.count += body_count as u32;
        Ok(Name::new(shared))
    }

    fn share(&mut self, template: Template<D>) -> Result<Arc<Template<D>>, Mistake> {
        if let Some(equal) = self.recent_templates.iter().find(|recent| ***recent == template) {
            return Ok(Arc::clone(equal));
        }
        self.budget.keep(size_of::<Template<D>>() + size_of::<ColliderDef<D>>() + 2 * ARC_BYTES)?;
        let template = Arc::new(template);
        self.recent_templates.truncate(RECENT_TEMPLATES - 1);
        self.recent_templates.insert(0, Arc::clone(&template));
        Ok(template)
    }
}

/// Refuses what import would set aside although each key is in range, such as a speck's mass.
pub(super) fn collider<D: Dim>(
    body_def: BodyDef,
    collider_def: ColliderDef<D>,
    settings: &Settings,
) -> Result<Collider<D>, Mistake> {
    let collider_def = Arc::new(collider_def);
    BodyProperties::new(body_def, Arc::clone(&collider_def), settings.world.length_unit).map_err(
        |reason| {
            Mistake::says(format_args!("cannot be simulated: {} {}", reason.field, reason.problem))
        },
    )?;
    Ok(Collider::from_def(collider_def))
}
