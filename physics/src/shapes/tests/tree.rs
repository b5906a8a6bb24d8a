//! The box tree against a look at every item.

use super::samples::Samples;
use super::*;
use crate::math::{Aabb, Isa, with_lanes};
use crate::shapes::BoxTree;

in_both_dimensions!(the_tree_finds_what_brute_force_does);

fn scatter<D: Dim>(samples: &mut Samples, style: usize, index: usize) -> Aabb<D> {
    let (centre, half) =
        (samples.vector::<D::Vector>(20.0), samples.vector::<D::Vector>(1.0).map(f32::abs));
    match style {
        0 => Aabb::around(centre, half),
        1 => Aabb::of_ball(D::Vector::ZERO, 1.0),
        2 => Aabb::around(centre, half * [0.02, 0.02, 0.02, 20.0][index % 4]),
        3 => Aabb::of_ball(centre.map(|x| (x / 4.0).round()), 0.5),
        // Ever further out, which makes the tree as deep as it can be.
        _ => Aabb::around(centre * 2.0_f32.powi(index as i32 % 120), half),
    }
}

/// When a moving box first meets another.
fn entry<D: Dim>(moving: &Aabb<D>, travel: D::Vector, other: &Aabb<D>) -> Option<f32> {
    let (mut enter, mut leave) = (0.0_f32, 1.0_f32);
    for axis in 0..D::AXES {
        let [low, high] =
            [other.low - moving.high, other.high - moving.low].map(|gap| gap.axis(axis));
        let pace = travel.axis(axis);
        if pace != 0.0 {
            enter = enter.max((low / pace).min(high / pace));
            leave = leave.min((low / pace).max(high / pace));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (enter <= leave).then_some(enter)
}

fn the_tree_finds_what_brute_force_does<D: Dim>() {
    let (mut samples, mut tree) = (Samples::new(40), BoxTree::<D>::default());
    for (style, count) in
        (0..5).flat_map(|style| [3000, 0, 1, 8, 9, 70, 300].map(|count| (style, count)))
    {
        let mut items: Vec<_> =
            (0..count).map(|i| (scatter::<D>(&mut samples, style, i), 7 * i as u32)).collect();
        tree.rebuild(&items);
        (2..count).step_by(5).for_each(|position| tree.remove(position));
        items.retain(|(_, number)| number / 7 % 5 != 2);

        for (query, isa) in (0..40).zip([Isa::Baseline, Isa::detect()].into_iter().cycle()) {
            let aabb = match query {
                0 => Aabb::of_ball(D::Vector::ZERO, f32::MAX),
                _ => Aabb::of_ball(samples.pose::<D>(8.0).position, [0.0, 0.5, 3.0][query % 3]),
            };
            let mut found = vec![];
            with_lanes!(isa, |lanes| tree.overlapping(lanes, &aabb, |number| found.push(number)));
            found.sort_unstable();
            let expected = items.iter().filter(|item| item.0.meets(&aabb)).map(|item| item.1);
            assert_eq!(found, expected.collect::<Vec<_>>());

            let travel =
                samples.vector::<D::Vector>(30.0).map(|x| if x.abs() < 8.0 { x * 0.0 } else { x });
            let (origin, half) = (aabb.centre(), aabb.half_size());
            let when = |number: u32| {
                let position = items.binary_search_by_key(&number, |item| item.1).unwrap();
                entry(&aabb, travel, &items[position].0)
            };
            let (mut all, mut first) = (vec![], 1.0_f32);
            with_lanes!(isa, |lanes| {
                tree.along(lanes, origin, travel, half, |number| {
                    all.extend(when(number).map(|_| number));
                    1.0
                });
                tree.along(lanes, origin, travel, half, |number| {
                    first = first.min(when(number).unwrap_or(1.0));
                    first
                });
            });
            all.sort_unstable();
            let expected = items.iter().map(|item| item.1).filter(|&number| when(number).is_some());
            assert_eq!(all, expected.collect::<Vec<_>>());
            assert_near!(
                first,
                all.iter().filter_map(|&number| when(number)).fold(1.0, f32::min),
                1e-6
            );
        }
    }
}
