use super::*;

fn lines(game: &mut Game) -> Vec<(Vector, Vector)> {
    let (mut view, mut lines) = (DebugView::NONE, Vec::new());
    view.joints = true;
    game.schedule.run(&mut game.world, |debug: DebugDraw| debug.lines(view, &mut lines)).unwrap();
    lines.iter().map(|line| (line.from, line.to)).collect()
}

#[test]
fn a_joint_is_drawn_from_body_to_anchor_to_anchor_to_body_until_an_end_goes() {
    let mut game = Game::new(WEIGHTLESS);
    let path = [xy(0.0, 0.0), xy(2.0, 0.0), xy(2.0, -1.0), xy(0.0, -1.0)];
    let [top, _] = hung(&mut game, |a, b| Joint::rod(a, b).between(path[1], path[2]));
    game.ticks(1);
    let drawn = lines(&mut game);
    for line in [(path[0], path[1]), (path[1], path[2]), (path[3], path[2])] {
        assert!(drawn.contains(&line), "{line:?} is not in {drawn:?}");
    }
    game.world.despawn(top).unwrap();
    game.frame(0.0);
    assert_eq!(lines(&mut game), []);
}
