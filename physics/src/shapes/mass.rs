//! Mass, centre of mass and inertia.

use crate::math::{Coordinates, Space};

/// How a shape's mass is spread, at a density of 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassProperties<D: Space> {
    /// The volume, or the area in 2D.
    pub mass: f32,
    /// The centre of mass, in the shape's frame.
    pub centre: D::Vector,
    /// The inertia about `centre`.
    pub inertia: D::Inertia,
}

impl<D: Space> MassProperties<D> {
    /// Those of a shape that is symmetric about each axis.
    pub(super) fn centred(mass: f32, moments: D::Angular) -> Self {
        Self { mass, centre: D::Vector::ZERO, inertia: D::diagonal_inertia(moments) }
    }

    /// Those of the solid that has these flat simplices as its boundary.
    ///
    /// Each is joined to the point `inside`. A simplex of n corners has the inertia of a mass
    /// 1 / (n (n + 1)) of its own at each corner, and one more at their sum (Tonon, 2004).
    pub(super) fn enclosed(
        inside: D::Vector,
        boundary: impl Iterator<Item = [D::Vector; 3]> + Clone,
    ) -> Self {
        let corners = (D::AXES + 1) as f32;
        let simplices = |apex: D::Vector| {
            boundary.clone().map(move |face| {
                let arm = |i: usize| if i < D::AXES { face[i] - apex } else { D::Vector::ZERO };
                let [a, b, c] = [arm(0), arm(1), arm(2)];
                let volume = match D::AXES {
                    2 => D::cross(a, b).axis(0) / 2.0,
                    _ => D::cross(a, b).dot(D::about(c)) / 6.0,
                };
                (volume, [a, b, c, a + b + c])
            })
        };
        let (mut mass, mut moment) = (0.0, D::Vector::ZERO);
        for (volume, [.., sum]) in simplices(inside) {
            mass += volume;
            moment += sum * (volume / corners);
        }
        let centre = inside + moment / mass;
        let mut inertia = D::diagonal_inertia(D::Angular::ZERO);
        for (volume, points) in simplices(centre) {
            for point in points {
                inertia =
                    inertia + D::point_inertia(point) * (volume / (corners * (corners + 1.0)));
            }
        }
        Self { mass, centre, inertia }
    }
}
