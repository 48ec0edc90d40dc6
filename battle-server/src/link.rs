//! One connection to a room, and what it is being sent.

use std::ops::Range;
use std::time::Duration;

use tickwarden_link::{Connection, Lane, Path, Source, Time};
use tickwarden_proto::limits::{MAX_QUEUED_BYTES, SEND_WINDOW_BYTES};
use tickwarden_proto::wire::notice::Kind;
use tickwarden_proto::{FrameNo, FrameTag, Malformed, Message, Seat, borrowed, state_parts, wire};

use crate::room::Input;
use crate::room_log::{LogReader, ReadError, RoomLog};
use crate::transport::{Network, Peer};
use crate::view_lane::ViewLane;

/// How soon a link looks again for a page that is on its way from the disk.
pub(crate) const DISK_POLL: Duration = Duration::from_millis(1);

/// Where in the log a link's play lane starts.
#[derive(Clone, Copy, Default)]
pub(crate) enum LogStart {
    /// Its client has not loaded, and gets no frames.
    #[default]
    Unknown,
    /// With the frame after this one, whose offset has yet to be found.
    After(FrameNo),
    Offset(u32),
    /// The log cannot be read, so the link ends.
    Lost,
}

pub(crate) struct Link {
    pub(crate) seat: Seat,
    pub(crate) connection: Connection,
    pub(crate) path: Path<Peer>,
    pub(crate) log_start: LogStart,
    reader: LogReader,
    /// In a streamed match this is its play lane, and it never gets the log.
    pub(crate) views: Option<Box<ViewLane>>,
    pub(crate) snapshot: Option<state_parts::Sender>,
    /// Set once it has lost its seat: when to stop telling it so.
    pub(crate) dismissed_until: Option<Time>,
    /// Until then it has nothing to do, unless the log grows. Any change to it must reset this.
    pub(crate) idle_until: Time,
}

impl Link {
    pub(crate) fn new(seat: Seat, connection: Connection, path: Path<Peer>) -> Self {
        let (log_start, reader, views, snapshot, dismissed_until, idle_until) = Default::default();
        Self {
            seat,
            connection,
            path,
            log_start,
            reader,
            views,
            snapshot,
            dismissed_until,
            idle_until,
        }
    }

    pub(crate) fn holds(&self, seat: Seat) -> bool {
        self.seat == seat && self.dismissed_until.is_none()
    }

    pub(crate) fn has_ended(&self, now: Time) -> bool {
        self.idle_until <= now && self.ends_at() <= now
    }

    fn ends_at(&self) -> Time {
        match self.dismissed_until {
            _ if matches!(self.log_start, LogStart::Lost) => Time::ZERO,
            _ if self.views.as_ref().is_some_and(|lane| lane.is_used_up()) => Time::ZERO,
            _ if self.connection.control_held() > MAX_QUEUED_BYTES => Time::ZERO,
            Some(_) if self.connection.control_held() == 0 => Time::ZERO,
            Some(until) => until,
            None => self.connection.expires_at(),
        }
    }

    pub(crate) fn notify(&mut self, kind: Kind) {
        let is_routine = matches!(kind, Kind::Snapshot(_) | Kind::Loading(_) | Kind::Lagging(_));
        let send = if is_routine { Connection::send_routine } else { Connection::send_control };
        send(&mut self.connection, &wire::Notice { kind: Some(kind) });
    }

    /// Gives `take` the next message that has arrived, and returns whether there was one. Reports
    /// come first, so that "loaded" is heard before the commands that follow it.
    pub(crate) fn read_input(&mut self, take: impl FnOnce(Input<'_>)) -> Result<bool, Malformed> {
        let seat = self.seat;
        if let Some(bytes) = self.connection.next_message(Lane::Control)? {
            if let Some(hash) = borrowed::FrameHash::read(bytes) {
                take(Input::Hash(seat, hash));
                return Ok(true);
            }
            match wire::Report::decode(bytes).map_err(Malformed::new)? {
                wire::Report { kind: None, .. } => {}
                wire::Report { kind: Some(kind), number: 0 } => take(Input::Report(seat, kind)),
                wire::Report { kind: Some(kind), number } => {
                    take(Input::NumberedReport(seat, number, kind))
                }
            }
            return Ok(true);
        }
        let Some(bytes) = self.connection.next_message(Lane::Play)? else { return Ok(false) };
        if let Some(command) = borrowed::Command::read(bytes) {
            take(Input::Command(seat, command));
        } else {
            let command = wire::Command::decode(bytes).map_err(Malformed::new)?;
            take(Input::Command(seat, (&command).into()));
        }
        Ok(true)
    }

    /// Whether it holds a seat, and its client has loaded and still lacks frames.
    pub(crate) fn is_downloading(&self, log: &RoomLog) -> bool {
        self.dismissed_until.is_none()
            && match self.log_start {
                LogStart::Unknown => self.views.as_ref().is_some_and(|lane| !lane.is_delivered()),
                LogStart::Lost => false,
                LogStart::After(_) => true,
                LogStart::Offset(start) => start + self.connection.play_acked() < log.end(),
            }
    }

    /// Loads all of the log that the connection may send now, and returns where its lane starts.
    fn load_frames(&mut self, log: &RoomLog) -> Result<u32, ReadError> {
        let start = match self.log_start {
            LogStart::Unknown => return Ok(log.end()),
            LogStart::After(frame) => self.reader.offset_after(log, frame)?,
            LogStart::Offset(start) => start,
            LogStart::Lost => return Err(ReadError::Lost),
        };
        self.log_start = LogStart::Offset(start);
        let acked = start + self.connection.play_acked();
        self.reader.load(log, acked..acked + SEND_WINDOW_BYTES).map(|()| start)
    }

    /// Sends all that is due.
    pub(crate) fn transmit(
        &mut self,
        now: Time,
        log: &RoomLog,
        packet: &mut Vec<u8>,
        network: &mut impl Network,
    ) {
        if let Some(lane) = &self.views {
            let due = send_due(now, (&mut self.connection, &self.path), &**lane, packet, network);
            return self.idle_until = due.min(self.ends_at());
        }
        self.feed_snapshot();
        let frames = match self.load_frames(log) {
            Ok(start) => Frames { log, reader: &self.reader, start },
            Err(error) => {
                if error == ReadError::Lost {
                    self.log_start = LogStart::Lost;
                }
                self.idle_until = now + DISK_POLL;
                return;
            }
        };
        let due = send_due(now, (&mut self.connection, &self.path), &frames, packet, network);
        self.idle_until = due.min(self.ends_at());
    }

    /// Queues as much of a snapshot as the lane has room for.
    fn feed_snapshot(&mut self) {
        while let Some(sender) = &mut self.snapshot
            && let Some(part) = sender.next(self.connection.control_held())
        {
            self.snapshot.take_if(|_| part.is_last);
            self.notify(Kind::Snapshot(part));
        }
    }
}

/// Returns when the next packet is due.
fn send_due(
    now: Time,
    (connection, path): (&mut Connection, &Path<Peer>),
    play: &impl Source,
    packet: &mut Vec<u8>,
    network: &mut impl Network,
) -> Time {
    loop {
        let due = connection.next_transmit(play);
        if now < due || !connection.transmit(now, play, packet) {
            return due;
        }
        network.send(path.address(), packet);
    }
}

/// One link's play lane: the log from `start` on.
struct Frames<'a> {
    log: &'a RoomLog,
    reader: &'a LogReader,
    start: u32,
}

impl Source for Frames<'_> {
    fn end(&self) -> u32 {
        self.log.end() - self.start
    }

    fn append_to(&self, out: &mut Vec<u8>, range: Range<u32>) {
        self.reader.append_to(self.log, out, self.start + range.start..self.start + range.end);
    }

    fn tag_before(&self, end: u32) -> Option<FrameTag> {
        self.log.tags.as_ref()?.before(self.start + end)
    }
}
