//! Values that several commands take, from flags or the environment.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{ValueEnum, value_parser};
use tickwarden_api::{CenterClient, Key};
use tickwarden_host::{Build, Confinement, Limits, Source};
use tickwarden_proto::FrameNo;
use tickwarden_proto::limits::{PROGRAM_MEMORY_MIB, SPEEDS};

const API_KEY: &str = "TICKWARDEN_API_KEY";
const READ_KEY: &str = "TICKWARDEN_READ_KEY";

#[derive(clap::Args)]
pub(crate) struct Center {
    /// The center, such as http://127.0.0.1:7700. Its key comes from TICKWARDEN_API_KEY
    #[arg(long = "center", value_name = "URL", env = "TICKWARDEN_CENTER")]
    pub(crate) url: String,
}

impl Center {
    pub(crate) fn client(&self) -> Result<CenterClient> {
        center_client(&self.url)
    }
}

pub(crate) fn center_client(url: &str) -> Result<CenterClient> {
    let key = key_from_env(API_KEY).transpose().or_else(|| key_from_env(READ_KEY).transpose());
    let key = key.transpose()?.with_context(|| {
        format!("set {API_KEY}; `serve` keeps the key that it made in DIR/api-key")
    })?;
    CenterClient::new(url, key).context("--center")
}

/// What a game may take when it runs as a program.
#[derive(clap::Args)]
pub(crate) struct ProgramLimits {
    /// The memory of a game that runs as a program
    #[arg(long, value_name = "MIB", default_value_t = PROGRAM_MEMORY_MIB, value_parser = value_parser!(u32).range(1..))]
    program_memory: u32,
    /// The time that it has for one match, on top of the match's own length; by default no limit
    #[arg(long, value_name = "TIME", value_parser = duration)]
    program_time: Option<Duration>,
    /// A further file or folder that programs may read, such as a runtime that a script starts. It may
    /// be given again
    #[arg(long, value_name = "PATH", value_parser = existing)]
    program_read: Vec<PathBuf>,
    /// Run the program in the folder of this name with no confinement, and so with all the rights of
    /// this process. It may be given again
    #[arg(long, value_name = "NAME", value_parser = folder_name)]
    unconfined: Vec<String>,
}

impl ProgramLimits {
    /// For the programs that a server's operator has installed, which run only if they can be confined.
    pub(crate) fn for_installed(&self, data: Option<&Path>) -> Limits {
        let defaults = Limits::default();
        let confinement = Confinement {
            exempt: self.unconfined.clone(),
            readable: self.program_read.clone(),
            private: data.into_iter().map(PathBuf::from).collect(),
            ..defaults.confinement
        };
        let job_time = self.program_time.unwrap_or(defaults.job_time);
        Limits { memory_mib: self.program_memory, job_time, confinement, ..defaults }
    }

    /// For the user's own program at `path`, which is confined where that can be done.
    pub(crate) fn for_own(&self, path: &Path, data: Option<&Path>) -> Limits {
        let mut limits = self.for_installed(data).of(path);
        limits.confinement.is_optional = true;
        limits
    }

    /// The build at `path`, ready to run.
    pub(crate) fn load(&self, path: &Path) -> Result<Build> {
        let limits = self.for_own(path, None);
        let build = Source::read(path).and_then(|source| Build::load(&source, limits));
        build.with_context(|| path.display().to_string())
    }
}

fn existing(text: &str) -> Result<PathBuf, std::io::Error> {
    Path::new(text).canonicalize()
}

fn folder_name(text: &str) -> Result<String, String> {
    let name = text.trim_end_matches('/');
    let why = || "write only the name of the program's own folder, such as my-game-1".into();
    (!name.is_empty() && !name.contains('/')).then(|| name.into()).ok_or_else(why)
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Transport {
    /// UDP, and TCP if that gets no answer
    Auto,
    Udp,
    Tcp,
    /// WebSocket, as a browser uses
    Ws,
}

impl From<Transport> for tickwarden_client::Transport {
    fn from(flag: Transport) -> Self {
        match flag {
            Transport::Auto => Self::Auto,
            Transport::Udp => Self::Udp,
            Transport::Tcp => Self::Tcp,
            Transport::Ws => Self::WebSocket,
        }
    }
}

pub(crate) fn frame(text: &str) -> Result<FrameNo, String> {
    let frame = text.parse().ok().filter(|&frame| frame > 0);
    frame.map(FrameNo).ok_or_else(|| "a frame is a whole number, from 1".into())
}

pub(crate) fn speed(text: &str) -> Result<f64, String> {
    let speed = text.parse().ok().filter(|speed| SPEEDS.contains(speed));
    speed.ok_or_else(|| format!("a speed is a number from {} to {}", SPEEDS.start(), SPEEDS.end()))
}

pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    // The parser reads `M` as months, which nobody who writes `10M` for minutes would notice.
    let time = humantime::parse_duration(text.trim()).ok().filter(|_| !text.contains('M'));
    time.filter(|time| time.as_secs() > 0)
        .ok_or_else(|| "write a time of a second or more, such as 90s, 10m, 12h or 30d".into())
}

/// The key in the environment variable `name`, unless that is unset or empty.
fn key_from_env(name: &'static str) -> Result<Option<Key>> {
    let text = env::var_os(name).filter(|text| !text.is_empty());
    text.map(|text| text.to_string_lossy().parse().context(name)).transpose()
}
