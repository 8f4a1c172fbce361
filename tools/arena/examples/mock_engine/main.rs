//! An instant opponent for the runner's tests, with faults on demand: `mock_engine mode=hub1 fault=crash at=5`.

mod brain;
mod dxp;
mod hub;

use std::net::{Ipv4Addr, TcpListener, TcpStream};

use brain::{Brain, argument};

fn main() {
    let address = || (Ipv4Addr::LOCALHOST, argument("port").unwrap().parse::<u16>().unwrap());
    match argument("mode").as_deref().unwrap_or("hub2") {
        "hub2" => hub::speak_version_2(Brain::new()),
        "hub1" => hub::speak_version_1(Brain::new()),
        "dxp-listen" => dxp::follow(Brain::new(), &TcpListener::bind(address()).unwrap().accept().unwrap().0),
        "dxp-connect" => dxp::follow(Brain::new(), &TcpStream::connect(address()).unwrap()),
        "idle" => brain::idle(),
        mode => panic!("no such mode: {mode}"),
    }
}
