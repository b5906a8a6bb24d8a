//! A platformer: a character, levels from scene files, and progress that outlives them.

use scree_physics::d2::prelude::*;
use serde::Deserialize;

use super::game::{Caption, Controls, Follow, Game, Tint};

pub const GAME: Game = Game { name: "platformer", scene: SCENE, spawn, install };

const SCENE: &str = r#"
# Two levels to play. The arrows run and jump, and down drops through a ledge.
dimension = 2
settings.time.tick_rate = 60
settings.world.gravity = [0, -25]
"#;

const LEVELS: [&str; 2] = [include_str!("levels/cliffs.toml"), include_str!("levels/cave.toml")];
/// Where the player enters each level.
const START: Vec2 = Vec2::new(0.0, 1.0);
/// In metres a second. A jump is 2.4 m high and 5.3 m long.
const RUN: f32 = 6.0;
const JUMP: f32 = 11.0;

/// A level's `extra.role`: what a sensor does to the player.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Role {
    Coin,
    Checkpoint,
    Death,
    Door,
}

/// A level's `extra.shuttle`: the x at which a platform turns back, on each side.
#[derive(Clone, Deserialize)]
struct Shuttle([f32; 2]);

/// The player belongs to no level, so no load removes it.
fn spawn(world: &mut World) {
    world.spawn((
        Name::new("player"),
        Transform::from_position(START),
        RigidBody::kinematic(),
        Collider::capsule(0.35, 1.4),
        Character::new(),
        Tint([248, 146, 78, 255]),
        Follow { half_height: 8.0 },
    ));
}

fn install(schedule: ScheduleBuilder) -> ScheduleBuilder {
    let mut loader = SceneLoader::default();
    loader.set_hook(furnish);
    loader.load_toml(LEVELS[0]);
    let rollback = Rollback::new()
        .with_unstored_component::<Role>()
        .with_unstored_component::<Shuttle>()
        .with_unstored_resource::<Session>();
    schedule
        .insert_resource(loader)
        .insert_resource(rollback)
        .insert_resource(Controls::default())
        .insert_resource(Caption::default())
        .add((control, turn_back, touch, write_caption))
}

/// Turns a level's `extra` data into components, and leaves out the coins that are taken.
fn furnish(entity: &mut SceneEntity) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    if let Some(shuttle) = entity.extra().read::<Shuttle>("shuttle")? {
        entity.insert(shuttle);
    }
    if let Some(role) = entity.extra().read::<Role>("role")? {
        entity.insert(role);
        entity.insert(Tint(match role {
            Role::Coin => [250, 214, 90, 255],
            Role::Checkpoint => [96, 220, 170, 80],
            Role::Death => [226, 76, 92, 150],
            Role::Door => [170, 130, 240, 130],
        }));
    }
    if entity.session().flag(&taken(entity.session(), entity.id())) {
        entity.leave_out();
    }
    Ok(())
}

#[system(group = FixedStep, before = PhysicsStepGroup)]
fn control(controls: Res<Controls>, mut players: Query<(&mut Character, &mut RigidBody)>) {
    for (character, body) in players.iter_mut() {
        character.set_desired_velocity(Vec2::X * controls.run * RUN);
        if controls.jump && character.is_grounded() {
            character.jump(JUMP);
        }
        body.set_ignore_one_way(controls.drop);
    }
}

#[system(group = FixedStep, before = PhysicsStepGroup)]
fn turn_back(mut platforms: Query<(&Shuttle, &Transform, &mut Velocity)>) {
    for (&Shuttle([left, right]), Transform { position, .. }, velocity) in platforms.iter_mut() {
        let end = if velocity.linear.x > 0.0 { right } else { left };
        if (position.x - end) * velocity.linear.x >= 0.0 {
            velocity.linear.x = -velocity.linear.x;
        }
    }
}

#[system]
fn touch(
    mut entered: Events<TriggerEnter>,
    sensors: Query<(&Role, &SceneId)>,
    mut players: Query<(&mut Character, &mut Transform)>,
    bodies: Bodies,
    mut session: ResMut<Session>,
    mut loader: ResMut<SceneLoader>,
    mut commands: Commands,
) {
    for event in entered.read() {
        let Some((role, &id)) = sensors.get(event.sensor()) else { continue };
        let Some((character, transform)) = players.get_mut(event.other()) else { continue };
        match role {
            Role::Coin => {
                let flag = taken(&session, id);
                session.set_flag(&flag, true);
                add_one(&mut session, "coins");
                commands.despawn(event.sensor());
            }
            Role::Checkpoint => {
                if let Some(flag) = bodies.get(event.sensor()) {
                    session.set("checkpoint", flag.position());
                }
            }
            Role::Death => add_one(&mut session, "deaths"),
            Role::Door if level(&session) + 1 == LEVELS.len() => session.set_flag("won", true),
            Role::Door => {
                add_one(&mut session, "level");
                session.remove("checkpoint");
            }
        }
        if matches!(role, Role::Death | Role::Door) && !session.flag("won") {
            loader.load_toml(LEVELS[level(&session)]);
            transform.position = session.get("checkpoint").unwrap_or(START);
            character.set_momentum(Vec2::ZERO);
        }
    }
}

#[system(after = touch)]
fn write_caption(session: Res<Session>, mut caption: ResMut<Caption>) {
    let [coins, deaths] = ["coins", "deaths"].map(|name| count(&session, name));
    caption.0 = match session.flag("won") {
        true => format!("You are out!   coins {coins}   deaths {deaths}   R plays again"),
        false => format!("Level {}   coins {coins}   deaths {deaths}", level(&session) + 1),
    };
}

fn count(session: &Session, name: &str) -> u32 {
    session.get(name).unwrap_or(0)
}

fn add_one(session: &mut Session, name: &str) {
    session.set(name, count(session, name) + 1);
}

fn level(session: &Session) -> usize {
    count(session, "level") as usize
}

/// The flag that says that a coin of this level is taken.
fn taken(session: &Session, coin: SceneId) -> String {
    format!("taken/{}/{coin}", level(session))
}
