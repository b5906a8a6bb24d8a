//! One copy of a shape, as the graphics card is given it.

use bytemuck::{Pod, Zeroable};
use scree_physics::glam::{Quat, Vec3};

use super::palette::Colour;

/// What is painted on a shape. The shader has the same numbers.
#[derive(Clone, Copy)]
pub enum Marking {
    /// Something that shows how a round body has turned.
    Spin = 1,
    /// Lines, on faces that are level.
    Grid = 2,
    /// Lines, and haze in the distance.
    Ground = 3,
    /// A lighter edge, in 2D.
    Rim = 4,
}

/// `Instance` in the shader, which says what `size` and `extra` mean for each shape.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    position: [f32; 3],
    rotation: [f32; 4],
    size: [f32; 3],
    extra: f32,
    colour: Colour,
    marking: u32,
}

impl Instance {
    pub fn new(position: Vec3, rotation: Quat, colour: Colour) -> Self {
        let (position, rotation) = (position.into(), rotation.into());
        Self { position, rotation, size: [1.0; 3], extra: 0.0, colour, marking: 0 }
    }

    pub fn line(from: Vec3, to: Vec3, colour: Colour) -> Self {
        Self::new(from, Quat::IDENTITY, colour).sized(to, 0.0)
    }

    pub fn position(&self) -> Vec3 {
        self.position.into()
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_array(self.rotation)
    }

    pub fn is_opaque(&self) -> bool {
        self.colour[3] == u8::MAX
    }

    pub fn sized(self, size: Vec3, extra: f32) -> Self {
        Self { size: size.into(), extra, ..self }
    }

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn marked(self, marking: Marking) -> Self {
        Self { marking: marking as u32, ..self }
    }

    /// Moved and turned in its own frame.
    pub fn offset(self, position: Vec3, rotation: Quat) -> Self {
        let position = (self.position() + self.rotation() * position).into();
        Self { position, rotation: (self.rotation() * rotation).into(), ..self }
    }
}
