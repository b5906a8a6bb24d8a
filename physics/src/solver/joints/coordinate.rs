//! The numbers that say how a joint's second frame stands in its first. A set of them is a mask.

use crate::shapes::Dim;

/// Travel along the first frame's axes.
pub const X: usize = 0;
pub const Y: usize = 1;
pub const Z: usize = 2;
/// The turn about the second frame's x that is left after the swing. In 2D, the angle.
pub const TWIST: usize = 3;
/// The parts of the shortest turn from the first frame's x to the second's.
pub const SWING_Y: usize = 4;
pub const SWING_Z: usize = 5;
/// Between the anchors.
pub const DISTANCE: usize = 6;
/// How far the swing is outside its elliptical limit.
pub const CONE: usize = 7;
pub const COUNT: usize = 8;

pub const LINEAR: u8 = bit(X) | bit(Y) | bit(Z);
pub const SWING: u8 = bit(SWING_Y) | bit(SWING_Z);
pub const ANGULAR: u8 = bit(TWIST) | SWING;

pub const fn bit(coordinate: usize) -> u8 {
    1 << coordinate
}

/// Those that a dimension has.
pub const fn existing<D: Dim>() -> u8 {
    if D::AXES == 3 { u8::MAX } else { bit(X) | bit(Y) | bit(TWIST) | bit(DISTANCE) }
}

pub const fn is_angle(coordinate: usize) -> bool {
    bit(coordinate) & (ANGULAR | bit(CONE)) != 0
}
