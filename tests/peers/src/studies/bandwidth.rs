//! How fast this machine reads memory, to hold a stage's bytes against.

use std::hint::black_box;
use std::time::Instant;

use protocol::Result;

use super::{Bench, cell};
use crate::table::{Cells, significant};

/// In bytes: what fits in a core's own cache, in the shared cache, and in neither.
const SIZES: [(&str, usize); 3] = [("256 kB", 1 << 18), ("4 MB", 1 << 22), ("1 GB", 1 << 30)];
const BYTES_IN_A_RUN: usize = 1 << 32;

pub fn run(bench: &Bench<'_>) -> Result<Vec<Cells>> {
    bench.by_threads(|threads| {
        let column = |(name, bytes): (&str, usize)| {
            // Not zeros, whose pages the system may share.
            let words = vec![1; bytes / size_of::<u64>()];
            let mut runs: Vec<f64> =
                (0..bench.options.runs).map(|_| read(&words, threads)).collect();
            runs.sort_by(f64::total_cmp);
            cell(&format!("GB/s over {name}"), significant(runs[runs.len() / 2]))
        };
        Ok(SIZES.map(column).into())
    })
}

/// Gigabytes a second, with each thread going over its own share again and again.
fn read(words: &[u64], threads: usize) -> f64 {
    let passes = BYTES_IN_A_RUN / size_of_val(words);
    let start = Instant::now();
    std::thread::scope(|scope| {
        for share in words.chunks(words.len().div_ceil(threads.max(1))) {
            scope.spawn(move || {
                (0..passes).for_each(|_| _ = black_box(widest_sum(black_box(share))))
            });
        }
    });
    BYTES_IN_A_RUN as f64 / start.elapsed().as_secs_f64() / 1e9
}

/// With the loads that Scree itself would choose.
fn widest_sum(words: &[u64]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(words: &[u64]) -> u64 {
            sum(words)
        }
        // SAFETY: this CPU has AVX2.
        return unsafe { with_avx2(words) };
    }
    sum(words)
}

#[inline(always)]
fn sum(words: &[u64]) -> u64 {
    words.iter().fold(0, |sum, &word| sum.wrapping_add(word))
}
