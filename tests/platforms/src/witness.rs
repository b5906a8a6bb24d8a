//! What a game would have seen.

use scree_physics::Random;
use serde::{Deserialize, Serialize};

/// The events and the answers to queries so far, which the state's hash does not cover. A resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Witness {
    digest: u64,
    pub collisions: usize,
    pub triggers: usize,
    pub handled: usize,
    pub broken_joints: usize,
    pub hits: usize,
    pub most_asleep: usize,
}

impl Witness {
    /// Takes in every bit of `value`, and its place in the order.
    pub fn note(&mut self, value: impl Serialize) {
        self.digest = digest(self.digest, value);
    }
}

/// Every bit of `value`, stirred into `seed`.
pub fn digest(seed: u64, value: impl Serialize) -> u64 {
    let bytes = postcard::to_allocvec(&value).expect("plain data serialises");
    bytes.chunks(8).fold(seed, |hash, word| {
        let word = word.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        Random::new(hash ^ word).next_u64()
    })
}
