//! The floating-point mode of the calling thread changes no bit, and is given back.
#![cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]

#[path = "../shared/odd_floats.rs"]
mod odd_floats;

use odd_floats::{ODD_MODES, in_mode, probe, set_mode};
use scree_scheduler::WorkerPool;
use scree_scheduler::prelude::*;

use crate::support::{Library, Meeting};

#[test]
fn systems_commands_closures_and_the_clock_run_in_the_default_mode() {
    let default = probe();
    let run = || {
        let check = move |mut commands: Commands| {
            assert_eq!(probe(), default);
            commands.push(move |_, _| assert_eq!(probe(), default));
        };
        let system = SystemDef::new("check", check).group(FixedStep);
        let (mut schedule, mut world) = (Schedule::builder().add(system).build()?, World::new());
        schedule.update(&mut world, 0.07)?;
        schedule.run_ticks(&mut world, 7)?;
        schedule.run(&mut world, check)?;
        let time = schedule.resource::<Time>();
        Ok::<_, Box<dyn std::error::Error>>((time.tick(), time.elapsed().to_bits()))
    };
    for mode in ODD_MODES {
        assert_eq!(in_mode(mode, run).unwrap(), run().unwrap());
    }
}

#[test]
fn workers_do_not_inherit_the_mode() {
    let default = probe();
    for mode in ODD_MODES {
        in_mode(mode, || {
            WorkerPool::new(3).handle().for_each(Meeting::parties::<3>(), |meeting| {
                meeting.arrive();
                assert_eq!(probe(), default);
            });
        });
    }
}

#[test]
fn a_system_that_changes_the_mode_reaches_no_library_and_no_later_phase() {
    let default = probe();
    let check = |name| SystemDef::new(name, move || assert_eq!(probe(), default));
    let systems = (
        SystemDef::new("audio", || set_mode(ODD_MODES[0])),
        Library(check("library").after("audio")),
        check("later").group(Presentation),
    );
    let mut schedule = Schedule::builder().add(systems).threads(1).build().unwrap();
    schedule.update(&mut World::new(), 0.02).unwrap();
    assert_eq!(probe(), default);
}
