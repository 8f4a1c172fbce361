//! Fits the chances of a win, a draw and a loss to the games that `damier match --pdn` wrote.
//!
//!     cargo run -p damier-analysis --example fit_chances -- games.pdn apps/analysis/src/chances/fitted.json

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use damier_analysis::chances::WdlSamples;
use damier_pdn::Reader;

const MIN_POSITIONS: u64 = 5000;

fn main() -> anyhow::Result<()> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [games, output] = &paths[..] else { bail!("usage: fit_chances GAMES.pdn FITTED.json") };
    let mut samples = WdlSamples::default();
    for entry in Reader::new(File::open(games).with_context(|| format!("cannot read {}", games.display()))?) {
        samples.add_game(&entry?.record?);
    }
    let model = samples.fit();
    ensure!(model.positions >= MIN_POSITIONS, "{} scored positions are too few to fit", model.positions);
    damier_system::file::write_whole(output, (serde_json::to_string_pretty(&model)? + "\n").as_bytes())?;

    let mut out = io::stdout().lock();
    writeln!(out, "{} games, {} positions\n   lead  positions  expected  obtained", model.games, model.positions)?;
    for bounds in [0, 15, 30, 60, 100, 200, 600].windows(2) {
        let (positions, expected, obtained) = samples.calibration(&model, &(bounds[0]..bounds[1]));
        writeln!(out, "{:>3}-{:<3} {positions:>10} {expected:>9.3} {obtained:>9.3}", bounds[0], bounds[1])?;
    }
    Ok(())
}
