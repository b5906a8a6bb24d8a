//! Pachinko: trigger events, and a game's own data in a scene file.

use std::collections::HashSet;

use scree_physics::d2::prelude::*;

use super::game::{Caption, Game};

pub const GAME: Game = Game {
    name: "pachinko",
    scene: include_str!(concat!(env!("SCREE_SCENES"), "/pachinko.toml")),
    spawn: |_| {},
    install,
};

#[derive(Clone)]
pub struct Score(pub u32);

/// The balls that have scored. A `Local` would not be rewound.
#[derive(Clone, Default)]
struct Winners(HashSet<Entity>);

fn install(schedule: ScheduleBuilder) -> ScheduleBuilder {
    let rollback =
        Rollback::new().with_unstored_resource::<Score>().with_unstored_resource::<Winners>();
    schedule
        .insert_resource(Score(0))
        .insert_resource(Winners::default())
        .insert_resource(Caption("0 points".into()))
        .insert_resource(rollback)
        .add(score)
}

/// A ball that enters a sensor wins the `extra.points` of that sensor, once.
#[system]
fn score(
    mut entered: Events<TriggerEnter>,
    extras: Query<&Extra>,
    mut winners: ResMut<Winners>,
    mut score: ResMut<Score>,
    mut caption: ResMut<Caption>,
) -> Result<(), ConfigError> {
    let firsts = entered.read().filter(|event| winners.0.insert(event.other()));
    for extra in firsts.filter_map(|event| extras.get(event.sensor())) {
        score.0 += extra.read("points")?.unwrap_or(0);
        caption.0 = format!("{} points", score.0);
    }
    Ok(())
}
