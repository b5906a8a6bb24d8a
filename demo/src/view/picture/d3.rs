//! The parts of a 3D scene, as instances.

use scree_physics::d3::prelude::*;

use super::instance::{Instance, Marking};
use super::lists::{DrawnPart, Picture};
use super::models::{Primitive, Vertex, facet, inside_out, rounded};
use super::palette;
use crate::view::camera::Camera;

pub fn draw(picture: &mut Picture, part: DrawnPart<scree_physics::D3>, camera: &Camera) {
    let base = part.instance.marked(if part.moves { Marking::Spin } else { Marking::Grid });
    let round = |radius, stretch| base.sized(Vec3::splat(radius), stretch);
    let models = &mut picture.models;
    match part.shape {
        PartShape::Ball { radius } if base.is_opaque() => picture.balls.push(round(radius, 0.0)),
        PartShape::Ball { radius } => models.primitive(Primitive::Capsule).add(round(radius, 0.0)),
        PartShape::Capsule { radius, height } => {
            models.primitive(Primitive::Capsule).add(round(radius, height / 2.0 - radius));
        }
        PartShape::Cuboid { size } => {
            let (cube, model) = (base.sized(size / 2.0, 0.0), models.primitive(Primitive::Cube));
            if part.moves || !cube.is_opaque() || !is_wall(size, picture.scene_radius) {
                model.add(cube);
            } else if is_in_the_way(&base, size, camera) {
                model.add(cube.coloured(palette::CUT_AWAY));
            } else {
                model.backdrop.push(cube);
            }
        }
        PartShape::Hull(faces) | PartShape::Mesh(faces) => {
            let Some(owner) = part.owner else { return };
            let build = || triangles(faces, matches!(part.shape, PartShape::Mesh(_)));
            models.own(owner, faces.vertices(), build).add(base);
        }
        PartShape::Cylinder { radius, height } => models
            .primitive(Primitive::Cylinder)
            .add(base.sized(Vec3::new(radius, height / 2.0, radius), 0.0)),
        PartShape::Cone { radius, height } => models
            .primitive(Primitive::Cone)
            .add(base.sized(Vec3::new(radius, height / 2.0, radius), 0.0)),
        PartShape::RoundedCuboid { size, radius } => models.rounded_box(size, radius).add(base),
        PartShape::RoundedHull { faces, radius } => {
            let Some(owner) = part.owner else { return };
            models
                .rounded(owner, faces.vertices(), radius, || rounded(faces.vertices(), radius))
                .add(base);
        }
        PartShape::Grid(cells) => {
            let (Some(owner), faces) = (part.owner, cells.faces()) else { return };
            models.own(owner, faces.vertices(), || triangles(faces, false)).add(base);
        }
        PartShape::Plane { normal } => {
            // A square under the eye, that reaches to where the haze hides it.
            let eye = base.rotation().inverse() * (camera.eye() - base.position());
            let turn = Quat::from_rotation_arc(Vec3::Y, normal);
            let floor = round(4.0 * camera.range, 0.0).offset(eye.reject_from(normal), turn);
            models.primitive(Primitive::Floor).backdrop.push(floor.marked(Marking::Ground));
        }
        PartShape::InsideBall { radius } => {
            models.primitive(Primitive::Dome).backdrop.push(round(radius, 0.0));
        }
        PartShape::InsideCuboid { size } => {
            models.primitive(Primitive::Room).backdrop.push(base.sized(size / 2.0, 0.0));
        }
        other => unreachable!("{other:?} has no drawing"),
    }
}

/// Whether a static box is a thin slab as long as the scene, and so likely the side of a container.
fn is_wall(size: Vec3, scene_radius: f32) -> bool {
    let middle = size.element_sum() - size.min_element() - size.max_element();
    size.max_element() > scene_radius && middle > 4.0 * size.min_element()
}

/// Whether the eye and what it looks at are on opposite sides of a slab.
fn is_in_the_way(slab: &Instance, size: Vec3, camera: &Camera) -> bool {
    let normal = slab.rotation() * Vec3::AXES[size.min_position()];
    let [eye, target] = [camera.eye(), camera.target].map(|at| normal.dot(at - slab.position()));
    eye * target < 0.0
}

fn triangles(faces: Faces, is_two_sided: bool) -> Vec<Vertex> {
    let corners = |face: &[u32]| -> Vec<Vec3> {
        face.iter().map(|&index| faces.vertices()[index as usize]).collect()
    };
    let mut vertices: Vec<_> = faces.iter().flat_map(|face| facet(&corners(face))).collect();
    if is_two_sided {
        vertices.extend(inside_out(&vertices));
    }
    vertices
}
