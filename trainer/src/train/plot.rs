//! The loss of each epoch, as an SVG picture.

use std::io::{self, Write};
use std::path::Path;

use damier_system::file::write_whole_with;

use super::Loss;
use crate::TrainerError;
use crate::error::InFile;

const LEFT: f32 = 70.0;
const RIGHT: f32 = 620.0;
const TOP: f32 = 40.0;
const BOTTOM: f32 = 320.0;

pub(super) fn write(path: &Path, losses: &[Loss]) -> Result<(), TrainerError> {
    write_whole_with(path, |out| draw(out, losses)).in_file(path)
}

fn draw(out: &mut dyn Write, losses: &[Loss]) -> io::Result<()> {
    let values = || losses.iter().flat_map(|loss| [loss.training, loss.validation]);
    let low = values().fold(f32::INFINITY, f32::min);
    let span = (values().fold(low, f32::max) - low).max(1e-6);
    let x = |epoch: usize| LEFT + (RIGHT - LEFT) * epoch as f32 / (losses.len() - 1).max(1) as f32;
    let y = |value: f32| BOTTOM - (BOTTOM - TOP) * (value - low) / span;
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 660 360" font-family="sans-serif" font-size="12">"#
    )?;
    writeln!(out, r#"<rect width="660" height="360" fill="white"/><text x="{LEFT}" y="20">Loss by epoch</text>"#)?;
    for value in (0..=4u8).map(|tick| low + span * f32::from(tick) / 4.0) {
        let y = y(value);
        writeln!(
            out,
            r#"<path d="M{LEFT} {y}H{RIGHT}" stroke="gainsboro"/><text x="10" y="{y}" dy="4">{value:.5}</text>"#
        )?;
    }
    for epoch in (0..losses.len()).step_by(losses.len().div_ceil(10)) {
        writeln!(out, r#"<text x="{}" y="342" text-anchor="middle">{}</text>"#, x(epoch), epoch + 1)?;
    }
    for (curve, (name, colour)) in [("training", "steelblue"), ("validation", "chocolate")].into_iter().enumerate() {
        let point = |(epoch, value): (usize, f32)| format!("{:.1},{:.1} ", x(epoch), y(value));
        let points: String = values().skip(curve).step_by(2).enumerate().map(point).collect();
        writeln!(out, r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>"#)?;
        writeln!(out, r#"<text x="{}" y="20" fill="{colour}">{name}</text>"#, 480 + 70 * curve)?;
    }
    writeln!(out, "</svg>")
}
