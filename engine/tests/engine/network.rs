//! The evaluation, on seeded random games and networks.

use std::collections::HashSet;
use std::sync::Arc;

use damier_board::{Position, Variant};
use damier_engine::Score;
use damier_engine::network::deep::{self, Deep, Residuals};
use damier_engine::network::flat::{Flat, MAX_INPUT_WEIGHT};
use damier_engine::network::inputs::{FEATURES, LAYER_STACKS, OUTPUT_BUCKETS};
use damier_engine::network::{
    Body, Calibration, Evaluation, Evaluator, FileChecksum, Head, MAX_OUTPUT_WEIGHT, Network, NetworkError,
    Uncertainty, Weights,
};
use damier_system::cpu::{InstructionSet, Portable};
use damier_system::sealed::{Format, HEADER_BYTES};
use damier_system::with_cpu;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Whole random games, one after the other, so that neighbours differ by a move or by everything.
fn positions() -> Vec<Position> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let starts = ["W:W31-50:B1-20", "B:WK26-50:BK1-24", "W:W6-25:B26-45", "W:WK1-50:B"].repeat(8);
    let mut positions = Vec::new();
    for fen in starts {
        let next =
            |position: &Position| position.legal_moves().choose(&mut random).map(|&mv| position.play_unchecked(mv));
        positions.extend(std::iter::successors(Some(fen.parse().unwrap()), next).take(150));
    }
    positions
}

/// A small trained network that never changes, unlike the built-in one.
fn frozen() -> Arc<Network> {
    Arc::new(Network::from_bytes(include_bytes!("../../../tests/data/format-1.net")).unwrap())
}

/// The built-in network, and one of each kind with weights as large as a file may hold.
fn networks() -> [Arc<Network>; 3] {
    let (mut random, width) = (ChaCha8Rng::seed_from_u64(2), 384);
    let mut fill = |count: usize, limit: i16| (0..count).map(|_| random.random_range(-limit..=limit)).collect();
    let (inputs, biases) =
        (fill(LAYER_STACKS * FEATURES * width, MAX_INPUT_WEIGHT), fill(LAYER_STACKS * width, MAX_INPUT_WEIGHT));
    let flat = Weights {
        body: Body::Flat(Flat { width, staged: true, inputs, biases }),
        head: Head {
            output_weights: fill(2 * OUTPUT_BUCKETS * width, MAX_OUTPUT_WEIGHT),
            direct: vec![[i32::MAX / 50, -12_345, i32::MIN / 99]; OUTPUT_BUCKETS],
        },
        ..Weights::material()
    };
    let units = 256 + deep::SECOND_WIDTH;
    let heads = Uncertainty { upside: 128, downside: 128 }.constant_heads(units);
    let uncertainty = Some(heads.map(|head| Head { output_weights: fill(OUTPUT_BUCKETS * units, 9), ..head }));
    let [flat, deep] = [flat, Weights { uncertainty, ..scrambled_deep(256, 1) }]
        .map(|weights| Arc::new(Network::new(weights).unwrap()));
    [Network::built_in(), flat, deep]
}

/// A deep network of pseudo-random weights, each at most its limit divided by `damping`.
fn scrambled_deep(width: usize, damping: i16) -> Weights {
    let mut place = 0u32;
    let mut fill = |count: usize, limit: i16| -> Vec<i16> {
        let mut next = |_| {
            place += 1;
            (crc32fast::hash(&place.to_le_bytes()) % (2 * limit as u32 + 1)) as i16 - limit
        };
        (0..count).map(&mut next).collect()
    };
    let values = deep::lengths(width).into_iter().zip(deep::SCALES_AND_LIMITS);
    let values = values.flat_map(|(count, (_, limit))| fill(count, limit / damping)).collect();
    let steps: Vec<_> = (0..Residuals::COUNT).map(|row| if row % 27 == 0 { (row % 7) as u8 } else { 0 }).collect();
    let counts = fill(Residuals::rows_for(&steps) * width, 127 / damping).iter().map(|&count| count as i8).collect();
    let plain = Weights::material();
    Weights {
        body: Body::Deep(Deep { width, values, residuals: Residuals { steps, counts } }),
        head: Head {
            output_weights: fill(OUTPUT_BUCKETS * (width + deep::SECOND_WIDTH), MAX_OUTPUT_WEIGHT),
            ..plain.head
        },
        ..plain
    }
}

fn from_scratch(network: &Arc<Network>, position: &Position) -> Score {
    Evaluator::new(network).evaluate(Portable, position)
}

#[test]
fn updates_at_every_cpu_level_equal_a_fresh_portable_evaluation() {
    for network in networks() {
        for level in InstructionSet::available() {
            let mut evaluator = Evaluator::new(&network);
            for position in positions() {
                let updated = with_cpu!(level, |cpu| evaluator.evaluate_with_uncertainty(cpu, &position));
                let fresh = Evaluator::new(&network).evaluate_with_uncertainty(Portable, &position);
                assert_eq!(updated, fresh, "{position} at {level:?}");
                assert!(!updated.score.is_decisive());
            }
        }
    }
}

#[test]
fn uncertainty_heads_are_stored_and_change_no_score() {
    let with_heads = Network::from_bytes(&Network::built_in().to_bytes()).unwrap();
    let without = Network::new(Weights { uncertainty: None, ..with_heads.weights().clone() }).unwrap();
    let [mut with_heads, mut without] = [&with_heads, &without].map(Evaluator::new);
    let mut upsides = HashSet::new();
    for position in positions() {
        let Evaluation { score, uncertainty } = with_heads.evaluate_with_uncertainty(Portable, &position);
        let typical = Evaluation { score, uncertainty: Uncertainty::TYPICAL };
        assert_eq!(without.evaluate_with_uncertainty(Portable, &position), typical, "{position}");
        upsides.insert(uncertainty.upside);
    }
    assert!(upsides.len() > 50, "{upsides:?}");
}

#[test]
fn colours_are_symmetric() {
    for network in networks() {
        for position in positions() {
            assert_eq!(from_scratch(&network, &position), from_scratch(&network, &position.turned()), "{position}");
        }
    }
}

#[test]
fn scores_are_in_men() {
    let score = |fen: &str| from_scratch(&frozen(), &fen.parse().unwrap()).men();
    assert!(score("W:W31-50:B1-20").abs() < 0.2);
    assert!((0.6..1.8).contains(&score("W:W31-50:B1-17,19,20")));
    assert!((-1.8..-0.6).contains(&score("B:W31-50:B1-17,19,20")));
}

/// Stored runs know the network by the checksum of the file that it came from.
fn assert_is_rewritten_in_format_3(network: &Network, file: &[u8]) {
    let written = network.to_bytes();
    assert!(written.starts_with(b"DMR-NET\n\x03"));
    assert_eq!(Network::from_bytes(&written).unwrap().weights(), network.weights());
    assert_eq!(network.checksum(), FileChecksum { crc: crc32fast::hash(file), length: file.len() as u64 });
}

#[test]
fn a_file_of_format_1_keeps_its_meaning() {
    let bytes = include_bytes!("../../../tests/data/format-1.net");
    let network = Arc::new(Network::from_bytes(bytes).unwrap());
    assert_is_rewritten_in_format_3(&network, bytes);
    let scores: Vec<_> = ["W:W31-50:B1-20", "B:W24,29,32,36,38,45:B9,13,15,17,21", "W:WK2,35,36:B6,15,25,K46"]
        .map(|fen| from_scratch(&network, &fen.parse().unwrap()).hundredths())
        .into();
    assert_eq!(scores, [5, -86, -90]);
}

/// The file is built here byte by byte: the network of format 1 copied to each layer stack, with the biases of each
/// raised by a different amount.
#[test]
fn a_file_of_format_2_keeps_its_meaning() {
    let single = &include_bytes!("../../../tests/data/format-1.net")[HEADER_BYTES..];
    let (width, rest) = single.split_at(4);
    let (inputs, rest) = rest.split_at(200 * 128 * 2);
    let (biases, output_weights) = rest.split_at(128 * 2);
    let raised =
        |by: i16| biases.chunks(2).flat_map(move |two| (i16::from_le_bytes([two[0], two[1]]) + by).to_le_bytes());
    let biases: Vec<_> = (0..12).flat_map(|stack| raised(20 * stack)).collect();
    let format = Format { name: "network", magic: *b"DMR-NET\n", version: 2 };
    let bytes = format.seal(&[width, &inputs.repeat(12), &biases, output_weights].concat());
    let network = Arc::new(Network::from_bytes(&bytes).unwrap());
    assert_is_rewritten_in_format_3(&network, &bytes);
    let level = (2..=20).step_by(2).map(|men| format!("W:W{}-50:B1-{men}", 51 - men));
    let kings = ["WK30:B", "W30:BK25,", "WK30:BK25,"].into_iter();
    let kings = kings.flat_map(|start| [3, 6, 9, 15].map(|men| format!("W:{start}1-{men}")));
    let scores: Vec<_> =
        level.chain(kings).map(|fen| from_scratch(&network, &fen.parse().unwrap()).hundredths()).collect();
    assert_eq!(
        scores,
        [5, 3, 1, -1, 0, 4, 6, 3, 8, 15, -401, -627, -807, -1281, -12, -381, -774, -1391, -262, -558, -833, -1440]
    );
}

/// Earlier releases wrote two heads for contempt after the network's own. The test appends them, and the checksum shows
/// that the result is such a release's file.
#[test]
fn a_deep_file_with_contempt_keeps_its_meaning() {
    let format = Format { name: "network", magic: *b"DMR-NET\n", version: 3 };
    let weights = scrambled_deep(128, 12);
    let plain = Network::new(weights.clone()).unwrap().to_bytes();
    let (header, rest) =
        plain[HEADER_BYTES..].split_at(plain[HEADER_BYTES..].windows(2).position(|two| two == b"\n\n").unwrap());
    let mut contents = [header, b"\ncontempt heads", rest].concat();
    for bias in [1, -1] {
        contents.extend(weights.head.output_weights.iter().flat_map(|weight| weight.to_le_bytes()));
        contents.extend([bias, 2, 3].repeat(OUTPUT_BUCKETS).into_iter().flat_map(i32::to_le_bytes));
    }
    let bytes = format.seal(&contents);
    let network = Arc::new(Network::from_bytes(&bytes).unwrap());
    assert_eq!([crc32fast::hash(&bytes), network.checksum().crc], [473_817; 2]);
    assert_eq!(network.weights(), &weights);
    assert!(network.to_bytes() == plain);
    let scores = ["W:W31-50:B1-20", "B:W24,29,32,36,38,45:B9,13,15,17,21", "W:WK2,35,36:B6,15,25,K46"]
        .map(|fen| from_scratch(&network, &fen.parse().unwrap()).hundredths());
    assert_eq!(scores, [-138, -25, -352]);
    let short = format.seal(&bytes[HEADER_BYTES..bytes.len() - 1]);
    assert!(matches!(Network::from_bytes(&short), Err(NetworkError::Shape)));
}

#[test]
fn a_damaged_file_is_refused_by_name() {
    let dir = tempfile::tempdir().unwrap();
    let (path, sound) = (dir.path().join("other.net"), frozen().to_bytes());
    let mut flipped = sound.clone();
    flipped[5000] ^= 1;
    for (bytes, cause) in
        [(&flipped[..], "checksum"), (&sound[..999], "cut short"), (b"1. 32-28", "not a damier network")]
    {
        std::fs::write(&path, bytes).unwrap();
        let message = Network::load(&path).unwrap_err().to_string();
        assert!(message.contains("other.net") && message.contains(cause), "{message}");
    }
}

#[test]
fn weights_that_could_overflow_or_do_not_fit_are_refused() {
    fn flat(weights: &mut Weights) -> &mut Flat {
        let Body::Flat(flat) = &mut weights.body else { unreachable!() };
        flat
    }
    fn deep(weights: &mut Weights) -> &mut Deep {
        *weights = scrambled_deep(128, 1);
        let Body::Deep(deep) = &mut weights.body else { unreachable!() };
        deep
    }
    let changed = |change: fn(&mut Weights)| {
        let mut weights = Weights::material();
        change(&mut weights);
        Network::new(weights).unwrap_err()
    };
    assert!(matches!(changed(|weights| flat(weights).inputs[7] = i16::MIN), NetworkError::Range));
    assert!(matches!(changed(|weights| weights.head.output_weights[7] = MAX_OUTPUT_WEIGHT + 1), NetworkError::Range));
    assert!(matches!(changed(|weights| flat(weights).width = 100), NetworkError::Width(100)));
    let flat_with_heads = changed(|weights| weights.uncertainty = Some([weights.head.clone(), weights.head.clone()]));
    assert!(matches!(flat_with_heads, NetworkError::Shape));
    assert!(matches!(changed(|weights| flat(weights).staged = true), NetworkError::Shape));
    assert!(matches!(changed(|weights| flat(weights).width = 256), NetworkError::Shape));
    assert!(matches!(changed(|weights| *deep(weights).values.last_mut().unwrap() = 128), NetworkError::Range));
    assert!(matches!(changed(|weights| deep(weights).residuals.steps[1] = 1), NetworkError::Shape));
    assert!(matches!(changed(|weights| deep(weights).width = 256), NetworkError::Shape));
}

#[test]
fn a_file_holds_its_variant_and_calibration_and_another_variant_refuses_it() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("other.net");
    let calibration = Calibration { per_man: 3, per_piece: 7 };
    let weights = Weights { calibration, ..Weights::material_for(Variant::Frisian) };
    Network::new(weights.clone()).unwrap().save(&path).unwrap();
    assert_eq!(Network::load_for(&path, Variant::Frysk).unwrap().weights(), &weights);
    let message = Network::load_for(&path, Variant::Killer).unwrap_err().to_string();
    assert!(message.ends_with("other.net: the network is for frisian draughts, not killer"), "{message}");
}

#[test]
fn a_shape_that_this_release_lacks_is_named() {
    let format = Format { name: "network", magic: *b"DMR-NET\n", version: 3 };
    for line in ["layers 32", "windows 6x4", "stages 5", "calibration-per-man 9999", "variant chess"] {
        let bytes = format.seal(format!("width 128\n{line}\n\n").as_bytes());
        assert!(Network::from_bytes(&bytes).unwrap_err().to_string().contains(line));
    }
}

#[test]
fn five_kings_against_two_are_a_clear_lead_and_four_are_not() {
    let (mut random, mut evaluator) = (ChaCha8Rng::seed_from_u64(3), Evaluator::new(&Network::built_in()));
    let squares: Vec<_> = (1..=50).map(|square| format!("K{square}")).collect();
    let [four, five] = [4, 5].map(|kings| {
        let positions = std::iter::repeat_with(|| {
            let pieces: Vec<_> = squares.choose_multiple(&mut random, kings + 2).cloned().collect();
            format!("W:W{}:B{}", pieces[2..].join(","), pieces[..2].join(",")).parse::<Position>().unwrap()
        });
        let quiet = positions.filter(|position| !position.has_capture() && !position.passed().has_capture());
        quiet.take(200).map(|position| evaluator.evaluate(Portable, &position).hundredths()).sum::<i32>() / 200
    });
    assert!(four < 25 && five > 65, "{four} and {five}");
}
