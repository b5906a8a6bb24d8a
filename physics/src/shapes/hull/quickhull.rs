//! The faces of a hull in 3D, by Quickhull (Barber, Dobkin and Huhdanpaa, 1996).
//!
//! Points are snapped to a grid far finer than the tolerance, and which side of a triangle one
//! lies on is decided in whole numbers. So the surface stays closed and convex whatever the input.

use std::collections::BTreeMap;

use super::faces::{HullFaces, Point, Polygon};
use super::polygon::outline;

/// Steps of the grid in one tolerance. Coordinates then stay within 2³⁰, so that a triple product
/// of their differences fits in an `i128`.
const GRID_STEPS: f64 = 4096.0;

/// Triangles are one face if they are level to this share of the hull's thickness. Coordinates
/// typed to four places then still give whole faces to rest on.
const MERGE: f64 = 2e-4;

type GridPoint = [i128; 3];

struct Triangle {
    corners: [u32; 3],
    /// Twice the area, times the outward unit normal.
    area: GridPoint,
    /// The points in front that no other triangle has claimed.
    outside: Vec<u32>,
    live: bool,
}

struct Quickhull {
    points: Vec<GridPoint>,
    triangles: Vec<Triangle>,
    /// The live triangle that has each directed side.
    sides: BTreeMap<(u32, u32), usize>,
}

/// The faces round `points`, with triangles in one plane merged; `None` if the points are flat.
pub(super) fn hull_of(points: &[Point], tolerance: f64) -> Option<HullFaces> {
    let snap = |point: &Point| (*point * (GRID_STEPS / tolerance)).to_array().map(|x| x as i128);
    let mut surface = Quickhull {
        points: points.iter().map(snap).collect(),
        triangles: vec![],
        sides: BTreeMap::new(),
    };
    let thickness = surface.start()?;
    let mut next = 0;
    while next < surface.triangles.len() {
        surface.grow_from(next);
        next += 1;
    }
    // A sliver too thin for an outline is left out; its neighbours' planes close the gap.
    let polygon =
        |(normal, corners): Polygon| Some((normal, outline(points, corners, normal, tolerance)?));
    let faces: Vec<_> = surface
        .merged_faces(GRID_STEPS + MERGE * thickness)
        .into_iter()
        .filter_map(polygon)
        .collect();
    let simplices = surface.triangles.iter().filter(|t| t.live).map(|t| t.corners).collect();
    (faces.len() >= 4).then_some(HullFaces { faces, simplices })
}

fn real(whole: GridPoint) -> Point {
    Point::from_array(whole.map(|x| x as f64))
}

fn sides([a, b, c]: [u32; 3]) -> [(u32, u32); 3] {
    [(a, b), (b, c), (c, a)]
}

impl Quickhull {
    fn offset(&self, from: u32, to: u32) -> GridPoint {
        std::array::from_fn(|axis| {
            self.points[to as usize][axis] - self.points[from as usize][axis]
        })
    }

    fn triangle(&self, corners: [u32; 3]) -> Triangle {
        let (u, v) = (self.offset(corners[0], corners[1]), self.offset(corners[0], corners[2]));
        let area =
            [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
        Triangle { corners, area, outside: vec![], live: true }
    }

    /// How far in front of a triangle a point is, times twice the triangle's area.
    fn volume(&self, triangle: &Triangle, point: u32) -> i128 {
        let offset = self.offset(triangle.corners[0], point);
        (0..3).map(|axis| triangle.area[axis] * offset[axis]).sum()
    }

    /// How far in front of a triangle a point is, in steps of the grid.
    fn height(&self, triangle: &Triangle, point: u32) -> f64 {
        self.volume(triangle, point) as f64 / real(triangle.area).length()
    }

    /// Makes a large tetrahedron and returns its height, unless the points are flat.
    fn start(&mut self) -> Option<f64> {
        let all = 0..self.points.len() as u32;
        let squared =
            |whole: GridPoint| whole.iter().map(|&x| x.unsigned_abs().pow(2)).sum::<u128>();
        let a = all.clone().max_by_key(|&point| squared(self.offset(0, point)))?;
        let b = all.clone().max_by_key(|&point| squared(self.offset(a, point)))?;
        let c = all.clone().max_by_key(|&point| squared(self.triangle([a, b, point]).area))?;
        let base = self.triangle([a, b, c]);
        let d = all.clone().max_by_key(|&point| self.volume(&base, point).abs())?;
        let thickness = Some(self.height(&base, d).abs()).filter(|&height| height > GRID_STEPS)?;
        let (b, c) = if self.volume(&base, d) < 0 { (b, c) } else { (c, b) };
        self.add([[a, b, c], [b, a, d], [c, b, d], [a, c, d]], all.collect());
        Some(thickness)
    }

    /// Adds triangles, and gives each of `points` to the first that it is in front of.
    fn add(&mut self, triangles: impl IntoIterator<Item = [u32; 3]>, mut points: Vec<u32>) {
        for corners in triangles {
            let mut triangle = self.triangle(corners);
            (triangle.outside, points) =
                points.iter().partition(|&&p| self.height(&triangle, p) > GRID_STEPS);
            self.sides.extend(sides(corners).map(|side| (side, self.triangles.len())));
            self.triangles.push(triangle);
        }
    }

    /// Takes in the point furthest in front of a triangle, in place of all triangles it can see.
    fn grow_from(&mut self, first: usize) {
        let triangle = &self.triangles[first];
        let furthest = triangle.outside.iter().max_by_key(|&&point| self.volume(triangle, point));
        let Some(&apex) = furthest else { return };
        let (mut seen, mut horizon, mut orphans) = (vec![first], vec![], vec![]);
        self.triangles[first].live = false;
        while let Some(index) = seen.pop() {
            orphans.append(&mut self.triangles[index].outside);
            for (from, to) in sides(self.triangles[index].corners) {
                self.sides.remove(&(from, to));
                let Some(&other) = self.sides.get(&(to, from)) else { continue };
                if self.volume(&self.triangles[other], apex) <= 0 {
                    horizon.push([from, to, apex]);
                } else if std::mem::take(&mut self.triangles[other].live) {
                    seen.push(other);
                }
            }
        }
        self.add(horizon, orphans);
    }

    /// Spreads from each triangle, the largest first, over those that lie in its plane.
    fn merged_faces(&self, tolerance: f64) -> Vec<Polygon> {
        let mut free: Vec<bool> = self.triangles.iter().map(|triangle| triangle.live).collect();
        let mut seeds: Vec<usize> = (0..free.len()).filter(|&index| free[index]).collect();
        let size = |index: usize| real(self.triangles[index].area).length();
        seeds.sort_by(|&a, &b| size(b).total_cmp(&size(a)));
        let mut faces = vec![];
        for index in seeds {
            if !std::mem::take(&mut free[index]) {
                continue;
            }
            let seed = &self.triangles[index];
            let normal = real(seed.area) / size(index);
            let (mut reached, mut corners) = (vec![seed], vec![]);
            while let Some(triangle) = reached.pop() {
                corners.extend(triangle.corners);
                for (from, to) in sides(triangle.corners) {
                    let index = self.sides[&(to, from)];
                    let other = &self.triangles[index];
                    let level =
                        other.corners.iter().all(|&corner| self.height(seed, corner) >= -tolerance);
                    if level
                        && real(other.area).dot(normal) > 0.0
                        && std::mem::take(&mut free[index])
                    {
                        reached.push(other);
                    }
                }
            }
            faces.push((normal, corners));
        }
        faces
    }
}
