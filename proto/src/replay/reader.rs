use super::record::{self, Kind};
use super::{Claim, HashReport, MAGIC, Replay, VERSION, tenure};
use crate::limits::{MAX_JOINS, MAX_MOVES, MAX_PAUSES, MAX_REPAIRS, MAX_SEATS};
use crate::{
    Entry, FrameNo, Header, Malformed, Message, Proof, Seat, SeatSet, StateHash, log, wire,
};

/// Twice what a center allows, since a store that has gone back forgets some of what it has counted.
const MOST_TENURES: usize = 2 * MAX_JOINS + MAX_SEATS;

/// Why some bytes are not a usable replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    /// They are something else.
    #[error("this is not a Tickwarden replay")]
    NotAReplay,
    /// They need a newer release.
    #[error("this replay has format {0}, and this release reads format {VERSION}; upgrade")]
    UnknownVersion(u16),
    /// They end before there is anything to play.
    #[error("the replay is cut short inside its header")]
    NoHeader,
    /// They were changed after they were written.
    #[error("the replay is damaged at byte {offset}: {problem}")]
    Damaged {
        /// Where the bad record starts.
        offset: usize,
        /// What is wrong with it.
        problem: Malformed,
    },
}

impl Replay {
    /// Reads a replay. One that is cut short is read up to its last whole record.
    ///
    /// # Errors
    /// See [`ReplayError`].
    pub fn read(file: &[u8]) -> Result<Self, ReplayError> {
        let mut rest = after_magic(file)?;
        let damaged = |at: &[u8]| {
            let offset = file.len() - at.len();
            move |problem| ReplayError::Damaged { offset, problem }
        };
        let at = damaged(rest);
        let first = record::take(&mut rest).map_err(at)?.ok_or(ReplayError::NoHeader)?;
        let mut reader = Reader::open(first).map_err(at)?;
        loop {
            let (at, before) = (damaged(rest), &file[..file.len() - rest.len()]);
            match record::take(&mut rest).map_err(at)? {
                Some(record) => reader.add(record, before).map_err(at)?,
                None if reader.replay.result.is_some() && !rest.is_empty() => {
                    return Err(at(Malformed::new("stray bytes follow the result")));
                }
                None => return Ok(reader.replay),
            }
        }
    }
}

fn after_magic(file: &[u8]) -> Result<&[u8], ReplayError> {
    let rest = file.strip_prefix(MAGIC).ok_or(ReplayError::NotAReplay)?;
    let (version, rest) = rest.split_first_chunk().ok_or(ReplayError::NoHeader)?;
    match u16::from_le_bytes(*version) {
        VERSION => Ok(rest),
        other => Err(ReplayError::UnknownVersion(other)),
    }
}

struct Reader {
    replay: Replay,
}

impl Reader {
    fn open((kind, body): (Kind, &[u8])) -> Result<Self, Malformed> {
        require(kind == Kind::Header, "the first record is not a header")?;
        let header = Header::try_from(wire::Header::decode(body).map_err(Malformed::new)?)?;
        let replay = Replay {
            tenures: tenure::at_start(&header),
            events: Vec::new(),
            joins: Vec::new(),
            uploaded_unix_ms: None,
            header,
            log: Vec::new(),
            last_frame: FrameNo::START,
            chunks: 0,
            chunk_ends: Vec::new(),
            hashes: Vec::new(),
            claims: Vec::new(),
            repairs: Vec::new(),
            samples: Vec::new(),
            pauses: Vec::new(),
            snapshot_seats: SeatSet::EMPTY,
            server_ending: None,
            server_failure: None,
            closing: None,
            result: None,
            proof: None,
        };
        Ok(Self { replay })
    }

    /// `before` is the file up to this record.
    fn add(&mut self, (kind, body): (Kind, &[u8]), before: &[u8]) -> Result<(), Malformed> {
        let replay = &mut self.replay;
        // So that the signature covers every byte of the file.
        require(replay.result.is_none(), "a record follows the result")?;
        let is_placed = kind == Kind::Result || replay.proof.is_none();
        require(is_placed, "a record stands between the signature and the result")?;
        match kind {
            Kind::Header => return Err(Malformed::new("there is a second header")),
            Kind::Chunk => self.add_chunk(Message::decode(body).map_err(Malformed::new)?)?,
            Kind::Signature => {
                replay.proof = Some(Proof::from_record(body, before, &replay.header)?)
            }
            Kind::Result => replay.result = Some(body.to_vec()),
            Kind::Other => {}
        }
        Ok(())
    }

    fn add_chunk(&mut self, chunk: wire::Chunk) -> Result<(), Malformed> {
        let replay = &mut self.replay;
        let in_order = chunk.index == replay.chunks && replay.closing.is_none();
        require(in_order, "a chunk is missing or out of order")?;
        replay.chunks += 1;

        for frame in log::frames(&chunk.frames) {
            replay.last_frame = replay.last_frame.next();
            for logged in log::entries(frame?, replay.header.setup.seats.len()) {
                let entry = logged?.entry;
                tenure::follow(&mut replay.tenures, &replay.header, replay.last_frame, entry);
                if let Entry::Joined { seat, .. } = entry {
                    replay.header.roster.humans |= SeatSet::of(seat);
                    require(replay.tenures.len() <= MOST_TENURES, "there are too many joins")?;
                }
            }
        }
        require(replay.last_frame.0 == chunk.last_frame, "a chunk miscounts its frames")?;
        require(chunk.last_frame <= replay.header.rules.max_frames, "there are too many frames")?;
        replay.log.extend(chunk.frames);
        replay.chunk_ends.push((replay.last_frame, replay.log.len() as u32));

        for join in chunk.joins {
            let is_named = |it: &&mut tenure::Tenure| {
                (u32::from(it.seat.0), it.joined_at.0) == (join.seat, join.frame) && join.frame > 0
            };
            let named = replay.tenures.iter_mut().rfind(is_named);
            named
                .ok_or_else(|| Malformed::new("a join is in no frame"))?
                .player
                .clone_from(&join.player);
            replay.joins.push((chunk.index, join));
        }
        replay.events.extend(chunk.events.into_iter().map(|event| (chunk.index, event)));
        replay.uploaded_unix_ms = Some(chunk.uploaded_unix_ms).filter(|&time| time > 0);

        let humans = replay.header.roster.humans;
        for wire in chunk.hashes {
            let (frame, seats) = (FrameNo(wire.frame), SeatSet(wire.seats));
            let hash = StateHash::from_slice(&wire.hash).filter(|_| humans.covers(seats));
            let hash = hash.ok_or_else(|| Malformed::new("a hash report is malformed"))?;
            replay.hashes.push(HashReport { frame, hash, seats });
        }
        for wire in chunk.claims {
            let seat = wire.seat.try_into().ok().map(Seat).filter(|&seat| humans.contains(seat));
            let claim = seat.zip(wire.claim).and_then(|(seat, wire)| Claim::from_wire(seat, wire));
            replay.claims.push(claim.ok_or_else(|| Malformed::new("a claim is malformed"))?);
        }
        (replay.closing, replay.server_ending) = (chunk.closing, chunk.server_ending);
        replay.server_failure = Some(chunk.server_failure).filter(|why| !why.is_empty());
        replay.snapshot_seats |= SeatSet(chunk.snapshot_seats) & replay.header.roster.all;
        chunk.pauses.into_iter().try_for_each(|pause| self.add_pause(pause))?;
        chunk.repairs.into_iter().try_for_each(|repair| self.add_repair(repair))?;
        chunk.samples.into_iter().try_for_each(|sample| self.add_sample(sample))
    }

    /// A player who has just been given a seat can be heard from before the frame that says so.
    fn is_seat(&self, seat: u32) -> bool {
        (seat as usize) < self.replay.header.setup.seats.len()
    }

    fn add_repair(&mut self, repair: wire::Repair) -> Result<(), Malformed> {
        let most = (MAX_REPAIRS + 1) * self.replay.tenures.len() as u32 + u32::from(u8::MAX);
        let is_whole = self.is_seat(repair.seat) && repair.number <= most;
        require(is_whole, "a repair is malformed")?;
        let repairs = &mut self.replay.repairs;
        match repairs.iter_mut().find(|old| (old.seat, old.number) == (repair.seat, repair.number))
        {
            Some(old) => *old = repair,
            None => repairs.push(repair),
        }
        Ok(())
    }

    fn add_pause(&mut self, pause: wire::Pause) -> Result<(), Malformed> {
        require(self.is_seat(pause.seat), "a pause is malformed")?;
        self.replay.pauses.push(pause);
        require(self.replay.pauses.len() <= MAX_PAUSES, "there are too many pauses")
    }

    fn add_sample(&mut self, sample: wire::LinkSample) -> Result<(), Malformed> {
        require(self.is_seat(sample.seat), "a sample is malformed")?;
        let Replay { header, samples, .. } = &mut self.replay;
        let seconds = header.rules.max_frames / header.setup.frame_rate + 2;
        let most = (seconds as usize + MAX_MOVES) * header.setup.seats.len();
        samples.push(sample);
        require(samples.len() <= most, "there is more than a sample a second")
    }
}

fn require(holds: bool, otherwise: &str) -> Result<(), Malformed> {
    if holds { Ok(()) } else { Err(Malformed::new(otherwise)) }
}
