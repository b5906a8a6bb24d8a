//! Which bodies a `[[joint]]` table joins.

use super::builder::SceneBuilder;
use crate::config::{At, Mistake};
use crate::scene::lattice::Lattice;
use crate::shapes::Dim;

/// A lattice, and the id of its first body.
type BodyLattice<D> = (Lattice<D>, usize);

/// Pairs of ids, which are worked out as they are wanted.
pub(super) enum BodyPairs<D: Dim> {
    One([usize; 2]),
    Neighbours(Box<BodyLattice<D>>),
    Nearest(Box<[BodyLattice<D>; 2]>),
}

impl<D: Dim> BodyPairs<D> {
    pub fn one(names: &[String; 2], scene: &SceneBuilder<D>) -> Result<Self, Mistake> {
        both(names, |name| scene.body_named(name)).map(Self::One)
    }

    pub fn neighbours(name: &str, scene: &SceneBuilder<D>) -> Result<Self, Mistake> {
        match scene.lattice_named(name)? {
            (lattice, _) if lattice.len() == 1 => {
                Err(Mistake::must_be("the name of a lattice of two bodies or more"))
            }
            lattice => Ok(Self::Neighbours(Box::new(lattice))),
        }
    }

    pub fn nearest(names: &[String; 2], scene: &SceneBuilder<D>) -> Result<Self, Mistake> {
        both(names, |name| scene.lattice_named(name)).map(Box::new).map(Self::Nearest)
    }

    /// How many joints a lattice gets. `None` for one pair of bodies.
    pub fn lattice_count(&self) -> Option<usize> {
        match self {
            Self::One(_) => None,
            Self::Neighbours(bodies) => Some(bodies.0.neighbour_count()),
            Self::Nearest(both) => Some(both[0].0.len()),
        }
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.lattice_count().map_or(0, |_| size_of::<[BodyLattice<D>; 2]>())
    }

    pub fn iter(&self) -> Box<dyn Iterator<Item = [usize; 2]> + '_> {
        match self {
            Self::One(pair) => Box::new(std::iter::once(*pair)),
            Self::Neighbours(bodies) => {
                let (lattice, first) = &**bodies;
                Box::new(lattice.neighbours().map(move |pair| pair.map(|index| first + index)))
            }
            Self::Nearest(both) => {
                let [(each, first), (among, others)] = &**both;
                let nearest = each.iter().map(|(place, _)| among.nearest(place.position));
                Box::new((*first..).zip(nearest).map(move |(id, index)| [id, others + index]))
            }
        }
    }
}

fn both<T>(
    names: &[String; 2],
    find: impl Fn(&str) -> Result<T, Mistake>,
) -> Result<[T; 2], Mistake> {
    let found = [find(&names[0]).at(0)?, find(&names[1]).at(1)?];
    if names[0] == names[1] {
        return Err(Mistake::must_be("two different names"));
    }
    Ok(found)
}
