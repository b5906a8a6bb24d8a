//! The invariants of the map.

use super::proxies::{ProxyLocation, TreeKind};
use super::{FAST, Map};
use crate::bodies::{BrokenInvariant, Flags, Geometry, ensure};
use crate::shapes::Dim;

impl<D: Dim> Map<D> {
    /// Only for a map that is up to date: no body may be waiting for its proxy to be updated.
    pub fn validate(&self, geometry: &Geometry<D>) -> Result<(), BrokenInvariant> {
        for body in 0..geometry.len() {
            let flags = geometry.flags[body];
            let fits = match self.locations.get(body).copied().unwrap_or_default() {
                ProxyLocation::Nowhere => !flags.has(Flags::SOLID | Flags::SENSOR),
                ProxyLocation::Pending => false,
                ProxyLocation::Grid => geometry.awake.contains(body),
                ProxyLocation::Surfaces => self.surfaces.binary_search(&(body as u32)).is_ok(),
                ProxyLocation::Tree(kind, leaf) => {
                    self.forests[kind as usize].body_at(leaf) == body as u32
                        && match kind {
                            TreeKind::Statics => flags.has(Flags::STATIC),
                            TreeKind::Sleepers | TreeKind::Frozen => {
                                geometry.is_asleep(body)
                                    && kind == TreeKind::of_sleeper(geometry, body)
                            }
                            TreeKind::Parked => geometry.parked.contains(body),
                            TreeKind::Escaped => geometry.awake.contains(body),
                        }
                }
            };
            ensure(fits, body, "a body's proxy is where its kind belongs")?;
        }
        let entries = &self.grid.entries;
        for rank in 0..self.grid.len() {
            let cell = (entries.keys[rank] & !FAST) as usize;
            let ranks = entries.starts[cell]..entries.starts[cell + 1];
            ensure(ranks.contains(&(rank as u32)), rank, "an entry is within its cell's ranks")?;
        }
        Ok(())
    }
}
