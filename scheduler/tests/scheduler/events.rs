//! No reader misses an event or sees one twice.

use std::sync::Arc;

use scree_scheduler::GroupTarget;
use scree_scheduler::prelude::*;

use crate::support::frame;

/// What each of two readers has seen.
#[derive(Default)]
struct Seen([Vec<u32>; 2]);

fn writer(group: impl GroupTarget) -> SystemDef {
    let mut numbers = 1..=100;
    let send = move |mut events: EventWriter<u32>| events.extend(numbers.next());
    SystemDef::new("m-writer", send).group(group)
}

/// Reader 0 sorts before a writer in its group, and reader 1 after it.
fn reader(index: usize, group: impl GroupTarget) -> SystemDef {
    let read = move |mut events: Events<u32>, mut seen: ResMut<Seen>| {
        seen.0[index].extend(events.read());
    };
    SystemDef::new(["a-reader", "z-reader"][index], read).group(group)
}

fn build(systems: impl SystemBundle) -> Schedule {
    let builder = Schedule::builder().insert_resource(Seen::default()).fixed_delta(1.0 / 60.0);
    builder.add(systems).build().unwrap()
}

fn frames(schedule: &mut Schedule, count: u32) {
    (0..count).for_each(|_| schedule.update(&mut World::new(), 1.0 / 60.0).unwrap());
}

#[test]
fn each_reader_sees_each_event_once_in_order_between_frame_and_tick_rates() {
    for fps in [15, 60, 240] {
        let arrangements = [
            [writer(Simulation), reader(0, FixedStep), reader(1, FixedStep)],
            [writer(FixedStep), reader(0, Initialization), reader(1, Simulation)],
            [writer(FixedStep), reader(0, FixedStep), reader(1, FixedStep)],
            [writer(Simulation), reader(0, Simulation), reader(1, FixedStep)],
        ];
        for systems in arrangements {
            let (mut schedule, mut between_frames) = (build(systems), Vec::<u32>::new());
            for _ in 0..8 * fps {
                schedule.update(&mut World::new(), 1.0 / f64::from(fps)).unwrap();
                between_frames.extend(&schedule.events::<u32>());
            }
            let all = Vec::from_iter(1..=100);
            assert_eq!(schedule.resource::<Seen>().0, [all.clone(), all.clone()], "{fps} fps");
            assert_eq!(between_frames, all);
        }
    }
}

#[test]
fn events_wait_for_a_tick_reader_while_time_is_paused() {
    let mut schedule = build((writer(Initialization), reader(0, FixedStep), reader(1, Simulation)));
    schedule.resource_mut::<Time>().set_speed(0.0).unwrap();
    frames(&mut schedule, 10);
    assert_eq!(schedule.resource::<Seen>().0, [vec![], Vec::from_iter(1..=10)]);
    schedule.resource_mut::<Time>().set_speed(1.0).unwrap();
    frames(&mut schedule, 1);
    assert_eq!(schedule.resource::<Seen>().0[0], Vec::from_iter(1..=11));
}

#[test]
fn a_skipped_reader_misses_events() {
    let late = |time: Res<Time>| time.frame() > 3;
    let skipped =
        (GroupDef::new("G").run_if(late), reader(0, "G"), reader(1, Simulation).run_if(late));
    let mut schedule = build((writer(Initialization), skipped));
    frames(&mut schedule, 5);
    assert_eq!(schedule.resource::<Seen>().0, [[4, 5], [4, 5]]);
}

#[test]
fn readers_that_are_skipped_keep_no_events_alive_even_while_paused() {
    let token = Arc::new(());
    let sent = token.clone();
    let ignoring = |name| SystemDef::new(name, |_: Events<Arc<()>>| {});
    let mut schedule = build((
        SystemDef::new("send", move |mut events: EventWriter<Arc<()>>| events.send(sent.clone())),
        ignoring("once").once(),
        ignoring("waits").requires::<String>().group(FixedStep),
        ignoring("off").group(FixedStep),
        ignoring("never").run_if(|| false),
    ));
    schedule.set_enabled("off", false).unwrap();
    schedule.resource_mut::<Time>().set_speed(0.0).unwrap();
    frames(&mut schedule, 1000);
    // Ours, the writer's, and the events of the last two frames.
    assert!(Arc::strong_count(&token) <= 4, "{}", Arc::strong_count(&token));
}

#[test]
fn events_that_a_reader_does_not_reach_stay_unread() {
    let one_at_a_time =
        SystemDef::new("slow", |mut events: Events<u32>, mut seen: ResMut<Seen>| {
            seen.0[1].push(events.len() as u32);
            seen.0[0].extend(events.read().next());
        });
    let mut schedule = build(one_at_a_time);
    (1..=3u32).for_each(|event| schedule.resources().send_event(event));
    frames(&mut schedule, 4);
    assert_eq!(schedule.resource::<Seen>().0, [vec![1, 2, 3], vec![3, 2, 1, 0]]);
}

#[test]
fn between_frames_the_game_reads_the_last_frame_even_after_a_sync() {
    let (mut schedule, mut world) = (build(writer(Simulation)), World::new());
    frames(&mut schedule, 2);
    schedule.run_ticks(&mut world, 0).unwrap();
    schedule.resources().send_event(77u32);
    for _ in 0..2 {
        let read = |mut events: Events<u32>| events.read().copied().collect::<Vec<_>>();
        assert_eq!(schedule.run(&mut world, read).unwrap(), [2]);
    }
    frame(&mut schedule, &mut world);
    assert_eq!(*schedule.events::<u32>(), [77, 3]);
    assert!(schedule.events::<String>().is_empty());
}

#[test]
fn run_ticks_keeps_events_for_the_frame_readers_that_it_leaves_out() {
    let mut schedule = build((writer(FixedStep), reader(0, Simulation)));
    (0..3).for_each(|_| schedule.run_ticks(&mut World::new(), 1).unwrap());
    frames(&mut schedule, 1);
    assert_eq!(schedule.resource::<Seen>().0[0], [1, 2, 3, 4]);
}

#[test]
fn clearing_drops_unread_events_and_no_later_ones() {
    let mut schedule = build((writer(Presentation), reader(0, Simulation)));
    frames(&mut schedule, 2);
    schedule.resources().clear_events::<u32>();
    assert!(schedule.events::<u32>().is_empty());
    frames(&mut schedule, 2);
    assert_eq!(schedule.resource::<Seen>().0[0], [1, 3]);
}

#[test]
fn an_event_of_a_type_that_no_system_names_still_reaches_the_game() {
    let send = SystemDef::new("send", |resources: &Resources| resources.send_event("saved"));
    let mut schedule = build(send);
    for _ in 0..2 {
        frames(&mut schedule, 1);
        assert_eq!(*schedule.events::<&str>(), ["saved"]);
    }
}
