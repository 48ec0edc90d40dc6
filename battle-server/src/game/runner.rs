//! Steps a streamed match's game, and turns its views into messages. It has no I/O but the game's.

use tickwarden_host::Host;
use tickwarden_link::ConnectionId;
use tickwarden_proto::input::Budget;
use tickwarden_proto::limits::{MAX_ROOM_SNAPSHOT_BYTES, ROOM_SNAPSHOT_SECONDS};
use tickwarden_proto::{Entry, FrameNo, Header, Seat, SeatSet, StateHash, log, wire};
use tickwarden_sim_core::{Fault, FrameBuf, view};

use super::chains::Chains;
use super::ledger::Ledger;
use super::{GameFailure, GameNews, GameOrder, GameSpec, Viewer};

/// One streamed match's game.
pub struct GameRunner<S> {
    game: S,
    header: Header,
    /// Taken when the game is started, which the first order does.
    start_from: Option<Option<(wire::Snapshot, StateHash)>>,
    inherited: Option<FrameNo>,
    /// The last frame that it has been given, unless the game has ended before.
    frame: FrameNo,
    /// The frames up to this one are in the snapshot that it began with.
    loaded_at: FrameNo,
    outcome: Option<wire::Outcome>,
    /// These three are by seat. This is the seat whose view each is sent.
    sources: Vec<Seat>,
    connections: Vec<Option<ConnectionId>>,
    ledgers: Vec<Ledger>,
    chains: Chains,
    buffer: FrameBuf,
}

impl<S: Host> GameRunner<S> {
    /// A runner for `game`, which has no match in it yet.
    pub fn new(game: S, GameSpec { header, snapshot, inherited }: GameSpec) -> Self {
        let (seats, start) = (0..header.setup.seats.len(), FrameNo::START);
        let budget = Budget::new(header.input_limits(), header.setup.frame_rate);
        Self {
            game,
            start_from: Some(snapshot),
            inherited,
            frame: start,
            loaded_at: start,
            outcome: None,
            sources: Vec::new(),
            connections: seats.clone().map(|_| None).collect(),
            ledgers: seats.map(|_| Ledger::new(budget)).collect(),
            chains: Chains::default(),
            buffer: FrameBuf::new(start),
            header,
        }
    }

    /// Carries out an order. After news of a failure it is given no other.
    pub fn run(&mut self, order: &GameOrder) -> GameNews {
        let mut news = GameNews::default();
        let played = self.play(&order.frames, &mut news);
        if let Err(fault) = played.and_then(|()| self.show(&order.viewers, &mut news)) {
            news.failure = Some(GameFailure::Game(format!("at frame {}, {fault}", self.frame)));
        }
        GameNews { frame: self.frame, ..news }
    }

    fn start(
        &mut self,
        from: Option<(wire::Snapshot, StateHash)>,
        news: &mut GameNews,
    ) -> Result<(), Fault> {
        self.game.prepare_for_live(&self.header, FrameNo::START);
        self.game.start(&self.header.setup)?;
        self.sources = view::sources(&mut self.game, &self.header.setup)?;
        let Some((snapshot, hash)) = from else { return self.note_hash(news) };
        let loaded = snapshot.state().map(|state| self.game.load(&state));
        if loaded == Ok(Ok(())) && self.game.hash()? == hash {
            self.loaded_at = FrameNo(snapshot.frame);
            return Ok(());
        }
        self.game.start(&self.header.setup)
    }

    fn play(&mut self, frames: &[u8], news: &mut GameNews) -> Result<(), Fault> {
        if let Some(from) = self.start_from.take() {
            self.start(from, news)?;
        }
        for entries in log::frames(frames).map_while(Result::ok) {
            if self.outcome.is_some() {
                break;
            }
            self.frame = self.frame.next();
            for logged in log::entries(entries, self.ledgers.len()).flatten() {
                if let Entry::Command { seat, bytes } = logged.entry {
                    self.ledgers[seat.index()].note_command(logged.number, self.frame, bytes);
                }
            }
            self.ledgers.iter_mut().for_each(|ledger| ledger.budget.refill(self.frame));
            if self.frame > self.loaded_at {
                self.step(entries, news)?;
            }
        }
        Ok(())
    }

    fn step(&mut self, entries: &[u8], news: &mut GameNews) -> Result<(), Fault> {
        let (frame, frame_rate) = (self.frame, self.header.setup.frame_rate);
        log::decode_frame(frame, entries, self.ledgers.len(), &mut self.buffer)
            .map_err(|error| Fault::Failed(error.0))?;
        self.game.prepare_for_live(&self.header, frame);
        if let Some(outcome) = self.game.step(self.buffer.as_frame())? {
            let unusable = |why| Fault::Failed(format!("its outcome is unusable: {why}"));
            outcome.validate(self.header.roster.team_count()).map_err(unusable)?;
            let hash = self.game.hash()?;
            self.outcome = Some(outcome.into());
            news.hashes.push((frame, hash));
            let outcome = self.outcome.clone();
            news.ending = Some(wire::Claim { frame: frame.0, hash: hash.0.into(), outcome });
        } else if frame.0.is_multiple_of(frame_rate) {
            self.note_hash(news)?;
            if frame.0.is_multiple_of(ROOM_SNAPSHOT_SECONDS * frame_rate) && self.is_own_frame() {
                news.snapshot = self.snapshot()?;
            }
        }
        Ok(())
    }

    fn is_own_frame(&self) -> bool {
        Some(self.frame) > self.inherited
    }

    fn note_hash(&mut self, news: &mut GameNews) -> Result<(), Fault> {
        if self.is_own_frame() {
            news.hashes.push((self.frame, self.game.hash()?));
        }
        Ok(())
    }

    /// Nothing if the game cannot save, or its state is large.
    fn snapshot(&mut self) -> Result<Option<wire::Snapshot>, Fault> {
        let packed = match self.game.save() {
            Ok(state) => wire::Snapshot::pack(self.frame, state),
            Err(Fault::Unsupported | Fault::Refused(_)) => None,
            Err(fault) => return Err(fault),
        };
        let smallest = packed.map(|it| match it.deflated.is_empty() {
            true => it,
            false => wire::Snapshot { bytes: Vec::new(), ..it },
        });
        Ok(smallest.filter(|it| it.bytes.len() + it.deflated.len() <= MAX_ROOM_SNAPSHOT_BYTES))
    }

    fn show(&mut self, viewers: &[Viewer], news: &mut GameNews) -> Result<(), Fault> {
        for &Viewer { seat, connection, awaits_command } in viewers {
            if self.connections[seat.index()].replace(connection) != Some(connection) {
                self.chains.leave(SeatSet::of(seat));
                self.ledgers[seat.index()].told_below = awaits_command;
            }
        }
        for source in self.header.roster.all.iter() {
            let seats = viewers.iter().map(|it| it.seat);
            let seats: SeatSet = seats.filter(|it| self.sources[it.index()] == source).collect();
            if seats.is_empty() {
                continue;
            }
            let view = view::take(&mut self.game, source)?;
            self.chains.encode(seats, &view, |seats, coded| {
                for viewer in viewers.iter().filter(|it| seats.contains(it.seat)) {
                    let ledger = &mut self.ledgers[viewer.seat.index()];
                    let messages = ledger.messages(self.frame, coded, self.outcome.as_ref());
                    news.views.push((viewer.connection, messages));
                }
            });
        }
        Ok(())
    }
}
