//! Keeps the server's signature on this client's frames, and hands the next server those that the
//! center had not stored.

use std::collections::BTreeMap;

use tickwarden_proto::wire::report::Kind;
use tickwarden_proto::{Epoch, FrameTag, LogDigest, log, wire};
use tickwarden_sim_core::{FrameNo, Simulation};

use super::Session;
use super::server_link::Phase;

/// Tags of frames that have yet to arrive: more than the packets in a full window.
const MAX_EARLY_TAGS: usize = 1024;
const PART_BYTES: usize = 16 * 1024;
/// No further part is queued while this much is unacknowledged.
const WINDOW_BYTES: usize = 48 * 1024;

#[derive(Default)]
pub(super) struct Tail {
    /// The tag of the latest frame in hand that has one, with the epoch of the server that gave it.
    tag: Option<(Epoch, FrameTag)>,
    early: BTreeMap<FrameNo, FrameTag>,
    /// Set from a server's request until its welcome: the frames to send, and how much of them has gone.
    upload: Option<(Vec<u8>, usize)>,
}

impl Tail {
    /// Takes a packet's tags, once its frames are in a log that ends with `held`.
    pub(super) fn take_tags(&mut self, tags: &[FrameTag], epoch: Epoch, held: FrameNo) {
        let mut keep = |tag: FrameTag| {
            if self.tag.is_none_or(|(_, last)| last.frame < tag.frame) {
                self.tag = Some((epoch, tag));
            }
        };
        for &tag in tags {
            if tag.frame <= held {
                keep(tag);
            } else if self.early.len() < MAX_EARLY_TAGS {
                self.early.insert(tag.frame, tag);
            }
        }
        while let Some(entry) = self.early.first_entry().filter(|it| *it.key() <= held) {
            keep(entry.remove());
        }
    }

    /// A server has welcomed this client, whose log now ends with `held`.
    pub(super) fn welcome(&mut self, held: FrameNo) {
        self.tag.take_if(|(_, tag)| tag.frame > held);
        (self.early, self.upload) = Default::default();
    }

    /// A new connection must not get the rest of what an old one began.
    pub(super) fn interrupt(&mut self) {
        (self.early, self.upload) = Default::default();
    }

    pub(super) fn is_wanted(&self) -> bool {
        self.upload.is_some()
    }
}

impl<S: Simulation> Session<S> {
    pub(super) fn hand_in_tail(&mut self, wanted: wire::TailWanted) {
        if self.link.phase() != Some(Phase::Open) || self.tail.is_wanted() {
            return;
        }
        let (mut claim, mut frames) = (wire::Tail::default(), Vec::new());
        if let Some((epoch, tag)) = self.tail.tag.filter(|it| it.1.frame.0 > wanted.after_frame) {
            let mut digest = LogDigest::default();
            for (number, frame) in (1..=tag.frame.0).zip(self.playback.log.iter()) {
                let start = frames.len();
                log::put_delimited(&mut frames, frame);
                digest.add(&frames[start..]);
                if number <= wanted.after_frame {
                    frames.clear();
                }
            }
            claim = digest.tail(epoch, tag);
        }
        self.link.report(Kind::Tail(claim));
        self.tail.upload = Some((frames, 0));
        self.advance_tail();
    }

    pub(super) fn advance_tail(&mut self) {
        while let Some((frames, sent)) = &mut self.tail.upload
            && self.link.phase() == Some(Phase::Open)
            && self.link.held() < WINDOW_BYTES
            && let Some(part) = frames[*sent..].chunks(PART_BYTES).next()
        {
            *sent += part.len();
            self.link.report(Kind::TailPart(part.into()));
        }
    }
}
