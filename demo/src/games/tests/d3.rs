//! The 3D samples.

use scree_physics::D3;
use scree_physics::d3::prelude::*;

use super::running::RunningSample;
use crate::games::casts::{Beams, LAMP, REACH};
use crate::games::game::Controls;
use crate::games::ragdoll::{SHOW, WALK};

#[test]
fn the_crowd_lands_on_the_planet_and_detail_follows_the_camera() {
    let mut play = RunningSample::new::<D3>("planet");
    play.run(240);
    let balls = play.positions::<D3>("ball");
    for height in balls.iter().map(|ball| ball.length() - 20.0) {
        assert!((0.39..8.0).contains(&height), "a ball is {height} above the planet");
    }

    let mut near_from = |eye: Vec3| {
        for camera in play.world.query_mut::<&mut LodCamera>() {
            *camera = LodCamera::perspective(eye, -eye);
        }
        play.run(1);
        play.schedule.resource::<PhysicsStats>().bodies_by_tier[0]
    };
    // The whole planet is within the view from there, so range alone decides.
    for eye in [Vec3::new(0.0, 35.0, 50.0), Vec3::new(0.0, -55.0, 0.0)] {
        let within = |range| balls.iter().filter(|ball| ball.distance(eye) < range).count();
        let near = near_from(eye);
        assert!((within(45.0)..=within(46.0) + 1).contains(&near), "{near} from {eye}");
        assert!(near < balls.len() / 2);
    }
}

#[test]
fn poured_balls_run_down_each_slab_in_turn() {
    let mut play = RunningSample::new::<D3>("pour");
    // The low ends of the slabs. The only way down is round each.
    let ends = [Vec2::new(5.2, 17.7), Vec2::new(-5.2, 10.7), Vec2::new(5.2, 3.7)];
    let mut rounded = vec![0; play.named("ball").len()];
    for _ in 0..450 {
        play.run(4);
        for (ball, rounded) in play.positions::<D3>("ball").into_iter().zip(&mut rounded) {
            let Some(end) = ends.get(*rounded) else { continue };
            *rounded += usize::from(ball.x / end.x > 0.95 && ball.y < end.y + 1.0);
            assert!(ball.y > end.y - 1.5, "a ball fell through a slab, to {ball}");
        }
    }
    for (ball, &ends) in play.positions::<D3>("ball").into_iter().zip(&rounded) {
        assert!(ends >= 2, "the ball at {ball} has come round {ends} ends");
    }
    assert!(rounded.iter().filter(|&&ends| ends == 3).count() > rounded.len() / 2);
}

#[test]
fn lines_end_on_what_they_hit_and_push_it_away() {
    let mut play = RunningSample::new::<D3>("casts");
    let nearest_ball = |play: &RunningSample| {
        let balls = play.positions::<D3>("ball").into_iter();
        balls.map(|ball| ball.with_y(0.0).length()).fold(f32::MAX, f32::min)
    };
    let before = nearest_ball(&play);
    play.run(300);
    assert!(nearest_ball(&play) > before + 0.5, "{before} to {}", nearest_ball(&play));

    let (pillars, mut on_pillars) = (play.named("pillar"), 0);
    for hit in play.schedule.resource::<Beams>().0.iter().filter_map(|beam| beam.hit) {
        assert!(hit.distance <= REACH && (hit.point.distance(LAMP) - hit.distance).abs() < 1e-3);
        if pillars.contains(&hit.entity) {
            let axis = play.world.get::<&Transform>(hit.entity).unwrap().position;
            assert!(((hit.point - axis).with_y(0.0).length() - 0.6).abs() < 1e-3);
            on_pillars += 1;
        }
    }
    assert!(on_pillars > 10, "{on_pillars}");
}

#[test]
fn the_car_jumps_the_ramp_into_the_crates_and_stops_when_braked() {
    let mut play = RunningSample::new::<D3>("car");
    let crates = play.positions::<D3>("crate");
    play.schedule.resource_mut::<Controls>().jump = true;
    let mut highest = 0.0_f32;
    for _ in 0..340 {
        play.run(1);
        highest = highest.max(play.positions::<D3>("car")[0].y);
    }
    assert!(highest > 2.0, "{highest}");
    assert!(
        play.positions::<D3>("crate")
            .iter()
            .zip(crates)
            .any(|(now, then)| now.distance(then) > 1.0)
    );

    *play.schedule.resource_mut::<Controls>() = Controls { drop: true, ..Controls::default() };
    play.run(300);
    let car = play.named("car")[0];
    assert!(play.world.get::<&Vehicle>(car).unwrap().speed() < 0.5);
}

#[test]
fn the_ragdoll_walks_upright_and_then_falls() {
    let mut play = RunningSample::new::<D3>("ragdoll");
    let top = |play: &RunningSample| {
        play.positions::<D3>("bone").iter().map(|it| it.y).fold(0.0, f32::max)
    };
    play.run(WALK as u32 - 5);
    assert!(top(&play) > 2.7, "{}", top(&play));
    play.run((SHOW - WALK) as u32);
    assert!(top(&play) < 1.9, "{}", top(&play));
}
