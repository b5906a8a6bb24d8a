//! Pachinko: trigger events, and a game's own data in a scene file.

use std::collections::HashSet;

use scree_physics::d2::prelude::*;

use super::game::{Caption, Game};

pub const GAME: Game = Game {
    name: "pachinko",
    scene: include_str!(concat!(env!("SCREE_SCENES"), "/pachinko.toml")),
    spawn: |_| {},
    install: |schedule| {
        schedule.insert_resource(Score(0)).insert_resource(Caption("0 points".into())).add(score)
    },
};

pub struct Score(pub u32);

/// A ball that enters a sensor wins the `extra.points` of that sensor, once.
#[system]
fn score(
    mut entered: Events<TriggerEnter>,
    extras: Query<&Extra>,
    mut winners: Local<HashSet<Entity>>,
    mut score: ResMut<Score>,
    mut caption: ResMut<Caption>,
) -> Result<(), ConfigError> {
    let firsts = entered.read().filter(|event| winners.insert(event.other()));
    for extra in firsts.filter_map(|event| extras.get(event.sensor())) {
        score.0 += extra.read("points")?.unwrap_or(0);
        caption.0 = format!("{} points", score.0);
    }
    Ok(())
}
