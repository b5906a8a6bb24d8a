//! How the bodies of a snapshot differ from the running ones.

use std::sync::Arc;

use itertools::izip;
use scree_scheduler::Pool;

use super::{BitSet, CHUNK, Geometry};
use crate::math::{Coordinates, max};
use crate::shapes::Dim;

/// The bodies in one piece of parallel work. Comparing them is quick.
const PIECE: usize = 2 * CHUNK;

#[derive(Debug, Default)]
struct Findings {
    replaced: Vec<u32>,
    displaced: Vec<u32>,
    /// The square of [`Differences::drift`].
    drift: f32,
}

/// What tells two sets of bodies apart, at the indices that both have.
#[derive(Debug, Default)]
pub struct Differences {
    pieces: Vec<Findings>,
}

impl Differences {
    /// An awake body counts as displaced if it is more than `leeway` times its radius away.
    pub fn find<D: Dim>(&mut self, now: &Geometry<D>, then: &Geometry<D>, leeway: f32, pool: Pool) {
        let len = now.len().min(then.len());
        self.pieces.resize_with(len.div_ceil(PIECE), Findings::default);
        pool.for_each(izip!((0..).step_by(PIECE), &mut self.pieces), |(first, found)| {
            found.compare(first..len.min(first + PIECE), now, then, max(leeway, 0.0));
        });
    }

    /// The indices that have another entity, or other properties.
    pub fn replaced(&self) -> impl Iterator<Item = u32> {
        self.pieces.iter().flat_map(|piece| &piece.replaced).copied()
    }

    /// The other bodies whose proxies no longer hold.
    pub fn displaced(&self) -> impl Iterator<Item = u32> {
        self.pieces.iter().flat_map(|piece| &piece.displaced).copied()
    }

    /// How far away the remaining bodies are, over their radii, at most.
    pub fn drift(&self) -> f32 {
        self.pieces.iter().map(|piece| piece.drift).fold(0.0, max).sqrt()
    }
}

impl Findings {
    fn compare<D: Dim>(
        &mut self,
        bodies: std::ops::Range<usize>,
        now: &Geometry<D>,
        then: &Geometry<D>,
        leeway: f32,
    ) {
        self.replaced.clear();
        self.displaced.clear();
        let [ours, theirs] = [now, then].map(|it| {
            let range = || bodies.clone();
            izip!(&it.entities[range()], &it.properties[range()], &it.bounding_spheres[range()])
        });
        let (mut drift, awake) = (0.0, [now.awake.words(), then.awake.words()]);
        for (body, (entity, properties, ball), other) in izip!(bodies, ours, theirs) {
            if entity != other.0 || !Arc::ptr_eq(properties, other.1) {
                self.replaced.push(body as u32);
                continue;
            }
            let stays = match [BitSet::read(awake[0], body), BitSet::read(awake[1], body)] {
                [true, true] => {
                    let shift = ball.centre.get::<D::Vector>() - other.2.centre.get::<D::Vector>();
                    let (moved, size) = (shift.length_squared(), ball.radius * ball.radius);
                    let is_near = moved <= leeway * leeway * size;
                    if is_near && moved > drift * size {
                        drift = moved / size;
                    }
                    is_near
                }
                [false, false] => now.pose(body) == then.pose(body),
                _ => false,
            };
            if !stays {
                self.displaced.push(body as u32);
            }
        }
        self.drift = drift;
    }
}
