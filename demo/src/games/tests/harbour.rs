//! The harbour, played by a script that has only the player's keys and eyes.

use scree_physics::D3;
use scree_physics::d3::prelude::*;

use super::running::RunningSample;
use crate::games::game::Controls;
use crate::games::harbour::Score;

fn player(play: &RunningSample) -> Vec3 {
    play.positions::<D3>("player")[0]
}

fn ground(play: &RunningSample) -> Option<Entity> {
    let character = play.world.get::<&Character>(play.named("player")[0]).unwrap();
    character.ground().map(|ground| ground.entity)
}

fn hold(play: &mut RunningSample, walk: Vec3, jump: bool, ticks: u32) {
    *play.schedule.resource_mut::<Controls>() = Controls { walk, jump, ..Controls::default() };
    play.run(ticks);
}

/// Heads for a place until it stands there, which must be within ten seconds.
#[track_caller]
fn go_to(play: &mut RunningSample, x: f32, z: f32) {
    for _ in 0..600 {
        let way = (Vec3::new(x, 0.0, z) - player(play)).with_y(0.0);
        if way.length() < 0.1 && ground(play).is_some() {
            return;
        }
        hold(play, if way.length() < 0.1 { Vec3::ZERO } else { way.normalize() }, false, 1);
    }
    panic!("the player is stuck at {}", player(play));
}

#[test]
fn the_harbour_is_played_to_its_end() {
    let mut play = RunningSample::new::<D3>("harbour");
    for (z, left) in [(-3.0, 2), (0.0, 1), (3.0, 0)] {
        let here = player(&play);
        go_to(&mut play, 2.5, here.z);
        go_to(&mut play, 2.5, z);
        go_to(&mut play, 5.6, z);
        hold(&mut play, Vec3::ZERO, false, 90);
        assert_eq!(play.schedule.resource::<Score>().crates, left);
    }
    // A fall of 2.6 m.
    assert!(play.schedule.resource::<Score>().hardest > 9.0);

    go_to(&mut play, 13.5, 4.0);
    hold(&mut play, Vec3::X, false, 20);
    hold(&mut play, Vec3::ZERO, false, 60);
    assert_eq!(play.schedule.resource::<Score>().swims, 1);

    go_to(&mut play, 13.8, 0.0);
    let mut rafts = play.named("raft");
    let place = |play: &RunningSample, raft| play.world.get::<&Transform>(raft).unwrap().position;
    rafts.sort_by(|&a, &b| place(&play, a).x.total_cmp(&place(&play, b).x));
    for raft in rafts {
        let empty = place(&play, raft);
        hold(&mut play, Vec3::X, true, 1);
        go_to(&mut play, empty.x, empty.z);
        hold(&mut play, Vec3::ZERO, false, 240);
        assert_eq!(ground(&play), Some(raft));
        // 80 kg displace 14 mm of water under 2.4 m × 2.4 m.
        assert!((empty.y - place(&play, raft).y - 0.0139).abs() < 0.002, "{}", place(&play, raft));
        go_to(&mut play, empty.x + 1.0, empty.z);
    }
    hold(&mut play, Vec3::X, true, 1);
    go_to(&mut play, 31.0, 0.0);
    let score = play.schedule.resource::<Score>();
    assert!(score.won && score.swims == 1);
}
