//! The mass of a rounded polytope, by Steiner's decomposition: the polytope, a slab on each face, a
//! wedge of a cylinder on each edge, and a sector of a ball at each vertex.
//!
//! Each part is summed as a few point masses. Gauss's rule makes that exact along straight lines;
//! angles are taken in even steps, which keeps the volume exact and the inertia within about 0.1%.

use std::f32::consts::{PI, TAU};

use crate::math::Coordinates;
use crate::shapes::convex::Core;
use crate::shapes::{Dim, MassProperties};

/// The places and weights of the three-point Gauss rule, from 0 to 1.
const GAUSS: [(f32, f32); 3] =
    [(0.112_701_67, 5.0 / 18.0), (0.5, 8.0 / 18.0), (0.887_298_35, 5.0 / 18.0)];
/// The steps round an edge.
const WEDGE_STEPS: u8 = 8;
/// The bands of equal area on the ball, and the steps round each.
const BANDS: u8 = 16;
const LONGITUDES: u8 = 32;

/// Point masses, about the centre of the polytope.
struct Sum<D: Dim> {
    about: D::Vector,
    radius: f32,
    mass: f32,
    moment: D::Vector,
    inertia: D::Inertia,
}

impl<D: Dim> Sum<D> {
    /// Adds a column from `base` along `outward`, whose section is `size` times a `power` of the
    /// distance from its base.
    fn column(&mut self, base: D::Vector, outward: D::Vector, size: f32, power: usize) {
        for (share, weight) in GAUSS {
            let out = share * self.radius;
            let mass = (0..power).fold(size * weight * self.radius, |mass, _| mass * out);
            let arm = base - self.about + outward * out;
            self.mass += mass;
            self.moment += arm * mass;
            self.inertia = self.inertia + D::point_inertia(arm) * mass;
        }
    }

    /// The same along a line.
    fn columns(&mut self, [from, to]: [D::Vector; 2], outward: D::Vector, size: f32, power: usize) {
        for (share, weight) in GAUSS {
            self.column(
                from + (to - from) * share,
                outward,
                size * weight * (to - from).length(),
                power,
            );
        }
    }

    fn slabs(&mut self, core: &Core<D>) {
        for (face, plane) in core.planes.iter().enumerate() {
            let first = core.vertex(core.topology.face(face)[0]);
            for (from, to) in core.sides(face).skip(1) {
                if D::AXES == 2 {
                    self.columns([from, to], plane.normal, 1.0, 0);
                    continue;
                }
                let area = 0.5 * D::facet_normal([first, from, to]).length();
                for middle in [first + from, from + to, to + first] {
                    self.column(middle * 0.5, plane.normal, area / 3.0, 0);
                }
            }
        }
    }

    fn wedges(&mut self, core: &Core<D>) {
        for edge in core.topology.edges {
            let ends = edge.ends.map(|end| core.vertex(end));
            let [Some(first), Some(second)] = edge.wings.map(|wing| {
                let normal = D::facet_normal([ends[0], ends[1], core.vertex(wing)]).direction()?;
                Some(if normal.dot(self.about - ends[0]) > 0.0 { -normal } else { normal })
            }) else {
                continue;
            };
            let across = second - first * first.dot(second);
            let step = libm::atan2f(across.length(), first.dot(second)) / f32::from(WEDGE_STEPS);
            let across = across.direction().unwrap_or_default();
            for angle in (0..WEDGE_STEPS).map(|nth| (f32::from(nth) + 0.5) * step) {
                self.columns(ends, first * libm::cosf(angle) + across * libm::sinf(angle), step, 1);
            }
        }
    }

    /// Each direction belongs to the vertex that is furthest along it.
    fn sectors(&mut self, core: &Core<D>) {
        let (bands, steps, whole) = match D::AXES {
            2 => (1, u16::from(BANDS) * u16::from(LONGITUDES), TAU),
            _ => (BANDS, LONGITUDES.into(), 4.0 * PI),
        };
        for z in (0..bands).map(|band| (2.0 * f32::from(band) + 1.0) / f32::from(bands) - 1.0) {
            for angle in (0..steps).map(|step| (f32::from(step) + 0.5) * TAU / f32::from(steps)) {
                let ring = (1.0 - z * z).sqrt();
                let outward = [ring * libm::cosf(angle), ring * libm::sinf(angle), z];
                let outward = D::Vector::from_fn(|axis| outward[axis]);
                let size = whole / (f32::from(bands) * f32::from(steps));
                self.column(core.support_point(outward), outward, size, D::AXES - 1);
            }
        }
    }
}

/// The mass properties of `core` with its radius, from those of the bare `polytope`.
pub fn rounded_mass<D: Dim>(core: &Core<D>, polytope: &MassProperties<D>) -> MassProperties<D> {
    let (about, inertia) = (polytope.centre, D::diagonal_inertia(D::Angular::ZERO));
    let mut sum =
        Sum::<D> { about, radius: core.radius, mass: 0.0, moment: D::Vector::ZERO, inertia };
    sum.sectors(core);
    if D::AXES == 3 {
        sum.wedges(core);
    }
    sum.slabs(core);
    let mass = polytope.mass + sum.mass;
    let shift = sum.moment / mass;
    let inertia = polytope.inertia + sum.inertia + D::point_inertia(shift) * -mass;
    MassProperties { mass, centre: about + shift, inertia }
}
