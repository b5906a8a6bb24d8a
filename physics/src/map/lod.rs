//! Level of detail: which tier each body is in, and what that tier allows.

use itertools::izip;
use scree_scheduler::Pool;

use crate::bodies::{CHUNK, Flags, Geometry, ones};
use crate::math::{Coordinates, max};
use crate::settings::{LodTier, TimeScale};
use crate::shapes::Dim;

/// A camera.
#[derive(Clone, Copy, Debug)]
pub struct View<D: Dim> {
    pub position: D::Vector,
    /// A unit vector, or `None` for a camera that looks every way.
    pub forward: Option<D::Vector>,
    pub orthographic_radius: Option<f32>,
}

/// The limits on one body's search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Caps {
    pub in_cell: usize,
    pub cells: usize,
    pub pairs: usize,
    pub contacts: usize,
}

impl Caps {
    const NONE: Self =
        Self { in_cell: usize::MAX, cells: usize::MAX, pairs: usize::MAX, contacts: usize::MAX };
}

#[derive(Clone, Copy, Debug)]
struct Tier {
    range: f32,
    /// The sine and cosine of half the view angle.
    cone: Option<(f32, f32)>,
    caps: Caps,
}

impl Tier {
    /// Whether a camera has any of a ball in this tier.
    #[inline]
    fn holds<D: Dim>(&self, view: &View<D>, centre: D::Vector, radius: f32) -> bool {
        let offset = centre - view.position;
        let squared = offset.length_squared();
        let near = squared <= (self.range + radius) * (self.range + radius);
        let (true, Some((sin, cos))) = (near, self.cone) else { return near };
        let ahead = view.forward.map_or(0.0, |forward| offset.dot(forward));
        let aside = max(squared - ahead * ahead, 0.0).sqrt();
        match (view.orthographic_radius, view.forward) {
            (Some(width), _) => aside <= width + radius && ahead >= -radius,
            (None, None) => true,
            // The distance to the side of the cone, or to its tip for what lies behind that.
            (None, Some(_)) if ahead * cos + aside * sin < 0.0 => {
                cos < 0.0 || squared <= radius * radius
            }
            (None, Some(_)) => aside * cos - ahead * sin <= radius,
        }
    }
}

/// The cameras and the tiers.
#[derive(Clone, Debug, Default)]
pub struct Lod<D: Dim> {
    /// As import last saw them, in no order.
    pub views: Vec<View<D>>,
    /// Empty while level of detail is off.
    tiers: Vec<Tier>,
    /// By body; see [`Self::precedence`].
    precedences: Vec<u8>,
    /// The awake bodies in each tier, by chunk.
    counts: Vec<[usize; 4]>,
    /// The precedence of the last tier that has caps, or 0.
    lowest: u8,
}

impl<D: Dim> Lod<D> {
    /// Gives each awake body its tier.
    pub fn assign(
        &mut self,
        tiers: &[LodTier],
        scale: TimeScale,
        geometry: &mut Geometry<D>,
        pool: Pool,
    ) {
        self.tiers.clear();
        self.lowest = 0;
        if tiers.is_empty() || self.views.is_empty() {
            return geometry.tiers.clear();
        }
        self.tiers.extend(tiers.iter().map(|tier| resolve(tier, scale)));
        let precedence_of = [0, 1, 2, 3].map(|nth| match self.tiers.get(usize::from(nth)) {
            Some(tier) if tier.caps != Caps::NONE => nth + 1,
            _ => 0,
        });
        self.lowest = precedence_of.into_iter().fold(0, u8::max);

        let (len, pool) = (geometry.len(), geometry.select_pool(pool));
        geometry.tiers.resize(len, 0);
        self.precedences.resize(len, 0);
        self.counts.resize(len.div_ceil(CHUNK), [0; 4]);
        let (views, tiers, last) = (&self.views, &self.tiers, self.tiers.len() - 1);
        let Geometry { tiers: column, bounding_spheres, flags, properties, awake, parked, .. } =
            geometry;
        let chunks = izip!(
            column.chunks_mut(CHUNK),
            self.precedences.chunks_mut(CHUNK),
            &mut self.counts,
            awake.chunks_with(parked)
        );
        pool.for_each(chunks.enumerate(), |(chunk, (column, precedences, counts, awake))| {
            *counts = [0; 4];
            for at in ones(&awake) {
                let body = chunk * CHUNK + at;
                let sphere = &bounding_spheres[body];
                let seen = |tier: &Tier| {
                    views.iter().any(|view| tier.holds(view, sphere.centre.get(), sphere.radius))
                };
                let tier = match properties[body].body_def.pinned_tier {
                    Some(pinned) => last.min(pinned.into()),
                    None => tiers[..last].iter().position(seen).unwrap_or(last),
                };
                column[at] = tier as u8;
                precedences[at] =
                    if flags[body].has(Flags::UNCAPPED) { 0 } else { precedence_of[tier] };
                counts[tier] += 1;
            }
        });
    }

    /// How many awake bodies each tier holds.
    pub fn counts(&self, awake: usize) -> [usize; 4] {
        if self.tiers.is_empty() {
            return [awake, 0, 0, 0];
        }
        [0, 1, 2, 3].map(|tier| self.counts.iter().map(|counts| counts[tier]).sum())
    }

    /// Whether any tier caps anything in this pass.
    #[inline(always)]
    pub fn has_caps(&self) -> bool {
        self.lowest > 0
    }

    /// 0 for a body with no caps, and otherwise one more than its tier. The body with the lower
    /// number finds a pair, under its own caps; that is how a pair gets the better tier.
    #[inline(always)]
    pub fn precedence(&self, body: u32) -> u8 {
        self.precedences[body as usize]
    }

    /// Whether an awake body has caps in this pass.
    #[inline(always)]
    pub fn is_capped(&self, body: u32) -> bool {
        self.has_caps() && self.precedence(body) > 0
    }

    /// Whether some body may come after one of this precedence.
    #[inline(always)]
    pub(super) fn precedes_any(&self, precedence: u8) -> bool {
        precedence < self.lowest
    }

    #[inline(always)]
    pub fn caps(&self, precedence: u8) -> &Caps {
        precedence.checked_sub(1).map_or(&Caps::NONE, |tier| &self.tiers[usize::from(tier)].caps)
    }
}

fn resolve(tier: &LodTier, scale: TimeScale) -> Tier {
    let column = scale.factor().max(1).ilog2() as usize;
    let cap = |cap: Option<[u32; 3]>| cap.map_or(usize::MAX, |by_scale| by_scale[column] as usize);
    let half_angle = |degrees: f32| 0.5 * degrees.to_radians();
    Tier {
        range: tier.range.unwrap_or(f32::INFINITY),
        cone: tier
            .view_angle_degrees
            .map(half_angle)
            .map(|half| (libm::sinf(half), libm::cosf(half))),
        caps: Caps {
            in_cell: cap(tier.dynamics_in_cell),
            cells: cap(tier.cells_per_body),
            pairs: cap(tier.pairs_per_body),
            contacts: cap(tier.contacts_per_body),
        },
    }
}
