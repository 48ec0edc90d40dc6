//! What a fork takes over from its source, and where it may not differ.

use serde_json::Value;
use tickwarden_proto::replay::Replay;
use tickwarden_proto::{FrameNo, Header, Seat};

use crate::{Invalid, MatchRequest, Netcode, OnMissing};

/// Gives `own` the source's value, which is the only one that it may have.
fn inherit<T: PartialEq>(
    field: &str,
    own: &mut Option<T>,
    source: Option<T>,
) -> Result<(), Invalid> {
    if own.is_some() && *own != source {
        return Err(Invalid::at(field, "must be that of the match that is forked, or be left out"));
    }
    *own = source;
    Ok(())
}

fn json(text: &[u8]) -> Option<Value> {
    serde_json::from_slice(text).ok()
}

impl MatchRequest {
    /// This request for a fork after `frame` of `source`, with all that it leaves out filled in from there.
    ///
    /// # Errors
    /// Names the field in which it would not be the same match.
    pub fn completed_from(mut self, source: &Replay, frame: FrameNo) -> Result<Self, Invalid> {
        let Header { wire, setup, rules, .. } = &source.header;
        if self.game != wire.game && wire.game.split('@').next() != Some(&self.game) {
            let why = format!("must be {}, as in match {}", wire.game, wire.match_id);
            return Err(Invalid::at("game", why));
        }
        self.game.clone_from(&wire.game);
        self.inherit_roster(source, frame)?;
        let (input, assets) = (source.header.input_limits(), source.header.asset_ids());
        inherit("seed", &mut self.seed, Some(setup.seed))?;
        inherit("config", &mut self.config, json(&setup.config))?;
        inherit("frame_rate", &mut self.frame_rate, Some(setup.frame_rate))?;
        inherit(
            "assets",
            &mut self.assets,
            Some(assets.iter().map(ToString::to_string).collect()),
        )?;
        inherit("input_bytes_per_s", &mut self.input_bytes_per_s, Some(input.bytes_per_s))?;
        inherit("max_command_bytes", &mut self.max_command_bytes, Some(input.max_command_bytes))?;
        self.verify.get_or_insert(rules.verify().into());
        self.netcode = self.netcode.or(rules.is_streamed.then_some(Netcode::Streamed));
        self.hash_every.get_or_insert(rules.hash_every);
        self.load_timeout_s.get_or_insert(rules.load_timeout_s);
        self.abandon_after_s.get_or_insert(rules.abandon_after_s);
        self.pause_budget_s.get_or_insert(rules.pause_budget_s);
        self.spectator_delay_s.get_or_insert(rules.spectator_delay_s);
        self.on_missing =
            self.on_missing.or(rules.start_without_missing.then_some(OnMissing::Start));
        if *self.max_frames.get_or_insert(rules.max_frames) <= frame.0 {
            return Err(Invalid::at(
                "max_frames",
                format!("must be past the fork's frame, {frame}"),
            ));
        }
        self.validated()
    }

    fn inherit_roster(&mut self, source: &Replay, frame: FrameNo) -> Result<(), Invalid> {
        let (seats, id) = (&source.header.setup.seats, &source.header.wire.match_id);
        if self.seats.len() != seats.len() {
            return Err(Invalid::at("seats", format!("must be {}, as in match {id}", seats.len())));
        }
        let held = source.holdings_after(frame);
        if held.playing.is_empty() {
            return Err(Invalid::at(
                "from.frame",
                format!("no seat of match {id} has a player by then"),
            ));
        }
        for ((seat, own), theirs) in (0..).map(Seat).zip(&mut self.seats).zip(seats) {
            let field = |name: &str| format!("seats[{seat}]{name}");
            if own.team != u32::from(theirs.team.0) {
                let why = format!("must be {}, as in match {id}", theirs.team.0);
                return Err(Invalid::at(field(".team"), why));
            }
            let (fits, what) = match () {
                () if held.playing.contains(seat) => (own.is_human(), "has a player, so name one"),
                () if held.forfeited.contains(seat) => (!own.bot, "has forfeited, and is no bot"),
                () if theirs.bot => (own.bot, "is a bot"),
                () => (own.open, "is open"),
            };
            if !fits {
                let why = format!("after frame {frame} of match {id}, this seat {what}");
                return Err(Invalid::at(field(""), why));
            }
            if held.forfeited.contains(seat) {
                (own.open, own.player) = (true, String::new());
            }
            inherit(&field(".data"), &mut own.data, json(&theirs.data))?;
        }
        Ok(())
    }
}
