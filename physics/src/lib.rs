//! Rigid-body physics for games built on `hecs`.
