//! Lending system parameters to functions that are not known when the schedule is built.

use std::any::Any;
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};

use hecs::{TypeIdMap, World};
use parking_lot::Mutex;

use super::{Caller, CommandQueue, Deferred, InputFn, Lend, ParamError, ParamSetup, ParamSource};
use super::{Resources, SystemOutput, SystemParam, panic_message};
use crate::graph::Access;
use crate::{Pool, ScheduleError};

/// One list of parameters that has been lent.
pub(crate) struct Lent<State> {
    pub state: State,
    pub access: Access,
}

/// The state of each list of parameters that has been lent so far.
#[derive(Default)]
pub struct LentStates(TypeIdMap<Box<dyn Any + Send>>);

impl LentStates {
    pub(crate) fn of<P: SystemParam + 'static>(
        &mut self,
        resources: &mut Resources,
    ) -> Result<&mut Lent<P::State>, ScheduleError> {
        let key = std::any::TypeId::of::<P>();
        if !self.0.contains_key(&key) {
            let mut access = Access::default();
            let state = P::init(&mut ParamSetup { access: &mut access, resources, readers: None });
            if let Some(clash) = access.describe_clash() {
                return Err(ScheduleError::ConflictingParameters(clash));
            }
            self.0.insert(key, Box::new(Lent { state, access }));
        }
        let state = self.0.get_mut(&key).and_then(|state| state.downcast_mut());
        Ok(state.expect("a state is keyed by the type of its parameters"))
    }
}

/// Takes the world, the resources and the commands, to lend them on as any system parameters.
///
/// It is for a system that runs callbacks. Those with the same parameters share their `Local`s,
/// and their `Events` are the last frame's.
///
/// ```
/// use scree_scheduler::{Lender, prelude::*};
///
/// #[system]
/// fn greet(mut lender: Lender) {
///     let callback = |name: &'static str, mut commands: Commands| _ = commands.spawn((name,));
///     lender.call(&callback, "hello").unwrap();
/// }
///
/// let mut world = hecs::World::new();
/// Schedule::builder().add(greet).build()?.update(&mut world, 0.0)?;
/// assert_eq!(world.len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Lender<'a> {
    world: &'a mut World,
    resources: &'a mut Resources,
    commands: &'a Mutex<CommandQueue>,
    pool: Pool<'a>,
    caller: Caller<'a>,
    states: &'a mut LentStates,
}

impl Lender<'_> {
    /// Borrows parameters. Fails if they conflict, or a resource is missing.
    pub fn lend<P: SystemParam + 'static>(&mut self) -> Result<P::Item<'_>, ScheduleError> {
        let state = &mut self.states.of::<P>(self.resources)?.state;
        let mut source = ParamSource {
            world: Lend::Exclusive(self.world),
            resources: Lend::Exclusive(self.resources),
            commands: self.commands,
            pool: self.pool,
            caller: self.caller,
        };
        P::fetch(state, &mut source).map_err(ScheduleError::Parameter)
    }

    /// Calls `callback` with `input` and the parameters that it asks for. A panic becomes an error.
    pub fn call<I, P: SystemParam + 'static, R: SystemOutput>(
        &mut self,
        callback: &impl InputFn<I, P, R>,
        input: I,
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        let call = || callback.call_with(input, self.lend::<P>()?).into_result();
        catch_unwind(AssertUnwindSafe(call))
            .unwrap_or_else(|panic| Err(format!("it panicked: {}", panic_message(&*panic)).into()))
    }
}

impl SystemParam for Lender<'_> {
    type State = LentStates;
    type Item<'a> = Lender<'a>;

    fn init(setup: &mut ParamSetup<'_>) -> LentStates {
        <(&mut World, &mut Resources, Deferred)>::init(setup);
        LentStates::default()
    }

    fn fetch<'a>(
        states: &'a mut LentStates,
        source: &mut ParamSource<'a>,
    ) -> Result<Lender<'a>, ParamError> {
        let (world, resources) = (source.world.take()?, source.resources.take()?);
        let ParamSource { commands, pool, caller, .. } = *source;
        Ok(Lender { world, resources, commands, pool, caller, states })
    }
}
