//! What can go wrong once a schedule is built.

use std::error::Error;
use std::fmt;
use std::panic::Location;

use crate::graph::At;
use crate::{Label, ParamError};

/// A system that returned an error, lacked a parameter or panicked.
///
/// Its predicates and the commands it queued count as part of it.
pub struct SystemFailure {
    pub(crate) name: String,
    pub(crate) location: &'static Location<'static>,
    pub(crate) fault: Fault,
}

pub(crate) enum Fault {
    Error(Box<dyn Error + Send + Sync>),
    Panic(String),
    CommandPanic(String),
}

impl SystemFailure {
    /// The name of the system.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where it was declared.
    pub fn location(&self) -> &'static Location<'static> {
        self.location
    }

    /// The error that it returned, or its [`ParamError`]. `None` if it panicked.
    pub fn error(&self) -> Option<&(dyn Error + Send + Sync + 'static)> {
        match &self.fault {
            Fault::Error(error) => Some(&**error),
            Fault::Panic(_) | Fault::CommandPanic(_) => None,
        }
    }
}

impl fmt::Display for SystemFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}) ", self.name, At(self.location))?;
        match &self.fault {
            Fault::Error(error) => write!(f, "failed: {error}"),
            Fault::Panic(message) => write!(f, "panicked: {message}"),
            Fault::CommandPanic(message) => write!(f, "queued a command that panicked: {message}"),
        }
    }
}

impl fmt::Debug for SystemFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// An error from a built schedule, which stays usable.
#[non_exhaustive]
pub enum ScheduleError {
    /// The frame time was negative or not finite. Nothing ran.
    FrameTime(f64),
    /// These systems failed, each listed once, in sorted order. The rest of the frame ran.
    Systems(Vec<SystemFailure>),
    /// A closure given to `run` asked for something that is not there. It did not run.
    Parameter(ParamError),
    /// The parameters of a closure given to `run` conflict. It did not run.
    ConflictingParameters(String),
    /// The system or group is not in this schedule.
    NotAdded(Label),
}

impl fmt::Display for ScheduleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FrameTime(seconds) => {
                write!(f, "the frame time is {seconds} s; it must be finite and not negative")
            }
            Self::Systems(failures) => {
                let lines: Vec<_> = failures.iter().map(SystemFailure::to_string).collect();
                f.write_str(&lines.join("\n"))
            }
            Self::Parameter(error) => write!(f, "the closure cannot run: {error}"),
            Self::ConflictingParameters(clash) => {
                write!(f, "the parameters of the closure conflict: {clash}")
            }
            Self::NotAdded(label) => write!(f, "{label} was not added to the schedule"),
        }
    }
}

/// The same as `Display`, because this is what `unwrap` and a `?` in `main` print.
impl fmt::Debug for ScheduleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for ScheduleError {}
