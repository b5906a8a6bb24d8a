//! Which bodies a `[[joint]]` table joins.

use super::builder::Builder;
use crate::scene::lattice::Lattice;
use crate::settings::reading::{At, Fault};
use crate::shapes::Dim;

/// A lattice, and the id of its first body.
type Crowd<D> = (Lattice<D>, usize);

/// Pairs of ids, which are worked out as they are wanted.
pub(super) enum Pairing<D: Dim> {
    One([usize; 2]),
    Neighbours(Crowd<D>),
    Nearest([Crowd<D>; 2]),
}

impl<D: Dim> Pairing<D> {
    pub fn one(names: &[String; 2], scene: &Builder<D>) -> Result<Self, Fault> {
        both(names, |name| scene.body_named(name)).map(Self::One)
    }

    pub fn neighbours(name: &str, scene: &Builder<D>) -> Result<Self, Fault> {
        match scene.lattice_named(name)? {
            (lattice, _) if lattice.len() == 1 => {
                Err(Fault::must_be("the name of a lattice of two bodies or more"))
            }
            crowd => Ok(Self::Neighbours(crowd)),
        }
    }

    pub fn nearest(names: &[String; 2], scene: &Builder<D>) -> Result<Self, Fault> {
        both(names, |name| scene.lattice_named(name)).map(Self::Nearest)
    }

    pub fn len(&self) -> usize {
        match self {
            Self::One(_) => 1,
            Self::Neighbours((lattice, _)) => lattice.neighbour_count(),
            Self::Nearest([(lattice, _), _]) => lattice.len(),
        }
    }

    pub fn iter(&self) -> Box<dyn Iterator<Item = [usize; 2]> + '_> {
        match self {
            Self::One(pair) => Box::new(std::iter::once(*pair)),
            Self::Neighbours((lattice, first)) => {
                Box::new(lattice.neighbours().map(move |pair| pair.map(|index| first + index)))
            }
            Self::Nearest([(each, first), (among, others)]) => {
                let nearest = each.iter().map(|(place, _)| among.nearest(place.position));
                Box::new((*first..).zip(nearest).map(move |(id, index)| [id, others + index]))
            }
        }
    }
}

fn both<T>(names: &[String; 2], find: impl Fn(&str) -> Result<T, Fault>) -> Result<[T; 2], Fault> {
    let found = [find(&names[0]).at(0)?, find(&names[1]).at(1)?];
    if names[0] == names[1] {
        return Err(Fault::must_be("two different names"));
    }
    Ok(found)
}
