//! Starts a DXP engine and opens the connection to it, as either the listening or the connecting end.

use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::thread;
use std::time::Duration;

use crate::engine::fault::Fault;
use crate::engine::log::EngineLog;
use crate::engine::process::Process;
use crate::engine::timer::{POLL_INTERVAL, Timer};
use crate::spec::{DxpLink, EngineSpec, PORT_PLACEHOLDER};

const RETRY_INTERVAL: Duration = Duration::from_millis(10);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Returns the connection and the engine's process. An engine with no command runs already, and has no process here.
pub fn open(
    spec: &EngineSpec,
    link: &DxpLink,
    log: &EngineLog,
    timer: &mut Timer,
) -> Result<(TcpStream, Option<Process>), Fault> {
    let (DxpLink::Connect(address) | DxpLink::Listen(address)) = link;
    let refusal = |error: io::Error| Fault::Refused(format!("{address}: {error}"));
    let (stream, process) = match link {
        DxpLink::Connect(_) if spec.command.is_empty() => (connect(address).map_err(refusal)?, None),
        DxpLink::Connect(_) => {
            let address = free_address(address).map_err(refusal)?;
            start_and_connect(spec, address, log, timer, || TcpStream::connect_timeout(&address, POLL_INTERVAL))?
        }
        DxpLink::Listen(_) => {
            let listener = TcpListener::bind(address).map_err(refusal)?;
            let address = listener.set_nonblocking(true).and_then(|()| listener.local_addr()).map_err(refusal)?;
            start_and_connect(spec, address, log, timer, || listener.accept().map(|(stream, _)| stream))?
        }
    };
    configure(&stream).map_err(refusal)?;
    Ok((stream, process))
}

fn connect(address: &str) -> io::Result<TcpStream> {
    let unknown = Err(io::ErrorKind::AddrNotAvailable.into());
    let attempt = |address| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT);
    address.to_socket_addrs()?.fold(unknown, |reached, address| reached.or_else(|_| attempt(address)))
}

/// Picks a free port for port 0, and checks that a local port is unused, so that only our engine can answer there.
fn free_address(address: &str) -> io::Result<SocketAddr> {
    // Engines listen on IPv4, also where `localhost` has another address first.
    let address = address.to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6).ok_or(io::ErrorKind::AddrNotAvailable)?;
    if address.ip().is_loopback() { TcpListener::bind(address)?.local_addr() } else { Ok(address) }
}

fn start_and_connect(
    spec: &EngineSpec,
    address: SocketAddr,
    log: &EngineLog,
    timer: &mut Timer,
    mut attempt: impl FnMut() -> io::Result<TcpStream>,
) -> Result<(TcpStream, Option<Process>), Fault> {
    let command: Vec<_> =
        spec.command.iter().map(|word| word.replace(PORT_PLACEHOLDER, &address.port().to_string())).collect();
    let mut process = (!command.is_empty()).then(|| Process::start(&command, spec.dir.as_deref(), log)).transpose()?;
    if let Some(process) = &mut process {
        process.ignore_output(log);
    }
    loop {
        if let Ok(stream) = attempt() {
            return Ok((stream, process));
        }
        if let Some(process) = &mut process
            && process.has_exited()
        {
            return Err(process.crash_report(""));
        }
        timer.check().map_err(|fault| match fault {
            Fault::Timeout(_) => Fault::Refused(format!("{fault} at {address}")),
            other => other,
        })?;
        thread::sleep(RETRY_INTERVAL);
    }
}

fn configure(stream: &TcpStream) -> io::Result<()> {
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(CONNECT_TIMEOUT))?;
    stream.set_read_timeout(Some(POLL_INTERVAL))
}
