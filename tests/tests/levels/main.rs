//! Meshes, height fields, chains and grids are as solid and as smooth as they look.

#![allow(clippy::duplicate_mod, reason = "`both` is compiled once for each dimension")]

#[path = "."]
mod d2 {
    use scree_physics::Random;
    use scree_tests::d2::*;
    mod both;
    mod chains;

    /// A grid of `width` by `height` cells of one `size`, which `cell` fills by x and y.
    fn grid([width, height]: [usize; 2], size: f32, cell: impl Fn(usize, usize) -> u8) -> Collider {
        let cells: Vec<_> = (0..width * height).map(|at| cell(at % width, at / width)).collect();
        Collider::tiles(&cells, [width, height], Vec2::splat(size)).unwrap()
    }

    /// Sets all of a [`grid`] at one x and y.
    fn set_cell(grid: &mut Collider, [x, y]: [usize; 2], value: u8) {
        grid.set_cell([x, y], value).unwrap();
    }

    fn any_rotation(random: &mut Random) -> Rot2 {
        turn(random.between(-3.2, 3.2))
    }

    /// A level with this outline in the plane of x and y.
    fn outlined(points: &[[f32; 2]]) -> Collider {
        Collider::chain(&points.iter().map(|&point| point.into()).collect::<Vec<_>>(), false)
            .unwrap()
    }

    /// Ground that is `size` wide, in `cells` steps, with the height at each x and z.
    fn terrain(size: f32, cells: usize, height: impl Fn(f32, f32) -> f32) -> Collider {
        let places = (0..=cells).map(|step| size * (step as f32 / cells as f32 - 0.5));
        outlined(&places.map(|x| [x, height(x, 0.0)]).collect::<Vec<_>>())
    }
}

#[path = "."]
mod d3 {
    use scree_physics::Random;
    use scree_tests::d3::*;
    mod both;
    mod cylinders;
    mod meshes;
    #[cfg(feature = "models")]
    mod models;
    mod scenes;
    mod terrain;

    /// A grid of `width` by `height` cells of one `size`, which `cell` fills by x and y. It is nine
    /// deep, about z = 0.
    fn grid([width, height]: [usize; 2], size: f32, cell: impl Fn(usize, usize) -> u8) -> Collider {
        let cells: Vec<_> = (0..width * height).map(|at| cell(at % width, at / width)).collect();
        let voxels = Collider::voxels(&cells.repeat(9), [width, height, 9], Vec3::splat(size));
        voxels.unwrap().with_offset(Transform::at(0.0, 0.0, -4.5 * size))
    }

    /// Sets all of a [`grid`] at one x and y.
    fn set_cell(grid: &mut Collider, [x, y]: [usize; 2], value: u8) {
        (0..9).for_each(|z| grid.set_cell([x, y, z], value).unwrap());
    }

    fn any_rotation(random: &mut Random) -> Quat {
        Quat::from_array([(); 4].map(|()| random.between(-1.0, 1.0))).normalize()
    }

    /// A level with this outline in the plane of x and y, and 20 deep. It is a soup: no two
    /// triangles share an index, and every other one faces the other way.
    fn outlined(points: &[[f32; 2]]) -> Collider {
        let mut vertices = Vec::new();
        for (pair, z) in points.windows(2).flat_map(|pair| (-10..10).map(move |z| (pair, z))) {
            let corner = |end: usize, far: i32| Vec2::from(pair[end]).extend((z + far) as f32);
            vertices.extend([corner(0, 0), corner(1, 0), corner(0, 1)]);
            vertices.extend([corner(1, 0), corner(0, 1), corner(1, 1)]);
        }
        let triangles = (0..vertices.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]);
        Collider::mesh(&vertices, &triangles.collect::<Vec<_>>()).unwrap()
    }

    /// Ground that is `size` wide, in `cells` steps, with the height at each x and z.
    fn terrain(size: f32, cells: usize, height: impl Fn(f32, f32) -> f32) -> Collider {
        let place = |step: usize| size * (step as f32 / cells as f32 - 0.5);
        let side = cells + 1;
        let heights = (0..side * side).map(|at| height(place(at % side), place(at / side)));
        Collider::height_field(&heights.collect::<Vec<_>>(), side, side, Vec2::splat(size)).unwrap()
    }
}
