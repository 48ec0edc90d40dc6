//! A spectator with no game, which compares each frame that it is shown with the one that was played.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tickwarden_proto::{Message, log, wire};

use crate::center::game::Play;
use crate::center::http::Connection;

/// As in the real client.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// The match that is watched, with all the frames that it will have.
pub(super) struct Broadcast {
    match_id: String,
    /// Each frame's entries.
    frames: Vec<Vec<u8>>,
}

impl Broadcast {
    pub(super) fn new(match_id: String, frames: u32) -> Result<Self> {
        let log = Play::new(&match_id).frames(frames, None);
        let frames = log::frames(&log).map(|frame| frame.map(Vec::from));
        Ok(Self { match_id, frames: frames.collect::<Result<_, _>>()? })
    }

    /// Returns the number of the feed's last frame, if it holds just what was played `after` that one.
    fn check(&self, after: u32, feed: &wire::Feed) -> Result<u32> {
        ensure!(feed.end.is_none(), "a spectator was told that a live match had ended");
        ensure!(after > 0 || feed.setup.is_some(), "a new spectator was not given the setup");
        log::frames(&feed.frames).try_fold(after, |last, shown| {
            let played = self.frames.get(last as usize).map(Vec::as_slice);
            ensure!(Some(shown?) == played, "a spectator was shown a wrong frame {}", last + 1);
            Ok(last + 1)
        })
    }
}

/// What one spectator saw.
#[derive(Default)]
pub(super) struct Visit {
    /// Of each poll in the measured time, from when it was due.
    pub(super) times: Vec<Duration>,
    /// How many of those polls got no feed.
    pub(super) failures: u32,
    pub(super) last_failure: Option<anyhow::Error>,
    pub(super) last_frame: u32,
    pub(super) connections: u32,
}

/// Polls from `due` until the end of `measured`, beginning with the match's first frame.
pub(super) async fn watch(
    mut connection: Connection,
    broadcast: Arc<Broadcast>,
    mut due: Instant,
    measured: Range<Instant>,
) -> Result<Visit> {
    let mut visit = Visit::default();
    while due < measured.end {
        tokio::time::sleep_until(due.into()).await;
        let path = format!("/v1/matches/{}/watch/after/{}", broadcast.match_id, visit.last_frame);
        let body = connection.get(&path).await.and_then(|response| response.into_body());
        // A poll that a slow center holds into the measured time counts, whenever it was due.
        if Instant::now() >= measured.start {
            visit.times.push(due.elapsed());
            visit.failures += u32::from(body.is_err());
        }
        match body {
            Ok(body) => {
                let feed = wire::Feed::decode(&body[..]).context("the center's feed is damaged")?;
                visit.last_frame = broadcast.check(visit.last_frame, &feed)?;
            }
            Err(error) => visit.last_failure = Some(error),
        }
        due = Instant::now().max(due + POLL_INTERVAL);
    }
    Ok(Visit { connections: connection.openings, ..visit })
}

#[test]
fn only_the_frames_that_were_played_pass_and_only_in_their_places() {
    let broadcast = Broadcast::new("a".into(), 10).unwrap();
    let frames_4_and_5 = |match_id| {
        let mut play = Play::new(match_id);
        play.frames(3, None);
        wire::Feed { frames: play.frames(2, None), ..Default::default() }
    };
    assert_eq!(broadcast.check(3, &frames_4_and_5("a")).unwrap(), 5);
    assert!(broadcast.check(2, &frames_4_and_5("a")).is_err());
    assert!(broadcast.check(3, &frames_4_and_5("b")).is_err());
}
