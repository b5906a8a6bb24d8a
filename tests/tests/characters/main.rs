//! The character controller.

#![allow(clippy::duplicate_mod, reason = "`both` is compiled once for each dimension")]

mod corners;

#[path = "."]
mod d2 {
    use scree_tests::d2::*;
    mod both;

    /// Ground through these points of x and y.
    fn sheet(outline: &[[f32; 2]]) -> Collider {
        let points: Vec<_> = outline.iter().map(|&[x, y]| xy(x, y)).collect();
        Collider::chain(&points, false).unwrap()
    }

    /// Ground with these heights a metre apart along x, centred on the entity.
    fn terrain(heights: &[f32]) -> Collider {
        let start = (heights.len() - 1) as f32 / -2.0;
        sheet(&heights.iter().zip(0..).map(|(&y, x)| [start + x as f32, y]).collect::<Vec<_>>())
    }
}

#[path = "."]
mod d3 {
    use scree_tests::d3::*;
    mod both;

    /// Ground through these points of x and y, with a seam along z = 0.
    fn sheet(outline: &[[f32; 2]]) -> Collider {
        let across = |&[x, y]: &[f32; 2]| [-4.0, 0.0, 4.0].map(|z| xyz(x, y, z));
        let vertices: Vec<_> = outline.iter().flat_map(across).collect();
        let corners = (0..vertices.len() as u32 - 3).filter(|corner| corner % 3 != 2);
        let triangles: Vec<_> =
            corners.flat_map(|at| [[at, at + 1, at + 3], [at + 1, at + 4, at + 3]]).collect();
        Collider::mesh(&vertices, &triangles).unwrap()
    }

    /// Ground with these heights a metre apart along x, centred on the entity.
    fn terrain(heights: &[f32]) -> Collider {
        let size = Vec2::new((heights.len() - 1) as f32, 8.0);
        Collider::height_field(&heights.repeat(9), heights.len(), 9, size).unwrap()
    }
}
