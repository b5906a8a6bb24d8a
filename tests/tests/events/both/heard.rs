//! Collecting events over several frames.

use super::*;

#[derive(Debug, Default)]
pub struct Heard {
    pub enters: Vec<CollisionEnter>,
    pub exits: Vec<CollisionExit>,
    pub trigger_enters: Vec<TriggerEnter>,
    pub trigger_exits: Vec<TriggerExit>,
}

impl Heard {
    /// How many solid contacts began, and how many ended.
    pub fn collisions(&self) -> [usize; 2] {
        [self.enters.len(), self.exits.len()]
    }

    /// How many overlaps began, and how many ended.
    pub fn triggers(&self) -> [usize; 2] {
        [self.trigger_enters.len(), self.trigger_exits.len()]
    }

    /// The sensor and the other entity of each overlap that began.
    pub fn entered(&self) -> Vec<[Entity; 2]> {
        self.trigger_enters.iter().map(|event| [event.sensor(), event.other()]).collect()
    }

    /// The same for each that ended.
    pub fn left(&self) -> Vec<[Entity; 2]> {
        self.trigger_exits.iter().map(|event| [event.sensor(), event.other()]).collect()
    }
}

pub trait Listening {
    /// The events of `count` frames at `rate` frames a second.
    fn hear_frames(&mut self, count: u32, rate: f64) -> Heard;

    /// The events of `count` sixtieths of a second.
    fn hear(&mut self, count: u32) -> Heard {
        self.hear_frames(count, 60.0)
    }
}

impl Listening for Game {
    fn hear_frames(&mut self, count: u32, rate: f64) -> Heard {
        let mut heard = Heard::default();
        for _ in 0..count {
            self.frame(1.0 / rate);
            heard.enters.extend(self.events::<CollisionEnter>());
            heard.exits.extend(self.events::<CollisionExit>());
            heard.trigger_enters.extend(self.events::<TriggerEnter>());
            heard.trigger_exits.extend(self.events::<TriggerExit>());
        }
        heard
    }
}
