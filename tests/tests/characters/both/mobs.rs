use super::*;

#[test]
fn a_heap_on_one_point_spreads_out_over_the_ground() {
    let mut game = Game::new("");
    game.spawn(floor());
    let count = if AXES == 3 { 60 } else { 8 };
    let heap: Vec<_> = (0..count).map(|_| game.player(0.0, 0.0, Character::new())).collect();
    game.ticks(240);
    for (nth, &one) in heap.iter().enumerate() {
        assert_near(game.feet(one).y, 0.0, 0.002);
        assert!(
            heap[..nth]
                .iter()
                .all(|&other| game.feet(one).distance(game.feet(other)) > 1.9 * RADIUS)
        );
    }
}

#[test]
fn a_large_heap_is_the_same_on_any_thread_count_and_after_a_restore() {
    let hashes = [(1, false), (3, false), (3, true)].map(|(threads, restores)| {
        let mut game = Game::new(&format!("world.threads = {threads}"));
        game.spawn(floor());
        (0..400).for_each(|nth| _ = game.player(1e-3 * nth as f32, 0.0, Character::new()));
        game.ticks(3);
        if restores {
            let (mut rollback, mut snapshot) = (Rollback::new(), Snapshot::default());
            rollback.save(&mut game.schedule, &mut game.world, &mut snapshot).unwrap();
            game.ticks(2);
            rollback.restore(&mut game.schedule, &mut game.world, &snapshot).unwrap();
        }
        game.ticks(3);
        game.hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}
