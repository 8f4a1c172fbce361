use damier_engine::{Config, Engine};
use damier_pdn::{Reader, Record};

pub fn engine() -> Engine {
    Config { tt_size_log2: 16, ..Config::default() }.engine().unwrap()
}

pub fn record(text: &str) -> Record {
    Reader::new(text.as_bytes()).next().unwrap().unwrap().record.unwrap()
}
