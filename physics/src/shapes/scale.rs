//! Scaling shapes. A scaled shape is a shape like any other, so scale costs nothing in a step.

use std::sync::Arc;

use super::{Dim, Shape, ShapeError};
use crate::math::{Coordinates, Pose};

/// Factors within this share of each other are one, and an axis turned by less is not turned.
const ROUNDING: f32 = 1e-5;

impl<D: Dim> Shape<D> {
    /// The shape stretched from its origin along each of its axes. A negative factor mirrors it.
    pub fn scaled(&self, scale: D::Vector) -> Result<Self, ShapeError> {
        let size = scale.map(f32::abs);
        let alike = |step: usize, reason| {
            let (first, mut others) = (size.axis(0), size.numbers().step_by(step));
            let are_alike = others.all(|other| (other - first).abs() <= ROUNDING * first);
            if are_alike { Ok(first) } else { Err(ShapeError::Scale { reason }) }
        };
        let uniform =
            || alike(1, "a ball, capsule or rounded shape needs the same factor along each axis");
        let round = || alike(2, "a cylinder or cone needs the same factor along x and z");
        let scaled = match *self {
            Self::Ball { radius } => Self::Ball { radius: radius * uniform()? },
            Self::Box { half_size } => Self::Box { half_size: half_size.times(size) },
            Self::Capsule { radius, half_segment } => Self::Capsule {
                radius: radius * uniform()?,
                half_segment: half_segment * uniform()?,
            },
            Self::Hull(ref hull) => Self::Hull(Arc::new(hull.scaled(scale)?)),
            Self::Cylinder { radius, half_height } => Self::Cylinder {
                radius: radius * round()?,
                half_height: half_height * size.axis(1),
            },
            Self::Cone { .. } if scale.axis(1) < 0.0 => {
                return Err(ShapeError::Scale {
                    reason: "a cone cannot be mirrored along y; turn it over",
                });
            }
            Self::Cone { radius, half_height } => {
                Self::Cone { radius: radius * round()?, half_height: half_height * size.axis(1) }
            }
            Self::RoundedBox { half_size, radius } => {
                Self::RoundedBox { half_size: half_size.times(size), radius: radius * uniform()? }
            }
            Self::RoundedHull { ref hull, radius } => Self::RoundedHull {
                radius: radius * uniform()?,
                hull: Arc::new(hull.scaled(scale)?),
            },
            Self::Mesh(ref mesh) => Self::Mesh(Arc::new(mesh.scaled(scale)?)),
            Self::Plane { .. } | Self::InsideBall { .. } | Self::InsideBox { .. } => {
                return Err(ShapeError::Scale { reason: "a surface has no scale" });
            }
        };
        scaled.check().map(|()| scaled)
    }
}

/// Where a shape at `pose` is once the frame round it is scaled, and the scale along its own axes.
pub fn scaled_placement<D: Dim>(
    pose: &Pose<D>,
    scale: D::Vector,
) -> Result<(Pose<D>, D::Vector), ShapeError> {
    let (size, signs) = (scale.map(f32::abs), scale.map(|factor| 1.0_f32.copysign(factor)));
    let mut own = [0.0; 3];
    for (factor, axis) in own.iter_mut().zip(D::axes(pose.rotation)).take(D::AXES) {
        // An axis keeps its direction only if all the outer axes that it leans along scale alike.
        *factor = size.axis(super::convex::largest(axis.numbers().map(f32::abs)).0);
        if (axis.times(size) - axis * *factor).length() > ROUNDING * *factor {
            return Err(ShapeError::Scale {
                reason: "it would shear a part that is turned; give the same factor along the axes that the part leans across",
            });
        }
    }
    let mut rotation = pose.rotation;
    if signs != D::Vector::splat(1.0) && rotation != D::NO_ROTATION {
        // In a mirror, a turn about an axis within it goes the other way.
        let (turn, handed) =
            (D::turn_between(D::NO_ROTATION, rotation), signs.numbers().product::<f32>());
        let sign = |axis| if D::AXES == 2 { handed } else { handed * signs.axis(axis) };
        rotation = D::rotation_from_turn(turn.times(D::Angular::from_fn(sign)));
    }
    let pose = Pose { position: pose.position.times(scale), rotation };
    Ok((pose, D::Vector::from_fn(|axis| own[axis]).times(signs)))
}
