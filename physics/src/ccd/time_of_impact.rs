//! When two moving shapes first sink into each other, by conservative advancement (Mirtich, 1996).

use crate::contacts::{Path, PlacedPart};
use crate::math::{Coordinates, max, min};
use crate::shapes::{Dim, Start, cast, separation};

/// A pair that has not got through in this many steps is stopped where it is.
const MOST_STEPS: usize = 48;
/// But not if a body turns by more radians than this: its pose at any moment then means nothing.
const WILDEST_TURN: f32 = 16.0;
/// A pair has arrived when this share of the allowed depth is left.
const ARRIVED: f32 = 0.25;

#[derive(Clone, Copy, Debug)]
pub struct TimeOfImpact<D: Dim> {
    /// From 0 to 1.
    pub time: f32,
    /// From the first part to the second.
    pub normal: D::Vector,
    pub point: D::Vector,
}

/// When the two parts are `depth` deeper in each other than they start, or than touching.
pub fn time_of_impact<D: Dim>(
    parts: [&PlacedPart<D>; 2],
    paths: &[Path<D>; 2],
    depth: f32,
) -> Option<TimeOfImpact<D>> {
    let (travel, swing) = (paths[0].travel - paths[1].travel, paths[0].swing() + paths[1].swing());
    let [mut a, mut b] = parts.map(|part| part.placed);
    let (mut time, mut target, mut last) = (0.0, None, None);
    for _ in 0..MOST_STEPS {
        let rest = 1.0 - time;
        let within = match b.shape.is_convex() {
            true => (travel.length() + swing) * rest,
            false => min(2.0 * swing * rest, 2.0 * a.shape.inner_radius()),
        };
        let nearest = separation(a, b, within);
        let distance = nearest.map_or(within, |it| it.distance);
        let target = *target.get_or_insert(min(distance, 0.0) - depth);
        let room = distance - target;
        last = nearest.map(|it| TimeOfImpact { time, normal: it.normal, point: it.point }).or(last);
        if room <= ARRIVED * depth {
            return last;
        }

        if b.shape.is_convex() {
            // The plane between them holds until they have closed by the room across it.
            let normal = nearest?.normal;
            let tipping =
                paths.map(|path| D::spin_at(path.turn, normal).length() * path.swing_radius);
            time += room / max(travel.dot(normal) + tipping[0] + tipping[1], f32::MIN_POSITIVE);
        } else {
            // No plane parts a shape from a mesh. Half of the room is left to turning.
            let span = if 2.0 * swing * rest > room { 0.5 * room / swing } else { rest };
            let hit = cast(a, travel * span, b, target + swing * span, Start::HitIfApproaching);
            time = if hit.is_none() && span == rest {
                1.0
            } else {
                time + span * hit.map_or(1.0, |hit| hit.fraction)
            };
        }
        if time >= 1.0 {
            return None;
        }
        [a, b] = [0, 1].map(|side| paths[side].place(parts[side].part, time));
    }
    last.filter(|_| paths.iter().all(|path| path.turn.length() < WILDEST_TURN))
}
