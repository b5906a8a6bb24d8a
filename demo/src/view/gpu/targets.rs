//! The formats and sizes of what is drawn into.

/// Samples in a pixel. Every graphics card has four, but eframe uses only one in a browser.
pub const SAMPLES: u16 = if cfg!(web) { 1 } else { 4 };
pub const DEPTH_BITS: u8 = 32;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// The width of the shadow map.
pub const SHADOW_TEXELS: u32 = 2048;
