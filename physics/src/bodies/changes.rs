//! What has happened to bodies that other layers have yet to act on.

use std::sync::Arc;

use super::BodyProperties;
use crate::math::{Aabb, Coordinates};
use crate::shapes::Dim;

/// With more regions than this, which a long pause can gather, every sleeper wakes.
const MOST_WAKE_REGIONS: usize = 1 << 16;

/// Changes to bodies, each kept until the layer that it concerns takes it.
#[derive(Clone, Debug)]
pub struct Changes<D: Dim> {
    /// For the map: the bodies whose proxies are out of date.
    pub moved: Vec<u32>,
    /// For the narrow phase: the bodies that have a transient flag.
    pub flagged: Vec<u32>,
    /// For sleep: where something solid came, changed or went.
    pub wake_regions: Vec<Aabb<D>>,
    /// For sleep: the sleepers that were removed, whose islands must wake.
    pub removed_sleepers: Vec<u32>,
    /// For the end of the import: the bodies whose height fields were edited, and what they were before.
    pub reshaped: Vec<(u32, Arc<BodyProperties<D>>)>,
    /// For events: whether a body that raises them has come, changed or gone.
    pub event_sources: bool,
    /// For events: whether a body has gone, or has other properties.
    pub lost_parts: bool,
    /// For buoyancy: whether a body that holds water has come, changed or gone.
    pub waters: bool,
}

impl<D: Dim> Default for Changes<D> {
    fn default() -> Self {
        Self {
            moved: Vec::new(),
            flagged: Vec::new(),
            wake_regions: Vec::new(),
            removed_sleepers: Vec::new(),
            reshaped: Vec::new(),
            event_sources: true,
            lost_parts: false,
            waters: true,
        }
    }
}

impl<D: Dim> Changes<D> {
    /// Wakes the sleepers next to `region` in the next pass.
    pub fn wake_around(&mut self, region: Aabb<D>) {
        self.wake_regions.push(region);
        if self.wake_regions.len() > MOST_WAKE_REGIONS {
            self.wake_everywhere();
        }
    }

    /// Wakes every sleeper in the next pass.
    pub fn wake_everywhere(&mut self) {
        self.wake_regions.clear();
        self.wake_regions.push(Aabb::of_ball(D::Vector::ZERO, 1e30));
    }
}
