//! Random shapes and poses, with plenty of the exact alignments that trip geometry up.

use std::f32::consts::FRAC_PI_2;

use crate::math::{Coordinates, Pose, Random};
use crate::shapes::{Dim, Hull, Mesh, Shape};

/// Ball, capsule, box, hull, a hull with the corners of a box, and a rounded box and hull.
pub const CONVEX_KINDS: usize = 7;

pub struct Samples(pub Random);

impl Samples {
    pub fn new(seed: u64) -> Self {
        Self(Random::new(seed))
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.0.next_u64() % count as u64) as usize
    }

    pub fn vector<V: Coordinates>(&mut self, reach: f32) -> V {
        V::from_fn(|_| self.0.between(-reach, reach))
    }

    fn size(&mut self) -> f32 {
        if self.below(2) == 0 { 0.5 } else { self.0.between(0.1, 1.0) }
    }

    pub fn convex<D: Dim>(&mut self, kind: usize) -> Shape<D> {
        let half_size = D::Vector::from_fn(|_| self.size());
        let points: Vec<D::Vector> = match kind {
            0 => return Shape::Ball { radius: self.size() },
            1 => return Shape::Capsule { radius: 0.5 * self.size(), half_segment: self.size() },
            2 => return Shape::Box { half_size },
            5 => return Shape::RoundedBox { half_size, radius: 0.3 * self.size() },
            3 | 6 => (0..5 + self.below(6)).map(|_| self.vector(1.0)).collect(),
            _ => super::brute::core(&Shape::<D>::Box { half_size }).0,
        };
        Shape::rounded_hull(
            Hull::new(&points).unwrap(),
            if kind == 6 { 0.2 * self.size() } else { 0.0 },
        )
    }

    pub fn any_convex<D: Dim>(&mut self) -> Shape<D> {
        let kind = self.below(CONVEX_KINDS);
        self.convex(kind)
    }

    pub fn boundary<D: Dim>(&mut self) -> Shape<D> {
        match self.below(3) {
            0 => Shape::Plane { normal: self.vector::<D::Vector>(1.0).direction().unwrap() },
            1 => Shape::InsideBall { radius: 3.0 },
            _ => Shape::InsideBox { half_size: super::vector::<D>([2.0, 3.0, 2.5]) },
        }
    }

    pub fn any<D: Dim>(&mut self) -> Shape<D> {
        match self.below(6) {
            0 => self.boundary(),
            1 => Shape::Mesh(self.soup(10).into()),
            _ => self.any_convex(),
        }
    }

    /// A mesh of loose facets.
    pub fn soup<D: Dim>(&mut self, facets: u32) -> Mesh<D> {
        let mut vertices = vec![];
        for _ in 0..facets {
            let centre: D::Vector = self.vector(3.0);
            vertices.extend([0; 3].map(|_| centre + self.vector(1.0)));
        }
        super::meshes::mesh(vertices, (0..facets).map(|facet| [0, 1, 2].map(|k| 3 * facet + k)))
    }

    /// Any pose; or one on a lattice of places and right angles; or very nearly that.
    pub fn pose<D: Dim>(&mut self, reach: f32) -> Pose<D> {
        let (mut position, mut turn): (D::Vector, D::Angular) =
            (self.vector(reach), self.vector(3.0));
        let style = self.below(4);
        if style >= 2 {
            position = position.map(|x| (x * 2.0).round() / 2.0);
            turn =
                D::Angular::unit(self.below(D::Angular::LEN)) * (FRAC_PI_2 * self.below(3) as f32);
        }
        if style == 3 {
            let nudge = [1e-6, 1e-4, 1e-2][self.below(3)];
            position += self.vector(nudge);
            turn += self.vector(nudge);
        }
        Pose { position, rotation: D::rotation_from_turn(turn) }
    }
}
