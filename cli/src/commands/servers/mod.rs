//! The commands that run until they are stopped: each role alone, or all three in one process.

mod keys;
mod settings;

use std::net::Ipv4Addr;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::mpsc::Receiver;
use std::thread;

use anyhow::Result;
use clap::value_parser;
use tickwarden_battle_server::BattleServer;
use tickwarden_center::Center;
use tickwarden_check_server::CheckServer;
use tickwarden_harness::{System, SystemConfig, bundled_builds};

use crate::output::{Exit, note, say};
use crate::signals;
pub(crate) use settings::CenterFlags;
use settings::{BattleFlags, ClusterFlags};

const ROOMS_CLOSE: &str = "Stopping. Matches still running are judged as far as they got.";

#[derive(clap::Args)]
pub(crate) struct ServeArgs {
    #[command(flatten)]
    center: CenterFlags,
    #[command(flatten)]
    battle: BattleFlags,
}

#[derive(clap::Args)]
pub(crate) struct BattleArgs {
    #[command(flatten)]
    cluster: ClusterFlags,
    /// The folder in which logs wait while the center is down; it is made if need be
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    #[command(flatten)]
    battle: BattleFlags,
}

#[derive(clap::Args)]
pub(crate) struct CheckArgs {
    #[command(flatten)]
    cluster: ClusterFlags,
    /// How many matches it runs at once; by default one per core
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    workers: Option<u16>,
}

/// Readies the process to be a server, and gives what tells it to stop.
fn prepare() -> Result<Receiver<()>> {
    // Each player on TCP takes a file handle, and the usual soft limit is only 1,024.
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        note(&format!("note: the limit on open files could not be raised: {error}"));
    }
    Ok(signals::on_stop()?)
}

fn say_ports(ports: &[u16]) -> Result<()> {
    let ports: Vec<_> = ports.iter().map(u16::to_string).collect();
    say(&format!("The battle server has UDP and TCP ports {}.", ports.join(", ")))
}

pub(crate) fn serve(ServeArgs { center, battle }: ServeArgs) -> Result<Exit> {
    let battle = battle.config(&center.data, center.listen.ip())?;
    let ((center, api_key_source), stop) = (center.config()?, prepare()?);
    let system = System::start(SystemConfig { center, battle })?;
    say(&format!("Listening on http://{}", system.address()))?;
    say_ports(system.battle_ports())?;
    say(&format!("The API key is in {api_key_source}."))?;
    stop.recv()?;
    note(ROOMS_CLOSE);
    system.shut_down();
    Ok(Exit::Done)
}

pub(crate) fn center(flags: &CenterFlags) -> Result<Exit> {
    let ((config, api_key_source), stop) = (flags.config()?, prepare()?);
    let center = Center::start(config)?;
    say(&format!("Listening on http://{}", center.address()))?;
    say(&format!("The API key is in {api_key_source}."))?;
    stop.recv()?;
    note("Stopping. Matches play on, and their logs wait for a center.");
    Ok(Exit::Done)
}

pub(crate) fn battle_server(BattleArgs { cluster, data, battle }: BattleArgs) -> Result<Exit> {
    let (config, center) = (battle.config(&data, Ipv4Addr::LOCALHOST.into())?, cluster.client()?);
    keys::make_private_folder(&data)?;
    let stop = prepare()?;
    let server = BattleServer::start(config, &center)?;
    say_ports(server.ports())?;
    stop.recv()?;
    note(ROOMS_CLOSE);
    Ok(Exit::Done)
}

pub(crate) fn check_server(CheckArgs { cluster, workers }: CheckArgs) -> Result<Exit> {
    let cores = || thread::available_parallelism().map_or(1, NonZero::get);
    let (workers, center, stop) =
        (workers.map_or_else(cores, usize::from), cluster.client()?, prepare()?);
    let _server = CheckServer::start(&center, &bundled_builds()?, workers)?;
    say(&format!("Taking jobs from {}, up to {workers} at once.", cluster.center))?;
    stop.recv()?;
    note("Stopping. Jobs in hand go to another check server.");
    Ok(Exit::Done)
}
