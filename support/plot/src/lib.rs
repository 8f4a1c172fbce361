//! Internal to the `damier` binary, with no stable interface: small charts as SVG.
//!
//! A [`Chart`] turns values into shapes. They carry CSS classes, and the page that holds them gives the colours.

mod axis;

pub use axis::Axis;
use maud::{Markup, html};

/// An x value and a y value.
pub type Point = (f64, f64);

/// The room around the plotted area, in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Margins {
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
    pub left: f64,
}

impl Margins {
    /// Margins that leave room for the labels of both axes.
    pub const LABELLED: Self = Self { top: 24.0, right: 16.0, bottom: 42.0, left: 56.0 };
}

/// A plotted area of `width` by `height` pixels, whose top left corner is the picture's origin.
#[derive(Clone, Copy, Debug)]
pub struct Chart {
    pub width: f64,
    pub height: f64,
    pub x_axis: Axis,
    pub y_axis: Axis,
}

impl Chart {
    /// The pixel column of an x value.
    pub fn x(&self, value: f64) -> f64 {
        tenths(self.width * self.x_axis.fraction(value))
    }

    /// The pixel row of a y value.
    pub fn y(&self, value: f64) -> f64 {
        tenths(self.height * (1.0 - self.y_axis.fraction(value)))
    }

    pub fn line(&self, class: &str, points: impl IntoIterator<Item = Point>) -> Markup {
        html! { polyline class=(class) points=(self.pixels(points)) {} }
    }

    /// The area within an outline.
    pub fn area(&self, class: &str, outline: impl IntoIterator<Item = Point>) -> Markup {
        html! { polygon class=(class) points=(self.pixels(outline)) {} }
    }

    /// The rectangle between a bottom left and a top right corner.
    pub fn bar(&self, class: &str, (left, bottom): Point, (right, top): Point) -> Markup {
        let (x, y) = (self.x(left), self.y(top));
        html! { rect class=(class) x=(x) y=(y) width=(tenths(self.x(right) - x)) height=(tenths(self.y(bottom) - y)) {} }
    }

    /// A horizontal line at a value.
    pub fn rule(&self, class: &str, value: f64) -> Markup {
        html! { line class=(class) x1="0" x2=(self.width) y1=(self.y(value)) y2=(self.y(value)) {} }
    }

    pub fn label_above(&self, (x, y): Point, text: &str) -> Markup {
        label(self.x(x), self.y(y) - 5.0, "middle", text)
    }

    /// A label under the horizontal axis.
    pub fn label_below(&self, value: f64, text: &str) -> Markup {
        label(self.x(value), self.height + 18.0, "middle", text)
    }

    /// The title of the horizontal axis.
    pub fn unit(&self, text: &str) -> Markup {
        label(self.width / 2.0, self.height + 38.0, "middle", text)
    }

    /// The tick labels of both axes, and horizontal lines of the class `grid`.
    pub fn grid(&self) -> Markup {
        html! {
            @for (value, text) in self.y_axis.ticks() {
                (self.rule("grid", value)) (label(-8.0, self.y(value) + 4.0, "end", &text))
            }
            @for (value, text) in self.x_axis.ticks() { (self.label_below(value, &text)) }
        }
    }

    /// The `viewBox` of the `svg` element that holds the shapes.
    pub fn view_box(&self, Margins { top, right, bottom, left }: Margins) -> String {
        format!("{} {} {} {}", -left, -top, left + self.width + right, top + self.height + bottom)
    }

    fn pixels(&self, points: impl IntoIterator<Item = Point>) -> String {
        let pixels = points.into_iter().map(|(x, y)| format!("{},{}", self.x(x), self.y(y)));
        pixels.collect::<Vec<_>>().join(" ")
    }
}

/// A complete SVG file of named curves. `unit` is the title of the x axis, which has whole numbers.
pub fn curves(title: &str, unit: &str, curves: &[(&str, Vec<Point>)]) -> String {
    const STYLE: &str = "svg { background: white; font: 12px sans-serif } .grid { stroke: gainsboro } \
        .line { fill: none; stroke: currentcolor; stroke-width: 2 } g { fill: currentcolor }";
    const COLOURS: [&str; 4] = ["steelblue", "chocolate", "seagreen", "orchid"];
    const LEGEND_STEP: f64 = 80.0;
    let points = || curves.iter().flat_map(|(_, points)| points);
    let (x_axis, y_axis) = (Axis::over(points().map(|point| point.0)), Axis::over(points().map(|point| point.1)));
    let chart = Chart { width: 560.0, height: 280.0, x_axis: x_axis.whole(), y_axis: y_axis.padded() };
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox=(chart.view_box(Margins::LABELLED)) {
            style { (STYLE) }
            (label(0.0, -8.0, "start", title)) (chart.grid()) (chart.unit(unit))
            @for (index, (name, points)) in curves.iter().enumerate() {
                g color=(COLOURS[index % COLOURS.len()]) {
                    (chart.line("line", points.iter().copied()))
                    (label(chart.width - LEGEND_STEP * (curves.len() - index) as f64, -8.0, "start", name))
                }
            }
        }
    };
    picture.into_string() + "\n"
}

fn label(x: f64, y: f64, anchor: &str, text: &str) -> Markup {
    html! { text x=(tenths(x)) y=(tenths(y)) text-anchor=(anchor) { (text) } }
}

fn tenths(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_grow_upwards_and_stay_within_the_area() {
        let chart =
            Chart { width: 100.0, height: 50.0, x_axis: Axis::over([0.0, 3.0]), y_axis: Axis::over([-1.0, 1.0]) };
        let line = chart.line("a", [(0.0, -1.0), (1.0, 0.0), (3.0, f64::INFINITY)]).into_string();
        assert_eq!(line, r#"<polyline class="a" points="0,50 33.3,25 100,0"></polyline>"#);
    }

    #[test]
    fn a_single_point_and_any_name_make_a_sound_file() {
        let file = curves("Loss", "epoch", &[("a < b", vec![(1.0, 0.03)])]);
        assert!(file.starts_with("<svg xmlns=") && file.contains(">a &lt; b<") && !file.contains("NaN"), "{file}");
    }
}
