//! How a center is set up.

use std::net::SocketAddr;
use std::time::Duration;

use tickwarden_api::{Key, TlsFiles};
use tickwarden_proto::limits::{MAX_BACKLOG_AGE, SERVER_LOST};

use crate::{DevGame, Lobby, Location, Metrics, WebhookTarget};

/// How a center is set up. Centers that share a store need the same keys, webhook and policy.
#[derive(Clone, Debug)]
pub struct Config {
    /// Its store.
    pub store: Location,
    /// The name of its machine, by which it is shown if it is lost.
    pub host: Option<String>,
    /// Where it serves HTTP.
    pub listen: SocketAddr,
    /// With these it serves HTTPS there.
    pub tls: Option<TlsFiles>,
    /// Whether it also serves plain HTTP on a free loopback port, for servers in its own process.
    pub has_local_port: bool,
    /// Where players and spectators reach it. Without any, a ticket has the host that it was asked
    /// for at.
    pub public_urls: Vec<String>,
    /// How many HTTP connections it keeps open, from 2 up.
    pub max_connections: u32,
    /// Opens the match routes.
    pub api_key: Key,
    /// Opens those of them that change nothing and give no ticket.
    pub read_key: Option<Key>,
    /// Opens the routes for battle and check servers.
    pub cluster_key: Key,
    /// Who is told how matches end.
    pub webhook: Option<WebhookTarget>,
    /// How long it waits, and keeps things.
    pub timings: Timings,
    /// It adds its own to these, and serves them all.
    pub metrics: Metrics,
    /// The games that need no publishing, oldest version first.
    pub games: Vec<Game>,
    /// Without one, matches come only from the API.
    pub lobby: Option<Lobby>,
    /// The files of the site, by name. `index.html` is at `/`.
    pub site: &'static [(&'static str, &'static [u8])],
    /// A game that is being worked on.
    pub dev_game: Option<DevGame>,
    /// Says why a check server could not run a build. The center itself hosts no game. It gives up
    /// once the function that it is given returns false.
    pub inspect_build: InspectBuild,
}

pub(crate) type InspectBuild = fn(&[u8], &dyn Fn() -> bool) -> Result<(), BuildRefusal>;

/// Why a build was not accepted.
#[derive(Clone, Debug)]
pub enum BuildRefusal {
    /// The fault is the build's.
    Unusable(String),
    /// This machine could not tell, and another try may.
    Undecided(String),
}

/// How long a center waits, and keeps things.
#[derive(Clone, Copy, Debug)]
pub struct Timings {
    /// A battle server that is silent this long is lost.
    pub lost_after: Duration,
    /// A game's new matches are refused while one of its results has waited this long for the referee.
    pub max_backlog_age: Duration,
    /// A match is deleted this long after its play ended.
    pub keep_matches: Option<Duration>,
    /// Its frames are, and its result stays.
    pub keep_replays: Option<Duration>,
}

impl Default for Timings {
    /// It keeps everything.
    fn default() -> Self {
        Self {
            lost_after: SERVER_LOST,
            max_backlog_age: MAX_BACKLOG_AGE,
            keep_matches: None,
            keep_replays: None,
        }
    }
}

/// One version of a game that comes with the center.
#[derive(Clone, Debug)]
pub struct Game {
    /// `name@version`.
    pub id: String,
    /// Its build.
    pub build: &'static [u8],
    /// The identity of that.
    pub build_sha256: [u8; 32],
}
