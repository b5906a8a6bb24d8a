//! Continuous collision: what keeps a solved move from passing through anything.
//!
//! Speculative contacts cover the path that each body sets out on. What the solver or the game
//! then sends elsewhere is caught here, by changing its move and never its velocity: it ends the
//! pass touching what it would have passed through, and hits that in the next.

mod guard;
mod jointed;
mod level_moves;
mod rising;
mod surfaces;
mod sweep;
mod time_of_impact;

pub use self::guard::Guard;
pub use self::level_moves::LevelMoves;
pub use self::rising::Rising;
pub use self::surfaces::{SurfaceTouches, confine};
pub use self::sweep::sweep;
