use scree_physics::ShapeError;

use super::both::sliding::assert_crosses;
use super::*;

const SQUARE: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::new(1.0, 0.0, 1.0)];

#[test]
fn a_ball_and_a_box_cross_a_flat_mesh_of_a_hundred_thousand_triangles() {
    // 250 by 200 cells, each corner moved a little so that the edges run every way.
    let mut random = Random::new(5);
    let mut place = |step: u32, cells: u32| {
        0.2 * (step as f32 - 0.5 * cells as f32) + random.between(-0.05, 0.05)
    };
    let vertex = |at: u32| Vec3::new(place(at % 251, 250), 0.0, place(at / 251, 200));
    let vertices: Vec<_> = (0..251 * 201).map(vertex).collect();
    let cells = (0..251 * 200).filter(|at| at % 251 != 250);
    let triangles: Vec<_> =
        cells.flat_map(|at| [[at, at + 251, at + 1], [at + 1, at + 251, at + 252]]).collect();
    let floor = [Collider::mesh(&vertices, &triangles).unwrap()];
    assert_eq!((triangles.len(), floor[0].skipped()), (100_000, 0));
    for shape in [ball(0.45), cube(0.9)] {
        for way in [Vec3::X, Vec3::new(-0.8, 0.0, 0.6)] {
            assert_crosses(&floor, &shape, way);
        }
    }
}

#[test]
fn degenerate_triangles_are_skipped_and_counted() {
    let vertices = [&SQUARE[..], &[Vec3::X, Vec3::X * 0.25]].concat();
    // One index twice, one place twice, and three places on a line.
    let triangles = [[0, 0, 1], [0, 1, 2], [1, 4, 3], [1, 2, 3], [0, 5, 1]];
    let mesh = Collider::mesh(&vertices, &triangles).unwrap();
    assert_eq!(mesh.skipped(), 3);

    let mut game = Game::new("");
    game.spawn((mesh,));
    let body = game.dynamic(Transform::at(0.5, 1.0, 0.5), cube(0.9));
    game.ticks(60);
    assert_near(game.position(body).y, 0.45, 0.01);
    assert_eq!(Collider::mesh(&vertices, &triangles[..1]), Err(ShapeError::Empty { skipped: 1 }));
}

#[test]
fn an_index_out_of_range_is_an_error_that_names_it() {
    let error = Collider::mesh(&SQUARE, &[[0, 1, 2], [1, 4, 3]]).unwrap_err();
    assert_eq!(error, ShapeError::Index { piece: 1, index: 4, vertices: 4 });
}

#[test]
fn a_vertex_that_is_no_number_or_a_grid_that_is_not_filled_is_an_error() {
    let error = Collider::mesh(&[Vec3::ZERO, Vec3::NAN, Vec3::Z], &[[0, 1, 2]]).unwrap_err();
    assert!(matches!(error, ShapeError::Point { index: 1, .. }));
    let error = Collider::height_field(&[0.0, 0.0, f32::INFINITY, 0.0], 2, 2, Vec2::ONE);
    assert!(matches!(error, Err(ShapeError::Point { index: 2, .. })));
    for (columns, rows) in [(2, 2), (6, 1), (usize::MAX, 2)] {
        let error = Collider::height_field(&[0.0; 6], columns, rows, Vec2::ONE).unwrap_err();
        assert_eq!(error, ShapeError::Grid { heights: 6, columns, rows });
    }
}
