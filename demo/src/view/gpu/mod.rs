//! Drawing a [`Picture`] within egui's own pass: one instanced call for each shape.

mod bindings;
mod globals;
mod pipelines;
mod targets;

use std::collections::HashMap;
use std::ops::Range;

use eframe::egui::{PaintCallbackInfo, Rect, Ui};
use eframe::egui_wgpu::{self, CallbackResources, RenderState, ScreenDescriptor};
use wgpu::util::DeviceExt;

use super::camera::Camera;
use super::picture::{Instance, Model, Picture, Vertex};
use bindings::{Binding, buffer};
use globals::Globals;
use pipelines::Pipelines;
pub use targets::{DEPTH_BITS, SAMPLES};

pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    globals: Binding<wgpu::Buffer>,
    shadow_map: Binding<wgpu::TextureView>,
    /// Every instance of the frame, one batch after another.
    instances: wgpu::Buffer,
    /// By [`Model::id`]: as many buffers as its vertices need.
    vertices: HashMap<u64, Vec<wgpu::Buffer>>,
}

impl Gpu {
    pub fn new(context: &eframe::CreationContext) -> Result<Self, &'static str> {
        let RenderState { device, queue, target_format, .. } =
            context.wgpu_render_state.as_ref().ok_or("wgpu did not start")?;
        let (globals, shadow_map) = (bindings::globals(device), bindings::shadow_map(device));
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            pipelines: Pipelines::new(
                device,
                *target_format,
                [&globals.layout, &shadow_map.layout],
            ),
            globals,
            shadow_map,
            instances: buffer(device, size_of::<Instance>() as u64, wgpu::BufferUsages::VERTEX),
            vertices: HashMap::new(),
        })
    }

    /// Has egui draw `picture` in `area`.
    pub fn show(&mut self, ui: &Ui, area: Rect, picture: &Picture, camera: &Camera) {
        let globals = Globals::new(camera, area * ui.pixels_per_point());
        self.queue.write_buffer(&self.globals.resource, 0, bytemuck::bytes_of(&globals));
        self.make_room(picture);

        let pipelines = &self.pipelines;
        let mut frame = Frame {
            groups: [self.globals.group.clone(), self.shadow_map.group.clone()],
            shadow_map: self.shadow_map.resource.clone(),
            instances: self.instances.clone(),
            batches: vec![Batch::new(&pipelines.sky, None, Corners::Implied(4), 0..1)],
        };
        let (mut used, room) = (0, self.instances.size() as usize / size_of::<Instance>());
        let mut add = |pipeline, shadow, corners, instances: &[Instance]| {
            let instances = &instances[..instances.len().min(room - used)];
            if !instances.is_empty() {
                let offset = (used * size_of::<Instance>()) as u64;
                self.queue.write_buffer(&self.instances, offset, bytemuck::cast_slice(instances));
                let range = used as u32..(used + instances.len()) as u32;
                frame.batches.push(Batch::new(pipeline, shadow, corners, range));
                used += instances.len();
            }
        };
        let of = |model: &Model| Corners::Listed(self.vertices[&model.id].clone());
        let (solid, shadow, glass) = match camera.is_flat {
            true => (&pipelines.polygon, None, &pipelines.polygon),
            false => (&pipelines.model, Some(&pipelines.model_shadow), &pipelines.glass),
        };
        add(&pipelines.tile, None, Corners::Implied(4), &picture.tiles_behind);
        for model in picture.models.iter() {
            add(solid, shadow, of(model), &model.solid);
            add(solid, None, of(model), &model.backdrop);
        }
        add(&pipelines.ball, Some(&pipelines.ball_shadow), Corners::Implied(4), &picture.balls);
        add(&pipelines.tile, None, Corners::Implied(4), &picture.tiles);
        picture.models.iter().for_each(|model| add(glass, None, of(model), &model.glass));
        add(&pipelines.line, None, Corners::Implied(2), &picture.lines);
        ui.painter().add(egui_wgpu::Callback::new_paint_callback(area, frame));
    }

    /// Grows the buffer of instances, uploads new models, and forgets those that have gone.
    fn make_room(&mut self, picture: &Picture) {
        let usage = wgpu::BufferUsages::VERTEX;
        let needed = (picture.instance_count() * size_of::<Instance>()) as u64;
        let size = needed.next_power_of_two().min(self.device.limits().max_buffer_size);
        if size > self.instances.size() {
            self.instances = buffer(&self.device, size, usage);
        }
        let triangles =
            self.device.limits().max_buffer_size.min(1 << 30) as usize / (3 * size_of::<Vertex>());
        let mut old = std::mem::take(&mut self.vertices);
        for model in picture.models.iter() {
            let upload = |vertices: &[Vertex]| {
                let contents = bytemuck::cast_slice(vertices);
                self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                    label: None,
                    contents,
                    usage,
                })
            };
            let buffers = old
                .remove(&model.id)
                .unwrap_or_else(|| model.vertices.chunks(3 * triangles).map(upload).collect());
            self.vertices.insert(model.id, buffers);
        }
    }
}

/// The vertices of each instance.
enum Corners {
    /// The shader makes this many.
    Implied(u32),
    Listed(Vec<wgpu::Buffer>),
}

/// One draw call, and another if it casts a shadow.
struct Batch {
    pipeline: wgpu::RenderPipeline,
    shadow: Option<wgpu::RenderPipeline>,
    corners: Corners,
    instances: Range<u32>,
}

impl Batch {
    fn new(
        pipeline: &wgpu::RenderPipeline,
        shadow: Option<&wgpu::RenderPipeline>,
        corners: Corners,
        instances: Range<u32>,
    ) -> Self {
        Self { pipeline: pipeline.clone(), shadow: shadow.cloned(), corners, instances }
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        match &self.corners {
            Corners::Implied(count) => pass.draw(0..*count, self.instances.clone()),
            Corners::Listed(buffers) => {
                for vertices in buffers {
                    pass.set_vertex_buffer(1, vertices.slice(..));
                    let count = (vertices.size() as usize / size_of::<Vertex>()) as u32;
                    pass.draw(0..count, self.instances.clone());
                }
            }
        }
    }
}

/// The calls of one frame, which egui makes later.
struct Frame {
    groups: [wgpu::BindGroup; 2],
    shadow_map: wgpu::TextureView,
    instances: wgpu::Buffer,
    batches: Vec<Batch>,
}

impl egui_wgpu::CallbackTrait for Frame {
    fn prepare(
        &self,
        _: &wgpu::Device,
        _: &wgpu::Queue,
        _: &ScreenDescriptor,
        encoder: &mut wgpu::CommandEncoder,
        _: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        let clear = wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), ..Default::default() };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("shadows"),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.shadow_map,
                depth_ops: Some(clear),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.groups[0], &[]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        for batch in &self.batches {
            batch.shadow.iter().for_each(|shadow| batch.draw(&mut pass, shadow));
        }
        Vec::new()
    }

    fn paint(
        &self,
        _: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &CallbackResources,
    ) {
        pass.set_bind_group(0, &self.groups[0], &[]);
        pass.set_bind_group(1, &self.groups[1], &[]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        self.batches.iter().for_each(|batch| batch.draw(pass, &batch.pipeline));
    }
}
