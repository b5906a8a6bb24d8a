//! Two systems whose commands overwrite each other, in no declared order.

use scree_scheduler::prelude::*;

#[derive(Clone, Copy)]
struct Colour(#[allow(dead_code)] u8);
struct Burning;

type Act = fn(&mut Commands, [Entity; 2]);

const PAINT: Act = |commands, [a, _]| commands.insert_one(a, Colour(1));

/// Runs two frames of the systems `a` and `b`, and gives their errors.
fn errors(
    strict: bool,
    acts: [Act; 2],
    declare: fn(SystemDef) -> SystemDef,
) -> (Vec<String>, Schedule) {
    let mut world = World::new();
    let entities = [world.spawn(()), world.spawn(())];
    let system = |name, act: Act| {
        SystemDef::new(name, move |mut commands: Commands| act(&mut commands, entities))
    };
    let systems = (system("a", acts[0]), declare(system("b", acts[1])));
    let mut schedule = Schedule::builder().add(systems).strict(strict).build().unwrap();
    let errors = (0..2).filter_map(|_| schedule.update(&mut world, 0.02).err());
    (errors.map(|error| error.to_string()).collect(), schedule)
}

#[test]
fn it_is_an_error_of_each_such_frame_in_strict_mode_and_otherwise_in_the_report() {
    let repaint: Act = |commands, [a, _]| commands.insert(a, (Burning, Colour(2)));
    let (found, _) = errors(true, [PAINT, repaint], |it| it);
    assert_eq!(found.len(), 2);
    for word in ["a (", "b (", "component Colour of entity 0v1", "`before` or `after`", file!()] {
        assert!(found[0].contains(word), "{}", found[0]);
    }

    let (found, schedule) = errors(false, [PAINT, repaint], |it| it);
    let [ambiguity] = &schedule.graph().report().ambiguities[..] else { panic!("not just one") };
    assert_eq!((&*ambiguity.first, &*ambiguity.second, found.len()), ("a", "b", 0));
}

#[test]
fn removing_and_resources_count_too() {
    let strip: Act = |commands, [a, _]| commands.remove_one::<Colour>(a);
    let store: Act = |commands, _| commands.insert_resource(Colour(1));
    let through_a_queue: Act = |commands, [a, _]| {
        let mut queue = CommandQueue::default();
        queue.insert_one(a, Colour(3));
        commands.append(&mut queue);
    };
    for acts in [[PAINT, strip], [store, store], [through_a_queue, PAINT]] {
        assert_eq!(errors(true, acts, |it| it).0.len(), 2);
    }
}

#[test]
fn an_order_an_acceptance_or_another_phase_settles_it() {
    let settlers: [fn(SystemDef) -> SystemDef; 5] = [
        |it| it.after("a"),
        |it| it.before("a"),
        |it| it.last(),
        |it| it.ambiguous_with("a"),
        |it| it.group(FixedStep),
    ];
    for settle in settlers {
        let (found, schedule) = errors(true, [PAINT, PAINT], settle);
        assert!(found.is_empty() && schedule.graph().report().is_empty(), "{found:?}");
    }
}

#[test]
fn commands_whose_order_changes_nothing_pass() {
    let elsewhere: Act = |commands, [_, b]| commands.insert_one(b, Colour(2));
    let ignite: Act = |commands, [a, _]| commands.insert_one(a, Burning);
    let strip: Act = |commands, [a, _]| commands.remove_one::<Colour>(a);
    let spawn: Act = |commands, _| _ = commands.spawn((Colour(3),));
    let twice: Act = |commands, [a, _]| {
        commands.insert_one(a, Colour(4));
        commands.remove_one::<Colour>(a);
    };
    let pairs = [
        [PAINT, elsewhere],
        [PAINT, ignite],
        [ignite; 2],
        [strip; 2],
        [spawn; 2],
        [twice, elsewhere],
    ];
    for acts in pairs {
        assert_eq!(errors(true, acts, |it| it).0, [""; 0]);
    }
}
