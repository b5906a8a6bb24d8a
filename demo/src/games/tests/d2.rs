//! The 2D samples that play themselves.

use scree_physics::D2;
use scree_physics::d2::prelude::*;

use super::running::RunningSample;
use crate::games::joints::{MILL_SPEED, ROPE_LENGTH, STIFFNESS};
use crate::games::pachinko::Score;
use crate::games::zones::Wind;

#[test]
fn pachinko_pays_for_each_ball_that_ends_in_the_middle_slot() {
    let mut play = RunningSample::new::<D2>("pachinko");
    play.run(1500);
    let balls = play.positions::<D2>("ball");
    let winners = balls.iter().filter(|ball| ball.x.abs() < 1.0 && ball.y < 4.9).count();
    assert!(winners > 0 && winners < balls.len() / 2, "{winners}");
    assert_eq!(play.schedule.resource::<Score>().0, 100 * winners as u32);
}

#[test]
fn zones_carry_balls_up_the_shaft_and_without_wind_none_rises() {
    let most_at_the_top = |has_wind: bool| {
        let mut play = RunningSample::new::<D2>("zones");
        for zone in play.named("zone").into_iter().filter(|_| !has_wind) {
            play.world.remove_one::<Wind>(zone).unwrap();
        }
        let at_the_top = |_| {
            play.run(30);
            play.positions::<D2>("ball").iter().filter(|ball| ball.y > 20.0).count()
        };
        (0..14).map(at_the_top).max().unwrap()
    };
    assert!(most_at_the_top(true) > 50);
    assert_eq!(most_at_the_top(false), 0);
}

#[test]
fn each_joint_of_the_playground_does_its_work() {
    let mut play = RunningSample::new::<D2>("joints");
    let at = |play: &RunningSample, name| play.positions::<D2>(name)[0];
    let mut broken = Vec::new();
    for _ in 0..600 {
        play.run(1);
        let events = play.schedule.events::<JointBroken>();
        broken.extend(events.iter().map(|event| (event.joint().kind(), at(&play, "ball"))));
        assert!(at(&play, "ball").distance(Vec2::new(7.5, 18.0)) < ROPE_LENGTH + 0.05);
    }
    let [(JointKind::Fixed, ball)] = broken[..] else { panic!("{broken:?}") };
    assert!((ball.x - 7.5).abs() < 1.5, "the weld broke with the ball at {ball}");

    assert!(play.positions::<D2>("crate").iter().all(|it| it.y > 12.0), "the bridge holds");
    let spin = play.world.get::<&Velocity>(play.named("wheel")[0]).unwrap().angular;
    assert!((spin - MILL_SPEED).abs() < 0.02, "{spin}");
    // Hooke's law, for the pan, the weight, and any grain that the mill has thrown onto them.
    let is_aboard = |grain: &&Vec2| (grain.x - 1.0).abs() < 2.0 && grain.y > 3.0;
    let grains = play.positions::<D2>("grain").iter().filter(is_aboard).count() as f32;
    let sag = (1.0 + 4.0 + grains * std::f32::consts::PI * 0.04) * 9.81 / STIFFNESS;
    assert!(at(&play, "pan").distance(Vec2::new(1.0, 5.0 - sag)) < 0.05, "{}", at(&play, "pan"));
}
