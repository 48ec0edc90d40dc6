use std::fs::{self, DirBuilder};
use std::io::Write;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;
use tickwarden_api::{Key, center_url, validate_id};
use tickwarden_harness::{System, SystemConfig};

use crate::flags::{self, API_KEY, CLUSTER_KEY, key_from_env};
use crate::output::{Exit, note, say};
use crate::{files, signals};

const MAX_KEY_FILE_BYTES: usize = 1024;
const MAX_HOST_BYTES: usize = 253;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder for matches, replays and keys; it is made if need be
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Where to serve HTTP
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7700", value_parser = address)]
    listen: SocketAddr,
    /// The URL at which spectators reach the center; by default the one that their tickets are
    /// asked at
    #[arg(long, value_name = "URL", value_parser = center_url)]
    public_url: Option<String>,
    /// The address that the battle server binds to; by default that of --listen
    #[arg(long, value_name = "IP")]
    battle_ip: Option<IpAddr>,
    /// The name or address at which players reach the battle server; by default the one it binds to
    #[arg(long, value_name = "HOST", value_parser = host)]
    public_host: Option<String>,
    /// The first of the battle server's ports, one per core, UDP and TCP; by default free ones
    #[arg(long, value_name = "PORT")]
    battle_port: Option<u16>,
    /// The battle server's region, which a match may ask for
    #[arg(long, value_name = "NAME")]
    region: Option<String>,
    /// Run every match this much faster than real time, for trying things out with bots
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = flags::speed)]
    speed: f64,
}

fn address(text: &str) -> Result<SocketAddr> {
    let first = text.to_socket_addrs().ok().and_then(|mut addresses| addresses.next());
    first.context("write a host and a port, such as 127.0.0.1:7700")
}

/// A host as it stands before the port in a ticket.
fn host(text: &str) -> Result<String> {
    if let Ok(ip) = text.trim_matches(['[', ']']).parse::<IpAddr>() {
        return Ok(if ip.is_ipv6() { format!("[{ip}]") } else { ip.to_string() });
    }
    let is_name = text.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    ensure!(
        is_name && (1..=MAX_HOST_BYTES).contains(&text.len()),
        "write a host name or an IP address, with no port"
    );
    Ok(text.into())
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    args.region.iter().try_for_each(|region| validate_id("--region", region))?;
    make_private_folder(&args.data)
        .with_context(|| format!("cannot make the folder {}", args.data.display()))?;
    let (api_key, api_key_source) = key(API_KEY, &args.data.join("api-key"))?;
    let (cluster_key, _) = key(CLUSTER_KEY, &args.data.join("cluster-key"))?;

    ensure!(
        !api_key.matches(cluster_key.expose().as_bytes()),
        "the API key and the cluster key must differ"
    );

    let mut config = SystemConfig::new(&args.data);
    (config.center.listen, config.center.api_key, config.center.cluster_key) =
        (args.listen, api_key, cluster_key);
    config.center.public_url = args.public_url;
    let (battle, ip) = (&mut config.battle, args.battle_ip.unwrap_or(args.listen.ip()));
    (battle.ip, battle.speed) = (ip, args.speed);
    battle.first_port = args.battle_port.unwrap_or(0);
    battle.region = args.region.unwrap_or_default();
    match args.public_host {
        Some(public_host) => battle.public_host = public_host,
        None if ip.is_unspecified() => {
            note("note: without --public-host, tickets work on this machine only")
        }
        None => battle.public_host = host(&ip.to_string())?,
    }

    // Each player on TCP takes a file handle, and the usual soft limit is only 1,024.
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        note(&format!("note: the limit on open files could not be raised: {error}"));
    }
    let stop = signals::on_stop()?;
    let system = System::start(config)?;
    let ports: Vec<_> = system.battle_ports().iter().map(u16::to_string).collect();
    say(&format!("Listening on http://{}", system.address()))?;
    say(&format!("The battle server has UDP and TCP ports {}.", ports.join(", ")))?;
    say(&format!("The API key is in {api_key_source}."))?;
    stop.recv()?;
    note("Stopping. Matches still running are judged as far as they got.");
    system.shut_down();
    Ok(Exit::Done)
}

/// The store holds every seat's secret, so a folder made here is for its owner alone.
fn make_private_folder(path: &Path) -> std::io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// The key from the environment, or else from `file`, which is made if need be; and which it was.
fn key(variable: &'static str, file: &Path) -> Result<(Key, String)> {
    if let Some(key) = key_from_env(variable)? {
        return Ok((key, variable.into()));
    }
    let name = file.display().to_string();
    if !fs::exists(file)? {
        write_new_key(file).with_context(|| format!("cannot write {name}"))?;
    }
    let key = String::from_utf8_lossy(&files::read(file, MAX_KEY_FILE_BYTES)?).parse();
    Ok((key.context(name.clone())?, name))
}

fn write_new_key(path: &Path) -> Result<()> {
    let Some(folder) = path.parent() else { bail!("it has no folder") };
    let mut file = NamedTempFile::new_in(folder)?;
    writeln!(file, "{}", Key::generate().expose())?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path)?;
    Ok(())
}
