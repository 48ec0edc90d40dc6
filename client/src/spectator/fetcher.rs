//! The thread that asks the center for frames, so that a poll never waits for HTTP.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use tickwarden_api::{CenterClient, ClientError};
use tickwarden_proto::limits::{BATCH_INTERVAL, CONNECT_TIMEOUT, RECONNECT_TIMEOUT};
use tickwarden_proto::{FrameNo, SpectatorTicket, log, wire};

use crate::{Error, Options};

/// Fewer frames than this are run faster than a snapshot is fetched.
const WORTH_A_SNAPSHOT: u32 = 500;

pub(super) enum News {
    Feed(wire::Feed),
    Snapshot(wire::Snapshot),
    /// The center cannot be reached just now.
    Outage,
    Failure(Error),
}

/// The thread ends when this is dropped, once any request in hand has.
pub(super) struct Fetcher {
    pub(super) news: Receiver<News>,
    _alive: Sender<()>,
}

impl Fetcher {
    pub(super) fn spawn(ticket: &SpectatorTicket, options: &Options) -> Result<Self, Error> {
        let center = options.center(&ticket.centers, &ticket.pass)?;
        let ((outbox, news), (_alive, dropped)) = (mpsc::sync_channel(8), mpsc::channel());
        let ticket = ticket.clone();
        let run = move || {
            if let Err(error) = fetch(&center, &ticket, &outbox, &dropped) {
                let _ = outbox.send(News::Failure(error));
            }
        };
        let spawned = thread::Builder::new().name("spectator".into()).spawn(run);
        spawned.map_err(|error| Error::Unreachable(format!("the center ({error})")))?;
        Ok(Self { news, _alive })
    }
}

fn fetch(
    center: &CenterClient,
    ticket: &SpectatorTicket,
    outbox: &SyncSender<News>,
    dropped: &Receiver<()>,
) -> Result<(), Error> {
    let (mut held, mut give_up_at) = (FrameNo::START, Instant::now() + CONNECT_TIMEOUT);
    loop {
        let (mut news, mut pause, mut is_last) = (Vec::new(), BATCH_INTERVAL / 2, false);
        match center.watch(&ticket.match_id, held) {
            Ok(feed) => {
                let frames = log::frames(&feed.frames).count() as u32;
                let is_far_behind =
                    held == FrameNo::START && frames > 0 && feed.horizon > WORTH_A_SNAPSHOT;
                held.0 = held.0.saturating_add(frames);
                is_last = feed.end.is_some() && held.0 >= feed.horizon;
                if frames > 0 && held.0 < feed.horizon {
                    pause = Duration::ZERO;
                }
                news.push(News::Feed(feed));
                let snapshot = is_far_behind.then(|| center.watch_snapshot(&ticket.match_id).ok());
                news.extend(snapshot.flatten().map(News::Snapshot));
            }
            Err(ClientError::Refused(problem)) if problem.status == 401 => {
                return Err(Error::BadTicket("the center does not know this ticket".into()));
            }
            Err(error) if error.is_temporary() && Instant::now() < give_up_at => {
                news.push(News::Outage)
            }
            Err(ClientError::Unreachable { url, cause }) => {
                return Err(Error::Unreachable(format!("{url} ({cause})")));
            }
            Err(error) => return Err(Error::protocol(error)),
        }
        let was_answered = !matches!(news[..], [News::Outage]);
        let is_heard = news.into_iter().all(|news| outbox.send(news).is_ok());
        if was_answered {
            give_up_at = Instant::now() + RECONNECT_TIMEOUT;
        }
        if is_last || !is_heard || dropped.recv_timeout(pause) != Err(RecvTimeoutError::Timeout) {
            return Ok(());
        }
    }
}
