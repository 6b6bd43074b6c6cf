//! A small game with instant replay: `cargo run --release -p bevy_gifreplay --example game`.
//!
//! The arrow keys steer a rocket into stars, and it flies itself when they are left alone. F11 (F9
//! on macOS and in a browser) opens the overlay, and F10 saves the last seconds.

use std::f32::consts::TAU;

use bevy::{camera::ScalingMode, prelude::*};
use bevy_gifreplay::{GifReplay, GifReplayPlugin, gifreplay::ReplayOptions};

const WORLD: Vec2 = Vec2::new(1280.0, 720.0);
const SPEED: f32 = 420.0;
const TURN_RATE: f32 = 3.6;
const TRAIL_SECONDS: f32 = 0.8;

fn main() -> AppExit {
    let window = Window { title: "Star Catcher".into(), fit_canvas_to_parent: true, ..default() };
    let options = ReplayOptions::default().project_name("Star Catcher");
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins(GifReplayPlugin::new(options).pause_game(true))
        .insert_resource(ClearColor(Color::srgb_u8(24, 28, 74)))
        .add_systems(Startup, set_up)
        .add_systems(Update, (fly, catch, leave_trail).chain())
        .run()
}

#[derive(Component)]
struct Rocket;

#[derive(Component)]
struct Star;

#[derive(Component)]
struct Score;

/// With the time at which it was left.
#[derive(Component)]
struct Spark(f32);

fn set_up(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    let scaling_mode = ScalingMode::AutoMax { max_width: WORLD.x, max_height: WORLD.y };
    let view = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::Orthographic(view)));
    let mut shape = |mesh: Mesh, [r, g, b]: [u8; 3], x: f32, y: f32, z: f32| {
        let material = MeshMaterial2d(materials.add(Color::srgb_u8(r, g, b)));
        (Mesh2d(meshes.add(mesh)), material, Transform::from_xyz(x, y, z))
    };
    let disc = |radius| Circle::new(radius).mesh().resolution(160).build();
    for index in 0..60 {
        let (Vec2 { x, y }, radius) = (scatter(index * index) * WORLD, 1.0 + (index % 3) as f32);
        commands.spawn(shape(Circle::new(radius).into(), [130, 140, 210], x, y, 0.0));
    }
    commands.spawn(shape(disc(70.0), [250, 226, 190], 420.0, 200.0, 1.0));
    commands.spawn(shape(disc(520.0), [70, 52, 130], 380.0, -660.0, 1.0));
    commands.spawn(shape(disc(900.0), [34, 130, 128], -300.0, -1100.0, 2.0));
    let hull = Triangle2d::new(vec2(34.0, 0.0), vec2(-22.0, 20.0), vec2(-22.0, -20.0));
    commands.spawn((Rocket, shape(hull.into(), [255, 255, 255], -400.0, 0.0, 5.0)));
    commands.spawn((Star, shape(Rhombus::new(44.0, 56.0).into(), [255, 210, 60], 0.0, 120.0, 4.0)));
    let corner = Node { margin: UiRect::all(px(20)), align_self: AlignSelf::End, ..default() };
    commands.spawn((Score, Text::new("Stars: 0"), TextFont::from_font_size(32.0), corner));
}

/// An even spread of points, from -0.5 to 0.5.
fn scatter(index: u32) -> Vec2 {
    (index as f32 * vec2(0.754_878, 0.569_84)).fract() - 0.5
}

fn fly(
    mut rocket: Single<&mut Transform, With<Rocket>>,
    star: Single<&Transform, (With<Star>, Without<Rocket>)>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let heading = rocket.right().truncate();
    let turn = match (keys.pressed(KeyCode::ArrowLeft), keys.pressed(KeyCode::ArrowRight)) {
        (true, false) => 1.0,
        (false, true) => -1.0,
        _ => heading.angle_to((star.translation - rocket.translation).truncate()).clamp(-1.0, 1.0),
    };
    rocket.rotate_z(turn * TURN_RATE * time.delta_secs());
    rocket.translation += heading.extend(0.0) * SPEED * time.delta_secs();
}

fn catch(
    mut star: Single<&mut Transform, With<Star>>,
    rocket: Single<&Transform, (With<Rocket>, Without<Star>)>,
    mut text: Single<&mut Text, With<Score>>,
    mut score: Local<u32>,
    mut replay: ResMut<GifReplay>,
) {
    if star.translation.distance(rocket.translation) < 70.0 {
        *score += 1;
        text.0 = format!("Stars: {}", *score);
        star.translation = (scatter(*score) * WORLD * 0.7).extend(4.0);
        replay.mark(format!("Star {}", *score));
    }
}

fn leave_trail(
    mut commands: Commands,
    rocket: Single<&Transform, With<Rocket>>,
    mut sparks: Query<(Entity, &Spark, &mut Transform), Without<Rocket>>,
    time: Res<Time>,
) {
    let now = time.elapsed_secs();
    if time.delta_secs() > 0.0 {
        let color = Color::hsl(25.0 + 20.0 * (now * TAU).sin(), 1.0, 0.6);
        let place = rocket.with_translation(rocket.translation.with_z(3.0));
        commands.spawn((Spark(now), Sprite::from_color(color, Vec2::splat(22.0)), place));
    }
    for (entity, Spark(left_at), mut transform) in &mut sparks {
        transform.scale = Vec3::splat(1.0 - (now - left_at) / TRAIL_SECONDS);
        if transform.scale.x <= 0.0 {
            commands.entity(entity).despawn();
        }
    }
}
