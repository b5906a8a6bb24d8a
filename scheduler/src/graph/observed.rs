//! What commands have been seen to do. No parameter tells that, so it is learnt as frames run.

use std::collections::{BTreeMap, HashSet};

use super::NodeId;

#[derive(Default)]
pub(crate) struct Observed {
    pub changes: HashSet<Change>,
    /// Pairs of systems, the earlier first, that have changed the same thing at one point. If
    /// their order is open, this has its name.
    pub overwrites: BTreeMap<(NodeId, NodeId), Option<String>>,
}

/// One kind of command that a system has queued.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Change {
    pub author: NodeId,
    pub spawns: bool,
    /// The name of the bundle. A resource or an event is a tuple of one.
    pub bundle: &'static str,
}
