//! Level of detail: which tier each body is in, and what that tier allows.

use itertools::izip;
use scree_scheduler::Pool;

use crate::bodies::{BitSet, CHUNK, Flags, Geometry, WORD};
use crate::math::{
    ALL_LANES, Coordinates, Isa, LANES, Lanes, WideCoordinates, load_eight, set_bits, with_lanes,
};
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
    freezes: bool,
    step_interval: u32,
}

impl Tier {
    /// A bit for each of eight balls that a camera has any of in this tier.
    #[inline(always)]
    fn holds<D: Dim, L: Lanes>(&self, view: &View<D>, centre: D::WideVector<L>, radius: L) -> u32 {
        let (zero, reach) = (L::splat(0.0), L::splat(self.range) + radius);
        let offset = centre - D::WideVector::<L>::splat(view.position);
        let squared = offset.dot(offset);
        let near = L::bits(squared.le(reach * reach));
        let (1.., Some((sin, cos))) = (near, self.cone) else { return near };
        let ahead = offset.dot(WideCoordinates::splat(view.forward.unwrap_or(D::Vector::ZERO)));
        let aside = (squared - ahead * ahead).max(zero).sqrt();
        near & match (view.orthographic_radius, view.forward) {
            (Some(width), _) => L::bits(aside.le(L::splat(width) + radius) & (-radius).le(ahead)),
            (None, None) => ALL_LANES,
            (None, Some(_)) => {
                // The distance to the side of the cone, or to its tip for what lies behind that.
                let behind = L::bits((ahead * L::splat(cos) + aside * L::splat(sin)).lt(zero));
                let at_tip =
                    if cos < 0.0 { ALL_LANES } else { L::bits(squared.le(radius * radius)) };
                let at_side = L::bits((aside * L::splat(cos) - ahead * L::splat(sin)).le(radius));
                behind & at_tip | !behind & at_side
            }
        }
    }

    fn precedence(&self, nth: usize) -> u8 {
        if self.caps == Caps::NONE { 0 } else { nth as u8 + 1 }
    }
}

/// What their tiers let each of 64 bodies do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowances {
    pub freezing: u64,
    /// A step of two passes, and one of four.
    pub long_steps: [u64; 2],
}

/// What is worked out for one chunk of bodies.
struct Assignments<'a> {
    first: usize,
    tiers: &'a mut [u8],
    precedences: &'a mut [u8],
    allowances: &'a mut [Allowances],
    counts: &'a mut [usize; 4],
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
    /// By word of bodies. Empty while level of detail is off.
    allowances: Vec<Allowances>,
    /// The awake bodies in each tier, by chunk.
    counts: Vec<[usize; 4]>,
    /// The precedence of the last tier that has caps, or 0.
    lowest: u8,
}

impl<D: Dim> Lod<D> {
    /// Gives each awake or frozen body its tier.
    pub fn assign(
        &mut self,
        (tiers, scale): (&[LodTier], TimeScale),
        geometry: &mut Geometry<D>,
        isa: Isa,
        pool: Pool,
    ) {
        self.tiers.clear();
        self.allowances.clear();
        self.lowest = 0;
        if tiers.is_empty() || self.views.is_empty() {
            return geometry.tiers.clear();
        }
        self.tiers.extend(tiers.iter().map(|tier| resolve(tier, scale)));
        self.lowest =
            self.tiers.iter().enumerate().map(|(nth, it)| it.precedence(nth)).fold(0, u8::max);

        let (len, mut column) = (geometry.len(), std::mem::take(&mut geometry.tiers));
        column.resize(len, 0);
        self.precedences.resize(len, 0);
        self.allowances.resize(len.div_ceil(WORD), Allowances::default());
        self.counts.resize(len.div_ceil(CHUNK), [0; 4]);
        let chunks = izip!(
            (0..len).step_by(CHUNK),
            column.chunks_mut(CHUNK),
            self.precedences.chunks_mut(CHUNK),
            self.allowances.chunks_mut(CHUNK / WORD),
            &mut self.counts,
        );
        let (scene, view) = ((&self.tiers[..], &self.views[..]), &*geometry);
        let pool = if len > CHUNK { pool } else { geometry.select_pool(pool) };
        pool.for_each(chunks, |(first, tiers, precedences, allowances, counts)| {
            let mut to = Assignments { first, tiers, precedences, allowances, counts };
            with_lanes!(isa, |lanes| to.fill(lanes, scene, view));
        });
        geometry.tiers = column;
    }

    /// By word of bodies. Empty while level of detail is off.
    pub fn allowances(&self) -> &[Allowances] {
        &self.allowances
    }

    /// Whether a body may be frozen in this pass.
    #[inline]
    pub fn may_freeze(&self, body: usize) -> bool {
        self.allowances.get(body / WORD).is_some_and(|it| it.freezing >> (body % WORD) & 1 != 0)
    }

    /// Whether any tier freezes bodies in this pass.
    pub fn freezes(&self) -> bool {
        self.tiers.iter().any(|tier| tier.freezes)
    }

    /// Whether any tier has long steps in this pass.
    pub fn has_long_steps(&self) -> bool {
        self.tiers.iter().any(|tier| tier.step_interval > 1)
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

impl Assignments<'_> {
    #[inline(always)]
    fn fill<D: Dim, L: Lanes>(
        &mut self,
        _: L,
        (tiers, views): (&[Tier], &[View<D>]),
        geometry: &Geometry<D>,
    ) {
        let (last, has_caps) = (tiers.len() - 1, tiers.iter().any(|it| it.caps != Caps::NONE));
        *self.counts = [0; 4];
        for at in (0..self.tiers.len()).step_by(LANES) {
            let first = self.first + at;
            let eight = |set: &BitSet| set.eight_at(first);
            let active = eight(&geometry.awake) | eight(&geometry.parked);
            let wanted = active | eight(&geometry.frozen);
            if wanted == 0 {
                continue;
            }
            let flags = load_eight(&geometry.flags, first);
            let (centres, radii) =
                D::WideVector::<L>::unpack(L::read_records(&geometry.bounding_spheres, first));
            let pinned = wanted & Flags::PINNED.among::<L>(&flags);
            let (mut members, mut rest) = ([0; 4], wanted & !pinned);
            for (tier, members) in tiers[..last].iter().zip(&mut members) {
                for view in views {
                    *members |= rest & tier.holds(view, centres, radii);
                }
                rest &= !*members;
            }
            members[last] = rest;
            for lane in set_bits(pinned) {
                let tier = geometry.properties[first + lane].body_def.pinned_tier;
                members[last.min(tier.unwrap_or(0).into())] |= 1 << lane;
            }

            let reducible = !Flags::UNCAPPED.among::<L>(&flags);
            let allowances = &mut self.allowances[at / WORD];
            let (mut numbers, mut precedences) = (0, 0);
            for (nth, (tier, &members)) in tiers.iter().zip(&members).enumerate() {
                self.counts[nth] += (members & active).count_ones() as usize;
                numbers += to_bytes(members) * nth as u64;
                precedences += to_bytes(members & reducible) * u64::from(tier.precedence(nth));
                let when = |holds: bool| {
                    (u64::from(members & reducible) * u64::from(holds)) << (at % WORD)
                };
                allowances.freezing |= when(tier.freezes);
                allowances.long_steps[0] |= when(tier.step_interval >= 2);
                allowances.long_steps[1] |= when(tier.step_interval >= 4);
            }
            write_bytes(&mut self.tiers[at..], wanted, numbers);
            if has_caps {
                write_bytes(&mut self.precedences[at..], wanted, precedences);
            }
        }
    }
}

/// Spreads eight bits over the low bits of eight bytes.
#[inline(always)]
fn to_bytes(bits: u32) -> u64 {
    const ONES: u64 = u64::MAX / 0xff;
    let apart = (u64::from(bits & ALL_LANES) * ONES) & 0x8040_2010_0804_0201;
    (apart + 0x7f * ONES) >> 7 & ONES
}

/// Writes those of eight `bytes` that are `wanted` to the start of a column. The others are zero.
#[inline(always)]
fn write_bytes(column: &mut [u8], wanted: u32, bytes: u64) {
    match column.first_chunk_mut() {
        Some(eight) => {
            *eight = (u64::from_le_bytes(*eight) & !(to_bytes(wanted) * 0xff) | bytes).to_le_bytes()
        }
        None => set_bits(wanted).for_each(|lane| column[lane] = bytes.to_le_bytes()[lane]),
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
        freezes: tier.freeze_resting,
        step_interval: tier.step_interval,
    }
}
