//! Tight bounds on where each awake body can get to in a pass.
//!
//! The grid knows a body as a ball, which takes in many that it is nowhere near. Its k-DOP
//! (Klosowski and others, 1998) is its extent along each of some fixed directions. That is worked out
//! once for each body, a direction to a lane, and then parts two bodies in a few comparisons.

use std::f32::consts::FRAC_1_SQRT_2 as HALF;

use scree_scheduler::Pool;

use super::CollisionContext;
use crate::bodies::{BitSet, CHUNK, Flags, Motion, WORD, eights, ones};
use crate::math::{Coordinates, F32x8, Lanes, WideCoordinates, load_eight, max, min, with_lanes};
use crate::shapes::Dim;

/// The cosine and the sine of 22.5°, and a coordinate of a cube's diagonal.
const COS: f32 = 0.923_879_5;
const SIN: f32 = 0.382_683_43;
const THIRD: f32 = 0.577_350_3;

/// Unit vectors, axis by axis: in the plane, eight evenly round.
const IN_THE_PLANE: [[F32x8; 3]; 1] = [[
    F32x8([1.0, COS, HALF, SIN, 0.0, -SIN, -HALF, -COS]),
    F32x8([0.0, SIN, HALF, COS, 1.0, COS, HALF, SIN]),
    F32x8::ZERO,
]];
/// In space, the faces, edges and corners of a cube, and three more that are level.
const IN_SPACE: [[F32x8; 3]; 2] = [
    [
        F32x8([1.0, 0.0, 0.0, THIRD, THIRD, -THIRD, -THIRD, COS]),
        F32x8([0.0, 1.0, 0.0, THIRD, THIRD, THIRD, THIRD, 0.0]),
        F32x8([0.0, 0.0, 1.0, THIRD, -THIRD, THIRD, -THIRD, SIN]),
    ],
    [
        F32x8([HALF, HALF, HALF, HALF, 0.0, 0.0, -SIN, SIN]),
        F32x8([HALF, -HALF, 0.0, 0.0, HALF, HALF, 0.0, 0.0]),
        F32x8([0.0, 0.0, HALF, -HALF, HALF, -HALF, COS, COS]),
    ],
];

/// Where fewer than one awake body in this many is other than a ball, the bounds would cost more
/// than they save.
const RARE: usize = 16;
/// The rounding of a position along a direction, over its distance from the origin.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// The least and the most that a body reaches along eight directions.
type Extents = [F32x8; 2];

/// The bounds of this pass.
#[derive(Clone, Debug, Default)]
pub struct Dops {
    /// By body, and then by eight directions. Only those of awake bodies mean anything.
    extents: Vec<Extents>,
    in_use: bool,
    /// Whether any awake body is round.
    pub any_round: bool,
}

fn directions<D: Dim>() -> &'static [[F32x8; 3]] {
    if D::AXES == 2 { &IN_THE_PLANE } else { &IN_SPACE }
}

impl Dops {
    /// Starts a pass with no bounds. Gives how many bodies are other than balls, unless those are rare.
    pub fn begin_pass<D: Dim>(&mut self, context: &CollisionContext<D>) -> Option<usize> {
        let geometry = context.geometry;
        let round = with_lanes!(context.params.isa, |lanes| count_round(lanes, context));
        let others = geometry.awake_count - round;
        (self.any_round, self.in_use) = (round > 0, false);
        (geometry.awake_count > 1 && others * RARE >= geometry.awake_count).then_some(others)
    }

    /// Bounds each awake body.
    pub fn update<D: Dim>(
        &mut self,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
        pool: Pool,
    ) {
        let (geometry, isa) = (context.geometry, context.params.isa);
        self.in_use = true;
        let groups = directions::<D>().len();
        self.extents.resize(geometry.len() * groups, Extents::default());
        // Short pieces, so that even a few thousand bodies share out evenly.
        let len = (geometry.len() / 32).next_multiple_of(WORD).clamp(WORD, CHUNK);
        let words = geometry.awake.words().chunks(len / WORD);
        let tasks = self.extents.chunks_mut(len * groups).zip(words).enumerate();
        pool.for_each(tasks, |(nth, (extents, awake))| {
            with_lanes!(isa, |lanes| {
                for at in ones(awake) {
                    let extents = &mut extents[at * groups..][..groups];
                    bound(lanes, context, motion, nth * len + at, extents);
                }
            });
        });
    }

    /// Puts in `near` those of `pairs` that may touch.
    #[inline(always)]
    pub fn cull<'a, D: Dim, L: Lanes>(
        &self,
        context: &CollisionContext<D>,
        pairs: &'a [[u32; 2]],
        near: &'a mut Vec<[u32; 2]>,
    ) -> &'a [[u32; 2]] {
        if !self.in_use {
            return pairs;
        }
        let (groups, awake) = (directions::<D>().len(), context.geometry.awake.words());
        let of = |body: u32| &self.extents[body as usize * groups..][..groups];
        near.resize(near.len().max(pairs.len()), [0; 2]);
        let (near, mut len) = (&mut near[..], 0);
        for &pair @ [owner, other] in pairs {
            let mut apart = 0;
            for (&[low, high], &[its_low, its_high]) in of(owner).iter().zip(of(other)) {
                apart |= L::bits(
                    L::load(high).lt(L::load(its_low)) | L::load(its_high).lt(L::load(low)),
                );
            }
            near[len] = pair;
            len += usize::from((apart == 0) | !BitSet::read(awake, other as usize));
        }
        &near[..len]
    }
}

#[inline(always)]
fn count_round<D: Dim, L: Lanes>(_: L, context: &CollisionContext<D>) -> usize {
    let mut count = 0;
    for (first, awake) in eights(context.geometry.awake.words()) {
        let round = Flags::ROUND.among::<L>(&load_eight(&context.geometry.flags, first));
        count += (awake & round).count_ones() as usize;
    }
    count
}

/// A third body may stop this one anywhere on its way, so the bounds hold all of that.
#[inline(always)]
fn bound<D: Dim, L: Lanes>(
    _: L,
    context: &CollisionContext<D>,
    motion: &Motion<D>,
    body: usize,
    extents: &mut [Extents],
) {
    let CollisionContext { geometry, params, .. } = *context;
    let (properties, radius) = (&*geometry.properties[body], geometry.radius(body));
    let (centre, travel) = (geometry.centre(body), motion.velocity(body) * params.seconds);
    let (margin, swing) = (
        params.margin(radius),
        motion.spin(body).length() * params.seconds * properties.swing.radius,
    );
    let skin = max(margin, 0.5 * params.fall())
        + min(travel.length(), margin)
        + ROUNDING * centre.numbers().map(f32::abs).sum::<f32>();
    let axes = D::axes(geometry.rotations[body]);
    for (extents, &[x, y, z]) in extents.iter_mut().zip(directions::<D>()) {
        let direction = D::WideVector::<L>::from_axes(&[L::load(x), L::load(y), L::load(z)]);
        let mut local = direction;
        for (nth, &axis) in axes[..D::AXES].iter().enumerate() {
            *local.axis_mut(nth) = direction.dot(WideCoordinates::splat(axis));
        }
        let [behind, ahead] = properties.reaches::<L>(local);
        let (swing, radius, skin) = (L::splat(swing), L::splat(radius), L::splat(skin));
        let from = direction.dot(WideCoordinates::splat(centre));
        let to = from + direction.dot(WideCoordinates::splat(travel));
        *extents = [
            (from.min(to) - ((behind + swing).min(radius) + skin)).store(),
            (from.max(to) + ((ahead + swing).min(radius) + skin)).store(),
        ];
    }
}
