//! Small charts as inline SVG, coloured by the page's style sheet.

const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 240.0;
const LEFT: f64 = 48.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 18.0;
const BOTTOM: f64 = HEIGHT - 42.0;

/// A value after so many games, with its interval.
#[derive(Clone, Copy)]
pub struct Point {
    pub games: f64,
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// Maps values to one direction of the picture.
struct Axis {
    least: f64,
    most: f64,
    pixels: (f64, f64),
}

impl Axis {
    /// One that holds zero and all finite `values`.
    fn over(values: impl Iterator<Item = f64>, pixels: (f64, f64)) -> Self {
        let finite = values.filter(|value| value.is_finite());
        let (least, most) = finite.fold((0.0_f64, 0.0_f64), |(least, most), value| (least.min(value), most.max(value)));
        Self { least, most: most.max(least + 1.0), pixels }
    }

    fn padded(self) -> Self {
        let padding = (self.most - self.least) / 12.0;
        Self { least: self.least - padding, most: self.most + padding, ..self }
    }

    fn at(&self, value: f64) -> f64 {
        let share = (value.clamp(self.least, self.most) - self.least) / (self.most - self.least);
        self.pixels.0 + share * (self.pixels.1 - self.pixels.0)
    }

    /// A handful of round values.
    fn ticks(&self) -> impl Iterator<Item = f64> {
        let rough = ((self.most - self.least) / 6.0).max(1.0);
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= rough).unwrap_or(10.0) * power;
        ((self.least / step).ceil() as i32..=(self.most / step).floor() as i32).map(move |tick| f64::from(tick) * step)
    }
}

/// A line in its band, with dashed rules at `marks`.
pub fn course(name: &str, points: &[Point], marks: &[f64]) -> String {
    let across = Axis::over(points.iter().map(|point| point.games), (LEFT, RIGHT));
    // The first intervals are so wide that they would flatten the rest.
    let settled = points[points.len() / 8..].iter().flat_map(|point| [point.low, point.value, point.high]);
    let up = Axis::over(settled.chain(marks.iter().copied()), (BOTTOM, TOP)).padded();
    let place = |games: f64, value: f64| format!("{:.1},{:.1} ", across.at(games), up.at(value));
    let line: String = points.iter().map(|point| place(point.games, point.value)).collect();
    let upper = points.iter().map(|point| place(point.games, point.high));
    let band: String = upper.chain(points.iter().rev().map(|point| place(point.games, point.low))).collect();
    let mut shapes: Vec<String> = up.ticks().map(|tick| rule("grid", up.at(tick))).collect();
    shapes.extend(up.ticks().map(|tick| label(LEFT - 8.0, up.at(tick) + 4.0, "end", tick)));
    shapes.extend(across.ticks().map(|tick| label(across.at(tick), BOTTOM + 18.0, "middle", tick)));
    shapes.extend(marks.iter().map(|&mark| rule("mark", up.at(mark))));
    shapes.push(format!(r#"<polygon class="band" points="{band}"/><polyline class="line" points="{line}"/>"#));
    picture(name, "games", &shapes)
}

/// Labelled counts.
pub fn bars(name: &str, unit: &str, counts: &[(String, u64)]) -> String {
    let up = Axis::over(counts.iter().map(|&(_, count)| count as f64), (BOTTOM, TOP));
    let slot = (RIGHT - LEFT) / counts.len() as f64;
    let mut shapes = vec![rule("grid", BOTTOM)];
    for (index, (text, count)) in counts.iter().enumerate() {
        let (middle, top, width) = (LEFT + slot * (index as f64 + 0.5), up.at(*count as f64), slot * 0.7);
        let (left, height) = (middle - width / 2.0, BOTTOM - top);
        shapes.push(format!(r#"<rect x="{left:.1}" y="{top:.1}" width="{width:.1}" height="{height:.1}"/>"#));
        shapes.extend([label(middle, top - 5.0, "middle", count), label(middle, BOTTOM + 18.0, "middle", text)]);
    }
    picture(name, unit, &shapes)
}

fn picture(name: &str, unit: &str, shapes: &[String]) -> String {
    let (shapes, unit) = (shapes.concat(), label(f64::midpoint(LEFT, RIGHT), HEIGHT - 4.0, "middle", unit));
    let svg = format!(r#"<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{name}">{shapes}{unit}</svg>"#);
    format!("<figure><figcaption>{name}</figcaption>{svg}</figure>\n")
}

fn rule(class: &str, y: f64) -> String {
    format!(r#"<line class="{class}" x1="{LEFT}" x2="{RIGHT}" y1="{y:.1}" y2="{y:.1}"/>"#)
}

fn label(x: f64, y: f64, anchor: &str, text: impl std::fmt::Display) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{text}</text>"#)
}
