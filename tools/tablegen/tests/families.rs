//! The tables of the families other than the normal game.

use std::fs;

use damier_endgame::{Family, Material, Slice, Tablebases};
use damier_tablegen::{Builder, Checker, verify_sample};
use tempfile::{TempDir, tempdir};

fn build(slices: &[Slice]) -> TempDir {
    let dir = tempdir().unwrap();
    let mut builder = Builder::new(dir.path(), || {}).unwrap();
    for &slice in slices {
        builder.build(slice).unwrap();
    }
    dir
}

#[test]
fn the_built_in_tables_are_what_the_builder_writes_and_verify() {
    for family in [Family::Killer, Family::Frisian, Family::Lidraughts] {
        let mut slices = Tablebases::built_in().slices(family);
        let dir = build(&[Slice::up_to(Family::Normal, 3), slices.clone()].concat());
        let mut checker = Checker::new(Tablebases::built_in());
        for &slice in &slices {
            checker.verify(slice).unwrap();
        }
        slices.sort_by_key(|slice| slice.file_name());
        let built: Vec<u8> = slices.iter().flat_map(|it| fs::read(dir.path().join(it.file_name())).unwrap()).collect();
        let bundle = fs::read(format!("{}/../../endgame/data/{family}.dtb", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert!(built == bundle, "{family}");
    }
}

/// This is what lets the normal game's larger tables serve lidraughts too.
#[test]
fn no_material_of_the_lidraughts_family_has_a_cursed_win() {
    let checker = Checker::new(Tablebases::built_in());
    for slice in Tablebases::built_in().slices(Family::Lidraughts) {
        let material = slice.material().in_family(Family::Normal).unwrap();
        for material in [material, material.swapped()] {
            assert_eq!(checker.count(material).unwrap().drawn_by_rule, 0, "{material}");
        }
    }
}

#[test]
fn either_of_two_frisian_kings_can_have_the_streak() {
    let material = "2110".parse::<Material>().unwrap().in_family(Family::Frisian).unwrap();
    let dir = build(&Slice::needed_for(material));
    let (tables, _) = Tablebases::open(dir.path(), 4);
    verify_sample(&tables, Slice::of(material).next().unwrap(), 50_000, 1).unwrap();
}
