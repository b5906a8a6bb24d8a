//! A scene under construction, and the keys that every kind of table has.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use hecs::{Entity, World};
use serde::Deserialize;

use crate::bodies::{BodyDef, BodyProperties, ColliderDef};
use crate::components::{Collider, Name, Transform};
use crate::math::{Coordinates, mix};
use crate::scene::entry::{Entry, Role};
use crate::scene::lattice::Lattice;
use crate::scene::{Extra, Scene};
use crate::settings::Settings;
use crate::settings::reading::{At, Fault, Numbers, schema};
use crate::shapes::Dim;

pub(super) struct Builder<D: Dim> {
    scene: Scene<D>,
    /// The ids of each entry's entities.
    ids: Vec<Range<usize>>,
    /// For each name of a body: the first entry that has it, and how many bodies do.
    bodies: BTreeMap<String, (usize, usize)>,
    /// How many bodies all lattices so far make.
    repeated: usize,
    /// How many joints have been made for lattices.
    woven: usize,
}

impl<D: Dim> Builder<D> {
    pub fn new(settings: Settings) -> Self {
        let scene = Scene { settings, entries: Vec::new(), links: Vec::new() };
        Self { scene, ids: Vec::new(), bodies: BTreeMap::new(), repeated: 0, woven: 0 }
    }

    pub fn settings(&self) -> &Settings {
        &self.scene.settings
    }

    pub fn add(
        &mut self,
        name: &str,
        extra: &Option<ExtraTable>,
        role: Role<D>,
        mut places: Lattice<D>,
    ) {
        let first = self.ids.last().map_or(0, |ids| ids.end);
        let entry = self.ids.len();
        places.seed = mix(self.settings().world.seed, entry as u64);
        self.ids.push(first..first + places.len());
        if let Role::Body(..) = role {
            self.bodies.entry(name.to_owned()).or_insert((entry, 0)).1 += places.len();
        }
        let extra = extra.as_ref().map(|table| Extra(Arc::clone(&table.0)));
        self.scene.entries.push(Entry { name: Name::new(name), extra, role, places });
    }

    /// Adds the entities of `count` joints, and gives their ids.
    pub fn add_joints(
        &mut self,
        name: Option<&str>,
        extra: &Option<ExtraTable>,
        count: usize,
    ) -> Range<usize> {
        let places = Lattice { count: [count, 1, 1], ..Lattice::single(Transform::IDENTITY) };
        self.add(name.unwrap_or("joint"), extra, Role::Joint, places);
        self.ids(self.ids.len() - 1)
    }

    /// Counts a lattice against `max_bodies`. Only lattices make more than the file spells out.
    pub fn make_room(&mut self, bodies: usize) -> Result<(), Fault> {
        let most = self.settings().world.max_bodies;
        self.repeated = self.repeated.saturating_add(bodies);
        if self.repeated <= most {
            return Ok(());
        }
        Err(Fault::must_be(format_args!(
            "smaller: the lattices may make {most} bodies in all (world.max_bodies)"
        )))
    }

    /// The same for the joints of a lattice, which have a count of their own.
    pub fn make_room_for_joints(&mut self, joints: usize) -> Result<(), Fault> {
        let most = self.settings().world.max_bodies;
        self.woven = self.woven.saturating_add(joints);
        if self.woven <= most {
            return Ok(());
        }
        Err(Fault::says(format_args!(
            "makes too many joints: the lattices may have {most} in all (world.max_bodies)"
        )))
    }

    /// The ids of the entities of an entry.
    pub fn ids(&self, entry: usize) -> Range<usize> {
        self.ids[entry].clone()
    }

    /// The id of the one body with this name.
    pub fn body_named(&self, name: &str) -> Result<usize, Fault> {
        match self.named(name)? {
            (entry, 1) => Ok(self.ids[entry].start),
            (_, count) => {
                Err(Fault::must_be(format_args!("the name of one body, but {count} have it")))
            }
        }
    }

    /// The one lattice with this name, and the id of its first body.
    pub fn lattice_named(&self, name: &str) -> Result<(Lattice<D>, usize), Fault> {
        let (entry, count) = self.named(name)?;
        if count != self.ids[entry].len() {
            return Err(Fault::must_be("the name of one [[body]] table, but several have it"));
        }
        Ok((self.scene.entries[entry].places.clone(), self.ids[entry].start))
    }

    fn named(&self, name: &str) -> Result<(usize, usize), Fault> {
        self.bodies.get(name).copied().ok_or_else(|| {
            let names: Vec<&String> = self.bodies.keys().collect();
            Fault::unknown_name(name, &names, "the name of a body")
        })
    }

    /// Leaves work for when the entities exist.
    pub fn link(&mut self, link: impl Fn(&mut World, &[Option<Entity>]) + Send + Sync + 'static) {
        self.scene.links.push(Arc::new(link));
    }

    pub fn finish(self) -> Scene<D> {
        self.scene
    }
}

/// The `extra` key.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct ExtraTable(Arc<toml::Table>);

schema!(ExtraTable, { "type": "object" });

/// Refuses what import would set aside although each key is in range, such as a speck's mass.
pub(super) fn collider<D: Dim>(
    body_def: BodyDef,
    collider_def: ColliderDef<D>,
) -> Result<Collider<D>, Fault> {
    let collider_def = Arc::new(collider_def);
    BodyProperties::new(body_def, Arc::clone(&collider_def)).map_err(|fault| {
        Fault::says(format_args!("cannot be simulated: {} {}", fault.field, fault.problem))
    })?;
    Ok(Collider::from_def(collider_def))
}

/// A vector or a spin, which is zero if it is left out.
pub(super) fn or_zero<C: Coordinates>(
    written: &Option<Numbers<impl Copy + Into<f32>>>,
) -> Result<C, Fault> {
    written.as_ref().map_or(Ok(C::ZERO), Numbers::coordinates)
}

/// The `position` and `rotation_degrees` keys.
pub(super) fn transform<D: Dim>(
    position: &Option<Numbers>,
    rotation_degrees: &Option<Numbers>,
) -> Result<Transform<D>, Fault> {
    let degrees: D::Angular = or_zero(rotation_degrees).at("rotation_degrees")?;
    let turns = degrees.numbers().enumerate().filter(|&(_, degrees)| degrees != 0.0);
    let turns = turns.map(|(axis, degrees)| {
        // The remainder is exact, so whole turns cost no precision.
        D::rotation_from_turn(D::Angular::unit(axis) * libm::fmodf(degrees, 360.0).to_radians())
    });
    let rotation = turns.reduce(|first, then| D::compose(then, first)).unwrap_or(D::NO_ROTATION);
    Ok(Transform { position: or_zero(position).at("position")?, rotation })
}
