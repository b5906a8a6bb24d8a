//! Contacts between round bodies, eight pairs at a time.

use bytemuck::must_cast;
use itertools::izip;

use super::material::Mixed;
use super::previous::PreviousContacts;
use super::warm_start::SAME_NORMAL;
use super::{CollisionContext, ContactList, SphereContact, SphereImpulse};
use crate::bodies::{Flags, Geometry, Motion};
use crate::map::sides_of;
use crate::math::{Coordinates, F32x8, LANES, Lanes, Quad, Random, WideCoordinates, Xyz};
use crate::shapes::Dim;

/// Keeps a division finite, and is lost in the rounding of any real square of a length.
const TINY: f32 = 1e-24;
/// With centres nearer than this share of the two radii, a small move can turn the normal far.
const DEEP: f32 = 0.5;

/// Puts the pairs of two round bodies that can collide in `round`, and gives the other pairs.
#[inline(never)]
pub fn take_pairs<'a, D: Dim>(
    context: &CollisionContext<D>,
    pairs: &[[u32; 2]],
    round: &mut Vec<[u32; 2]>,
    others: &'a mut Vec<[u32; 2]>,
) -> &'a [[u32; 2]] {
    let (flags, params) = (&context.geometry.flags[..], context.params);
    round.resize(pairs.len(), [0; 2]);
    others.resize(others.len().max(pairs.len()), [0; 2]);
    let (round_slots, other_slots, mut counts) = (&mut round[..], &mut others[..], [0; 2]);
    for &pair in pairs {
        let [a, b] = pair.map(|body| flags[body as usize]);
        let is_round = (a & b).has(Flags::ROUND);
        let collides = match is_round & (a & b).has(Flags::NO_COLLIDE_JOINT) {
            true => context.geometry.can_collide(pair[0] as usize, pair[1] as usize, params),
            false => (a & b).has(Flags::SOLID) & params.collides(a.layer(), b.layer()),
        };
        (round_slots[counts[0]], other_slots[counts[1]]) = (pair, pair);
        counts = [counts[0] + usize::from(is_round & collides), counts[1] + usize::from(!is_round)];
    }
    round.truncate(counts[0]);
    &others[..counts[1]]
}

/// Fills `list` with the contacts among `pairs`, each with the impulses that it had in the last pass.
#[inline(always)]
pub fn detect<D: Dim, L: Lanes>(
    _: L,
    context: &CollisionContext<D>,
    motion: &Motion<D>,
    pairs: &[[u32; 2]],
    previous: &PreviousContacts<SphereContact>,
    list: &mut ContactList<SphereContact>,
) {
    if pairs.is_empty() {
        return list.truncate(0);
    }
    // Each pair is written, and the next goes over it if it is not kept.
    let room = pairs.len().next_multiple_of(LANES);
    list.owners.resize(room, 0);
    list.others.resize(room, 0);
    list.data.resize(room, SphereContact::NONE);
    let (mut len, mut has_deep) = (0, false);
    for batch in pairs.chunks(LANES) {
        let sides @ [a, b] = &sides_of(batch);
        let Some(Touches { kept, deep, normals, materials }) =
            touches::<D, L>(context, motion, sides)
        else {
            continue;
        };
        let (kept, eight) = (kept & ((1 << batch.len()) - 1), len..len + LANES);
        let (owners, others) = (&mut list.owners[eight.clone()], &mut list.others[eight.clone()]);
        let (data, mut at) = (&mut list.data[eight], 0);
        for lane in 0..LANES {
            (owners[at % LANES], others[at % LANES]) = (a[lane], b[lane]);
            data[at % LANES] = must_cast([normals[lane], Quad::ZERO, materials[lane]]);
            at += kept as usize >> lane & 1;
        }
        (len, has_deep) = (len + at, has_deep | (kept & deep != 0));
    }
    list.keys.resize(len, 0);
    list.truncate(len);

    let (flags, mut reader) = (&context.geometry.flags[..], previous.reader());
    for (&owner, &other, contact) in izip!(&list.owners, &list.others, &mut list.data) {
        if !(flags[owner as usize] | flags[other as usize]).has(Flags::FRESH) {
            match reader.find::<L>(owner, other) {
                Some(before) => contact.impulse = before.impulse,
                None => contact.impulse = reversed_impulse::<D, L>(previous, owner, other),
            }
        }
    }
    if has_deep {
        mend_deep(context.geometry, previous, list);
    }
}

/// The impulses that a pair had in the last pass, if its other body owned it then.
#[inline(always)]
fn reversed_impulse<D: Dim, L: Lanes>(
    previous: &PreviousContacts<SphereContact>,
    owner: u32,
    other: u32,
) -> SphereImpulse {
    let Some(SphereContact { impulse, .. }) = previous.find::<L>(other, owner, |_| true) else {
        return SphereImpulse::default();
    };
    SphereImpulse { friction: Xyz::new(-impulse.friction.get::<D::Vector>()), ..*impulse }
}

/// What eight pairs make of each other.
struct Touches {
    /// A bit for each that has a contact, and for each whose centres come near.
    kept: u32,
    deep: u32,
    /// The first and the last four numbers of each [`SphereContact`].
    normals: [Quad; LANES],
    materials: [Quad; LANES],
}

#[inline(always)]
fn touches<D: Dim, L: Lanes>(
    context: &CollisionContext<D>,
    motion: &Motion<D>,
    [a, b]: &[[u32; LANES]; 2],
) -> Option<Touches> {
    let (geometry, params) = (context.geometry, context.params);
    // With one length for all, one check of an index serves.
    let spheres = &geometry.bounding_spheres[..];
    let (linear, materials) =
        (&motion.linear[..spheres.len()], &geometry.materials[..spheres.len()]);
    let (zero, mut seconds) = (L::splat(0.0), L::splat(params.seconds));
    if geometry.long_steps.in_use() {
        seconds = seconds * geometry.long_steps.spans_of(a);
    }
    let (centre_a, radius_a) = D::WideVector::<L>::fetch(spheres, a);
    let (centre_b, radius_b) = D::WideVector::<L>::fetch(spheres, b);
    let travel_a = D::WideVector::<L>::fetch(linear, a).0 * seconds;
    let travel_b = D::WideVector::<L>::fetch(linear, b).0 * seconds;
    let (apart, radii) = (centre_b - centre_a, radius_a + radius_b);

    let ahead = apart + (travel_b - travel_a) * first_touch(apart, travel_b - travel_a, radii);
    let squared = ahead.dot(ahead);
    let mut normal = ahead * (L::splat(1.0) / (squared + L::splat(TINY)).sqrt());
    let gap = apart.dot(normal) - radii;

    // Either may be stopped by a third body, so neither's retreat is counted on.
    let approach = travel_a.dot(normal).max(zero) + (-travel_b.dot(normal)).max(zero);
    let margin = params.wide_margin(radius_a) + params.wide_margin(radius_b);
    let kept = L::bits(gap.lt(margin + approach));
    if kept == 0 {
        return None;
    }
    let coincide = squared.lt(radii * radii * L::splat(1e-10));
    if L::bits(coincide) != 0 {
        let any = L::from_quads(any_directions::<D>(a, b));
        normal = WideCoordinates::select(coincide, WideCoordinates::from_axes(&any), normal);
    }
    let Mixed { friction, restitution, softness } = Mixed::of(
        L::gather(|lane| materials[a[lane] as usize]),
        L::gather(|lane| materials[b[lane] as usize]),
    );
    Some(Touches {
        kept,
        deep: L::bits(squared.lt(radii * radii * L::splat(DEEP * DEEP))),
        normals: L::to_quads(normal.pack(gap)),
        materials: L::to_quads([friction, restitution, softness, zero]),
    })
}

/// Drops the warm start of each deep contact whose normal has swung.
#[inline(never)]
fn mend_deep<D: Dim>(
    geometry: &Geometry<D>,
    previous: &PreviousContacts<SphereContact>,
    list: &mut ContactList<SphereContact>,
) {
    for (&owner, &other, contact) in izip!(&list.owners, &list.others, &mut list.data) {
        let radii = geometry.radius(owner as usize) + geometry.radius(other as usize);
        if contact.gap < (DEEP - 1.0) * radii
            && has_swung::<D>(previous, [owner, other], contact.normal.get())
        {
            contact.impulse = SphereImpulse::default();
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

/// Directions for balls with one centre to part along, different for each pair.
#[cold]
#[inline(never)]
fn any_directions<D: Dim>(a: &[u32; LANES], b: &[u32; LANES]) -> [Quad; LANES] {
    std::array::from_fn(|lane| {
        let mut random = Random::new(u64::from(a[lane]) << 32 | u64::from(b[lane]));
        let direction = D::Vector::from_fn(|_| random.between(-1.0, 1.0)).direction();
        Quad::new(direction.unwrap_or(D::Vector::unit(1)))
    })
}
