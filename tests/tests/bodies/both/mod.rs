use super::*;

mod bouncing;
mod falling;
mod friction;
mod gravity;
mod kinds;
mod mass;
mod materials;
mod mixing;
mod pairings;
mod sleep;
mod stacking;
mod standing_still;
mod starting_asleep;
mod surfaces;
mod transforms;
mod tunnelling;
