//! Free rotation, which is only interesting in 3D.

use scree_tests::d3::*;

#[test]
fn a_box_spun_about_its_middle_axis_flips_and_gains_no_energy() {
    let moments = Vec3::new(4.0 + 9.0, 1.0 + 9.0, 1.0 + 4.0);
    for (axis, flips) in [(Vec3::X, false), (Vec3::Y, true), (Vec3::Z, false)] {
        let mut game = Game::new("world.gravity = [0, 0]");
        let velocity = Velocity { linear: Vec3::ZERO, angular: axis * 5.0 + 0.02 };
        let body = game.launch(at(0.0, 0.0), velocity, slab(1.0, 2.0, 3.0));
        let energy = |game: &Game| {
            let spin = game.get::<Transform>(body).rotation.inverse() * game.spin(body);
            (spin * spin).dot(moments)
        };
        let (start, mut least_aligned) = (energy(&game), 1.0_f32);
        for _ in 0..600 {
            let before = energy(&game);
            game.ticks(1);
            assert!(
                energy(&game) <= before * (1.0 + 1e-5) && energy(&game) <= start * (1.0 + 1e-4)
            );
            least_aligned =
                least_aligned.min((game.get::<Transform>(body).rotation * axis).dot(axis));
        }
        assert!(
            if flips { least_aligned < -0.9 } else { least_aligned > 0.99 },
            "{axis}: {least_aligned}"
        );
    }
}
