//! Measures what a game would cost with `netcode: streamed`.

use std::time::{Duration, Instant};

use serde::Serialize;
use tickwarden_codec::Encoder;
use tickwarden_sim_core::{Fault, Seat, Setup, Simulation, view};

use super::{Times, summarize};

/// What a packet has beside a coded view: the headers of IPv4, UDP, the link and the message.
const HEADER_BYTES: usize = 80;
/// The most of a view that one packet carries.
const PACKET_BYTES: usize = 1000;

/// What streaming would cost, on a path that loses nothing.
#[derive(Debug, Serialize)]
pub struct Streaming {
    /// Of each seat's view, on every frame. Teams that share views count once.
    pub view_us: Times,
    /// To code each of those against the last.
    pub encode_us: Times,
    /// The largest view.
    pub view_bytes: usize,
    /// That view as it is sent to a player who joins.
    pub first_view_bytes: usize,
    /// What a player is sent after that, with the packets' headers.
    pub down_bytes_per_s: f64,
    /// How many such matches one core like this one steps and codes. The shard's own work comes on top.
    pub matches_per_core: f64,
}

#[derive(Default)]
pub(super) struct StreamMeter {
    /// Those of the present match, each with its seat. Each is `None` until its first view.
    encoders: Vec<(Seat, Option<Encoder>)>,
    viewing: Vec<Duration>,
    encoding: Vec<Duration>,
    largest: Vec<u8>,
    sent_bytes: usize,
}

impl StreamMeter {
    /// Called with each match's starting state.
    pub(super) fn begin(&mut self, game: &mut impl Simulation, setup: &Setup) -> Result<(), Fault> {
        let sources = (0..).map(Seat).zip(view::sources(game, setup)?);
        self.encoders =
            sources.filter(|(seat, source)| seat == source).map(|it| (it.0, None)).collect();
        match self.measure(game) {
            Err(Fault::Unsupported) => self.encoders.clear(),
            measured => measured?,
        }
        Ok(())
    }

    /// Called after each frame.
    pub(super) fn measure(&mut self, game: &mut impl Simulation) -> Result<(), Fault> {
        for (seat, encoder) in &mut self.encoders {
            let began = Instant::now();
            let view = view::take(game, *seat)?;
            let (viewed, is_first) = (Instant::now(), encoder.is_none());
            let coded = encoder.get_or_insert_default().encode(&view).len();
            if !is_first {
                self.encoding.push(viewed.elapsed());
                self.viewing.push(viewed - began);
                self.sent_bytes += coded + HEADER_BYTES * coded.div_ceil(PACKET_BYTES).max(1);
            }
            if view.len() > self.largest.len() {
                self.largest = view;
            }
        }
        Ok(())
    }

    /// Nothing if the game has no view. `running` is the time of all else that a server's game does, in
    /// these `seconds` of play.
    pub(super) fn finish(
        self,
        frame_rate: u32,
        seconds: f64,
        running: Duration,
    ) -> Option<Streaming> {
        let busy = running + self.viewing.iter().chain(&self.encoding).sum();
        let per_view = self.sent_bytes as f64 / self.viewing.len() as f64;
        Some(Streaming {
            view_us: summarize(self.viewing)?,
            encode_us: summarize(self.encoding)?,
            view_bytes: self.largest.len(),
            first_view_bytes: Encoder::default().encode(&self.largest).len(),
            down_bytes_per_s: (per_view * f64::from(frame_rate)).round(),
            matches_per_core: (seconds / busy.as_secs_f64()).round(),
        })
    }
}
