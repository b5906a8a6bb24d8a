//! Listing what an entity touches now.

use hecs::Entity;
use scree_scheduler::{Res, SystemParam};

use super::pair_set::PairSet;
use super::pairs::Pair;
use super::sides::Viewpoint;
use super::{ActivePairs, Collision, Trigger};
use crate::bodies::Geometry;
use crate::shapes::Dim;

/// The contacts and overlaps that have had their enter and not yet their exit. A system parameter.
///
/// They are those of the last pass, less any whose body has left since. Each call costs a binary
/// search, and gives its results in the same order on every run.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// fn is_grounded(touching: &Touching, player: Entity) -> bool {
///     touching.contacts(player).any(|contact| contact.normal().y > 0.7)
/// }
/// ```
#[derive(SystemParam)]
pub struct Touching<'a, D: Dim> {
    active_pairs: Res<'a, ActivePairs<D>>,
    geometry: Res<'a, Geometry<D>>,
}

impl<D: Dim> Touching<'_, D> {
    /// An entity's solid contacts, one for each entity that it touches. They are listed where
    /// either of the two asks for reports or has a handler.
    pub fn contacts(&self, entity: Entity) -> impl Iterator<Item = Collision<D>> {
        self.pairs(&self.active_pairs.contacts, entity).map(|(pair, from)| Collision { pair, from })
    }

    /// What an entity's sensors hold, and the sensors that hold it.
    pub fn overlaps(&self, entity: Entity) -> impl Iterator<Item = Trigger> {
        self.pairs(&self.active_pairs.overlaps, entity).map(|(pair, from)| Trigger { pair, from })
    }

    fn pairs<P: Pair>(
        &self,
        set: &PairSet<P>,
        entity: Entity,
    ) -> impl Iterator<Item = (P, Viewpoint)> {
        let serial = self.geometry.index_of(entity).map_or(0, |body| self.geometry.serials[body]);
        let pairs = set.of(serial).filter(|(pair, _)| pair.remains(&self.geometry));
        pairs.map(|(&pair, side)| (pair, Viewpoint::of(side)))
    }
}
