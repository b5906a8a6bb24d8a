//! Frames, ticks and the clock.

use scree_scheduler::ScheduleError;
use scree_scheduler::prelude::*;

#[path = "../../src/frame/accumulator.rs"]
#[expect(dead_code)]
mod accumulator;

fn at_rate(ticks_a_second: f64) -> Schedule {
    Schedule::builder().threads(1).fixed_delta(1.0 / ticks_a_second).build().unwrap()
}

/// Runs a frame, and returns how many ticks it held.
fn ticks_in(schedule: &mut Schedule, seconds: impl Into<f64>) -> u64 {
    let before = schedule.resource::<Time>().tick();
    schedule.update(&mut World::new(), seconds).unwrap();
    let time = schedule.resource::<Time>();
    assert!((0.0..1.0).contains(&time.blend()));
    time.tick() - before
}

#[test]
fn a_tenth_of_a_second_holds_five_ticks_by_default_and_six_at_sixty() {
    assert_eq!(ticks_in(&mut Schedule::builder().build().unwrap(), 0.1), 5);
    let mut schedule = at_rate(60.0);
    for _ in 0..100 {
        assert_eq!((ticks_in(&mut schedule, 0.1), ticks_in(&mut schedule, 0.1f32)), (6, 6));
    }
    assert_eq!(schedule.resource::<Time>().lost(), 0.0);
}

#[test]
fn a_frame_time_in_single_precision_gives_the_exact_ticks() {
    for (rate, fps) in [(60, 60), (50, 50), (60, 144), (60, 23), (50, 240)] {
        let (mut schedule, mut ticks) = (at_rate(rate as f64), 0);
        for frame in 1..=2000 {
            ticks += ticks_in(&mut schedule, 1.0 / fps as f32);
            assert_eq!(ticks, frame * rate / fps, "{rate} ticks and {fps} frames a second");
        }
    }
}

#[test]
fn an_hour_long_frame_is_clamped_and_the_next_ones_are_normal() {
    let mut schedule = at_rate(60.0);
    assert_eq!(ticks_in(&mut schedule, 3600.0), 6);
    assert_eq!(schedule.resource::<Time>().delta_f64(), 0.1);
    (0..100).for_each(|_| assert_eq!(ticks_in(&mut schedule, 1.0 / 60.0), 1));
    assert_eq!(schedule.resource::<Time>().lost(), 3600.0 - 0.1);
}

#[test]
fn a_tick_longer_than_the_frame_limit_still_fits_in_a_frame() {
    let mut schedule = at_rate(2.0);
    assert_eq!((ticks_in(&mut schedule, 0.5), ticks_in(&mut schedule, 2.0)), (1, 1));
    assert_eq!(schedule.resource::<Time>().lost(), 1.5);
}

#[test]
fn bad_times_are_errors_that_change_nothing() {
    let mut schedule = at_rate(50.0);
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        let error = schedule.update(&mut World::new(), bad).unwrap_err();
        assert!(matches!(error, ScheduleError::FrameTime(_)));
        let mut time = schedule.resource_mut::<Time>();
        assert!(time.set_fixed_delta(bad).is_err() && time.set_max_frame_delta(bad).is_err());
        assert!(time.set_speed(bad).unwrap_err().to_string().starts_with("speed is"));
    }
    assert_eq!(schedule.resource::<Time>().frame(), 0);
    assert_eq!(ticks_in(&mut schedule, 0.04), 2);
}

#[test]
fn time_is_the_ticks_inside_fixed_step_and_the_frames_outside() {
    type Readings = Vec<(f32, f64, u64)>;
    let reading = |name| {
        SystemDef::new(name, |time: Res<Time>, mut readings: ResMut<Readings>| {
            readings.push((time.delta(), time.elapsed(), time.tick()));
        })
    };
    let mut schedule = Schedule::builder()
        .add((reading("tick").group(FixedStep), reading("frame")))
        .insert_resource(Readings::new())
        .fixed_delta(0.25)
        .max_frame_delta(1.0)
        .build()
        .unwrap();
    ticks_in(&mut schedule, 0.625);
    assert_eq!(
        *schedule.resource::<Readings>(),
        [(0.25, 0.25, 0), (0.25, 0.5, 1), (0.625, 0.625, 2)]
    );
    assert_eq!(schedule.resource::<Time>().blend(), 0.5);
}

#[test]
fn speed_changes_how_often_ticks_come_and_not_their_length() {
    let mut schedule = at_rate(50.0);
    for (speed, ticks) in [(0.0, 0), (0.5, 5), (4.0, 40), (1.0, 10)] {
        schedule.resource_mut::<Time>().set_speed(speed).unwrap();
        assert_eq!((0..10).map(|_| ticks_in(&mut schedule, 0.02)).sum::<u64>(), ticks);
    }
    assert_eq!(schedule.resource::<Time>().simulated().elapsed(), 55.0 * 0.02);
}

#[test]
fn a_new_tick_length_applies_from_the_next_frame() {
    let halve = |mut time: ResMut<Time>| time.set_fixed_delta(0.01);
    let builder = Schedule::builder().add(SystemDef::new("halve", halve).group(Initialization));
    let mut schedule = builder.build().unwrap();
    assert_eq!((ticks_in(&mut schedule, 0.04), ticks_in(&mut schedule, 0.04)), (2, 4));
    assert_eq!(schedule.resource::<Time>().simulated().elapsed(), 0.08);
}

#[test]
fn run_ticks_ignores_the_clock_and_leaves_the_blend() {
    let mut schedule = at_rate(50.0);
    ticks_in(&mut schedule, 0.01);
    schedule.resource_mut::<Time>().set_speed(0.0).unwrap();
    schedule.run_ticks(&mut World::new(), 1000).unwrap();
    schedule.run_ticks(&mut World::new(), 0).unwrap();
    let time = schedule.resource::<Time>();
    assert_eq!((time.tick(), time.blend(), time.frame()), (1000, 0.5, 2));
}

#[test]
fn a_tick_limit_stops_within_a_frame_and_saves_up_nothing() {
    let mut schedule = at_rate(50.0);
    schedule.resource_mut::<Time>().set_tick_limit(Some(7));
    assert_eq!([0; 3].map(|_| ticks_in(&mut schedule, 0.1)), [5, 2, 0]);
    schedule.resource_mut::<Time>().set_tick_limit(None);
    assert_eq!(ticks_in(&mut schedule, 0.02), 1);
}

#[test]
fn restoring_the_simulated_time_replays_the_same_ticks() {
    let (mut schedule, mut world) = (at_rate(60.0), World::new());
    schedule.run_ticks(&mut world, 100).unwrap();
    let saved = schedule.resource::<Time>().simulated();
    let [first, second] = [0; 2].map(|_| {
        schedule.resource_mut::<Time>().restore(saved);
        schedule.run_ticks(&mut world, 20).unwrap();
        schedule.resource::<Time>().simulated()
    });
    assert_eq!((first, first.tick(), first.elapsed()), (second, 120, 2.0));
}

/// Millions of whole frames are too slow for a debug build, so this drives the accumulator itself.
#[test]
fn no_tick_is_gained_or_lost_over_a_day() {
    const DAY: u64 = 86_400;
    for (rate, fps, frame) in
        [(60, 60, f64::from(1f32 / 60.0)), (50, 23, 1.0 / 23.0), (60, 10, 0.1)]
    {
        let (mut accumulator, mut ticks) = (accumulator::Accumulator::default(), 0);
        for frames in 1..=DAY * fps {
            ticks += u64::from(accumulator.feed(frame / (1.0 / rate as f64)));
            assert!(ticks == frames * rate / fps, "frame {frames} at {fps} a second");
        }
    }
}

#[test]
fn a_speed_of_zero_stops_the_ticks_at_once() {
    let pause = |mut time: ResMut<Time>| time.set_speed(0.0);
    let before_ticks = SystemDef::new("pause", pause).group(Initialization).once();
    let mut schedule = Schedule::builder().add(before_ticks).build().unwrap();
    assert_eq!(ticks_in(&mut schedule, 0.07), 0);
    let time = schedule.resource::<Time>().clone();
    assert_eq!((time.delta(), time.elapsed(), time.blend(), time.frame()), (0.0, 0.0, 0.0, 1));

    let in_second_tick =
        SystemDef::new("pause", pause).group(FixedStep).run_if(|time: Res<Time>| time.tick() == 1);
    let mut schedule = Schedule::builder().add(in_second_tick).build().unwrap();
    assert_eq!(ticks_in(&mut schedule, 0.1), 2);
    schedule.resource_mut::<Time>().set_speed(1.0).unwrap();
    assert_eq!(ticks_in(&mut schedule, 0.02), 1);
}
