//! Cost against size as an SVG picture, with both axes logarithmic.

use std::ops::RangeInclusive;

/// In pixels: the picture, and the edges of the plot within it.
const SIZE: (f64, f64) = (720.0, 380.0);
const ACROSS: (f64, f64) = (70.0, 570.0);
const UP: (f64, f64) = (325.0, 20.0);
/// From the palette of Okabe and Ito, which colour-blind readers can tell apart.
const COLOURS: [&str; 6] = ["#0072b2", "#56b4e9", "#d55e00", "#e69f00", "#009e73", "#cc79a7"];

pub struct Curve {
    pub name: String,
    /// Bodies, and nanoseconds for each.
    pub points: Vec<(f64, f64)>,
}

struct Axis {
    range: RangeInclusive<f64>,
    pixels: (f64, f64),
}

impl Axis {
    /// Spans the values, with `margin` as a factor to spare at each end.
    fn around(values: impl Iterator<Item = f64> + Clone, margin: f64, pixels: (f64, f64)) -> Self {
        let (low, high) = (values.clone().fold(f64::MAX, f64::min), values.fold(0.0, f64::max));
        Self { range: low / margin..=high * margin, pixels }
    }

    fn place(&self, value: f64) -> f64 {
        let along = (value / self.range.start()).log(self.range.end() / self.range.start());
        (self.pixels.0 + along * (self.pixels.1 - self.pixels.0)).round()
    }

    /// Those multiples of each power of ten that are in range.
    fn marks<'a>(&'a self, multiples: &'a [u64]) -> impl Iterator<Item = (u64, f64)> + 'a {
        let marks =
            (0..10).flat_map(move |power| multiples.iter().map(move |n| n * 10u64.pow(power)));
        let within = marks.filter(|&mark| self.range.contains(&(mark as f64)));
        within.map(|mark| (mark, self.place(mark as f64)))
    }
}

pub fn svg(curves: &[Curve]) -> String {
    let points = curves.iter().flat_map(|curve| &curve.points);
    let across = Axis::around(points.clone().map(|point| point.0), 1.2, ACROSS);
    let up = Axis::around(points.map(|point| point.1), 2.0, UP);
    let ((width, height), (left, right), (bottom, top)) = (SIZE, ACROSS, UP);
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">"#
        ),
        format!(r#"<rect width="{width}" height="{height}" fill="white"/>"#),
        text((left + right) / 2.0, bottom + 42.0, "middle", "Bodies"),
        format!(
            r#"<g transform="rotate(-90)">{}</g>"#,
            text(-(top + bottom) / 2.0, 20.0, "middle", "Nanoseconds for each body in a frame")
        ),
    ];
    for (mark, x) in across.marks(&[1]) {
        parts.push(format!(r##"<path d="M{x} {top}V{bottom}" stroke="#ddd"/>"##));
        parts.push(text(x, bottom + 18.0, "middle", &with_commas(mark)));
    }
    for (mark, y) in up.marks(&[1, 2, 5]) {
        parts.push(format!(r##"<path d="M{left} {y}H{right}" stroke="#ddd"/>"##));
        parts.push(text(left - 6.0, y + 4.0, "end", &with_commas(mark)));
    }
    for (nth, (curve, colour)) in curves.iter().zip(COLOURS.iter().cycle()).enumerate() {
        let places = curve.points.iter().map(|&(x, y)| (across.place(x), up.place(y)));
        let line: String = places.clone().map(|(x, y)| format!("{x},{y} ")).collect();
        let (stroke, key) =
            (format!(r#"stroke="{colour}" stroke-width="2""#), top + 20.0 * nth as f64);
        parts.push(format!(r#"<polyline points="{}" fill="none" {stroke}/>"#, line.trim_end()));
        parts.extend(
            places.map(|(x, y)| format!(r#"<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>"#)),
        );
        parts.push(format!(r#"<path d="M{} {}h18" {stroke}/>"#, right + 14.0, key + 8.0));
        parts.push(text(right + 38.0, key + 12.0, "start", &curve.name));
    }
    parts.join("\n") + "\n</svg>\n"
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>"#)
}

fn with_commas(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
