//! Values that several commands take, from flags or the environment.

use std::env;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::ValueEnum;
use tickwarden_api::{CenterClient, Key};
use tickwarden_proto::FrameNo;
use tickwarden_proto::limits::SPEEDS;

const API_KEY: &str = "TICKWARDEN_API_KEY";
const READ_KEY: &str = "TICKWARDEN_READ_KEY";

#[derive(clap::Args)]
pub(crate) struct Center {
    /// The center, such as http://127.0.0.1:7700. Its key comes from TICKWARDEN_API_KEY
    #[arg(long = "center", value_name = "URL", env = "TICKWARDEN_CENTER")]
    url: String,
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

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Transport {
    /// UDP, and TCP if that gets no answer
    Auto,
    Udp,
    Tcp,
}

impl From<Transport> for tickwarden_client::Transport {
    fn from(flag: Transport) -> Self {
        match flag {
            Transport::Auto => Self::Auto,
            Transport::Udp => Self::Udp,
            Transport::Tcp => Self::Tcp,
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
