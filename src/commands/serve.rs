//! `damier serve`.

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use damier_system::file::data_dir;
use damier_web::{Server, ServerConfig, limits};

use crate::paths::{self, PathArg, Paths};
use crate::searching::{NetworkFlag, installed_tables};
use crate::{flags, terminal};

const DEFAULT_ADDRESS: &str = "127.0.0.1:8050";
/// The default is capped, because each search thread has a transposition table of its own.
const MAX_DEFAULT_THREADS: usize = 4;

#[derive(clap::Args, Default)]
pub struct Args {
    /// The address and port, or a port alone for this machine only [default: 127.0.0.1:8050]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// The database of games and scores [default: games.db in the data directory]
    #[arg(long, value_name = "FILE", value_parser = paths::database())]
    db: Option<PathArg>,
    /// The game collection that visitors may search [default: your own, if only this machine can reach the server]
    #[arg(long, value_name = "FILE", value_parser = paths::input())]
    collection: Option<PathArg>,
    #[command(flatten)]
    network: NetworkFlag,
    #[command(flatten)]
    rules: flags::RuleFlags,
    /// Open the page in the browser
    #[arg(long)]
    open: bool,
    /// How many reverse proxies stand in front of the server; their X-Forwarded-For names the client
    #[arg(long, value_name = "N", default_value_t = 0)]
    proxies: u8,
    /// The threads that search [default: one for each core, up to 4]
    #[arg(long, value_name = "N", value_parser = flags::thread_count())]
    threads: Option<usize>,
    /// The most games that are played at one time [default: 5000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    live_games: Option<u32>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let database = args.db.as_ref().map_or_else(default_database, |path| Ok(path.to_path_buf()))?;
    let listener = listen(args.listen.as_deref())?;
    let config = ServerConfig {
        threads: args.threads.unwrap_or_else(|| flags::all_cores().min(MAX_DEFAULT_THREADS)),
        live_games: args.live_games.map_or(limits::LIVE_GAMES, |games| games as usize),
        proxies: args.proxies.into(),
        engine: damier_engine::Config { tables: installed_tables(), ..args.network.config(None)? },
        rules: args.rules.get(),
        collection: args.collection.as_deref().map(Path::to_owned),
        own_collection: super::games::default_collection().ok(),
        ..ServerConfig::new(database)
    };
    let mut server = Server::new(listener, config)?;
    terminal::on_interrupt(server.stopper())?;
    writeln!(io::stdout(), "listening on {}", server.url())?;
    if let Some(Err(cause)) = args.open.then(|| server.open_in_browser()) {
        writeln!(io::stderr(), "warning: cannot open a browser, so type that address into one: {cause}")?;
    }
    server.run()?;
    Ok(ExitCode::SUCCESS)
}

fn listen(address: Option<&str>) -> anyhow::Result<TcpListener> {
    let address = address.unwrap_or(DEFAULT_ADDRESS).trim();
    let bound = match address.parse::<u16>() {
        Ok(port) => TcpListener::bind((Ipv4Addr::LOCALHOST, port)),
        Err(_) => TcpListener::bind(address),
    };
    bound.with_context(|| format!("cannot listen on {address} (--listen takes an address such as 127.0.0.1:8051)"))
}

fn default_database() -> anyhow::Result<PathBuf> {
    let dir = data_dir().context("there is no data directory: name a file with --db")?;
    std::fs::create_dir_all(&dir).with_context(|| format!("cannot create {}", dir.display()))?;
    let path = dir.join("games.db");
    Paths::default().and("the database", &path, paths::database()).check()?;
    Ok(path)
}
