use super::*;

/// A scene of a floor, and a body with these further keys.
fn scene(keys: &str) -> Result<Scene, scree_physics::ConfigError> {
    let text = format!(
        "dimension = {AXES}\n[[surface]]\nshape.plane = {{}}\n\
         [[body]]\nshape.capsule = {{ radius = 0.3, height = 1.8 }}\nposition = {:?}\n{keys}",
        xy(0.0, 0.95).to_array(),
    );
    Scene::from_toml(&text, &settings(""))
}

#[test]
fn a_scene_file_gives_each_body_of_a_lattice_a_character_that_walks() {
    let keys = format!(
        "repeat = {{ count = {:?}, spacing = 2 }}\n[body.character]\ndesired_velocity = {:?}\nup = {:?}\n\
         slope_limit_degrees = 30\nstep_height = 0.5\nsnap_distance = 0.1\nskin = 0.05\npush_force = 70\nmass = 60\nbraking = 4",
        &[3, 1, 1][..AXES],
        xy(2.0, 0.0).to_array(),
        xy(0.0, 4.0).to_array(),
    );
    let expected = walking(2.0)
        .with_up(Vector::Y)
        .with_slope_limit(30.0_f32.to_radians())
        .with_step_height(0.5)
        .with_snap_distance(0.1)
        .with_skin(0.05)
        .with_push_force(70.0)
        .with_mass(60.0)
        .with_braking(4.0);
    let mut game = Game::new("");
    scene(&keys).unwrap().spawn(&mut game.world);
    let characters = game.world.query_mut::<(Entity, &Character)>().into_iter();
    let mut players: Vec<_> = characters.filter(|it| *it.1 == expected).map(|it| it.0).collect();
    players.sort();
    assert_eq!(players.len(), 3);
    game.ticks(60);
    for (player, x) in players.into_iter().zip([2.0, 4.0, 6.0]) {
        assert_at(game.position(player), xy(x, 0.95), 0.005);
    }
}

#[test]
fn a_mistake_in_a_character_is_refused_by_line_and_key() {
    let flat = format!("character.up = {:?}", Vector::ZERO.to_array());
    for (keys, named) in [
        ("character.slope_limit_degrees = 90", "character.slope_limit_degrees"),
        ("character.skin = 0", "character.skin"),
        ("character.step_hight = 1", "step_height"),
        ("character.desired_velocity = [1]", "character.desired_velocity"),
        (&flat, "character.up"),
        ("kind = 'dynamic'\ncharacter = {}", "kinematic"),
    ] {
        let error = scene(keys).err().unwrap().to_string();
        assert!(error.contains(named) && error.starts_with("7:"), "{error}");
    }
}
