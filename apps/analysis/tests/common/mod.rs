use damier_engine::network::Network;
use damier_engine::{Config, Engine};
use damier_pdn::{Reader, Record};

/// With a network that never changes, so that a new built-in one crosses no threshold of these tests.
pub fn engine() -> Engine {
    let network = Network::from_bytes(include_bytes!("../../../../tests/data/format-1.net")).unwrap();
    Config { network: Some(network.into()), tt_size_log2: 16, ..Config::default() }.engine().unwrap()
}

pub fn record(text: &str) -> Record {
    Reader::new(text.as_bytes()).next().unwrap().unwrap().record.unwrap()
}
