//! The colours of bodies, as sRGB and opacity.

use clap::ValueEnum;
use scree_physics::glam::Vec3;

pub type Colour = [u8; 4];

pub const STATIC: Colour = [116, 127, 150, 255];
pub const SURFACE: Colour = [72, 81, 101, 255];
pub const KINEMATIC: Colour = [104, 168, 232, 255];
pub const ONE_WAY: Colour = [150, 124, 96, 255];
pub const SENSOR: Colour = [96, 220, 170, 56];
pub const HELD: Colour = [255, 255, 255, 255];
/// The normals of the selected body's contacts.
pub const CONTACT: Colour = [255, 70, 70, 255];
/// The inside of a 2D surface.
pub const ROOM: Colour = [120, 135, 170, 30];
/// A wall between the eye and what it looks at.
pub const CUT_AWAY: Colour = [150, 170, 210, 10];

/// Awake, then asleep.
pub const SLEEP: [Colour; 2] = [[250, 150, 70, 255], [84, 120, 200, 255]];
pub const TIERS: [Colour; 4] =
    [[250, 200, 90, 255], [80, 170, 220, 255], [150, 110, 220, 255], [220, 90, 120, 255]];

/// Bodies run through these in the order in which they were made, so that mixing shows.
const STRATA: [Vec3; 5] = [
    Vec3::new(48.0, 170.0, 180.0),
    Vec3::new(150.0, 208.0, 178.0),
    Vec3::new(250.0, 214.0, 128.0),
    Vec3::new(248.0, 146.0, 78.0),
    Vec3::new(226.0, 76.0, 92.0),
];

/// What the colour of a dynamic body tells.
#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Colouring {
    /// The order of creation, or the game's own choice
    #[default]
    Body,
    /// Awake or asleep
    Sleep,
    /// The tier of detail
    Tier,
}

/// How a colour looks on what is selected.
pub fn highlighted([r, g, b, opacity]: Colour) -> Colour {
    let [r, g, b] = [r, g, b].map(|channel| channel.midpoint(u8::MAX));
    [r, g, b, opacity]
}

/// The colour a `share` of the way through the strata.
pub fn stratum(share: f32) -> Colour {
    let along = share.clamp(0.0, 1.0) * (STRATA.len() - 1) as f32;
    let below = (along as usize).min(STRATA.len() - 2);
    let colour = STRATA[below].lerp(STRATA[below + 1], along - below as f32);
    [colour.x as u8, colour.y as u8, colour.z as u8, 255]
}
