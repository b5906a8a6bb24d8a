//! The parts of a 2D scene, as instances.

use scree_physics::d2::prelude::*;
use scree_physics::glam::{Quat, Vec3};

use super::instance::{Instance, Marking};
use super::lists::{DrawnPart, Picture};
use super::{models, palette};
use crate::view::camera::Camera;

pub fn draw(picture: &mut Picture, part: DrawnPart<scree_physics::D2>, camera: &Camera) {
    let base = part.instance;
    // Sensors and rooms go under whatever is in them.
    let layer = if base.is_opaque() { &mut picture.tiles } else { &mut picture.tiles_behind };
    let tile = |half: Vec2, corner| base.sized(half.extend(0.0), corner).marked(Marking::Rim);
    let room = |half, corner| tile(half, corner).coloured(palette::ROOM);
    match part.shape {
        PartShape::Ball { radius } => {
            let marking = if part.moves { Marking::Spin } else { Marking::Rim };
            layer.push(tile(Vec2::splat(radius), radius).marked(marking));
        }
        PartShape::Cuboid { size } => layer.push(tile(size / 2.0, 0.0)),
        PartShape::Capsule { radius, height } => {
            layer.push(tile(Vec2::new(radius, height / 2.0), radius));
        }
        PartShape::Hull(faces) => {
            let Some(owner) = part.owner else { return };
            let corners = faces.vertices().iter().map(|corner| corner.extend(0.0));
            let build = || models::polygon(&corners.collect::<Vec<_>>());
            picture.models.own(owner, faces.vertices(), build).add(base);
        }
        PartShape::Mesh(faces) => {
            // Some three pixels wide, at any zoom.
            let thickness = 0.004 * camera.half_height();
            for segment in faces.iter() {
                let [a, b] = [0, 1].map(|end| faces.vertices()[segment[end] as usize]);
                let half = Vec2::new(a.distance(b) / 2.0 + thickness, thickness);
                layer.push(along(tile(half, thickness), a.midpoint(b), b - a));
            }
        }
        PartShape::RoundedCuboid { size, radius } => layer.push(tile(size / 2.0, radius)),
        PartShape::RoundedHull { faces, radius } => {
            let Some(owner) = part.owner else { return };
            let build = || models::polygon(&models::rounded_outline(faces.vertices(), radius));
            picture.models.rounded(owner, faces.vertices(), radius, build).add(base);
        }
        PartShape::Grid(cells) => {
            let ([columns, ..], size) = (cells.counts(), cells.cell_size());
            for (index, _) in cells.iter().enumerate().filter(|&(_, cell)| cell != 0) {
                let centre =
                    (Vec2::new((index % columns) as f32, (index / columns) as f32) + 0.5) * size;
                layer.push(tile(size.abs() / 2.0, 0.0).offset(centre.extend(0.0), Quat::IDENTITY));
            }
        }
        PartShape::Plane { normal } => {
            // A slab that outreaches the view, under the part of the line that is in it.
            let seen = (base.rotation().inverse() * (camera.target - base.position())).truncate();
            let reach = 4.0 * camera.half_height() + seen.dot(normal).abs();
            let centre = seen.reject_from_normalized(normal) - normal * reach;
            picture.tiles_behind.push(along(tile(Vec2::splat(reach), 0.0), centre, normal));
        }
        PartShape::InsideBall { radius } => {
            picture.tiles_behind.push(room(Vec2::splat(radius), radius));
        }
        PartShape::InsideCuboid { size } => picture.tiles_behind.push(room(size / 2.0, 0.0)),
        other => unreachable!("{other:?} has no drawing"),
    }
}

/// Moved to a point of its own frame, with its x turned to a direction there.
fn along(instance: Instance, centre: Vec2, direction: Vec2) -> Instance {
    let centre: Vec3 = centre.extend(0.0);
    instance.offset(centre, Quat::from_rotation_z(direction.to_angle()))
}
