use super::*;

/// What began (+) and ceased (−) to touch or sense the player in some ticks, in order.
fn story(game: &mut Game, player: Entity, ticks: u32) -> Vec<(char, Entity)> {
    let mut story = Vec::new();
    for _ in 0..ticks {
        game.ticks(1);
        let (enters, exits) = (game.events::<CollisionEnter>(), game.events::<CollisionExit>());
        story.extend(exits.iter().filter_map(|exit| Some(('-', exit.other_than(player)?))));
        story.extend(enters.iter().filter_map(|enter| Some(('+', enter.other_than(player)?))));
        story.extend(game.events::<TriggerEnter>().iter().map(|enter| ('+', enter.sensor())));
        story.extend(game.events::<TriggerExit>().iter().map(|exit| ('-', exit.sensor())));
    }
    story
}

#[test]
fn a_character_sets_off_a_sensor_at_any_speed_and_is_not_slowed() {
    for speed in [2.0, 240.0] {
        let mut game = Game::new("");
        let ground = game.spawn(floor());
        let gate = game.spawn((at(2.0, 1.0), slab(0.1, 2.0, 2.0).with_sensor(true)));
        let player = game.player(0.0, 0.0, Character::new());
        assert_eq!(story(&mut game, player, 90), [('+', ground)]);
        game.edit::<Character>(player).set_desired_velocity(xy(speed, 0.0));
        assert_eq!(story(&mut game, player, (240.0 / speed) as u32), [('+', gate), ('-', gate)]);
        assert_at(game.feet(player), xy(4.0, 0.0), 0.002);
    }
}

#[test]
fn all_that_blocks_a_character_gives_one_enter_and_one_exit() {
    let walls: [fn(&mut Game) -> Entity; 6] = [
        |game| game.spawn((at(2.0, 1.0), cube(2.0))),
        |game| game.spawn((at(2.0, 1.0), cube(2.0), RigidBody::kinematic())),
        |game| game.dynamic(at(2.0, 1.0), cube(2.0).with_density(1e3)),
        |game| game.spawn((at(1.0, 0.0), Surface::plane(-Vector::X))),
        |game| game.spawn((at(1.0, 0.0), sheet(&[[0.0, 0.0], [0.0, 1.0], [0.0, 3.0]]))),
        |game| game.player(1.0 + RADIUS, 0.0, Character::new()),
    ];
    for build in walls {
        let mut game = Game::new("");
        let (ground, wall) = (game.spawn(floor()), build(&mut game));
        let player = game.player(0.0, 0.0, walking(2.0));
        assert_eq!(story(&mut game, player, 90), [('+', ground), ('+', wall)]);
        game.edit::<Character>(player).set_desired_velocity(Vector::ZERO);
        assert_eq!(story(&mut game, player, 60), []);

        let list = |touching: Touching| touching.contacts(player).collect::<Vec<_>>();
        let contacts = game.schedule.run(&mut game.world, list).unwrap();
        let contact = contacts.iter().find(|contact| contact.other_id() == wall).unwrap();
        assert_at(contact.normal(), -Vector::X, 1e-3);
        assert_near(contact.point().x, 1.0, 0.03);

        game.edit::<Character>(player).set_desired_velocity(xy(-2.0, 0.0));
        assert_eq!(story(&mut game, player, 10), [('-', wall)]);
        game.edit::<Character>(player).jump(2.0);
        assert_eq!(story(&mut game, player, 40), [('-', ground), ('+', ground)]);
        game.world.despawn(player).unwrap();
        assert_eq!(story(&mut game, player, 2), [('-', ground)]);
    }
}

#[test]
fn what_a_character_passes_through_raises_no_event() {
    let mut game =
        Game::new("layers.names = ['Default', 'Ghost']\nlayers.ignore = [['Default', 'Ghost']]");
    let ghost = game.schedule.resource::<Settings>().layers.layer("Ghost").unwrap();
    let ground = game.spawn(floor());
    game.spawn((at(1.0, 1.0), cube(1.0).with_layer(ghost)));
    game.spawn((at(2.0, 1.0), cube(1.0).with_one_way(true)));
    game.spawn((at(3.0, 1.0), cube(1.0).with_enabled(false)));
    let friend = game.spawn((at(4.0, 1.0), cube(1.0)));
    let player = game.figure(0.0, 0.0, capsule().with_ignored([friend]), walking(6.0));
    assert_eq!(story(&mut game, player, 60), [('+', ground)]);
    assert_at(game.feet(player), xy(6.0, 0.0), 0.002);
}
