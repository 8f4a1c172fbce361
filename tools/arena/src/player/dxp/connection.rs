//! Starts a DXP engine and reaches it, from either end.

use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::thread;
use std::time::Duration;

use crate::player::fault::Fault;
use crate::player::log::EngineLog;
use crate::player::process::Process;
use crate::player::timer::{SLICE, Timer};
use crate::spec::{DxpLink, EngineSpec, PORT_MARK};

const RETRY: Duration = Duration::from_millis(10);
const CONNECT_PATIENCE: Duration = Duration::from_secs(5);

/// There is no process if the engine has no command: someone else runs it.
pub fn open(
    spec: &EngineSpec,
    link: &DxpLink,
    log: &EngineLog,
    timer: &mut Timer,
) -> Result<(TcpStream, Option<Process>), Fault> {
    let (DxpLink::Connect(address) | DxpLink::Listen(address)) = link;
    let refusal = |error: io::Error| Fault::Refusal(format!("{address}: {error}"));
    let (stream, process) = match link {
        DxpLink::Connect(_) if spec.command.is_empty() => (connect(address).map_err(refusal)?, None),
        DxpLink::Connect(_) => {
            let address = vacant(address).map_err(refusal)?;
            meet(spec, address, log, timer, || TcpStream::connect_timeout(&address, SLICE))?
        }
        DxpLink::Listen(_) => {
            let listener = TcpListener::bind(address).map_err(refusal)?;
            let address = listener.set_nonblocking(true).and_then(|()| listener.local_addr()).map_err(refusal)?;
            meet(spec, address, log, timer, || listener.accept().map(|(stream, _)| stream))?
        }
    };
    configure(&stream).map_err(refusal)?;
    Ok((stream, process))
}

fn connect(address: &str) -> io::Result<TcpStream> {
    let unknown = Err(io::ErrorKind::AddrNotAvailable.into());
    let attempt = |address| TcpStream::connect_timeout(&address, CONNECT_PATIENCE);
    address.to_socket_addrs()?.fold(unknown, |reached, address| reached.or_else(|_| attempt(address)))
}

/// Picks a port for port 0, and makes sure that whatever answers there later is the engine that we start.
fn vacant(address: &str) -> io::Result<SocketAddr> {
    // Engines listen on IPv4, also where `localhost` has another address first.
    let address = address.to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6).ok_or(io::ErrorKind::AddrNotAvailable)?;
    if address.ip().is_loopback() { TcpListener::bind(address)?.local_addr() } else { Ok(address) }
}

fn meet(
    spec: &EngineSpec,
    address: SocketAddr,
    log: &EngineLog,
    timer: &mut Timer,
    mut attempt: impl FnMut() -> io::Result<TcpStream>,
) -> Result<(TcpStream, Option<Process>), Fault> {
    let command: Vec<_> =
        spec.command.iter().map(|word| word.replace(PORT_MARK, &address.port().to_string())).collect();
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
            return Err(process.post_mortem(""));
        }
        timer.check().map_err(|fault| match fault {
            Fault::Late(_) => Fault::Refusal(format!("{fault} at {address}")),
            other => other,
        })?;
        thread::sleep(RETRY);
    }
}

fn configure(stream: &TcpStream) -> io::Result<()> {
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(CONNECT_PATIENCE))?;
    stream.set_read_timeout(Some(SLICE))
}
