//! The buffer of globals and the shadow map, bound for the shaders.

use wgpu::{BindingResource, BindingType};

use super::globals::Globals;
use super::targets::{DEPTH_FORMAT, SHADOW_TEXELS};

pub struct Binding<T> {
    pub resource: T,
    pub layout: wgpu::BindGroupLayout,
    pub group: wgpu::BindGroup,
}

pub fn globals(device: &wgpu::Device) -> Binding<wgpu::Buffer> {
    let buffer = buffer(device, size_of::<Globals>() as u64, wgpu::BufferUsages::UNIFORM);
    let uniform = BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    bind(device, buffer.clone(), &[(uniform, buffer.as_entire_binding())])
}

pub fn shadow_map(device: &wgpu::Device) -> Binding<wgpu::TextureView> {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("shadow map"),
        size: wgpu::Extent3d { width: SHADOW_TEXELS, height: SHADOW_TEXELS, ..Default::default() },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: DEPTH_FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    let view = texture.create_view(&Default::default());
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        compare: Some(wgpu::CompareFunction::LessEqual),
        ..Default::default()
    });
    let depths = BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Depth,
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let comparison = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
    let entries = [
        (depths, BindingResource::TextureView(&view)),
        (comparison, BindingResource::Sampler(&sampler)),
    ];
    bind(device, view.clone(), &entries)
}

fn bind<T>(
    device: &wgpu::Device,
    resource: T,
    entries: &[(BindingType, BindingResource)],
) -> Binding<T> {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let (kinds, resources): (Vec<_>, Vec<_>) = (entries.iter().cloned().zip(0..))
        .map(|((ty, resource), binding)| {
            let kind = wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            (kind, wgpu::BindGroupEntry { binding, resource })
        })
        .unzip();
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &kinds,
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &resources,
    });
    Binding { resource, layout, group }
}

pub fn buffer(device: &wgpu::Device, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    let mapped_at_creation = false;
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation })
}
