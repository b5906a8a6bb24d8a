use super::both::under;
use super::*;

pub fn scene(body: &str) -> Result<Scene, ConfigError> {
    Scene::from_toml(&format!("dimension = 3\n[[body]]\n{body}"), &settings(""))
}

pub fn spawned(scene: &Scene) -> Game {
    let mut game = Game::new("");
    scene.spawn(&mut game.world);
    game.frame(0.0);
    game
}

#[test]
fn each_shape_of_a_scene_is_the_one_that_code_builds() {
    let (corners, ice) =
        ([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z], ColliderMaterial::DEFAULT.with_friction(0.0));
    let mut field = Collider::height_field(&[0.0; 6], 3, 2, Vec2::new(4.0, 2.0)).unwrap();
    field.set_hole([1, 0], true).unwrap();
    let post = Collider::cuboid(Vec3::new(2.0, 4.0, 6.0)).with_offset(at(2.0, 0.0));
    for (keys, expected) in [
        (
            "shape.cylinder = { radius = 1, height = 3 }\nscale = [2, 1, 2]",
            Collider::cylinder(2.0, 3.0),
        ),
        ("shape.cone = { radius = 1, height = 3 }\nscale = 2", Collider::cone(2.0, 6.0)),
        (
            "shape.rounded_box = { size = [1, 2, 3], radius = 0.25 }",
            Collider::rounded_cuboid(Vec3::new(1.0, 2.0, 3.0), 0.25),
        ),
        (
            "shape.rounded_hull = { points = [[0,0,0], [1,0,0], [0,1,0], [0,0,1]], radius = 0.5 }",
            Collider::rounded_hull(&corners, 0.5).unwrap(),
        ),
        (
            "shape.compound = [{ shape.box.size = [1, 1, 1], position = [1, 0, 0], scale = [1, 2, 3] }]\nscale = 2",
            post,
        ),
        (
            "shape.height_field = { heights = [[0,0,0], [0,0,0]], size = [4, 2], holes = [[1, 0]], materials = [[1, 0]] }\nmaterials = [{ friction = 0 }]",
            field.with_element_materials(&[1, 0]).unwrap().with_materials([ice]),
        ),
        (
            "shape.voxels = { cells = [[[1, 2], [3, 4]], [[5, 6], [7, 0]]], cell_size = 2 }",
            Collider::voxels(&[1, 2, 5, 6, 3, 4, 7, 0], [2; 3], Vec3::splat(2.0)).unwrap(),
        ),
    ] {
        let mut world = World::new();
        let body = scene(&format!("kind = 'kinematic'\n{keys}")).unwrap().spawn(&mut world)[0];
        assert_eq!(*world.get::<&Collider>(body).unwrap(), expected, "{keys}");
    }
}

#[test]
fn tiles_are_written_as_they_are_seen() {
    use scree_physics::d2::prelude::{Collider, Scene};
    let text = "dimension = 2\n[[body]]\nkind = 'static'\nshape.tiles.cells = [[1, 0], [2, 3]]";
    let mut world = World::new();
    let body = Scene::from_toml(text, &settings("")).unwrap().spawn(&mut world)[0];
    assert_eq!(world.get::<&Collider>(body).unwrap().cell([0, 1]), Some(1));
}

#[test]
fn a_scaled_mesh_of_a_scene_is_where_its_scale_puts_it() {
    let mesh = "kind = 'static'\nscale = [10, 3, 10]\nshape.mesh = { vertices = [[-1, 0.5, -1], [1, 0.5, -1], [0, 0.5, 1]], triangles = [[0, 1, 2]] }";
    assert_near(under(&mut spawned(&scene(mesh).unwrap()), 3.0).unwrap().point.y, 1.5, 1e-5);
}

#[test]
fn each_mistake_names_its_key() {
    for (keys, place) in [
        ("shape.sphere.radius = 1\nscale = [1, 2, 1]", "scale"),
        ("shape.sphere.radius = 1\nscale = [1, 2]", "scale"),
        ("shape.rounded_box = { size = [1, 2, 3], radius = 0.5 }", "rounded_box.radius"),
        ("shape.voxels.cells = [[[1]]]", "voxels"),
        ("kind = 'static'\nshape.tiles.cells = [[1]]", "tiles"),
        ("kind = 'static'\nshape.voxels.cells = [[[1, 1]], [[1]]]", "cells[1][0]"),
        (
            "kind = 'static'\nshape.height_field = { heights = [[0,0], [0,0]], size = [1, 1], holes = [[1, 0]] }",
            "holes[0]",
        ),
        ("kind = 'static'\nshape.mesh.file = 'nowhere.obj'", "mesh.file"),
    ] {
        let error = scene(keys).err().unwrap().to_string();
        assert!(error.contains(place), "{error}");
    }
}
