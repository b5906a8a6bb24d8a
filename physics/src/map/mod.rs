//! The broad phase: which bodies are near which.
//!
//! Awake bodies are in a sorted [`Grid`] that each pass rebuilds. Statics and sleepers are in
//! trees that are touched only on change. None of it is simulated state: the grid is a pure
//! function of the awake bodies, and what the trees give is sorted wherever order matters.

mod beam;
mod cell_keys;
mod crowded;
mod earlier;
mod entries;
mod forest;
mod grid;
mod groups;
mod leg;
mod level;
mod lod;
mod lod_pairs;
mod moving_levels;
mod neighbourhood;
mod obb_cull;
mod occupancy;
mod pair_limit;
mod pairs;
mod proxies;
mod ray;
mod search;
mod search_radii;
mod sizes;
mod sort;
mod spread;
mod static_pairs;
mod swept;
mod swept_pairs;
mod validate;

pub use self::beam::Beam;
pub use self::entries::FAST;
pub use self::grid::Grid;
pub use self::lod::{Allowances, Lod, View};
pub use self::obb_cull::ObbCull;
pub use self::pair_limit::MOST_PAIRS;
pub use self::pairs::Pairs;
pub use self::proxies::{ESCAPE_RADII, Map};
pub use self::search::{PairSearch, sides_of};
pub use self::swept::SweptBoxes;
pub use self::swept_pairs::SHORT_PATH_RADII;
