//! What a body costs in Scree, from a thousand bodies to a million.

use protocol::Result;

use super::plot::{self, Curve};
use super::{Bench, cell};
use crate::table::{Cells, significant};

const SIZES: [usize; 7] = [1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000];
/// Ticks that are not timed, while buffers grow and contacts take up their load.
const WARMING_TICKS: usize = 10;
/// The pile's depth in balls, as in the other piles.
const LAYERS: usize = 16;

/// Writes the tables of a scene with about so many bodies, and tells how many it has.
type Generator = fn(usize) -> (String, usize);

pub fn run(bench: &Bench<'_>) -> Result<Vec<Cells>> {
    let (mut lines, mut curves) = (Vec::new(), Vec::new());
    for (name, generate) in [("pile", pile as Generator), ("gas", gas)] {
        let mut points = vec![Vec::new(); bench.options.threads.len()];
        for size in SIZES.into_iter().filter(|&size| size <= bench.options.most_bodies) {
            let (tables, bodies) = generate(size);
            let timed = (6_000_000 / size).clamp(20, 200);
            let scene = bench.runners.write_scene(&format!(
                "# {} ticks; time only the last {timed}.\ndimension = 3\n\
                 settings.time.tick_rate = 60\nsettings.world.sleep = false\n{tables}",
                WARMING_TICKS + timed
            ))?;
            let mut line = vec![cell("crowd", name), cell("bodies", bodies)];
            for (&threads, points) in bench.options.threads.iter().zip(&mut points) {
                let [run] = bench.measure([("scree", &scene, threads)])?;
                let (count, label) = (bodies as f64, count_of_threads(threads));
                if line.len() == 2 {
                    line.push(cell(
                        "contacts a body",
                        significant(run.figure("contacts")? / count),
                    ));
                }
                line.push(cell(&format!("ms, {label}"), significant(run.ms)));
                line.push(cell(&format!("ns a body, {label}"), significant(run.ms * 1e6 / count)));
                points.push((count, run.ms * 1e6 / count));
            }
            lines.push(line);
        }
        curves.extend(bench.options.threads.iter().zip(points).map(|(&threads, points)| Curve {
            name: format!("{name}, {}", count_of_threads(threads)),
            points,
        }));
    }
    if let Some(path) = &bench.options.plot {
        // The figures took long to get, so they are printed even if this fails.
        if let Err(error) = std::fs::write(path, plot::svg(&curves)) {
            eprintln!("cannot write {}: {error}", path.display());
        }
    }
    Ok(lines)
}

fn count_of_threads(threads: usize) -> String {
    format!("{threads} thread{}", if threads == 1 { "" } else { "s" })
}

/// Each layer lies in the hollows of the one below. The pile is dense from the first tick, so a
/// short run and a long one measure the same thing.
fn pile(size: usize) -> (String, usize) {
    const SPACING: f32 = 1.05;
    let side = ((size / LAYERS) as f32).sqrt().round() as usize;
    let rise = (1.0 - SPACING * SPACING / 2.0).sqrt();
    let width = (side as f32 - 0.5) * SPACING + 1.0;
    let mut tables = walls([width, 30.0, width], "");
    for (corner, height) in [(0.5, 0.5), (0.5 + SPACING / 2.0, 0.5 + rise)] {
        tables += &format!(
            "[[body]]\nshape.sphere.radius = 0.5\nposition = [{corner}, {height}, {corner}]\n\
             repeat.count = [{side}, {}, {side}]\nrepeat.spacing = [{SPACING}, {}, {SPACING}]\n",
            LAYERS / 2,
            2.0 * rise
        );
    }
    (tables, side * side * LAYERS)
}

/// As dense and as fast as swarm-100k, but scattered from the start.
fn gas(size: usize) -> (String, usize) {
    const ELASTIC: &str = "friction = 0\nrestitution = 1\n";
    let side = (size as f32).cbrt().round() as usize;
    let tables = format!(
        "settings.world.gravity = [0, 0, 0]\n{}\
         [[body]]\nshape.sphere.radius = 0.5\nposition = [1.5, 1.5, 1.5]\n{ELASTIC}\
         repeat = {{ count = {:?}, spacing = 3, jitter = 1, velocity_jitter = 5 }}\n",
        walls([3.0 * side as f32; 3], ELASTIC),
        [side; 3]
    );
    (tables, side.pow(3))
}

/// Six static boxes around the space from the origin to `room`.
fn walls(room: [f32; 3], material: &str) -> String {
    let wall = |nth: usize| {
        let (axis, mut size, mut position) =
            (nth / 2, room.map(|n| n + 4.0), room.map(|n| n / 2.0));
        (size[axis], position[axis]) = (2.0, [-1.0, room[axis] + 1.0][nth % 2]);
        format!(
            "[[body]]\nkind = \"static\"\nshape.box.size = {size:?}\nposition = {position:?}\n{material}"
        )
    };
    (0..6).map(wall).collect()
}
