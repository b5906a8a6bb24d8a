//! Scree in a game's own loop. The game owns the window, the world and the clock.

use macroquad::prelude as mq;
use scree_physics::d2::prelude::*;

/// Half the size of the room, in metres.
const ROOM: Vec2 = Vec2::new(16.0, 12.0);

#[macroquad::main("Scree with macroquad")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    world.spawn((Transform::IDENTITY, Surface::inside_cuboid(2.0 * ROOM)));
    let paddle = Collider::cuboid(Vec2::new(12.0, 0.6));
    let spin = Velocity { linear: Vec2::ZERO, angular: 0.7 };
    world.spawn((Transform::at(0.0, -4.5), RigidBody::kinematic(), paddle, spin));
    for column in -3..=3_i8 {
        drop_balls(&mut world, Vec2::new(2.5 * f32::from(column), 6.0));
    }
    let mut schedule = Schedule::builder().add(Physics::new(Settings::default())).build()?;

    while !mq::is_key_pressed(mq::KeyCode::Escape) {
        let zoom = mq::vec2(mq::screen_height() / mq::screen_width(), -1.0) / ROOM.y;
        let camera = mq::Camera2D { zoom, ..Default::default() };
        if mq::is_mouse_button_pressed(mq::MouseButton::Left) {
            // macroquad has its own version of glam, so vectors cross over through mint.
            let pointer = camera.screen_to_world(mq::mouse_position().into());
            drop_balls(&mut world, pointer.via_mint());
        }

        schedule.update(&mut world, mq::get_frame_time())?;

        mq::clear_background(mq::Color::from_hex(0x161a25));
        mq::set_camera(&camera);
        draw_bodies(&mut world);
        mq::set_default_camera();
        let stats = schedule.resource::<PhysicsStats>().clone();
        let text = format!("{} awake, {} asleep. Click for more.", stats.awake, stats.asleep);
        mq::draw_text(&text, 16.0, 28.0, 24.0, mq::WHITE);
        mq::next_frame().await;
    }
    Ok(())
}

fn drop_balls(world: &mut World, centre: Vec2) {
    for index in 0..20_u8 {
        let turn = f32::from(index);
        let place = centre + Vec2::from_angle(2.4 * turn) * 0.3 * turn.sqrt();
        let ball = Collider::circle(0.25).with_restitution(0.3);
        world.spawn((Transform::from_position(place), RigidBody::dynamic(), ball));
    }
}

/// A `RenderTransform` is blended between ticks, so motion is smooth at any frame rate.
fn draw_bodies(world: &mut World) {
    for (place, collider) in world.query_mut::<(&RenderTransform, &Collider)>() {
        let Vec2 { x, y } = place.position;
        for part in collider.parts() {
            match part.shape() {
                PartShape::Ball { radius } => mq::draw_circle(x, y, radius, mq::ORANGE),
                PartShape::Cuboid { size } => {
                    let (offset, rotation) = (mq::Vec2::splat(0.5), place.rotation.angle());
                    let style = mq::DrawRectangleParams { offset, rotation, color: mq::SKYBLUE };
                    mq::draw_rectangle_ex(x, y, size.x, size.y, style);
                }
                _ => {}
            }
        }
    }
}
