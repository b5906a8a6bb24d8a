//! Swapping scenes while the game runs.

use scree_physics::d2::prelude::*;
use scree_physics::hecs::World;
use scree_physics::{Name, SceneId, SceneLoadFailed, SceneLoaded, SceneLoader, Session};

use crate::{component, named, scratch_file};

const CAVE: &str = r#"
    dimension = 2
    settings.world = { gravity = [0, 0], air_friction = 0.5 }
    [[body]]
    name = "coin"
    shape.circle.radius = 0.25
    repeat = { count = [3, 1], spacing = 2 }
    extra.worth = 10
    [[body]]
    name = "bat"
    shape.circle.radius = 0.25
    position = [0, 5]
"#;
const FIELD: &str = "dimension = 2\nbody = [{ name = 'stone', shape.box.size = [1, 1] }]";

#[derive(Clone, Debug, PartialEq)]
struct Coin(u32);

struct Game {
    schedule: Schedule,
    world: World,
}

impl Game {
    fn with(systems: impl SystemBundle) -> Self {
        let schedule = Schedule::builder().strict(true).add(Physics::new(Settings::default()));
        Self { schedule: schedule.add(systems).build().unwrap(), world: World::new() }
    }

    fn new() -> Self {
        Self::with(None::<SystemDef>)
    }

    fn frame(&mut self) {
        self.schedule.update(&mut self.world, 0.02).unwrap();
    }

    fn load(&mut self, text: &str) {
        self.schedule.resource_mut::<SceneLoader>().load_toml(text.to_owned());
        self.frame();
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.world.query::<&Name>().iter().map(Name::to_string).collect();
        names.sort();
        names
    }

    fn failure(&self) -> String {
        self.schedule.events::<SceneLoadFailed>()[0].error.to_string()
    }
}

#[test]
fn a_load_replaces_the_last_scene_s_entities_and_no_others() {
    let mut game = Game::new();
    game.world.spawn((Name::new("player"), RigidBody::dynamic(), Collider::circle(0.5)));
    game.load(CAVE);
    assert_eq!(game.names(), ["bat", "coin", "coin", "coin", "player"]);
    game.world.remove_one::<SceneId>(named(&game.world, "bat")).unwrap();
    game.load(FIELD);
    assert_eq!(game.names(), ["bat", "player", "stone"]);
    assert_eq!(game.schedule.events::<SceneLoaded>()[0].entities, [named(&game.world, "stone")]);
}

#[test]
fn a_stranger_that_took_an_old_entity_id_survives_a_load() {
    let mut game = Game::new();
    game.load(FIELD);
    let stone = named(&game.world, "stone");
    game.world.clear();
    assert_eq!(game.world.spawn((Name::new("stranger"),)), stone);
    game.load(FIELD);
    assert_eq!(game.names(), ["stone", "stranger"]);
}

#[test]
fn a_load_asked_for_in_a_tick_happens_at_the_end_of_the_frame() {
    let path = scratch_file("field.toml", FIELD);
    let ask = SystemDef::new("ask", move |mut loader: ResMut<SceneLoader>| loader.load(&path));
    let look = |names: Query<&Name>| assert_eq!(names.iter().count(), 0);
    let look = SystemDef::new("look", look).group(Presentation).once();
    let mut game = Game::with((ask.group(FixedStep).once(), look));
    game.frame();
    assert_eq!(game.names(), ["stone"]);
    (0..50).for_each(|_| game.frame());
    let fall = component::<Velocity>(&game.world, "stone").linear.y;
    assert!((fall + 9.81).abs() < 0.01, "{fall}");
}

#[test]
fn a_load_that_fails_changes_nothing() {
    let mut game = Game::new();
    game.load(CAVE);
    let (bat, settings) = (named(&game.world, "bat"), game.schedule.resource::<Settings>().clone());
    game.schedule.resource_mut::<SceneLoader>().set_hook(|entity| {
        entity.extra().read::<u32>("worth")?;
        Ok(())
    });
    for (text, cause) in [
        (FIELD.replace("[1, 1]", "[1, -1]"), "body[0].shape.box.size[1] is -1"),
        (FIELD.replace("= 2", "= 3"), "dimension is 3"),
        (format!("{FIELD}\nsettings.world.length_unit = 100"), "cannot change while running"),
        (CAVE.replace("worth = 10", "worth = 'ten'"), "\"coin\" (id 0): extra.worth is 'ten'"),
    ] {
        game.load(&text);
        assert!(game.failure().contains(cause), "{}", game.failure());
        assert_eq!((named(&game.world, "bat"), game.world.len()), (bat, 4));
        assert_eq!(*game.schedule.resource::<Settings>(), settings);
    }
}

#[test]
fn a_taken_coin_is_left_out_and_the_others_keep_their_ids() {
    let mut game = Game::new();
    game.schedule.resource_mut::<SceneLoader>().set_hook(|entity| {
        match entity.extra().read("worth")? {
            Some(_) if entity.session().flag(&entity.id().to_string()) => entity.leave_out(),
            Some(worth) => entity.insert(Coin(worth)),
            None => {}
        }
        Ok(())
    });
    let coins = |game: &Game| {
        let mut all = game.world.query::<(&SceneId, &Coin, &Transform)>();
        let all = all.iter().map(|(id, coin, at)| (id.index(), coin.0, at.position.x));
        let mut coins: Vec<_> = all.collect();
        coins.sort_by_key(|coin| coin.0);
        coins
    };
    game.load(CAVE);
    assert_eq!(coins(&game), [(0, 10, 0.0), (1, 10, 2.0), (2, 10, 4.0)]);
    game.schedule.resource_mut::<Session>().set_flag("1", true);
    game.load(FIELD);
    game.load(CAVE);
    assert_eq!(coins(&game), [(0, 10, 0.0), (2, 10, 4.0)]);
    assert_eq!(component::<SceneId>(&game.world, "bat").index(), 3);
}

#[test]
fn a_scene_s_settings_end_with_it_and_the_game_s_own_stay() {
    let mut game = Game::new();
    game.load(CAVE);
    assert_eq!(game.schedule.resource::<Settings>().world.air_friction, 0.5);
    game.schedule.resource_mut::<Settings>().solver.iterations = 9;
    game.load(FIELD);
    let mut expected = Settings::default();
    expected.solver.iterations = 9;
    assert_eq!(*game.schedule.resource::<Settings>(), expected);
}

#[test]
fn a_session_gives_back_what_it_was_given() {
    let mut session = Session::default();
    session.set("lives", 3);
    session.set("level", "cave");
    session.set_flag("door", true);
    let mut saved: Session = postcard::from_bytes(&postcard::to_stdvec(&session).unwrap()).unwrap();
    assert_eq!((saved.get("lives"), saved.get::<u32>("level")), (Some(3_u32), None));
    assert_eq!(saved.get("level"), Some("cave".to_owned()));
    assert!(saved.flag("door") && !saved.flag("window"));
    saved.set_flag("door", false);
    assert!(!saved.flag("door"));
}

#[test]
fn a_handler_can_ask_for_a_load() {
    let mut game = Game::new();
    game.load(CAVE);
    let leave =
        ContactHandler::new().on_trigger_enter(|_: Trigger, mut loader: ResMut<SceneLoader>| {
            loader.load_toml(FIELD.to_owned())
        });
    let door = Collider::circle(1.0).with_sensor(true);
    game.world.spawn((Name::new("door"), Transform::at(0.0, 5.0), door, leave));
    game.frame();
    assert_eq!(game.names(), ["door", "stone"]);
}
