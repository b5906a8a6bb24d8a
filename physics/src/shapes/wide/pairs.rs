//! Eight pairs of shapes, and the way to their manifolds.

use std::hint::select_unpredictable;

use super::manifold::LaneManifolds;
use super::{Kernel, PackedShape, WideManifold, round};
use crate::math::{LANES, Lanes, Pose, Quad, Turns, Wide, WideCoordinates, outlined, set_bits};
use crate::shapes::collide::{collide, convex_manifold_about};
use crate::shapes::{Dim, Placed, Separation};

/// One shape of each pair.
pub struct WideShapes<'a, D: Dim, L: Lanes> {
    pub(super) packed: [&'a PackedShape<D>; LANES],
    pub(super) position: D::WideVector<L>,
    pub(super) rotation: Turns<L>,
    pub(super) rounding: L,
    pub(super) reach: L,
    pub(super) rim: L,
    corners: L,
}

impl<'a, D: Dim, L: Lanes> WideShapes<'a, D, L> {
    /// The shapes of bodies with this `centre` of mass and `rotation`.
    #[inline(always)]
    pub fn new(
        packed: [&'a PackedShape<D>; LANES],
        centre: D::WideVector<L>,
        mut rotation: Turns<L>,
    ) -> Self {
        let [rounding, reach, rim, corners] = L::gather(|lane| packed[lane].extent);
        let mut position = centre;
        if packed.iter().fold(false, |any, shape| any | shape.is_offset) {
            let offset = WideCoordinates::from_axes(&L::gather(|lane| packed[lane].pose[0]));
            position = centre + D::wide_rotate(rotation, offset);
            rotation = D::wide_compose(rotation, Wide(L::gather(|lane| packed[lane].pose[1])));
        }
        Self { packed, position, rotation, rounding, reach, rim, corners }
    }

    /// Turns each shape a little further, about a `centre`.
    #[inline(always)]
    pub fn turn(&mut self, turn: D::WideAngular<L>, centre: D::WideVector<L>) {
        self.position = self.position + D::wide_spin_at::<L>(turn, self.position - centre);
        self.rotation = D::wide_compose(D::wide_rotation(turn), self.rotation);
    }

    /// Whether each is a cylinder or cone.
    #[inline(always)]
    pub fn has_rim(&self) -> L::Mask {
        L::splat(0.0).lt(self.rim)
    }

    /// Each one's own +y.
    #[inline(always)]
    pub fn up(&self) -> D::WideVector<L> {
        D::wide_axis(self.rotation, 1)
    }

    /// Visits the corners of the `lanes` given, eight at a time. A shape that has fewer than another
    /// repeats its last.
    #[inline(always)]
    pub(super) fn for_each_corner(&self, lanes: u32, mut visit: impl FnMut([L; 4])) {
        // A lane that is not wanted may have no corners, and stands in for one that is.
        let first = self.packed[lanes.trailing_zeros() as usize % LANES];
        let (mut lists, mut is_shared) = ([&first.corners[..]; LANES], true);
        let (mut fewest, mut most) = (first.corners.len(), 0);
        for (lane, list) in lists.iter_mut().enumerate() {
            let shape = select_unpredictable(lanes >> lane & 1 != 0, self.packed[lane], first);
            (*list, is_shared) = (&shape.corners, is_shared & std::ptr::eq(shape, first));
            (fewest, most) = (fewest.min(list.len()), most.max(list.len()));
        }
        for nth in 0..most {
            visit(if is_shared {
                let Quad([x, y, z, w]) = first.corners[nth];
                [L::splat(x), L::splat(y), L::splat(z), L::splat(w)]
            } else if nth < fewest {
                L::gather(|lane| lists[lane][nth])
            } else {
                L::gather(|lane| lists[lane][nth.min(lists[lane].len() - 1)])
            });
        }
    }
}

/// Eight pairs. Positions are best measured from a point near them.
pub struct WidePairs<'a, D: Dim, L: Lanes> {
    pub shapes: [WideShapes<'a, D, L>; 2],
    /// As [`collide`] takes them.
    pub margin: L,
    pub slop: L,
    /// That of the pair's last contact, or zero.
    pub last_normal: D::WideVector<L>,
}

/// What a kernel has made of eight pairs.
pub struct Findings<D: Dim, L: Lanes> {
    pub(super) manifold: WideManifold<D, L>,
    /// The lanes that have their manifold, or need none.
    pub(super) settled: u32,
    /// The lanes whose first point is the closest or the deepest, and whose others are yet to find.
    pub(super) nearest: u32,
}

impl<D: Dim, L: Lanes> WidePairs<'_, D, L> {
    /// The manifolds of the `lanes` given, which are all for one `kernel`. The others' mean nothing.
    #[inline(always)]
    pub fn collide(&self, lanes: u32, kernel: Kernel) -> WideManifold<D, L> {
        let [a, b] = &self.shapes;
        let (zero, ratio) = (L::splat(0.0), L::splat(D::WIDE_SIZE_RATIO));
        let suits = zero.lt(a.corners.min(b.corners))
            & a.reach.max(b.reach).lt(a.reach.min(b.reach) * ratio);
        let searched = lanes & L::bits(suits);
        let Findings { mut manifold, settled, nearest } = match kernel {
            Kernel::Search if searched != 0 => D::search_eight(self, searched),
            Kernel::Round if D::AXES == 3 => outlined!(L, round::collide(self, lanes)),
            _ => Findings { manifold: WideManifold::none(), settled: 0, nearest: 0 },
        };
        if lanes & !settled != 0 {
            let one_by_one = OneByOne {
                shapes: [&a.packed, &b.packed],
                positions: [
                    L::to_quads(a.position.pack(self.margin)),
                    L::to_quads(b.position.pack(self.slop)),
                ],
                rotations: [L::to_quads(a.rotation.0), L::to_quads(b.rotation.0)],
                normals: L::to_quads(manifold.normal.pack(zero)),
                points: L::to_quads(manifold.points[0].pack(manifold.gaps[0])),
            };
            if nearest != 0 {
                manifold = WideManifold::none();
            }
            manifold.merge(&one_by_one.collide(lanes & !settled, nearest));
        }
        manifold
    }
}

/// The same pairs, as records.
struct OneByOne<'a, D: Dim> {
    shapes: [&'a [&'a PackedShape<D>; LANES]; 2],
    /// The first with the margin, and the second with the slop.
    positions: [[Quad; LANES]; 2],
    rotations: [[Quad; LANES]; 2],
    normals: [Quad; LANES],
    /// Each with its distance.
    points: [Quad; LANES],
}

impl<D: Dim> OneByOne<'_, D> {
    #[inline(never)]
    fn collide(&self, lanes: u32, nearest: u32) -> LaneManifolds {
        let mut found = LaneManifolds::default();
        for lane in set_bits(lanes).map(|lane| lane % LANES) {
            let placed = |side: usize| Placed {
                shape: &self.shapes[side][lane].shape,
                pose: Pose {
                    position: self.positions[side][lane].get(),
                    rotation: D::rotation_from_numbers(self.rotations[side][lane].0),
                },
            };
            let (margin, slop) = (self.positions[0][lane].0[3], self.positions[1][lane].0[3]);
            let mut emit = |_, manifold: &_| found.set(lane, manifold);
            if nearest >> lane & 1 == 0 {
                collide(placed(0), placed(1), margin, slop, emit);
            } else {
                let (normal, point) = (self.normals[lane].get(), self.points[lane]);
                let nearest = Separation { distance: point.0[3], normal, point: point.get() };
                convex_manifold_about(placed(0), placed(1), nearest, margin, slop, &mut emit);
            }
        }
        found
    }
}
