//! What an offline run's log may hold, and how it becomes a whole match's.
//!
//! The client keeps to these rules as it plays, and the center holds the upload to them.

use std::time::Duration;

use crate::input::{Budget, cost};
use crate::limits::{ASSET_TRANSFER_TIME, HTTP_TIMEOUT, LEAST_TAIL_BYTES_PER_S};
use crate::wire::closing::Cause;
use crate::{
    EndCause, Entry, ForfeitCause, FrameNo, Header, Malformed, Seat, SeatSet, StateHash, log,
    replay, wire,
};

/// Goes through a run's frames in order, as a room would have closed them.
#[derive(Clone, Copy, Debug)]
pub struct RunChecker {
    seat: Seat,
    max_frames: u32,
    /// The seat's, after the last frame.
    pub budget: Budget,
    /// The last frame that was taken.
    pub frame: FrameNo,
}

impl RunChecker {
    /// One for a run that has no frame yet.
    pub fn new(seat: Seat, max_frames: u32, budget: Budget) -> Self {
        Self { seat, max_frames, budget, frame: FrameNo::START }
    }

    /// Whether the run has all the frames that it may have.
    pub fn is_time_up(&self) -> bool {
        self.frame.0 >= self.max_frames
    }

    /// Takes the next frame's entries.
    ///
    /// # Errors
    /// Names the frame and what no honest client could have put into it. Nothing changes then.
    pub fn take(&mut self, entries: &[u8]) -> Result<(), Malformed> {
        let (frame, limits, mut spent) = (self.frame.next(), self.budget.limits, 0);
        let refuse = |why: String| Err(Malformed(format!("frame {frame} {why}")));
        if self.is_time_up() {
            return refuse("is past the match's `max_frames`".into());
        }
        for logged in log::entries(entries, u8::MAX.into()) {
            match logged.map(|logged| logged.entry) {
                Err(_) => return refuse("has an entry that is malformed".into()),
                Ok(Entry::Command { seat, .. }) if seat != self.seat => {
                    let own = self.seat;
                    return refuse(format!("has a command of seat {seat}, in seat {own}'s run"));
                }
                Ok(Entry::Command { bytes, .. })
                    if bytes.len() > limits.max_command_bytes as usize =>
                {
                    let length = bytes.len();
                    return refuse(format!(
                        "has a command of {length} bytes, over `max_command_bytes`"
                    ));
                }
                Ok(Entry::Command { bytes, .. }) => spent += cost(bytes.len()),
                Ok(_) => return refuse("has an event, which only a server may write".into()),
            }
        }
        let allowed = limits.frame_bytes.min(self.budget.left());
        if spent > allowed {
            return refuse(format!(
                "is over the input budget: it takes {spent} bytes, of {allowed}"
            ));
        }
        self.budget.spend(spent);
        self.budget.refill(frame);
        self.frame = frame;
        Ok(())
    }

    /// Adds to the last frame's `entries` what the game is told beside the commands.
    pub fn add_events(&self, entries: &mut Vec<u8>) {
        if self.is_time_up() {
            log::put_event(entries, Entry::End { cause: EndCause::TimeUp });
        }
    }
}

/// How long a log of this length may take to reach a center, over a phone's worst link.
pub fn upload_time(bytes: usize) -> Duration {
    let sending = Duration::from_secs(bytes as u64) / LEAST_TAIL_BYTES_PER_S;
    ASSET_TRANSFER_TIME.min(HTTP_TIMEOUT + sending)
}

/// A run, as its client has handed it in.
#[derive(Clone, Copy, Debug)]
pub struct Upload<'a> {
    /// Its frames, in the log encoding.
    pub log: &'a [u8],
    /// The client's word for the state after the last of them.
    pub hash: Option<StateHash>,
    /// When the center got it.
    pub unix_ms: u64,
}

impl Upload<'_> {
    /// The chunks of the match's replay, and the number of frames that the client played.
    ///
    /// A run that stops early gets one more frame, in which its seat surrenders. That counts only if the
    /// game has not ended by then.
    ///
    /// # Errors
    /// Says what is wrong with the log.
    pub fn to_chunks(self, header: &Header) -> Result<(Vec<wire::Chunk>, FrameNo), Malformed> {
        let seat = header.roster.humans.iter().next().ok_or(Malformed::new("it has no player"))?;
        let budget = Budget::new(header.input_limits(), header.setup.frame_rate);
        let mut checker = RunChecker::new(seat, header.rules.max_frames, budget);
        for frame in log::frames(self.log) {
            let next = checker.frame.next();
            checker.take(frame.map_err(|_| Malformed(format!("frame {next} is cut short")))?)?;
        }
        if checker.frame == FrameNo::START {
            return Err(Malformed::new("it has no frame"));
        }
        let frames = || log::frames(self.log).flatten();
        let (whole, mut last) =
            (checker.frame.0 as usize - usize::from(checker.is_time_up()), Vec::new());
        if checker.is_time_up() {
            last.extend(frames().last().unwrap_or_default());
            checker.add_events(&mut last);
        } else {
            log::put_event(&mut last, Entry::Forfeited { seat, cause: ForfeitCause::Surrendered });
            log::put_event(&mut last, Entry::End { cause: EndCause::Forfeit });
        }
        let mut chunks = replay::chunks_of(frames().take(whole).chain([&last[..]]));
        if let Some(chunk) = chunks.last_mut() {
            let (frame, seats) = (checker.frame, SeatSet::of(seat));
            chunk
                .hashes
                .extend(self.hash.map(|hash| replay::HashReport { frame, hash, seats }.into()));
            chunk.closing = Some(wire::Closing { cause: Cause::Uploaded.into(), missing_seats: 0 });
            chunk.uploaded_unix_ms = self.unix_ms;
        }
        Ok((chunks, checker.frame))
    }
}
