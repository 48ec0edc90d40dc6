//! The replay file: magic bytes and a version, then checksummed records. First comes the header,
//! then the chunks as the battle server made them, and last the result behind its signature. A
//! match in progress is the same file without its end, so the referee reads one format.

mod reader;
mod record;
mod tenure;

use std::collections::BTreeMap;

use tickwarden_sim_core::{FrameBuf, Outcome};

use crate::limits::CHUNK_SHARE_BYTES;
use crate::log::{self, Logged};
use crate::{
    FrameNo, Header, Malformed, Message, Proof, Seat, SeatSet, SigningKey, StateHash, wire,
};
pub use reader::ReplayError;
use record::Kind;
pub use tenure::{Holdings, Tenure};

const MAGIC: &[u8; 6] = b"TWRPL\n";
/// The version of the replay format that this release writes.
pub const VERSION: u16 = 1;

/// A replay whose every checksum, frame and piece of evidence has been checked.
#[derive(Clone, Debug)]
pub struct Replay {
    /// The match's fixed facts.
    pub header: Header,
    log: Vec<u8>,
    /// The last frame in the log. It can lie past the game's ending.
    pub last_frame: FrameNo,
    /// How many chunks it came in.
    pub chunks: u32,
    /// For each of them, its last frame and the length of the log up to there.
    pub chunk_ends: Vec<(FrameNo, u32)>,
    /// The hashes that seats reported. In a streamed match they are the battle server's, and name no seat.
    pub hashes: Vec<HashReport>,
    /// The endings that seats claimed, oldest first.
    pub claims: Vec<Claim>,
    /// The divergences that were found in play, each as it last stood, oldest first.
    pub repairs: Vec<wire::Repair>,
    /// How the seats' links fared, oldest first.
    pub samples: Vec<wire::LinkSample>,
    /// Each time that the frame clock was stopped, oldest first.
    pub pauses: Vec<wire::Pause>,
    /// The seats that asked for the referee's snapshot to rejoin from.
    pub snapshot_seats: SeatSet,
    /// Each player's time in a seat. Those of one seat are in order.
    pub tenures: Vec<Tenure>,
    /// The backend's events, each with the index of the chunk that named it.
    pub events: Vec<(u32, wire::BackendEvent)>,
    /// The same for the seats that were given away.
    pub joins: Vec<(u32, wire::Join)>,
    /// When the center got the log, if it is an offline run's.
    pub uploaded_unix_ms: Option<u64>,
    /// How the battle server's game ended, if the match was streamed.
    pub server_ending: Option<wire::Claim>,
    /// Why that game could not go on, if it could not.
    pub server_failure: Option<String>,
    /// Why the room closed; nothing if the log is cut.
    pub closing: Option<wire::Closing>,
    /// The result's JSON, byte for byte as the center stored it; nothing if the file is incomplete.
    pub result: Option<Vec<u8>>,
    /// The result's signature, with what this file gives for the rest. It has not been checked.
    pub proof: Option<Proof>,
}

/// These seats reported this hash for this frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HashReport {
    /// The frame.
    pub frame: FrameNo,
    /// The hash.
    pub hash: StateHash,
    /// Who reported it.
    pub seats: SeatSet,
}

/// A seat's word that its game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    /// Who claims.
    pub seat: Seat,
    /// The frame of the ending.
    pub frame: FrameNo,
    /// The state's hash after that frame.
    pub hash: StateHash,
    /// The outcome, unchecked.
    pub outcome: wire::Outcome,
}

impl Replay {
    /// Every frame, in the log encoding.
    pub fn log(&self) -> &[u8] {
        &self.log
    }

    /// Every frame, as its number and its encoded entries.
    pub fn frames(&self) -> impl Iterator<Item = (FrameNo, &[u8])> {
        (1..).map(FrameNo).zip(log::frames(&self.log).map_while(Result::ok))
    }

    /// Every command and event, with its frame.
    pub fn entries(&self) -> impl Iterator<Item = (FrameNo, Logged<'_>)> {
        self.frames().flat_map(|(number, frame)| {
            let entries = log::entries(frame, self.header.setup.seats.len());
            entries.map_while(Result::ok).map(move |logged| (number, logged))
        })
    }

    /// A function that gives the frames in order, as a game takes them: each call fills the
    /// buffer with the next one, and returns false when there is none.
    pub fn player(&self) -> impl FnMut(&mut FrameBuf) -> bool {
        self.player_after(FrameNo::START)
    }

    /// The same for the frames after this one.
    pub fn player_after(&self, frame: FrameNo) -> impl FnMut(&mut FrameBuf) -> bool {
        let mut frames = self.frames().skip(frame.0 as usize);
        let seats = self.header.setup.seats.len();
        move |into| frames.next().is_some_and(|(n, f)| log::decode_frame(n, f, seats, into).is_ok())
    }

    /// The time of the player who had this seat last, as of this frame.
    pub fn tenure_at(&self, seat: Seat, frame: FrameNo) -> Option<&Tenure> {
        self.tenures.iter().rfind(|tenure| tenure.seat == seat && tenure.joined_at <= frame)
    }

    /// The seats that have a player after this frame.
    pub fn playing_after(&self, frame: FrameNo) -> SeatSet {
        let playing = self.tenures.iter().filter(|tenure| tenure.is_playing_after(frame));
        playing.map(|tenure| tenure.seat).collect()
    }

    /// Each frame for which seats reported different hashes, in no order and perhaps repeated.
    pub fn splits(&self) -> impl Iterator<Item = FrameNo> {
        let mut first_seen = BTreeMap::new();
        let differs = move |r: &&HashReport| *first_seen.entry(r.frame).or_insert(r.hash) != r.hash;
        self.hashes.iter().filter(differs).map(|report| report.frame)
    }

    /// Every hash that a seat vouched for, in a report or in a claim.
    pub fn all_hashes(&self) -> impl Iterator<Item = HashReport> {
        let claimed = self.claims.iter().map(|claim| HashReport {
            frame: claim.frame,
            hash: claim.hash,
            seats: SeatSet::of(claim.seat),
        });
        self.hashes.iter().copied().chain(claimed)
    }
}

/// The first bytes of a replay: magic, version and header record.
pub fn opening(header: &wire::Header) -> Vec<u8> {
    [MAGIC, &VERSION.to_le_bytes()[..], &record::encode(Kind::Header, &header.encode_to_vec())]
        .concat()
}

/// A log's first chunks, with these frames' entries and no evidence.
pub fn chunks_of<'a>(frames: impl Iterator<Item = &'a [u8]>) -> Vec<wire::Chunk> {
    let mut chunks = Vec::<wire::Chunk>::new();
    for (number, frame) in (1..).zip(frames) {
        if chunks.last().is_none_or(|last| last.frames.len() + frame.len() > CHUNK_SHARE_BYTES) {
            chunks.push(wire::Chunk { index: chunks.len() as u32, ..Default::default() });
        }
        if let Some(chunk) = chunks.last_mut() {
            log::put_delimited(&mut chunk.frames, frame);
            chunk.last_frame = number;
        }
    }
    chunks
}

/// A chunk as a record.
pub fn chunk_record(chunk: &wire::Chunk) -> Vec<u8> {
    record::encode(Kind::Chunk, &chunk.encode_to_vec())
}

/// Completes `file`, which holds `header` and all its chunks, with a signed result.
pub fn seal(
    file: &mut Vec<u8>,
    header: &Header,
    revision: u32,
    result: &[u8],
    key: &SigningKey,
) -> Proof {
    let proof = key.sign(file, header, revision, result);
    file.extend(record::encode(Kind::Signature, &proof.to_record()));
    file.extend(record::encode(Kind::Result, result));
    proof
}

/// The chunk in `bytes`, which must be exactly one chunk record.
///
/// # Errors
/// They are something else, or fail their checksum.
pub fn read_chunk_record(mut bytes: &[u8]) -> Result<wire::Chunk, Malformed> {
    match record::take(&mut bytes)? {
        Some((Kind::Chunk, body)) if bytes.is_empty() => {
            Message::decode(body).map_err(Malformed::new)
        }
        _ => Err(Malformed::new("this is not one whole chunk record")),
    }
}

impl From<HashReport> for wire::HashReport {
    fn from(report: HashReport) -> Self {
        Self { frame: report.frame.0, hash: report.hash.0.into(), seats: report.seats.0 }
    }
}

impl From<Claim> for wire::SeatClaim {
    fn from(Claim { seat, frame, hash, outcome }: Claim) -> Self {
        let claim = wire::Claim { frame: frame.0, hash: hash.0.into(), outcome: Some(outcome) };
        Self { seat: seat.0.into(), claim: Some(claim) }
    }
}

impl Claim {
    /// Whether `other` says the same, whoever says it.
    pub fn agrees_with(&self, other: &Self) -> bool {
        (self.frame, self.hash, &self.outcome) == (other.frame, other.hash, &other.outcome)
    }

    /// Whether a game of this match could have given its outcome.
    pub fn is_possible(&self, header: &Header) -> bool {
        Outcome::from(self.outcome.clone()).validate(header.roster.team_count()).is_ok()
    }

    /// The claim that `seat` sent, if it has all its parts.
    pub fn from_wire(seat: Seat, wire: wire::Claim) -> Option<Self> {
        let hash = StateHash::from_slice(&wire.hash)?;
        Some(Self { seat, frame: FrameNo(wire.frame), hash, outcome: wire.outcome? })
    }
}

impl wire::Repair {
    /// Whether it is done, and what its seat says of `frame` came after it.
    pub fn is_behind(&self, frame: FrameNo) -> bool {
        self.repaired_at > 0 && self.stale_through < frame.0
    }
}
