//! The flags of each role, and the configuration that they make.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use tickwarden_api::{CenterClient, center_url, validate_id};
use tickwarden_harness::SystemConfig;
use tickwarden_proto::limits::ROOMS_PER_SHARD;

use super::keys::{key, make_private_folder};
use crate::flags::{self, API_KEY, CLUSTER_KEY, key_from_env};
use crate::output::note;

const MAX_HOST_BYTES: usize = 253;

#[derive(clap::Args)]
pub(crate) struct CenterFlags {
    /// The folder for matches, replays and keys; it is made if need be
    #[arg(long, value_name = "DIR")]
    pub(super) data: PathBuf,
    /// Where to serve HTTP
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7700", value_parser = address)]
    pub(super) listen: SocketAddr,
    /// The URL at which spectators reach the center; by default the one that their tickets are
    /// asked at
    #[arg(long, value_name = "URL", value_parser = center_url)]
    public_url: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct BattleFlags {
    /// The address that the battle server binds to; by default that of --listen, or loopback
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
    /// How many threads carry rooms, each with its own port; by default one per core
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    shards: Option<u16>,
    /// How many open rooms each of those takes
    #[arg(long, value_name = "N", default_value_t = ROOMS_PER_SHARD, value_parser = value_parser!(u32).range(1..=1_000_000))]
    rooms_per_shard: u32,
    /// Run every match this much faster than real time, for trying things out with bots
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = flags::speed)]
    speed: f64,
}

#[derive(clap::Args)]
pub(crate) struct ClusterFlags {
    /// The center, such as http://127.0.0.1:7700. The key comes from TICKWARDEN_CLUSTER_KEY
    #[arg(long, value_name = "URL", value_parser = center_url)]
    pub(super) center: String,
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

impl CenterFlags {
    /// The configuration, and where the API key is to be found.
    pub(super) fn config(&self) -> Result<(tickwarden_center::Config, String)> {
        make_private_folder(&self.data)?;
        let (api_key, api_key_source) = key(API_KEY, &self.data.join("api-key"))?;
        let (cluster_key, _) = key(CLUSTER_KEY, &self.data.join("cluster-key"))?;
        ensure!(
            !api_key.matches(cluster_key.expose().as_bytes()),
            "the API key and the cluster key must differ"
        );
        let (listen, public_url, defaults) =
            (self.listen, self.public_url.clone(), SystemConfig::new(&self.data).center);
        Ok((
            tickwarden_center::Config { listen, public_url, api_key, cluster_key, ..defaults },
            api_key_source,
        ))
    }
}

impl BattleFlags {
    pub(super) fn config(
        self,
        data: &Path,
        default_ip: IpAddr,
    ) -> Result<tickwarden_battle_server::Config> {
        self.region.iter().try_for_each(|region| validate_id("--region", region))?;
        let (defaults, ip) =
            (tickwarden_battle_server::Config::default(), self.battle_ip.unwrap_or(default_ip));
        let public_host = match self.public_host {
            Some(public_host) => public_host,
            None if ip.is_unspecified() => {
                note("note: without --public-host, tickets work on this machine only");
                defaults.public_host
            }
            None => host(&ip.to_string())?,
        };
        Ok(tickwarden_battle_server::Config {
            spool: Some(data.join("spool")),
            ip,
            first_port: self.battle_port.unwrap_or(0),
            public_host,
            region: self.region.unwrap_or_default(),
            shards: self
                .shards
                .and_then(|shards| NonZero::new(shards.into()))
                .unwrap_or(defaults.shards),
            rooms_per_shard: self.rooms_per_shard,
            speed: self.speed,
        })
    }
}

impl ClusterFlags {
    pub(super) fn client(&self) -> Result<CenterClient> {
        let key = key_from_env(CLUSTER_KEY)?.with_context(|| {
            format!("set {CLUSTER_KEY}; a center keeps the key that it made in DIR/cluster-key")
        })?;
        Ok(CenterClient::new(&self.center, key)?)
    }
}
