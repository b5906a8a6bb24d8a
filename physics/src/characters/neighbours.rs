//! What is near the characters of one cell, or of a few thinly peopled ones.
//!
//! They share one search of the map, and each heeds only the nearest few of its peers. So a mob, or
//! a heap on one point, costs in proportion to its number.

use super::obstacles::{Environment, Obstacle, ObstacleKind};
use super::plan::Plan;
use crate::bodies::{Flags, Geometry};
use crate::math::{Aabb, Coordinates, clamp, max, with_lanes};
use crate::shapes::Dim;

/// The most other characters that one heeds: twice as many as can stand round it.
const MOST_PEERS: usize = 12;
/// The most that it chooses those from. Only a heap has more in one cell's reach.
const MOST_CANDIDATES: usize = 256;

/// Cells of one row share a search until they have this many characters, or are twice as many apart.
const FEW: usize = 8;

/// A class of size, and a place in the grid of that class.
pub type Cell = [i32; 4];

/// The cell of a character, which is one to two times as wide as the character is tall.
pub fn cell_of<D: Dim>(geometry: &Geometry<D>, body: usize) -> Cell {
    const EXPONENT: u32 = 0x7f80_0000;
    let class = (4.0 * geometry.radius(body)).to_bits() & EXPONENT;
    let place = geometry.centre(body) / f32::from_bits(class);
    let along = |axis: usize| if axis < D::AXES { place.axis(axis).floor() as i32 } else { 0 };
    [class as i32, along(2), along(0), along(1)]
}

/// How many of the characters that are in these cells, in order, share a search with the first.
pub fn sharing(mut cells: impl Iterator<Item = Cell>) -> usize {
    let Some(first @ [class, row, column, layer]) = cells.next() else { return 0 };
    let (mut count, mut last) = (1, first);
    for cell in cells {
        let is_near = cell[..2] == [class, row]
            && (cell[2].abs_diff(column) as usize) < 2 * FEW
            && cell[3].abs_diff(layer) <= 1;
        if cell != last && !(is_near && count < FEW) {
            break;
        }
        (count, last) = (count + 1, cell);
    }
    count
}

#[derive(Default)]
pub struct Neighbours<D: Dim> {
    /// The bodies that are not characters, lowest index first, so that the map's order has no say.
    others: Vec<u32>,
    /// The characters, each with its centre and radius. In order along x, if there are too many.
    peers: Vec<(D::Vector, f32, u32)>,
    nearest: Vec<(f32, u32)>,
}

impl<D: Dim> Neighbours<D> {
    /// Finds all that is in `region`, or that a moving body could shove a character to from there.
    pub fn find(&mut self, environment: &Environment<D>, region: &Aabb<D>) {
        self.search(environment, region);
        let seconds = environment.context.params.seconds;
        let shoves = self.movers(environment).map(|body| {
            let spread =
                environment.motion.spin(body).length() * seconds * region.half_size().length();
            environment.travel(body, region.centre()).length() + spread
        });
        let shove = shoves.fold(0.0, max);
        if shove > 0.0 {
            self.search(environment, &region.grown(shove));
        }

        // The map also gives some that are only near, and which ones is no part of the state.
        let geometry = environment.context.geometry;
        self.peers.retain(|&(centre, radius, body)| {
            let is_inside = region.grown(-radius).meets(&Aabb::of_ball(centre, 0.0));
            is_inside
                || reaches(region, centre, radius) && geometry.aabb(body as usize).meets(region)
        });
        if self.peers.len() > MOST_CANDIDATES {
            self.peers
                .sort_unstable_by(|a, b| a.0.axis(0).total_cmp(&b.0.axis(0)).then(a.2.cmp(&b.2)));
        }
    }

    /// Lists one character's obstacles, and widens its plan by how far they can shove it.
    pub fn gather(
        &mut self,
        environment: &Environment<D>,
        plan: &mut Plan<D>,
        found: &mut Vec<Obstacle<D>>,
    ) {
        let list = |plan: &Plan<D>, found: &mut Vec<_>| {
            found.clear();
            let (geometry, search) = (environment.context.geometry, plan.search());
            for body in self.others.iter().map(|&body| body as usize) {
                if geometry.flags[body].has(Flags::BOUNDARY)
                    || Aabb::of_ball(geometry.centre(body), geometry.radius(body))
                        .meets(&plan.region)
                {
                    environment.add_obstacles(&search, body, found);
                }
            }
        };
        list(plan, found);
        let shovers = found.iter().filter(|it| {
            it.kind == ObstacleKind::Moving && Some(it.body) != plan.ride.map(|ride| ride.body)
        });
        let shove =
            shovers.map(|it| environment.travel(it.body, plan.start).length()).fold(0.0, max);
        if shove > 0.0 {
            (plan.allowance, plan.region) = (plan.allowance + shove, plan.region.grown(shove));
            list(plan, found);
        }
        self.choose_peers(environment.context.geometry, plan);
        self.nearest
            .iter()
            .for_each(|&(_, body)| environment.add_obstacles(&plan.search(), body as usize, found));
    }

    fn search(&mut self, environment: &Environment<D>, region: &Aabb<D>) {
        let (geometry, map) = (environment.context.geometry, environment.context.map);
        self.others.clear();
        self.peers.clear();
        self.others.extend(&map.surfaces);
        let visit: &mut dyn FnMut(u32) =
            &mut |body| match environment.characters.contains(body as usize) {
                true => self.peers.push((
                    geometry.centre(body as usize),
                    geometry.radius(body as usize),
                    body,
                )),
                false => self.others.push(body),
            };
        with_lanes!(environment.context.params.isa, |lanes| {
            map.statics(lanes, region, &mut *visit);
            map.sleepers(lanes, region, &mut *visit);
            map.awake(lanes, region, &mut *visit);
        });
        self.others.sort_unstable();
    }

    fn movers(&self, environment: &Environment<D>) -> impl Iterator<Item = usize> {
        self.others
            .iter()
            .map(|&body| body as usize)
            .filter(|&body| environment.kind(body) == ObstacleKind::Moving)
    }

    /// Leaves the peers that are nearest its way in `self.nearest`, lowest index first.
    fn choose_peers(&mut self, geometry: &Geometry<D>, plan: &Plan<D>) {
        let mut candidates = &self.peers[..];
        if let Some(spare) =
            candidates.len().checked_sub(MOST_CANDIDATES).filter(|&spare| spare > 0)
        {
            let own = (plan.start.axis(0), plan.body as u32);
            let rank = candidates.partition_point(|it| (it.0.axis(0), it.2) < own);
            candidates = &candidates[rank.saturating_sub(MOST_CANDIDATES / 2).min(spare)..]
                [..MOST_CANDIDATES];
        }
        let meets = |body: u32| geometry.aabb(body as usize).meets(&plan.peer_region);
        let way = plan.wish + plan.fall + plan.skid;
        let inverse = 1.0 / (way.length_squared() + f32::MIN_POSITIVE);
        self.nearest.clear();
        for &(centre, radius, body) in candidates {
            if body as usize != plan.body && reaches(&plan.peer_region, centre, radius) {
                let apart = centre - plan.start;
                let aside = apart - way * clamp(apart.dot(way) * inverse, 0.0, 1.0);
                self.nearest.push((aside.length() - radius, body));
            }
        }
        if self.nearest.len() > MOST_PEERS {
            self.nearest
                .select_nth_unstable_by(MOST_PEERS, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            self.nearest.truncate(MOST_PEERS);
        }
        self.nearest.retain(|&(_, body)| meets(body));
        self.nearest.sort_unstable_by_key(|&(_, body)| body);
    }
}

/// Whether a ball reaches into a box.
#[inline]
fn reaches<D: Dim>(aabb: &Aabb<D>, centre: D::Vector, radius: f32) -> bool {
    let outside = (aabb.low - centre).zip(centre - aabb.high, max).map(|along| max(along, 0.0));
    outside.length_squared() < radius * radius
}
