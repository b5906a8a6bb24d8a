//! The predicates of `run_if`, and their combinations.

use std::any::type_name;
use std::fmt;
use std::ops::Range;
use std::panic::Location;
use std::path::Path;

use crate::graph::{StateValue, short_name};
use crate::system::{Runnable, boxed};
use crate::{ParamFn, SystemParam};

/// What `run_if` takes: a function of system parameters that returns `bool`, or several combined.
///
/// ```
/// use scree_scheduler::prelude::*;
///
/// struct Score(u32);
///
/// fn score_above(limit: u32) -> Condition {
///     Condition::new(format!("score_above({limit})"), move |score: Res<Score>| score.0 > limit)
/// }
///
/// fn is_paused(time: Res<Time>) -> bool {
///     time.speed() == 0.0
/// }
///
/// #[system(run_if = score_above(9).and(not(is_paused)))]
/// fn cheer() {}
/// ```
#[must_use = "a condition does nothing until it is given to `run_if`"]
pub struct Condition {
    pub(super) name: String,
    pub(super) formula: Formula,
    /// The states that are current whenever it holds.
    pub(super) implies: Vec<StateValue>,
}

pub(super) enum Formula {
    Predicate(Predicate),
    Not(Box<Formula>),
    And(Box<[Formula; 2]>),
    Or(Box<[Formula; 2]>),
}

pub(super) struct Predicate {
    pub code: Box<dyn Runnable<bool>>,
    /// Which of its member's event readers are its own.
    pub readers: Range<usize>,
}

impl Condition {
    /// A predicate, under the name that graphs and logs give it.
    pub fn new<P: SystemParam + 'static>(
        name: impl Into<String>,
        predicate: impl ParamFn<P, bool> + Send + 'static,
    ) -> Self {
        let predicate = Predicate { code: boxed(predicate, Ok), readers: 0..0 };
        Self { name: name.into(), formula: Formula::Predicate(predicate), implies: Vec::new() }
    }
}

impl fmt::Debug for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A [`Condition`], or a function that can be one. The compiler infers `Marker`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a condition",
    note = "a condition is a function of system parameters that returns `bool`"
)]
pub trait IntoCondition<Marker>: Sized {
    /// The condition. A function goes by its own name, and a closure by its place.
    #[track_caller]
    fn into_condition(self) -> Condition;

    /// Holds if both do. `other` is asked only if this holds.
    #[track_caller]
    fn and<M>(self, other: impl IntoCondition<M>) -> Condition {
        let (first, second) = (self.into_condition(), other.into_condition());
        Condition {
            name: format!("{}.and({})", first.name, second.name),
            formula: Formula::And(Box::new([first.formula, second.formula])),
            implies: [first.implies, second.implies].concat(),
        }
    }

    /// Holds if either does. `other` is asked only if this does not hold.
    #[track_caller]
    fn or<M>(self, other: impl IntoCondition<M>) -> Condition {
        let (first, second) = (self.into_condition(), other.into_condition());
        Condition {
            name: format!("{}.or({})", first.name, second.name),
            formula: Formula::Or(Box::new([first.formula, second.formula])),
            implies: Vec::new(),
        }
    }
}

impl IntoCondition<()> for Condition {
    fn into_condition(self) -> Self {
        self
    }
}

impl<P: SystemParam + 'static, F: ParamFn<P, bool> + Send + 'static> IntoCondition<fn(P)> for F {
    fn into_condition(self) -> Condition {
        let (name, at) = (type_name::<F>(), Location::caller());
        let is_function_item = size_of::<F>() == 0 && !name.ends_with('}');
        let file = Path::new(at.file()).file_name().unwrap_or_default().display();
        match is_function_item {
            true => Condition::new(short_name(name), self),
            false => Condition::new(format!("closure at {file}:{}", at.line()), self),
        }
    }
}

/// Holds if `condition` does not.
#[track_caller]
pub fn not<M>(condition: impl IntoCondition<M>) -> Condition {
    let Condition { name, formula, .. } = condition.into_condition();
    let formula = Formula::Not(Box::new(formula));
    Condition { name: format!("not({name})"), formula, implies: Vec::new() }
}

/// Runs the predicates of a formula.
pub(super) trait Evaluator {
    type Error;

    fn ask(&mut self, predicate: &mut Predicate) -> Result<bool, Self::Error>;
    /// The result is known without this one.
    fn pass_over(&mut self, predicate: &Predicate);
}

impl Formula {
    pub fn for_each_predicate(&mut self, visit: &mut impl FnMut(&mut Predicate)) {
        match self {
            Self::Predicate(predicate) => visit(predicate),
            Self::Not(inner) => inner.for_each_predicate(visit),
            Self::And(both) | Self::Or(both) => {
                both.iter_mut().for_each(|inner| inner.for_each_predicate(visit));
            }
        }
    }

    pub fn evaluate<E: Evaluator>(&mut self, evaluator: &mut E) -> Result<bool, E::Error> {
        let (deciding, [first, second]) = match self {
            Self::Predicate(predicate) => return evaluator.ask(predicate),
            Self::Not(inner) => return Ok(!inner.evaluate(evaluator)?),
            Self::And(both) => (false, &mut **both),
            Self::Or(both) => (true, &mut **both),
        };
        if first.evaluate(evaluator)? != deciding {
            return second.evaluate(evaluator);
        }
        second.for_each_predicate(&mut |predicate| evaluator.pass_over(predicate));
        Ok(deciding)
    }
}
