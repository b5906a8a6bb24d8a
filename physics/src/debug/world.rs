//! Drawing bodies, their contacts, and the map.

use super::Pen;
use super::contacts::{ContactPoints, both_exist};
use crate::bodies::{Flags, Geometry};
use crate::contacts::Contacts;
use crate::map::Map;
use crate::math::{Coordinates, Pose};
use crate::shapes::{Dim, Shape};

const AWAKE: [u8; 3] = [255, 170, 60];
const ASLEEP: [u8; 3] = [110, 130, 190];
const FROZEN: [u8; 3] = [200, 225, 255];
const LONG_STEPPING: [u8; 3] = [170, 100, 30];
const KINEMATIC: [u8; 3] = [80, 200, 230];
const STATIC: [u8; 3] = [160, 160, 160];
const SENSOR: [u8; 3] = [240, 230, 90];
const CONTACT: [u8; 3] = [255, 70, 70];
const PAIR: [u8; 3] = [190, 120, 240];
const CELL: [u8; 3] = [60, 110, 90];

pub fn colliders<D: Dim>(pen: &mut Pen<D>, geometry: &Geometry<D>) {
    for body in geometry.bodies() {
        let solid = match geometry.flags[body] {
            flags if flags.has(Flags::STATIC) => STATIC,
            flags if flags.has(Flags::KINEMATIC) => KINEMATIC,
            _ if geometry.frozen.contains(body) => FROZEN,
            _ if geometry.is_asleep(body) => ASLEEP,
            _ if geometry.long_steps.is_active(body) => LONG_STEPPING,
            _ => AWAKE,
        };
        let origin = geometry.origin(body);
        for part in geometry.properties[body].parts() {
            let colour = if part.sensor { SENSOR } else { solid };
            pen.colour(colour).outline(&part.shape, &part.placed(&origin).pose);
        }
    }
}

pub fn contacts<D: Dim>(pen: &mut Pen<D>, source: ContactPoints<D>) {
    pen.colour(CONTACT);
    source.visit(|point| pen.normal(point.position, -point.normal));
}

pub fn pairs<D: Dim>(pen: &mut Pen<D>, geometry: &Geometry<D>, contacts: &Contacts<D>) {
    pen.colour(PAIR);
    for &pair in contacts.blocks().iter().flat_map(|block| &block.pairs.list) {
        if both_exist(geometry, pair) {
            pen.line(geometry.centre(pair[0] as usize), geometry.centre(pair[1] as usize));
        }
    }
}

/// A size class of a few bodies has no cells.
pub fn cells<D: Dim>(pen: &mut Pen<D>, map: &Map<D>) {
    pen.colour(CELL);
    for level in map.grid.levels.iter().filter(|level| !level.is_flat()) {
        let width = 1.0 / level.cells_per_unit;
        let shape = Shape::Box { half_size: D::Vector::splat(0.5 * width) };
        let cells = level.ranks.clone().map(|rank| level.cell(map.grid.centre(rank)));
        for cell in itertools::Itertools::dedup(cells) {
            pen.outline(&shape, &Pose::at(D::Vector::from_fn(|axis| cell[axis] as f32 * width)));
        }
    }
}
