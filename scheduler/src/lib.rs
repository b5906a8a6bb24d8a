//! An ordered, parallel frame for games built on `hecs`.
