//! Checking the invariants of the whole simulation.

use scree_scheduler::Schedule;

use crate::bodies::{BodySet, BodyView, BrokenInvariant, Geometry, Motion};
use crate::contacts::Contacts;
use crate::map::Map;
use crate::math::{D2, D3};
use crate::shapes::Dim;
use crate::sleep::Islands;
use crate::solver::Joints;

/// Walks the bodies, the map, the islands, the contacts and the joints, between frames.
///
/// For Scree's own tests. It takes time in proportion to the world, and allocates nothing.
///
/// # Errors
/// With the first invariant that does not hold.
#[doc(hidden)]
pub fn validate(schedule: &Schedule) -> Result<(), impl std::error::Error + use<>> {
    validate_in::<D2>(schedule).and_then(|()| validate_in::<D3>(schedule))
}

fn validate_in<D: Dim>(schedule: &Schedule) -> Result<(), BrokenInvariant> {
    let Some(geometry) = schedule.resources().get::<Geometry<D>>() else { return Ok(()) };
    let body_set = schedule.resource::<BodySet<D>>();
    body_set
        .validate(BodyView { geometry: &geometry, motion: &schedule.resource::<Motion<D>>() })?;
    if body_set.changes.moved.is_empty() {
        schedule.resource::<Map<D>>().validate(&geometry)?;
    }
    schedule.resource::<Islands>().validate(&geometry, &body_set.changes.removed_sleepers)?;
    schedule.resource::<Contacts<D>>().validate(&geometry)?;
    schedule.resource::<Joints<D>>().validate(&geometry)
}
