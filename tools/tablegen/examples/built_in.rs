//! Builds the tables that are embedded in the binary, and writes them to `endgame/data`.

use std::error::Error;
use std::fs;

use damier_endgame::{Family, Slice};
use damier_tablegen::Builder;

fn main() -> Result<(), Box<dyn Error>> {
    let dir = tempfile::tempdir()?;
    let mut builder = Builder::new(dir.path(), || {})?;
    for family in Family::ALL {
        let (mut slices, _) = builder.resume(&Slice::up_to(family, family.built_in_pieces()))?;
        slices.iter().try_for_each(|&slice| builder.build(slice).map(drop))?;
        slices.sort_by_key(|slice| slice.file_name());
        let files: Result<Vec<_>, _> = slices.iter().map(|it| fs::read(dir.path().join(it.file_name()))).collect();
        fs::write(format!("{}/../../endgame/data/{family}.dtb", env!("CARGO_MANIFEST_DIR")), files?.concat())?;
    }
    Ok(())
}
