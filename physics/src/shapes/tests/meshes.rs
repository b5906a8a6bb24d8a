//! Meshes, height fields and chains.

use glam::{Vec2, Vec3};

use super::brute;
use super::samples::Samples;
use super::*;
use crate::math::{D2, D3};
use crate::shapes::{HeightField, Mesh, MeshData, ShapeError, Start, cast, raycast, separation};

in_both_dimensions!(
    the_nearest_piece_is_that_of_brute_force,
    nothing_catches_on_the_inner_edges_of_a_floor,
    a_box_on_many_pieces_has_one_manifold_at_its_corners,
    nothing_catches_on_a_curved_floor,
    nothing_catches_on_the_brink_of_a_drop,
    a_wall_stops_a_box_that_has_sunk_into_the_floor,
    rough_ground_always_reports_its_deepest_contact,
    a_thin_post_sunk_astride_an_edge_is_pushed_up,
    a_box_squeezed_under_a_ceiling_is_pushed_from_both_sides,
    no_ray_slips_between_pieces,
);

/// In 2D the third index of each facet is left out.
pub fn mesh<D: Dim>(vertices: Vec<D::Vector>, facets: impl Iterator<Item = [u32; 3]>) -> Mesh<D> {
    let facet = |indices: [u32; 3]| {
        let mut facet = D::Piece::default();
        facet.as_mut().copy_from_slice(&indices[..D::AXES]);
        facet
    };
    Mesh::new(vertices, facets.map(facet).collect()).unwrap()
}

/// A square of ground, made of loose facets that have to be joined by their coordinates.
pub fn grid<D: Dim>(cells: u32, width: f32, height: impl Fn([f32; 2]) -> f32) -> Shape<D> {
    let mut vertices = vec![];
    for cell in 0..cells.pow(D::AXES as u32 - 1) {
        let corners = [[0, 0], [1, 0], [0, 1], [1, 1], [1, 0], [0, 1]];
        vertices.extend(corners[..3 * (D::AXES - 1)].iter().map(|[x, z]| {
            let [x, z] = [cell % cells + x, cell / cells + z]
                .map(|i| (i as f32 / cells as f32 - 0.5) * width);
            vector::<D>([x, height([x, z]), z])
        }));
    }
    let facets = (0..vertices.len() as u32 / 3).map(|facet| [0, 1, 2].map(|k| 3 * facet + k));
    Shape::Mesh(mesh(vertices, facets).into())
}

/// A line of points in x and y, drawn out along z in 3D.
fn profile<D: Dim>(points: &[[f32; 2]]) -> Shape<D> {
    let vertices = points.iter().flat_map(|&[x, y]| [-3.0, 3.0].map(|z| vector::<D>([x, y, z])));
    let strips = (0..points.len() as u32 - 1).map(|strip| 2 * strip);
    let facets = strips
        .flat_map(|i| [[i, i + 2, i + 1], [i + 1, i + 3, i + 2]].into_iter().take(D::AXES - 1));
    Shape::Mesh(mesh(vertices.collect(), facets).into())
}

/// The pose lifted or lowered until the shape's lowest point is at `height`.
fn standing<D: Dim>(shape: &Shape<D>, pose: Pose<D>, height: f32) -> Placed<'_, D> {
    placed(shape, pose.shifted(D::Vector::unit(1) * (height - shape.aabb(&pose).low.axis(1))))
}

fn the_nearest_piece_is_that_of_brute_force<D: Dim>() {
    let mut samples = Samples::new(30);
    for _ in 0..400 {
        let shapes = [samples.any_convex::<D>(), Shape::Mesh(samples.soup(12).into())];
        let (a, b) = (placed(&shapes[0], samples.pose(4.0)), placed(&shapes[1], samples.pose(1.0)));
        let (found, distance) = (separation(a, b, f32::MAX).unwrap(), brute::distance(a, b));
        assert_near!(found.distance, distance, 2e-5, "{a:?} {b:?}");
        assert_near!(brute::height(found.point, b), 0.0, 1e-3);
        let deepest = manifolds(a, b, 0.5).iter().map(Manifold::deepest).fold(0.5, f32::min);
        assert_near!(deepest, distance.min(0.5), SLOP, "{a:?} {b:?}");
    }
}

fn nothing_catches_on_the_inner_edges_of_a_floor<D: Dim>() {
    let (mut samples, up) = (Samples::new(31), D::Vector::unit(1));
    for floor in [grid::<D>(8, 12.0, |_| 0.0), grid(48, 12.0, |_| 0.0)] {
        for _ in 0..1500 {
            let (shape, gap) =
                (samples.any_convex::<D>(), [0.0, -0.005, 0.01, -0.03][samples.below(4)]);
            let (a, b) = (standing(&shape, samples.pose(2.0), gap), at(&floor, [0.0; 3]));
            if shape.inner_radius() < 0.05 {
                continue;
            }
            let found = manifolds(a, b, [0.02, 0.4][samples.below(2)]);
            assert_eq!(found.len(), 1, "{a:?} {found:?}");
            assert_near!(found[0].normal, -up, 2e-3, "{a:?}");
            let nearest = separation(a, b, 1.0).unwrap().distance;
            assert!((gap - SLOP..nearest + SLOP).contains(&found[0].deepest()), "{a:?} {found:?}");
            let along = vector::<D>([1.5, 0.0, samples.0.between(-1.0, 1.0)]);
            for start in [Start::HitIfApproaching, Start::Ignore] {
                assert_eq!(cast(a, along, b, 0.0, start), None, "{a:?} {along:?}");
            }
            let hit = cast(a, along - up * 0.1, b, 0.0, Start::HitIfApproaching).unwrap();
            assert_near!(hit.normal, up, 2e-3, "{a:?} {along:?}");
        }
    }
}

fn a_box_on_many_pieces_has_one_manifold_at_its_corners<D: Dim>() {
    let (floor, cube) = (grid::<D>(20, 4.0, |_| 0.0), cuboid::<D>([0.5; 3]));
    let mut keys = vec![];
    for step in 0..200 {
        let centre = [step as f32 * 0.007 - 0.7, 0.498, step as f32 * 0.003];
        collide(at(&cube, centre), at(&floor, [0.0; 3]), 0.02, SLOP, |key, manifold| {
            keys.push(key);
            assert_eq!(manifold.len, 2 * (D::AXES - 1));
            for point in manifold.points() {
                let arm = point.position - vector::<D>(centre);
                assert_near!(arm.map(f32::abs), D::Vector::splat(0.5), SLOP, "step {step}");
            }
        });
    }
    assert_eq!(keys, [keys[0]; 200]);
}

fn nothing_catches_on_a_curved_floor<D: Dim>() {
    let mut samples = Samples::new(32);
    for bend in [0.02, -0.02] {
        let floor = grid::<D>(16, 8.0, |[x, z]| bend * (x * x + z * z * (D::AXES - 2) as f32));
        for _ in 0..1000 {
            let shape = samples.any_convex::<D>();
            let (a, b) = (standing(&shape, samples.pose(1.5), 1.0), at(&floor, [0.0; 3]));
            let drop = D::Vector::unit(1) * -2.0;
            let landed = cast(a, drop, b, 0.0, Start::Hit).unwrap().fraction;
            let a = placed(&shape, a.pose.shifted(drop * (landed + 0.002)));
            let found = manifolds(a, b, 0.05);
            assert!(found.iter().any(|manifold| manifold.deepest() < -0.001), "{a:?} {found:?}");
            // The ground is nowhere steeper than 0.16.
            assert!(
                found.iter().all(|manifold| manifold.normal.axis(1) < -0.98),
                "{a:?} {found:?}"
            );
        }
    }
}

fn nothing_catches_on_the_brink_of_a_drop<D: Dim>() {
    let shapes = [cuboid::<D>([0.5; 3]), cuboid([2.0, 0.1, 0.5]), Shape::Ball { radius: 0.5 }];
    for foot in [[3.0, -0.5], [1.0, -2.0], [0.0, -2.0], [-1.0, -2.0]] {
        let table = profile::<D>(&[[-9.0, 0.0], [0.0, 0.0], foot]);
        for (shape, step) in
            shapes.iter().flat_map(|shape| (0..1250).map(move |step| (shape, step)))
        {
            let a =
                standing(shape, Pose::at(D::Vector::unit(0) * (step as f32 * 0.002 - 2.5)), -0.004);
            let b = at(&table, [0.0; 3]);
            for manifold in manifolds(a, b, 0.1) {
                assert!(
                    manifold.normal.axis(0) < 1e-3 && manifold.normal.axis(1) < 0.0,
                    "{a:?} {foot:?} {manifold:?}"
                );
            }
            assert_eq!(
                cast(a, D::Vector::unit(0), b, 0.0, Start::HitIfApproaching),
                None,
                "{a:?} {foot:?}"
            );
        }
    }
}

fn a_wall_stops_a_box_that_has_sunk_into_the_floor<D: Dim>() {
    let (room, cube) =
        (profile::<D>(&[[-9.0, 0.0], [0.0, 0.0], [0.0, 2.0]]), cuboid::<D>([0.5; 3]));
    let (b, right) = (at(&room, [0.0; 3]), D::Vector::unit(0));
    let found = manifolds(at(&cube, [-0.498, 0.496, 0.0]), b, 0.02);
    assert_eq!(found.len(), 2);
    for (normal, depth) in [(right, -0.002), (-D::Vector::unit(1), -0.004)] {
        let manifold = found.iter().find(|manifold| manifold.normal.dot(normal) > 0.9999).unwrap();
        assert_eq!(manifold.len, 2 * (D::AXES - 1));
        assert_near!(manifold.deepest(), depth, 1e-5);
    }
    let hit =
        cast(at(&cube, [-1.5, 0.496, 0.0]), right * 2.0, b, 0.0, Start::HitIfApproaching).unwrap();
    assert_near!(hit.fraction, 0.5, 1e-5);
    assert_near!(hit.normal, -right, 1e-5);
}

fn rough_ground_always_reports_its_deepest_contact<D: Dim>() {
    let mut samples = Samples::new(33);
    let bumps =
        |[x, z]: [f32; 2]| Samples::new((x * 64.0 + z * 4096.0 + 1e5) as u64).0.between(-0.4, 0.4);
    let ground = grid::<D>(16, 8.0, bumps);
    for _ in 0..4000 {
        let (shape, gap) = (samples.any_convex::<D>(), [0.0, -0.004, 0.01][samples.below(3)]);
        let (a, b) = (standing(&shape, samples.pose(2.0), 1.0), at(&ground, [0.0; 3]));
        let drop = D::Vector::unit(1) * -3.0;
        let landed = cast(a, drop, b, 0.0, Start::Hit).unwrap().fraction;
        let a = placed(&shape, a.pose.shifted(drop * (landed - gap / 3.0)));
        let found = manifolds(a, b, 0.05);
        let deepest = found.iter().map(Manifold::deepest).fold(1.0, f32::min);
        // An overlap with an inner edge is measured along the face, which is the longer way out.
        let nearest = separation(a, b, 1.0).unwrap().distance;
        assert!(
            (nearest - 2.0 * SLOP..nearest + SLOP).contains(&deepest),
            "{deepest} {nearest} {a:?}"
        );
    }
}

fn a_thin_post_sunk_astride_an_edge_is_pushed_up<D: Dim>() {
    let (floor, post) =
        (profile::<D>(&[[-2.0, 0.0], [0.0, 0.0], [2.0, 0.0]]), cuboid([0.01, 0.5, 0.01]));
    let found = manifolds(at(&post, [0.0, 0.4, 0.0]), at(&floor, [0.0; 3]), 0.02);
    assert_eq!(found.len(), 1);
    assert_near!(found[0].normal, -D::Vector::unit(1), 1e-6);
    assert_near!(found[0].deepest(), -0.1, 1e-6);
}

fn a_box_squeezed_under_a_ceiling_is_pushed_from_both_sides<D: Dim>() {
    let slot = profile::<D>(&[
        [-4.0, 0.0],
        [0.0, 0.0],
        [4.0, 0.0],
        [4.0, 0.96],
        [0.0, 0.96],
        [-4.0, 0.96],
    ]);
    for step in 0..200 {
        let centre = [step as f32 * 0.001 - 0.6, 0.48, 0.3];
        let found = manifolds(at(&cuboid([0.5; 3]), centre), at(&slot, [0.0; 3]), 0.02);
        assert_eq!(found.len(), 2);
        assert_near!(found[0].normal + found[1].normal, D::Vector::ZERO, 1e-6);
        found.iter().for_each(|manifold| assert_near!(manifold.deepest(), -0.02, 1e-5));
    }
}

fn no_ray_slips_between_pieces<D: Dim>() {
    let mut samples = Samples::new(34);
    let ground = grid::<D>(16, 8.0, |[x, z]| 0.01 * x * x + 0.03 * z * (D::AXES - 2) as f32);
    let Shape::Mesh(mesh) = &ground else { unreachable!() };
    for _ in 0..5000 {
        let [from, to, _] = corners(mesh, samples.below(mesh.indexed().1.len()) as u32);
        let aim = from + (to - from) * [0.0, 0.5, 0.3][samples.below(3)];
        let side = [3.0, -3.0][samples.below(2)];
        let back = D::Vector::unit(1) * side + samples.pose::<D>(0.6).position;
        if aim.numbers().all(|x| x.abs() < 3.9) {
            let hit =
                raycast(aim + back, back * -2.0, at(&ground, [0.0; 3]), Start::Ignore).unwrap();
            assert_near!(hit.point, aim, 1e-5);
            assert!(hit.normal.axis(1) * side > 0.0);
        }
    }
}

#[test]
fn degenerate_pieces_are_counted_and_bad_ones_are_errors() {
    let vertices = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::X * 2.0];
    let mesh =
        Mesh::<D3>::new(vertices.to_vec(), [[0, 1, 1], [0, 1, 2], [0, 1, 3]].to_vec()).unwrap();
    assert_eq!((mesh.indexed().1, mesh.skipped()), (&[[0, 1, 2]][..], 2));
    let out_of_range = ShapeError::Index { piece: 1, index: 4, vertices: 4 };
    assert_eq!(
        Mesh::<D3>::new(vertices.to_vec(), [[0, 1, 2], [0, 4, 2]].to_vec()),
        Err(out_of_range)
    );
    assert_eq!(
        Mesh::<D3>::new(vertices.to_vec(), [[0, 1, 3]].to_vec()),
        Err(ShapeError::Empty { skipped: 1 })
    );

    let points = [Vec2::ZERO, Vec2::X, Vec2::X, Vec2::Y];
    let (open, closed) =
        (Mesh::<D2>::chain(&points, false).unwrap(), Mesh::<D2>::chain(&points, true).unwrap());
    assert_eq!((open.indexed().1.len(), closed.indexed().1.len(), closed.skipped()), (2, 3, 1));
    assert_eq!(
        Mesh::<D2>::chain(&[], false),
        Err(ShapeError::TooFewPoints { found: 0, needed: 2 })
    );
}

#[test]
fn a_height_field_runs_along_x_and_then_z() {
    let (heights, size) = ([0.0, 1.0, 2.0, 10.0, 11.0, 12.0], Vec2::new(4.0, 6.0));
    let field = |rows| HeightField::new::<D3>(&heights, [3, rows], size.into());
    let short = field(3).unwrap_err();
    let field = Shape::<D3>::Mesh(Mesh::of(MeshData::HeightField(field(2).unwrap())).into());
    let hit =
        raycast(Vec3::new(1.0, 20.0, -1.5), Vec3::Y * -30.0, at(&field, [0.0; 3]), Start::Hit);
    assert_near!(hit.unwrap().point.y, 1.5 + 2.5, 1e-5);
    assert_eq!(short, ShapeError::Grid { heights: 6, columns: 3, rows: 3 });
}

/// The corners of a facet. In 2D the last repeats the second.
pub fn corners<D: Dim>(mesh: &Mesh<D>, facet: u32) -> [D::Vector; 3] {
    let (vertices, facets) = mesh.indexed();
    [0, 1, D::AXES - 1].map(|corner| vertices[facets[facet as usize].as_ref()[corner] as usize])
}
