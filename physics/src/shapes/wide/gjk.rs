//! The closest points, or a shallow overlap, of eight pairs of convex shapes in space.
//!
//! This is GJK with a target that stays outside the Minkowski difference: where the shapes touch or
//! overlap, it lies a little behind the best separating plane so far, and moves as that improves.
//! So the simplex is never more than a triangle, every lane takes the same steps, and an overlap
//! needs no second method. The idea of a moving target is from Ross Nordby's "tootbird" search
//! (2019). The plane is only the best of its neighbourhood, so a deep overlap is left unsettled.

use smallvec::SmallVec;

use super::packed::MOST_VERTICES;
use super::{Findings, NO_POINT, WideManifold, WidePairs, WideShapes};
use crate::math::{D3, Lanes, Space, Wide, WideCoordinates, WideRotations};
use crate::shapes::convex::FACE_BIAS;

/// Polytopes need about six steps, and curves about twelve.
const MOST_STEPS: usize = 32;
/// How far the target stays behind the plane, in slops.
const STAND_OFF: f32 = 2.0;
/// The deepest overlap that is trusted near the last normal, in slops. With no last normal, it is
/// what a face is allowed to be out by.
const SHALLOW: f32 = 4.0;
/// Distances are found to this share of the two sizes, and at worst to this share of the slop.
const PRECISION: f32 = 5e-6;
const PRECISION_OVER_SLOP: f32 = 0.02;
/// A triangle with a smaller squared sine than this has no normal that can be trusted.
const SLIVER: f32 = 1e-6;
/// Keeps a division finite.
const TINY: f32 = 1e-30;

type Vectors<L> = Wide<L, 3>;
type Discs<L> = SmallVec<[[L; 4]; MOST_VERTICES]>;

/// Eight shapes without their rounding: each the hull of some discs about its y axis.
struct Cores<'a, L: Lanes> {
    /// The centre and the radius of each disc.
    discs: &'a [[L; 4]],
    has_rims: bool,
    axes: [Vectors<L>; 3],
    origin: Vectors<L>,
}

impl<'a, L: Lanes> Cores<'a, L> {
    #[inline(always)]
    fn new(shapes: &WideShapes<D3, L>, lanes: u32, discs: &'a mut Discs<L>) -> Self {
        shapes.for_each_corner(
            lanes,
            #[inline(always)]
            |disc| discs.push(disc),
        );
        let has_rims = L::bits(shapes.has_rim()) & lanes != 0;
        Self { discs, has_rims, axes: D3::wide_axes(shapes.rotation), origin: shapes.position }
    }

    /// The point furthest along `direction`.
    #[inline(always)]
    fn support(&self, direction: Vectors<L>) -> Vectors<L> {
        let [x, y, z] = self.axes;
        let local = Wide([x.dot(direction), y.dot(direction), z.dot(direction)]);
        if !self.has_rims {
            let (mut best, mut most) = (Vectors::zero(), L::splat(f32::MIN));
            for disc in self.discs {
                let (vertex, reach) =
                    (Vectors::from_axes(disc), Vectors::from_axes(disc).dot(local));
                (best, most) = (Vectors::select(most.lt(reach), vertex, best), most.max(reach));
            }
            return self.origin + (x * best.0[0] + y * best.0[1] + z * best.0[2]);
        }
        let across = (local.0[0] * local.0[0] + local.0[2] * local.0[2] + L::splat(TINY)).sqrt();
        let (mut best, mut rim, mut most) = (Vectors::zero(), L::splat(0.0), L::splat(f32::MIN));
        for &disc in self.discs {
            let (centre, radius) = Vectors::unpack(disc);
            let reach = centre.dot(local) + radius * across;
            let wins = most.lt(reach);
            (best, rim) = (Vectors::select(wins, centre, best), L::select(wins, radius, rim));
            most = most.max(reach);
        }
        let out = rim / across;
        self.origin
            + (x * (best.0[0] + local.0[0] * out)
                + y * best.0[1]
                + z * (best.0[2] + local.0[2] * out))
    }
}

/// A point of the Minkowski difference `b − a`, and the point of `b` that it comes from.
#[derive(Clone, Copy)]
struct Vertex<L> {
    point: Vectors<L>,
    on_b: Vectors<L>,
}

/// The search for the point that is nearest a target, on the edges and triangles that join the
/// newest vertex to the other three.
struct Nearest<L> {
    /// From the newest vertex.
    edges: [Vectors<L>; 3],
    target: Vectors<L>,
    /// From the best point so far to the target, and its square.
    offset: Vectors<L>,
    squared: L,
    /// The weight of each old vertex in that point, and the number of one that has none.
    weights: [L; 3],
    spare: L,
}

impl<L: Lanes> Nearest<L> {
    #[inline(always)]
    fn new(simplex: &[Vertex<L>; 3], newest: Vectors<L>, target: Vectors<L>) -> Self {
        let ([a, b, c], target, zero) = (simplex, target - newest, L::splat(0.0));
        let mut nearest = Self {
            edges: [a.point - newest, b.point - newest, c.point - newest],
            target,
            offset: target,
            squared: L::splat(f32::MAX),
            weights: [zero; 3],
            spare: zero,
        };
        nearest.try_edge::<0, 1, 2>();
        nearest.try_edge::<1, 2, 0>();
        nearest.try_edge::<2, 0, 1>();
        nearest.try_triangle::<0, 1, 2>();
        nearest.try_triangle::<1, 2, 0>();
        nearest.try_triangle::<2, 0, 1>();
        nearest
    }

    /// The edge to vertex `I`.
    #[inline(always)]
    fn try_edge<const I: usize, const J: usize, const K: usize>(&mut self) {
        let (edge, zero, one) = (self.edges[I], L::splat(0.0), L::splat(1.0));
        let inverse = one / (edge.dot(edge) + L::splat(TINY));
        let share = (edge.dot(self.target) * inverse).max(zero).min(one);
        let offset = self.target - edge * share;
        // A second projection takes out the rounding of the first, which is large beside a short gap.
        let within = zero.lt(share) & share.lt(one);
        let offset = offset - edge * L::select(within, offset.dot(edge) * inverse, zero);
        let squared = offset.dot(offset);
        self.take::<I, K, J>(squared.lt(self.squared), offset, squared, [share, zero]);
    }

    /// The triangle with vertices `I` and `J`.
    #[inline(always)]
    fn try_triangle<const I: usize, const J: usize, const K: usize>(&mut self) {
        let (u, v, one) = (self.edges[I], self.edges[J], L::splat(1.0));
        let normal = D3::wide_cross(u, v);
        let (area, turned) = (normal.dot(normal), D3::wide_cross(normal, self.target));
        let (inverse, height) = (one / (area + L::splat(TINY)), normal.dot(self.target));
        let weights @ [first, second] = [turned.dot(v) * inverse, -turned.dot(u) * inverse];
        let squared = height * height * inverse;
        let wins = (u.dot(u) * v.dot(v) * L::splat(SLIVER)).lt(area)
            & L::splat(0.0).le(first.min(second))
            & (first + second).le(one)
            & squared.le(self.squared);
        self.take::<I, J, K>(wins, normal * (height * inverse), squared, weights);
    }

    /// Where it `wins`, takes a point that has `weights` on vertices `I` and `J`, and none on `K`.
    #[inline(always)]
    fn take<const I: usize, const J: usize, const K: usize>(
        &mut self,
        wins: L::Mask,
        offset: Vectors<L>,
        squared: L,
        weights: [L; 2],
    ) {
        self.offset = Vectors::select(wins, offset, self.offset);
        self.squared = L::select(wins, squared, self.squared);
        self.weights[I] = L::select(wins, weights[0], self.weights[I]);
        self.weights[J] = L::select(wins, weights[1], self.weights[J]);
        self.weights[K] = L::select(wins, L::splat(0.0), self.weights[K]);
        self.spare = L::select(wins, L::splat(K as f32), self.spare);
    }

    /// Puts `newest` in place of the spare vertex, and gives the point of `b` that was found.
    #[inline(always)]
    fn update(&self, simplex: &mut [Vertex<L>; 3], newest: Vertex<L>) -> Vectors<L> {
        let mut on_b = newest.on_b;
        for (nth, (vertex, weight)) in simplex.iter_mut().zip(self.weights).enumerate() {
            on_b = on_b + (vertex.on_b - newest.on_b) * weight;
            let goes = L::splat(nth as f32).le(self.spare) & self.spare.le(L::splat(nth as f32));
            vertex.point = Vectors::select(goes, newest.point, vertex.point);
            vertex.on_b = Vectors::select(goes, newest.on_b, vertex.on_b);
        }
        on_b
    }
}

#[inline(always)]
pub fn closest<L: Lanes>(pairs: &WidePairs<D3, L>, lanes: u32) -> Findings<D3, L> {
    let WidePairs { shapes: [first, second], margin, slop, last_normal } = pairs;
    let (zero, one) = (L::splat(0.0), L::splat(1.0));
    let [room_a, room_b] = &mut [Discs::new(), Discs::new()];
    let (a, b) = (Cores::new(first, lanes, room_a), Cores::new(second, lanes, room_b));
    let radii = first.rounding + second.rounding;
    let (within, stand_off) = (*margin + radii, *slop * L::splat(STAND_OFF));
    let tolerance = ((first.reach + second.reach) * L::splat(PRECISION))
        .min(*slop * L::splat(PRECISION_OVER_SLOP));

    let (is_guided, any) = (zero.lt(last_normal.dot(*last_normal)), Wide([zero, one, zero]));
    let guess = Vectors::select(is_guided, *last_normal, second.position - first.position);
    let length = guess.dot(guess).sqrt();
    let mut direction = Vectors::select(L::splat(1e-12).lt(length), guess * (one / length), any);
    let (mut normal, mut separation, mut point) = (direction, L::splat(-NO_POINT), any);
    let mut simplex = [Vertex { point: any, on_b: any }; 3];
    let mut searching = zero.le(zero);
    for step in 0..MOST_STEPS {
        let on_b = b.support(-direction);
        let newest = Vertex { point: on_b - a.support(direction), on_b };
        if step == 0 {
            simplex = [newest; 3];
        }
        let improves = searching & separation.lt(newest.point.dot(direction));
        normal = Vectors::select(improves, direction, normal);
        separation = L::select(improves, newest.point.dot(direction), separation);

        searching = searching & separation.le(within);
        if L::bits(searching) & lanes == 0 {
            break;
        }

        let nearest =
            Nearest::new(&simplex, newest.point, normal * (separation - stand_off).min(zero));
        let distance = (nearest.squared + L::splat(TINY)).sqrt();
        direction = nearest.offset * (-one / distance);
        point = Vectors::select(searching, nearest.update(&mut simplex, newest), point);
        searching = searching & (separation.max(stand_off) + tolerance).lt(distance);
        if L::bits(searching) & lanes == 0 {
            break;
        }
    }

    let mut manifold = WideManifold::none();
    let far = lanes & !L::bits(separation.le(within));
    let shallow = L::bits(
        (*slop * L::select(is_guided, L::splat(-SHALLOW), L::splat(-FACE_BIAS))).le(separation),
    );
    let nearest = lanes & !far & !L::bits(searching) & shallow;
    if nearest != 0 {
        (manifold.normal, manifold.gaps[0]) = (normal, separation - radii);
        manifold.points[0] = point - normal * second.rounding;
    }
    Findings { manifold, settled: far, nearest }
}
