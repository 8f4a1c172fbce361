//! An instant opponent for the runner's tests, with faults on demand: `mock_engine mode=hub1 fault=crash at=5`.

mod dxp;
mod engine;
mod hub;

use std::net::{Ipv4Addr, TcpListener, TcpStream};

use engine::{MockEngine, argument};

fn main() {
    let address = || (Ipv4Addr::LOCALHOST, argument("port").unwrap().parse::<u16>().unwrap());
    match argument("mode").as_deref().unwrap_or("hub2") {
        "hub2" => hub::run_hub2(MockEngine::new()),
        "hub1" => hub::run_hub1(MockEngine::new()),
        "dxp-listen" => dxp::follow(MockEngine::new(), &TcpListener::bind(address()).unwrap().accept().unwrap().0),
        "dxp-connect" => dxp::follow(MockEngine::new(), &TcpStream::connect(address()).unwrap()),
        "idle" => engine::idle(),
        mode => panic!("no such mode: {mode}"),
    }
}
