//! Starts external engines and talks to them over Hub or DXP.

mod client;
mod dxp;
mod fault;
mod hub;
mod log;
mod os;
mod process;
mod timer;

pub use client::{Action, EngineClient};
pub use fault::Fault;
pub use log::EngineLog;
pub use timer::Timer;

use crate::limits::Limits;
use crate::referee::Conditions;
use crate::spec::EngineSpec;

pub fn start(
    spec: &EngineSpec,
    limits: &Limits,
    conditions: &Conditions,
    log: EngineLog,
    timer: &mut Timer,
) -> Result<Box<dyn EngineClient>, Fault> {
    Ok(match spec.dxp_link() {
        Some(link) => Box::new(dxp::DxpClient::start(spec, &link, log, timer)?),
        None => Box::new(hub::HubClient::start(spec, limits, conditions, log, timer)?),
    })
}
