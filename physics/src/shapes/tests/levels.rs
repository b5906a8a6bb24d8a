//! Height fields, grids and scaled meshes answer as the plain list of their facets does.

use super::samples::Samples;
use super::*;
use crate::shapes::{HeightField, Mesh, MeshData, Start, cast, raycast, separation};
use crate::snapshot::Encode;

in_both_dimensions!(
    a_level_answers_as_the_list_of_its_facets,
    an_edited_level_is_the_one_built_afresh_and_tells_where_it_changed,
    a_shape_inside_a_grid_is_sent_out_the_shortest_way,
);

fn level<D: Dim>(samples: &mut Samples) -> Mesh<D> {
    let counts = [0, 1, 2].map(|axis| if axis < D::AXES { 2 + samples.below(11) } else { 1 });
    let mesh = match samples.below(D::AXES) {
        0 => samples.soup(20),
        1 => {
            let cells: Vec<_> = (0..counts.iter().product())
                .map(|_| samples.below(9).saturating_sub(6) as u8)
                .collect();
            Mesh::grid(&[&[1], &cells[1..]].concat(), counts, D::Vector::splat(0.5)).unwrap()
        }
        _ => {
            let heights: Vec<_> =
                (0..counts[0] * counts[1]).map(|_| samples.0.between(-0.5, 0.5)).collect();
            let mut mesh = Mesh::of(MeshData::HeightField(
                HeightField::new::<D>(&heights, [counts[0], counts[1]], [6.0, 5.0]).unwrap(),
            ));
            (1..mesh.element_count()).step_by(7).for_each(|cell| mesh.set_hole(cell, true));
            mesh
        }
    };
    mesh.scaled(D::Vector::from_fn(|_| [1.0, 1.0, -1.0, 0.7, -1.6][samples.below(5)])).unwrap()
}

fn a_level_answers_as_the_list_of_its_facets<D: Dim>() {
    let (mut samples, mut hits) = (Samples::new(80), 0);
    for _ in 0..60 {
        let mesh = level::<D>(&mut samples);
        let list = Mesh::new(mesh.indexed().0.to_vec(), mesh.indexed().1.to_vec()).unwrap();
        let shapes = [mesh.clone(), list].map(|mesh| Shape::Mesh(mesh.into()));
        let levels = shapes.each_ref().map(|shape| at(shape, [0.0; 3]));
        for _ in 0..40 {
            let shape = samples.any_convex::<D>().scaled(D::Vector::splat(0.3)).unwrap();
            let position =
                mesh.bounds().centre() + mesh.bounds().half_size().times(samples.vector(1.3));
            let a = placed(
                &shape,
                Pose { position, rotation: D::rotation_from_turn(samples.vector(3.0)) },
            );
            if [position, a.pose.point(shape.centroid())]
                .iter()
                .any(|&point| mesh.element_holding(point).is_some())
            {
                continue;
            }
            let travel = samples.vector::<D::Vector>(6.0);
            let [found, expected] = levels.map(|b| {
                let nearest = separation(a, b, f32::MAX).unwrap().distance;
                let deepest =
                    manifolds(a, b, 0.3).iter().map(Manifold::deepest).fold(0.3, f32::min);
                let [ray, cast] =
                    [raycast(position, travel, b, Start::Hit), cast(a, travel, b, 0.0, Start::Hit)];
                [
                    nearest,
                    if nearest > 0.0 { deepest } else { 0.0 },
                    ray.map_or(2.0, |hit| hit.fraction),
                    cast.map_or(2.0, |hit| hit.fraction),
                ]
            });
            for (nth, tolerance) in [1e-5, SLOP, 1e-5, 1e-4].into_iter().enumerate() {
                assert_near!(found[nth], expected[nth], tolerance, "answer {nth}: {a:?} {mesh:?}");
            }
            if let Some(hit) = raycast(position, travel, levels[0], Start::Hit) {
                hits += 1;
                assert_eq!(mesh.element_near(hit.point - hit.normal * 1e-5), Some(hit.element));
            }
        }
    }
    assert!(hits > 200, "{hits}");
}

fn an_edited_level_is_the_one_built_afresh_and_tells_where_it_changed<D: Dim>() {
    let mut samples = Samples::new(81);
    for _ in 0..100 {
        let old = level::<D>(&mut samples);
        let (mut new, element) = (old.clone(), samples.below(old.element_count()));
        new.set_material(element, u8::from(old.material(element as u32) == 0));
        new.set_height(element, samples.0.between(-3.0, 3.0)).unwrap();
        let mut bytes = Vec::new();
        new.encode(&mut bytes).unwrap();
        let afresh = Mesh::<D>::decode(&mut &bytes[..]).unwrap();
        assert!(new == afresh && new != old && new.digest() != old.digest());
        assert_eq!(
            (new.digest(), new.bounds(), new.indexed()),
            (afresh.digest(), afresh.bounds(), afresh.indexed())
        );

        let mut changes = Vec::new();
        new.changes_since(&old, |aabb| changes.push(aabb.grown(1e-5)));
        assert!((1..=2).contains(&changes.len()));
        let facets = |mesh: &Mesh<D>| {
            (0..mesh.indexed().1.len() as u32)
                .map(|facet| super::meshes::corners(mesh, facet))
                .collect::<Vec<_>>()
        };
        for [one, other] in [[facets(&old), facets(&new)], [facets(&new), facets(&old)]] {
            for &corner in one.iter().filter(|facet| !other.contains(facet)).flatten() {
                assert!(
                    changes.iter().any(|aabb| aabb.meets(&crate::math::Aabb::of_ball(corner, 0.0)))
                );
            }
        }
    }
}

fn a_shape_inside_a_grid_is_sent_out_the_shortest_way<D: Dim>() {
    let counts = [9, 9, if D::AXES == 3 { 9 } else { 1 }];
    let block = Shape::Mesh(
        Mesh::<D>::grid(&vec![1; counts.iter().product()], counts, D::Vector::splat(1.0))
            .unwrap()
            .into(),
    );
    let (ball, block) = (Shape::Ball { radius: 0.25 }, at(&block, [0.0; 3]));
    let inside = at(&ball, [2.5, 4.5, 4.5]);
    let manifold = manifolds(inside, block, 0.02)[0];
    assert_eq!((manifold.normal, manifold.deepest()), (D::Vector::unit(0), -2.75));
    assert_eq!(separation(inside, block, 0.0).unwrap().distance, -2.75);
    let travel = D::Vector::unit(0) * 20.0;
    for (start, expected) in [(Start::Hit, Some(0.0)), (Start::Ignore, None)] {
        assert_eq!(
            raycast(inside.pose.position, travel, block, start).map(|hit| hit.fraction),
            expected
        );
        assert_eq!(cast(inside, travel, block, 0.0, start).map(|hit| hit.fraction), expected);
    }
}
