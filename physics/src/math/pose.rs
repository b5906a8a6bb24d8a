//! A position with a rotation.

use super::{Coordinates, Space};

/// A frame of reference: turn by `rotation`, then move to `position`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose<D: Space> {
    pub position: D::Vector,
    pub rotation: D::Rotation,
}

impl<D: Space> Pose<D> {
    pub const IDENTITY: Self = Self::at(D::Vector::ZERO);

    /// With a rotation that is a little off unit length brought to it, so that it scales nothing.
    /// One that is right keeps its bits, and one that is far off is left to be refused.
    pub fn trued(self) -> Self {
        let squared: f32 = D::rotation_numbers(self.rotation).iter().map(|it| it * it).sum();
        match (1e-4..=0.1).contains(&(squared - 1.0).abs()) {
            true => Self { rotation: D::normalize(self.rotation), ..self },
            false => self,
        }
    }

    #[inline(always)]
    pub const fn at(position: D::Vector) -> Self {
        Self { position, rotation: D::NO_ROTATION }
    }

    /// Takes a point of this frame to the world.
    #[inline(always)]
    pub fn point(&self, local: D::Vector) -> D::Vector {
        self.position + D::rotate(self.rotation, local)
    }

    /// Takes a point of the world to this frame.
    #[inline(always)]
    pub fn local_point(&self, world: D::Vector) -> D::Vector {
        D::unrotate(self.rotation, world - self.position)
    }

    /// Takes a pose given in this frame to the world.
    #[inline(always)]
    pub fn pose(&self, local: &Self) -> Self {
        let rotation = D::compose(self.rotation, local.rotation);
        Self { position: self.point(local.position), rotation }
    }

    /// Takes a pose given in the world to this frame.
    #[inline(always)]
    pub fn local_pose(&self, world: &Self) -> Self {
        let rotation = D::compose(D::inverse(self.rotation), world.rotation);
        Self { position: self.local_point(world.position), rotation }
    }

    /// The same pose, moved by `offset`.
    #[inline(always)]
    pub fn shifted(&self, offset: D::Vector) -> Self {
        Self { position: self.position + offset, rotation: self.rotation }
    }

    /// The pose that is `blend` of the way from this one `to` another.
    #[inline(always)]
    pub(crate) fn blended(&self, to: Self, blend: f32) -> Self {
        Self {
            position: self.position + (to.position - self.position) * blend,
            rotation: match D::same_rotation(self.rotation, to.rotation) {
                true => to.rotation,
                false => D::blend(self.rotation, to.rotation, blend),
            },
        }
    }
}
