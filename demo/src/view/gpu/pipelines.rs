//! The ways of drawing, each a pair of entry points of `shader.wgsl`.

use wgpu::{PrimitiveTopology as Topology, vertex_attr_array};

use super::targets::{DEPTH_FORMAT, SAMPLES};
use crate::view::picture::{Instance, Vertex};

const BUFFERS: [wgpu::VertexBufferLayout; 2] = [
    wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &vertex_attr_array![
            0 => Float32x3, 1 => Float32x4, 2 => Float32x3, 3 => Float32, 4 => Unorm8x4, 5 => Uint32
        ],
    },
    wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &vertex_attr_array![6 => Float32x3, 7 => Float32x3, 8 => Float32],
    },
];

/// How a drawing meets what is there already.
#[derive(Clone, Copy, PartialEq)]
enum BlendMode {
    /// It hides what is behind it.
    Solid,
    /// What is behind it shows through.
    Blended,
    /// It goes into the shadow map.
    Shadow,
}

pub struct Pipelines {
    pub sky: wgpu::RenderPipeline,
    pub ball: wgpu::RenderPipeline,
    pub ball_shadow: wgpu::RenderPipeline,
    pub model: wgpu::RenderPipeline,
    pub model_shadow: wgpu::RenderPipeline,
    pub glass: wgpu::RenderPipeline,
    pub polygon: wgpu::RenderPipeline,
    pub tile: wgpu::RenderPipeline,
    pub line: wgpu::RenderPipeline,
}

impl Pipelines {
    /// `groups` are the globals, and the shadow map.
    pub fn new(
        device: &wgpu::Device,
        format: wgpu::TextureFormat,
        groups: [&wgpu::BindGroupLayout; 2],
    ) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("shader.wgsl"));
        let build = |vertex, fragment: Option<&str>, topology, mode| {
            let on_screen = mode != BlendMode::Shadow;
            let has_vertices = topology == Topology::TriangleList;
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &groups[..1 + usize::from(on_screen)],
                ..Default::default()
            });
            let target = [Some(wgpu::ColorTargetState {
                format,
                blend: (mode == BlendMode::Blended).then_some(wgpu::BlendState::ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::COLOR,
            })];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: fragment.or(Some(vertex)),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &BUFFERS[..1 + usize::from(has_vertices)],
                },
                fragment: fragment.map(|entry| wgpu::FragmentState {
                    module,
                    entry_point: Some(entry),
                    compilation_options: Default::default(),
                    targets: &target[..usize::from(on_screen)],
                }),
                primitive: wgpu::PrimitiveState {
                    topology,
                    cull_mode: has_vertices.then_some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: mode != BlendMode::Blended,
                    depth_compare: wgpu::CompareFunction::LessEqual,
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState {
                    count: if on_screen { SAMPLES.into() } else { 1 },
                    // The edge of a ball is found in the shader, and not by the rasteriser.
                    alpha_to_coverage_enabled: SAMPLES > 1
                        && mode == BlendMode::Solid
                        && !has_vertices,
                    ..Default::default()
                },
                multiview: None,
                cache: None,
            })
        };
        let (square, triangles) = (Topology::TriangleStrip, Topology::TriangleList);
        let disc = Some("ball_shadow_fragment");
        Self {
            sky: build("sky_vertex", Some("sky_fragment"), square, BlendMode::Blended),
            ball: build("ball_vertex", Some("ball_fragment"), square, BlendMode::Solid),
            ball_shadow: build("ball_shadow_vertex", disc, square, BlendMode::Shadow),
            model: build("model_vertex", Some("model_fragment"), triangles, BlendMode::Solid),
            model_shadow: build("model_shadow_vertex", None, triangles, BlendMode::Shadow),
            glass: build("model_vertex", Some("glass_fragment"), triangles, BlendMode::Blended),
            polygon: build("model_vertex", Some("polygon_fragment"), triangles, BlendMode::Blended),
            tile: build("tile_vertex", Some("tile_fragment"), square, BlendMode::Blended),
            line: build(
                "line_vertex",
                Some("line_fragment"),
                Topology::LineList,
                BlendMode::Blended,
            ),
        }
    }
}
