//! The platformer, played by a script that has only the player's keys and eyes.

use scree_physics::D2;
use scree_physics::d2::prelude::*;

use super::running::RunningSample;
use crate::games::game::Controls;

const WAIT: Controls =
    Controls { run: 0.0, walk: scree_physics::glam::Vec3::ZERO, jump: false, drop: false };
const RIGHT: Controls = Controls { run: 1.0, ..WAIT };
const JUMP: Controls = Controls { jump: true, ..WAIT };
const LEAP: Controls = Controls { jump: true, ..RIGHT };
const DROP: Controls = Controls { drop: true, ..WAIT };

impl RunningSample {
    /// Holds the keys down until something is so, which must be within ten seconds.
    #[track_caller]
    fn hold(&mut self, keys: Controls, until: impl Fn(&Self) -> bool) {
        *self.schedule.resource_mut::<Controls>() = keys;
        for _ in 0..600 {
            self.run(1);
            if until(self) {
                return;
            }
        }
        panic!("the player is stuck at {}", self.player());
    }

    fn player(&self) -> Vec2 {
        self.positions::<D2>("player")[0]
    }

    fn ferry(&self) -> f32 {
        self.positions::<D2>("ferry")[0].x
    }

    fn stands_at(&self, height: f32) -> bool {
        let character = self.world.get::<&Character>(self.named("player")[0]).unwrap();
        character.ground().is_some_and(|ground| (ground.point.y - height).abs() < 0.05)
    }

    fn count(&self, name: &str) -> u32 {
        self.schedule.resource::<Session>().get(name).unwrap_or(0)
    }

    fn sensors(&self) -> usize {
        self.world.query::<&Collider>().iter().filter(|collider| collider.sensor()).count()
    }
}

#[test]
fn the_platformer_is_played_to_its_end_with_every_coin() {
    let mut play = RunningSample::new::<D2>("platformer");
    let sensors = play.sensors();
    play.hold(RIGHT, |play| play.player().x > 10.0);
    for ledge in [2.0, 4.0, 6.0] {
        play.hold(JUMP, |play| play.stands_at(ledge));
    }
    assert_eq!(play.count("coins"), 6);

    // Into the chasm, behind the ferry. The level starts anew, without the coins that are taken.
    play.hold(RIGHT, |play| play.player().x > 21.0);
    play.hold(WAIT, |play| play.ferry() > 31.0);
    play.hold(RIGHT, |play| play.count("deaths") == 1);
    play.hold(WAIT, |play| play.stands_at(6.0));
    assert!((play.player().x - 16.0).abs() < 0.01, "{} is not the checkpoint", play.player());
    assert_eq!((play.count("coins"), play.sensors()), (6, sensors - 6));

    play.hold(RIGHT, |play| play.player().x > 21.5);
    play.hold(WAIT, |play| play.ferry() < 23.8);
    play.hold(RIGHT, |play| play.player().x > play.ferry());
    play.hold(WAIT, |play| play.ferry() > 32.2);
    assert!((play.player().x - play.ferry()).abs() < 0.3, "the ferry carries the player");
    play.hold(RIGHT, |play| play.count("level") == 1);

    play.hold(WAIT, |play| play.stands_at(0.0));
    assert!(play.player().x.abs() < 0.01 && play.named("ferry").is_empty());
    play.hold(DROP, |play| play.player().y < 0.0);
    play.hold(WAIT, |play| play.stands_at(-2.2));
    play.hold(DROP, |play| play.stands_at(-9.0));
    play.hold(RIGHT, |play| play.count("deaths") == 2);
    play.hold(WAIT, |play| play.stands_at(-9.0));
    assert!((play.player().x - 6.0).abs() < 0.01, "{} is not the checkpoint", play.player());

    play.hold(RIGHT, |play| play.player().x > 10.3);
    play.hold(LEAP, |play| play.player().x > 12.0);
    play.hold(RIGHT, |play| play.schedule.resource::<Session>().flag("won"));
    assert!(play.positions::<D2>("crate")[0].x > 32.0, "the crate was pushed along");
    assert_eq!([play.count("coins"), play.count("deaths")], [15, 2]);
}
