//! Sorting bodies into size classes.

/// Eight bins to each doubling of size, from 2⁻¹² to 2²⁰.
pub const BINS: usize = 256;
const BIN_SHIFT: u32 = 20;
const FIRST_BIN: u32 = (127 - 12) << 3;

/// A class takes in any body up to this many times its mean size, so that one odd body does not
/// make a level of its own, nor widen the cells of a whole crowd.
const WIDEST_FOR_FEW: f32 = 1.6;
/// And up to this many times, if the bodies that it gains are many.
const WIDEST_FOR_MANY: f32 = 2.2;
/// A class of no more bodies than this takes in any size: they are all tested against each other.
pub const FEW: u32 = 24;

/// How many bodies there are of each size.
pub type Histogram = [u32; BINS];

#[inline(always)]
pub fn bin(search_radius: f32) -> usize {
    (search_radius.abs().to_bits() >> BIN_SHIFT).saturating_sub(FIRST_BIN).min(BINS as u32 - 1)
        as usize
}

/// A search radius that is above every one in `bin`.
fn ceiling(bin: usize) -> f32 {
    if bin == BINS - 1 { 1e18 } else { f32::from_bits((bin as u32 + FIRST_BIN + 1) << BIN_SHIFT) }
}

/// Bodies of about one size.
pub struct Class {
    pub count: u32,
    /// No body's search radius is larger.
    pub search_radius: f32,
}

/// Groups the bins into classes, smallest first, and writes the class of each bin that is in use.
pub fn classify(histogram: &Histogram, class_of: &mut [u8; BINS], mut found: impl FnMut(Class)) {
    let mut class = Class { count: 0, search_radius: 0.0 };
    let (mut classes, mut total_reach) = (0, 0.0);
    for (bin, &count) in histogram.iter().enumerate().filter(|(_, count)| **count > 0) {
        let search_radius = ceiling(bin);
        if class.count > 0 && class.count + count > FEW {
            let ratio = search_radius * class.count as f32 / total_reach;
            let many = count >= class.count / 16;
            if ratio > if many { WIDEST_FOR_MANY } else { WIDEST_FOR_FEW } {
                found(std::mem::replace(&mut class, Class { count: 0, search_radius }));
                (classes, total_reach) = (classes + 1, 0.0);
            }
        }
        class = Class { count: class.count + count, search_radius };
        total_reach += search_radius * count as f32;
        class_of[bin] = classes;
    }
    if class.count > 0 {
        found(class);
    }
}
