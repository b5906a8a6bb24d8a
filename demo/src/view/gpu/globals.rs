//! What every shader is told about the camera and the sun.

use bytemuck::{Pod, Zeroable};
use eframe::egui::Rect;
use scree_physics::glam::Vec3;
use scree_physics::glam::camera::rh::{proj::directx::orthographic, view::look_to_mat4};

use super::targets::SHADOW_TEXELS;
use crate::view::camera::Camera;

const TO_SUN: Vec3 = Vec3::new(-0.42, 0.8, 0.43);
/// How far shadows reach from what the camera looks at, as a share of its distance from there.
const SHADOW_REACH: f32 = 0.8;

/// `Globals` in `shader.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Globals {
    to_screen: [f32; 16],
    to_shadow: [f32; 16],
    eye: [f32; 3],
    range: f32,
    to_sun: [f32; 3],
    shadow_texel: f32,
    pixel: f32,
    top: f32,
    height: f32,
    grid_cell: f32,
}

impl Globals {
    /// For a view that fills `pixels`.
    pub fn new(camera: &Camera, pixels: Rect) -> Self {
        let (to_sun, reach) = (TO_SUN.normalize(), SHADOW_REACH * camera.range);
        let sun = look_to_mat4(camera.target, -to_sun, Vec3::Y);
        let shadowed = orthographic(-reach, reach, -reach, reach, -4.0 * reach, 4.0 * reach);
        let pixel_at_target = 2.0 * camera.half_height() / pixels.height();
        Self {
            to_screen: camera.to_screen(pixels.aspect_ratio()).to_cols_array(),
            to_shadow: (shadowed * sun).to_cols_array(),
            eye: camera.eye().into(),
            range: camera.range,
            to_sun: to_sun.into(),
            shadow_texel: 2.0 * reach / SHADOW_TEXELS as f32,
            pixel: if camera.is_flat { pixel_at_target } else { pixel_at_target / camera.range },
            top: pixels.top(),
            height: pixels.height(),
            grid_cell: 10f32.powf((camera.range / 10.0).log10().floor()),
        }
    }
}
