//! Contacts between round bodies, eight pairs at a time.

use super::memory::{Memory, Reader};
use super::{List, Scene, Touch};
use crate::bodies::{Flags, Motion};
use crate::map::sides_of;
use crate::math::{Coordinates, LANES, Lanes, Quad, Random, WideCoordinates, set_bits};
use crate::shapes::Dim;

/// Keeps a division finite, and is lost in the rounding of any real square of a length.
const TINY: f32 = 1e-24;

/// Adds the contacts among `pairs` to `list`, each with the impulses that it had in the last pass.
#[inline(always)]
pub fn detect<D: Dim, L: Lanes>(
    _: L,
    scene: &Scene<D>,
    motion: &Motion<D>,
    pairs: &[[u32; 2]],
    memory: &Memory<Touch>,
    list: &mut List<Touch>,
) {
    let (geometry, tuning) = (scene.geometry, scene.tuning);
    let (zero, seconds) = (L::splat(0.0), L::splat(tuning.seconds));

    let mut reader = memory.reader();
    for batch in pairs.chunks(LANES) {
        let [a, b] = &sides_of(batch);
        let (centre_a, radius_a) = D::WideVector::<L>::fetch(&geometry.balls, a);
        let (centre_b, radius_b) = D::WideVector::<L>::fetch(&geometry.balls, b);
        let travel_a = D::WideVector::<L>::fetch(&motion.linear, a).0 * seconds;
        let travel_b = D::WideVector::<L>::fetch(&motion.linear, b).0 * seconds;
        let (apart, radii) = (centre_b - centre_a, radius_a + radius_b);

        let ahead = apart + (travel_b - travel_a) * first_touch(apart, travel_b - travel_a, radii);
        let squared = ahead.dot(ahead);
        let normal = ahead * (L::splat(1.0) / (squared + L::splat(TINY)).sqrt());
        let gap = apart.dot(normal) - radii;

        // Either may be stopped by a third body, so neither's retreat is counted on.
        let approach = travel_a.dot(normal).max(zero) + (-travel_b.dot(normal)).max(zero);
        let margin = tuning.wide_margin(radius_a) + tuning.wide_margin(radius_b);
        let kept = L::bits(gap.lt(margin + approach)) & ((1 << batch.len()) - 1);
        if kept == 0 {
            continue;
        }
        let coincide = L::bits(squared.lt(radii * radii * L::splat(1e-10)));

        let skin_a = L::gather(|lane| geometry.skins[a[lane] as usize]);
        let skin_b = L::gather(|lane| geometry.skins[b[lane] as usize]);
        let (restitution, softness) = (skin_a[1].max(skin_b[1]), skin_a[2].max(skin_b[2]));
        let materials = L::to_quads([skin_a[0] * skin_b[0], restitution, softness, zero]);
        let mut normals = L::to_quads(normal.with_tag(gap));
        for lane in set_bits(kept & coincide) {
            normals[lane].set(any_direction::<D>(a[lane], b[lane]));
        }
        for lane in set_bits(kept) {
            let (owner, other) = (a[lane], b[lane]);
            let flags = geometry.flags[owner as usize] | geometry.flags[other as usize];
            let known = !flags.has(Flags::FRESH);
            let impulse =
                if known { recall::<D, L>(memory, &mut reader, owner, other) } else { Quad::ZERO };
            list.push(
                owner,
                other,
                0,
                Touch { normal: normals[lane], impulse, material: materials[lane] },
            );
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

/// The impulses of the last pass, in which either body may have owned the pair.
#[inline(always)]
fn recall<D: Dim, L: Lanes>(
    memory: &Memory<Touch>,
    reader: &mut Reader<Touch>,
    owner: u32,
    other: u32,
) -> Quad {
    if let Some(touch) = reader.find::<L>(owner, other) {
        return touch.impulse;
    }
    let Some(Touch { impulse, .. }) = memory.find::<L>(other, owner, |_| true) else {
        return Quad::ZERO;
    };
    Quad::new(-impulse.get::<D::Vector>(), impulse.tag())
}

/// A direction for two balls with one centre to part along, different for each pair.
#[cold]
fn any_direction<D: Dim>(a: u32, b: u32) -> D::Vector {
    let mut random = Random::new(u64::from(a) << 32 | u64::from(b));
    let direction = D::Vector::from_fn(|_| random.between(-1.0, 1.0)).direction();
    direction.unwrap_or(D::Vector::unit(1))
}
