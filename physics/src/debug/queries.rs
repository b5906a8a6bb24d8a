//! Drawing the record of queries.

use super::Pen;
use crate::math::{Coordinates, min};
use crate::queries::QueryLog;
use crate::shapes::Dim;

const MISSED: [u8; 3] = [255, 255, 255];
const FOUND: [u8; 3] = [90, 255, 120];
const HIT: [u8; 3] = [255, 90, 200];

/// A ray or cast ends at its hit, or else where it gave up or at `furthest`.
pub fn queries<D: Dim>(pen: &mut Pen<D>, record: &QueryLog<D>, furthest: f32) {
    for query in &record.queries {
        let (start, shapes) = (query.start.position, &record.shapes[query.shapes.clone()]);
        pen.colour(if query.hit.is_some() { FOUND } else { MISSED });
        shapes.iter().for_each(|(shape, transform)| pen.outline(shape, &transform.pose()));
        if let Some(direction) = query.travel.direction() {
            let length = query.hit.map_or(min(query.travel.length(), furthest), |hit| hit.distance);
            let travel = direction * length;
            pen.line(start, start + travel);
            for (shape, transform) in shapes {
                pen.outline(shape, &transform.pose().shifted(travel));
            }
        } else if shapes.is_empty() {
            pen.cross(start);
        }
        if let Some(hit) = query.hit {
            pen.colour(HIT).normal(hit.point, hit.normal);
        }
    }
}
