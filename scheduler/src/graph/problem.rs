//! What can be wrong with a schedule.

use std::fmt;

/// The kind of a [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ProblemKind {
    /// A bundle or a setting refused the build.
    Refused,
    /// A system or group was added twice.
    Duplicate,
    /// A declaration names a system or group that was not added.
    MissingTarget,
    /// A declaration cannot apply: a group inside itself, an anchor that is no member, and so on.
    Misplaced,
    /// A member was put in a sealed group from outside its bundle.
    Sealed,
    /// A constraint runs against the order of the phases.
    AgainstPhases,
    /// The constraints form a loop.
    Cycle,
    /// A system takes a resource that nobody inserted.
    MissingResource,
    /// Two parameters of one system conflict.
    ConflictingParameters,
    /// In strict mode: two systems conflict, and nothing orders them.
    Ambiguity,
}

/// One reason why a schedule could not be built. It prints with names and `file:line`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    kind: ProblemKind,
    message: String,
}

impl Problem {
    /// What kind it is.
    pub fn kind(&self) -> ProblemKind {
        self.kind
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

#[derive(Default)]
pub(crate) struct Problems(Vec<Problem>);

impl Problems {
    pub fn add(&mut self, kind: ProblemKind, message: String) {
        self.0.push(Problem { kind, message });
    }

    pub fn into_result(mut self) -> Result<(), BuildError> {
        self.0.sort();
        self.0.dedup();
        if self.0.is_empty() { Ok(()) } else { Err(BuildError(self.0)) }
    }
}

/// Everything that is wrong with a schedule, in an order that does not depend on registration.
#[derive(Clone, PartialEq, Eq)]
pub struct BuildError(Vec<Problem>);

impl BuildError {
    /// At least one problem.
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [only] = &self.0[..] {
            return only.fmt(f);
        }
        write!(f, "the schedule has {} problems:", self.0.len())?;
        self.0.iter().try_for_each(|problem| write!(f, "\n\n{problem}"))
    }
}

/// The same as `Display`, because this is what `unwrap` and a `?` in `main` print.
impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for BuildError {}
