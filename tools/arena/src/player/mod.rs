//! Engines as the referee sees them, whatever they speak.

mod client;
mod dxp;
mod fault;
mod hub;
mod log;
mod os;
mod process;
mod timer;

pub use client::{Answer, Player};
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
) -> Result<Box<dyn Player>, Fault> {
    Ok(match spec.dxp_link() {
        Some(link) => Box::new(dxp::DxpPlayer::start(spec, &link, log, timer)?),
        None => Box::new(hub::HubPlayer::start(spec, limits, conditions, log, timer)?),
    })
}
