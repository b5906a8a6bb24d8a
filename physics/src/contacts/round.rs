//! Contacts between round bodies, eight pairs at a time.

use bytemuck::must_cast;

use super::material::Mixed;
use super::previous::PreviousContacts;
use super::warm_start::SAME_NORMAL;
use super::{CollisionContext, ContactList, SphereContact};
use crate::bodies::{Flags, Motion};
use crate::map::sides_of;
use crate::math::{Coordinates, F32x8, LANES, Lanes, Quad, Random, WideCoordinates, Xyz, set_bits};
use crate::shapes::Dim;

/// Keeps a division finite, and is lost in the rounding of any real square of a length.
const TINY: f32 = 1e-24;
/// With centres nearer than this share of the two radii, a small move can turn the normal far.
const DEEP: f32 = 0.5;

/// Adds the contacts among `pairs` to `list`, each with the impulses that it had in the last pass.
#[inline(always)]
pub fn detect<D: Dim, L: Lanes>(
    _: L,
    context: &CollisionContext<D>,
    motion: &Motion<D>,
    pairs: &[[u32; 2]],
    previous: &PreviousContacts<SphereContact>,
    list: &mut ContactList<SphereContact>,
) {
    let (geometry, params) = (context.geometry, context.params);
    let (zero, seconds) = (L::splat(0.0), L::splat(params.seconds));

    let mut reader = previous.reader();
    for batch in pairs.chunks(LANES) {
        let [a, b] = &sides_of(batch);
        let (centre_a, radius_a) = D::WideVector::<L>::fetch(&geometry.bounding_spheres, a);
        let (centre_b, radius_b) = D::WideVector::<L>::fetch(&geometry.bounding_spheres, b);
        let travel_a = D::WideVector::<L>::fetch(&motion.linear, a).0 * seconds;
        let travel_b = D::WideVector::<L>::fetch(&motion.linear, b).0 * seconds;
        let (apart, radii) = (centre_b - centre_a, radius_a + radius_b);

        let ahead = apart + (travel_b - travel_a) * first_touch(apart, travel_b - travel_a, radii);
        let squared = ahead.dot(ahead);
        let normal = ahead * (L::splat(1.0) / (squared + L::splat(TINY)).sqrt());
        let gap = apart.dot(normal) - radii;

        // Either may be stopped by a third body, so neither's retreat is counted on.
        let approach = travel_a.dot(normal).max(zero) + (-travel_b.dot(normal)).max(zero);
        let margin = params.wide_margin(radius_a) + params.wide_margin(radius_b);
        let kept = L::bits(gap.lt(margin + approach)) & ((1 << batch.len()) - 1);
        if kept == 0 {
            continue;
        }
        let coincide = L::bits(squared.lt(radii * radii * L::splat(1e-10)));
        let deep = L::bits(squared.lt(radii * radii * L::splat(DEEP * DEEP)));

        let Mixed { friction, restitution, softness } = Mixed::of(
            L::gather(|lane| geometry.materials[a[lane] as usize]),
            L::gather(|lane| geometry.materials[b[lane] as usize]),
        );
        let materials = L::to_quads([friction, restitution, softness, zero]);
        let normals = L::to_quads(normal.pack(gap));
        for lane in set_bits(kept) {
            let (owner, other) = (a[lane], b[lane]);
            // Whole quads, since a load of what was stored in parts would stall.
            let (mut normal, mut impulse) = (normals[lane], Quad::ZERO);
            if coincide >> lane & 1 != 0 {
                let (Xyz([x, y, z]), Quad([.., gap])) =
                    (Xyz::new(any_direction::<D>(owner, other)), normal);
                normal = Quad([x, y, z, gap]);
            }
            let flags = geometry.flags[owner as usize] | geometry.flags[other as usize];
            let is_stale =
                deep >> lane & 1 != 0 && has_swung::<D>(previous, [owner, other], normal.get());
            if !flags.has(Flags::FRESH) && !is_stale {
                impulse = reader.cached_impulse::<D, L>(owner, other);
            }
            list.push(owner, other, 0, must_cast([normal, impulse, materials[lane]]));
        }
    }
}

/// The fraction of `travel` at which two balls first touch, or else come closest.
///
/// The normal is taken there. Taken at the start of the pass, it would deflect balls that only
/// pass near each other, and bounce glancing ones the wrong way.
#[inline(always)]
fn first_touch<L: Lanes, V: WideCoordinates<L>>(apart: V, travel: V, radii: L) -> L {
    let zero = L::splat(0.0);
    let (speed, closing) = (travel.dot(travel), -apart.dot(travel));
    let discriminant = closing * closing - speed * (apart.dot(apart) - radii * radii);
    let fraction = (closing - discriminant.max(zero).sqrt()) / (speed + L::splat(TINY));
    fraction.max(zero).min(L::splat(1.0))
}

/// Whether a pair's normal has turned so far that its old impulse would throw the balls about.
#[inline(never)]
fn has_swung<D: Dim>(
    previous: &PreviousContacts<SphereContact>,
    [owner, other]: [u32; 2],
    normal: D::Vector,
) -> bool {
    let alike = |a, b| {
        let before = previous.find::<F32x8>(a, b, |_| true)?;
        Some(before.normal.get::<D::Vector>().dot(normal))
    };
    let cosine = alike(owner, other).or_else(|| Some(-alike(other, owner)?));
    cosine.is_some_and(|cosine| cosine <= SAME_NORMAL)
}

/// A direction for two balls with one centre to part along, different for each pair.
#[cold]
fn any_direction<D: Dim>(a: u32, b: u32) -> D::Vector {
    let mut random = Random::new(u64::from(a) << 32 | u64::from(b));
    let direction = D::Vector::from_fn(|_| random.between(-1.0, 1.0)).direction();
    direction.unwrap_or(D::Vector::unit(1))
}
