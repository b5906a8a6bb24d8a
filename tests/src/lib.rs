//! What the black-box tests share.
//!
//! A test that holds in both dimensions is written once, in a `both` module that its binary
//! includes twice: after `use scree_tests::d2::*`, and after `use scree_tests::d3::*`.

mod game;

pub use game::{GRAVITY, Game, TICK, settings};

/// Fails unless `found` is within `tolerance` of `expected`, which no NaN is.
#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

macro_rules! in_either_dimension {
    () => {
        pub use crate::{GRAVITY, TICK, assert_near, settings};

        /// A game in this dimension.
        pub type Game = crate::Game<D>;

        /// At `x` and `y`, not turned.
        pub fn at(x: f32, y: f32) -> Transform {
            Transform::from_position(xy(x, y))
        }

        /// Moving along x and y, without spin.
        pub fn moving(x: f32, y: f32) -> Velocity {
            Velocity::from_linear(xy(x, y))
        }

        /// A cube or square.
        pub fn cube(side: f32) -> Collider {
            slab(side, side, side)
        }

        /// A static floor, 200 wide, whose top is at y = 0.
        pub fn floor() -> (Transform, Collider) {
            (at(0.0, -1.0), slab(200.0, 2.0, 200.0))
        }
    };
}

/// The prelude of 2D, and the names by which a test can be written for both dimensions.
pub mod d2 {
    pub use scree_physics::d2::prelude::*;

    /// The dimension.
    pub type D = scree_physics::D2;
    /// A position or direction.
    pub type Vector = Vec2;
    /// The number of axes.
    pub const AXES: usize = 2;

    /// The vector in the plane of x and y.
    pub fn xy(x: f32, y: f32) -> Vec2 {
        Vec2::new(x, y)
    }

    /// A vector, less the axis that this dimension lacks.
    pub fn xyz(x: f32, y: f32, _: f32) -> Vec2 {
        Vec2::new(x, y)
    }

    /// A spin about z.
    pub fn about_z(rate: f32) -> f32 {
        rate
    }

    /// The part of a spin that is about z.
    pub fn z_of(spin: f32) -> f32 {
        spin
    }

    /// The rotation about z.
    pub fn turn(radians: f32) -> Rot2 {
        Rot2::from_angle(radians)
    }

    /// A circle.
    pub fn ball(radius: f32) -> Collider {
        Collider::circle(radius)
    }

    /// A box with these full extents, less the one that this dimension lacks.
    pub fn slab(width: f32, height: f32, _: f32) -> Collider {
        Collider::cuboid(Vec2::new(width, height))
    }

    /// The polygon round some points.
    pub fn convex(points: &[Vec2]) -> Collider {
        Collider::polygon(points).unwrap()
    }

    /// A chain with these heights along x, centred and `width` across.
    pub fn landscape(heights: &[f32], width: f32) -> Collider {
        let x = |nth: usize| width * (nth as f32 / (heights.len() - 1) as f32 - 0.5);
        let points: Vec<_> = heights.iter().enumerate().map(|(nth, &y)| xy(x(nth), y)).collect();
        Collider::chain(&points, false).unwrap()
    }

    in_either_dimension!();
}

/// The prelude of 3D, and the names by which a test can be written for both dimensions.
pub mod d3 {
    pub use scree_physics::d3::prelude::*;

    /// The dimension.
    pub type D = scree_physics::D3;
    /// A position or direction.
    pub type Vector = Vec3;
    /// The number of axes.
    pub const AXES: usize = 3;

    /// The vector in the plane of x and y.
    pub fn xy(x: f32, y: f32) -> Vec3 {
        Vec3::new(x, y, 0.0)
    }

    /// A vector.
    pub fn xyz(x: f32, y: f32, z: f32) -> Vec3 {
        Vec3::new(x, y, z)
    }

    /// A spin about z.
    pub fn about_z(rate: f32) -> Vec3 {
        Vec3::Z * rate
    }

    /// The part of a spin that is about z.
    pub fn z_of(spin: Vec3) -> f32 {
        spin.z
    }

    /// The rotation about z.
    pub fn turn(radians: f32) -> Quat {
        Quat::from_rotation_z(radians)
    }

    /// A sphere.
    pub fn ball(radius: f32) -> Collider {
        Collider::sphere(radius)
    }

    /// A box with these full extents.
    pub fn slab(width: f32, height: f32, depth: f32) -> Collider {
        Collider::cuboid(Vec3::new(width, height, depth))
    }

    /// The hull round some points.
    pub fn convex(points: &[Vec3]) -> Collider {
        Collider::hull(points).unwrap()
    }

    /// A height field with these heights along x, centred and `width` across each way.
    pub fn landscape(heights: &[f32], width: f32) -> Collider {
        Collider::height_field(&heights.repeat(3), heights.len(), 3, Vec2::splat(width)).unwrap()
    }

    in_either_dimension!();
}

/// Makes the Rust samples of each page doctests.
macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme: "README.md",
    bodies: "docs/bodies.md",
    characters: "docs/characters.md",
    contacts: "docs/contacts.md",
    determinism: "docs/determinism.md",
    first_game: "docs/first-game.md",
    frame: "docs/frame.md",
    jobs: "docs/jobs.md",
    joints: "docs/joints.md",
    layers: "docs/layers.md",
    level_of_detail: "docs/level-of-detail.md",
    levels: "docs/levels.md",
    queries: "docs/queries.md",
    ragdolls: "docs/ragdolls.md",
    recipes: "docs/recipes.md",
    scenes: "docs/scenes.md",
    settings: "docs/settings.md",
    vehicles: "docs/vehicles.md",
    water: "docs/water.md",
    your_game: "docs/your-game.md",
}
