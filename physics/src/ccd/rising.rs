//! Lifting what lies on a height field whose heights have been raised.
//!
//! An edit has no velocity, and a field no inside. Contacts push out what has sunk in a little; what
//! the ground has risen far into, or past, is put on top of it here, with all that it bears.

use std::collections::BTreeMap;

use crate::bodies::{BodyProperties, Geometry, Part, StepParams, placed_box};
use crate::map::Map;
use crate::math::{Aabb, Coordinates, F32x8, max};
use crate::shapes::{Dim, Mesh, Placed, Shape, Start, cast, raycast};

/// Up to this share of its inner radius, a body that has sunk in is left to its contacts.
const SUNK: f32 = 0.25;
/// The cosine between up and a normal, below which two things are only side by side.
const BEARING: f32 = 0.01;

/// The world after an edit.
pub struct Rising<'a, D: Dim> {
    pub geometry: &'a Geometry<D>,
    pub map: &'a Map<D>,
    pub params: &'a StepParams,
    /// Whether a body is one that ground may move.
    pub yields: &'a dyn Fn(usize) -> bool,
}

impl<D: Dim> Rising<'_, D> {
    /// Adds how far each body must move, now that the `level` no longer has its `old` properties.
    pub fn lifts(
        &self,
        level: usize,
        old: &BodyProperties<D>,
        lifts: &mut Vec<(usize, D::Vector)>,
    ) {
        for (part, was) in self.geometry.properties[level].parts().iter().zip(old.parts()) {
            if let (Some(new), Some(old)) = (part.shape.as_mesh(), was.shape.as_mesh())
                && new.is_height_field()
                && !part.sensor
            {
                self.lift_by_field((level, part, &was.shape), [new, old], lifts);
            }
        }
    }

    fn lift_by_field(
        &self,
        (level, part, was): (usize, &Part<D>, &Shape<D>),
        [new, old]: [&Mesh<D>; 2],
        lifts: &mut Vec<(usize, D::Vector)>,
    ) {
        let (geometry, field) = (self.geometry, part.placed(&self.geometry.origin(level)));
        let up = D::rotate(field.pose.rotation, D::Vector::unit(1) * new.scale().axis(1).signum());
        let (mut near, mut tallest) = (Vec::new(), 0.0);
        new.changes_since(old, |aabb| {
            tallest = max(tallest, aabb.high.axis(1) - aabb.low.axis(1));
            self.bodies_in(&placed_box(&aabb, &field.pose), |body| near.push(body));
        });
        near.sort_unstable();
        near.dedup();

        // Lowest first, so that each is lifted by all that is under it before it lifts others.
        let rank = |body: usize| (ordered(geometry.centre(body).dot(up)), body);
        let mut waiting = BTreeMap::new();
        for body in near {
            let (centre, reach) = (geometry.centre(body), tallest + 2.0 * geometry.radius(body));
            let was_over =
                raycast(centre, up * -reach, Placed { shape: was, ..field }, Start::Ignore);
            let depth = self.overlap([body, level], [part], up, (reach, reach));
            if was_over.is_some() && depth > SUNK * geometry.properties[body].inner_radius {
                waiting.insert(rank(body), depth);
            }
        }
        while let Some((own @ (_, body), lift)) = waiting.pop_first() {
            lifts.push((body, up * lift));
            self.bodies_in(&geometry.aabb(body).swept(up * lift), |other| {
                let parts = geometry.properties[body].solid_parts().map(|(_, part)| part);
                let depth = self.overlap([other, body], parts, up, (0.0, lift));
                if rank(other) > own && depth > 0.0 {
                    let needed = waiting.entry(rank(other)).or_insert(0.0);
                    *needed = max(*needed, depth);
                }
            });
        }
    }

    /// How much of a move down by `drop` a body cannot make, from a `height` above where it is, for
    /// these parts of a `support`.
    fn overlap<'a>(
        &self,
        [body, support]: [usize; 2],
        parts: impl IntoIterator<Item = &'a Part<D>>,
        up: D::Vector,
        (height, drop): (f32, f32),
    ) -> f32 {
        let Self { geometry, params, .. } = *self;
        if body == support
            || geometry.ignore_each_other(body, support)
            || geometry.joint_disables_collision(body, support)
        {
            return 0.0;
        }
        let (start, mut most) = (geometry.origin(body).shifted(up * height), 0.0);
        for below in parts {
            for (_, part) in geometry.properties[body].solid_parts() {
                let (own, other) = (part.placed(&start), below.placed(&geometry.origin(support)));
                if params.collides(part.layer.index(), below.layer.index())
                    && let Some(hit) = cast(own, up * -drop, other, 0.0, Start::HitIfApproaching)
                    && hit.normal.dot(up) > BEARING
                {
                    most = max(most, drop * (1.0 - hit.fraction));
                }
            }
        }
        most
    }

    /// Visits the bodies that yield, and whose boxes meet a region.
    fn bodies_in(&self, region: &Aabb<D>, mut visit: impl FnMut(usize)) {
        let visit: &mut dyn FnMut(u32) = &mut |body| {
            if (self.yields)(body as usize) && self.geometry.aabb(body as usize).meets(region) {
                visit(body as usize);
            }
        };
        self.map.sleepers(F32x8::ZERO, region, &mut *visit);
        self.map.awake(F32x8::ZERO, region, &mut *visit);
    }
}

/// A whole number that sorts as a float does.
fn ordered(value: f32) -> i32 {
    let bits = value.to_bits().cast_signed();
    bits ^ ((bits >> 31) & i32::MAX)
}
