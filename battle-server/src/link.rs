//! One connection to a room, and what it is being sent.

use tickwarden_link::{Connection, Lane, Path, Time};
use tickwarden_proto::limits::MAX_QUEUED_BYTES;
use tickwarden_proto::wire::notice::Kind;
use tickwarden_proto::{Malformed, Message, Seat, borrowed, state_parts, wire};

use crate::block_log::{BlockLog, Cursor};
use crate::room::Input;
use crate::shard::{Network, Peer};

pub(crate) struct Link {
    pub(crate) seat: Seat,
    pub(crate) connection: Connection,
    pub(crate) path: Path<Peer>,
    /// Where in the log its play lane starts, once it has loaded.
    pub(crate) log_start: Option<u32>,
    pub(crate) snapshot: Option<state_parts::Sender>,
    /// Set once it has lost its seat: when to stop telling it so.
    pub(crate) dismissed_until: Option<Time>,
    /// Until then it has nothing to do, unless the log grows. Any change to it must reset this.
    pub(crate) idle_until: Time,
}

impl Link {
    pub(crate) fn new(seat: Seat, connection: Connection, path: Path<Peer>) -> Self {
        let (log_start, snapshot, dismissed_until, idle_until) = Default::default();
        Self { seat, connection, path, log_start, snapshot, dismissed_until, idle_until }
    }

    pub(crate) fn holds(&self, seat: Seat) -> bool {
        self.seat == seat && self.dismissed_until.is_none()
    }

    pub(crate) fn has_ended(&self, now: Time) -> bool {
        self.idle_until <= now && self.ends_at() <= now
    }

    fn ends_at(&self) -> Time {
        match self.dismissed_until {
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
            } else if let Some(kind) = wire::Report::decode(bytes).map_err(Malformed::new)?.kind {
                take(Input::Report(seat, kind));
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

    /// Sends all that is due.
    pub(crate) fn transmit(
        &mut self,
        now: Time,
        log: &BlockLog,
        packet: &mut Vec<u8>,
        network: &mut impl Network,
    ) {
        self.feed_snapshot();
        let frames = Cursor { log, start: self.log_start };
        loop {
            let due = self.connection.next_transmit(&frames);
            if now < due || !self.connection.transmit(now, &frames, packet) {
                self.idle_until = due.min(self.ends_at());
                return;
            }
            network.send(self.path.address(), packet);
        }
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
