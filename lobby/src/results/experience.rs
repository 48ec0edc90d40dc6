//! What a result gives in experience.

use tickwarden_api::lobby::ExperienceRules;
use tickwarden_judge::{Basis, MatchResult};

use super::ratings;
use crate::records::{Entrant, Score};

/// For a player of a match at this `frame_rate`. What only clients have vouched for gives nothing.
pub(super) fn earned(
    rules: &ExperienceRules,
    (result, frame_rate): (&MatchResult, u32),
    entrant: &Entrant,
    is_private: bool,
) -> Option<u32> {
    let seat = result.seats.get(usize::from(entrant.seat))?;
    let frames = result.frames.saturating_sub(seat.holders.last().map_or(0, |it| it.from_frame));
    let counts = matches!(result.basis, Basis::Resimulation | Basis::Server)
        && seat.player == entrant.player
        && seat.forfeited_at.is_none()
        && u64::from(frames) >= u64::from(rules.min_played_s) * u64::from(frame_rate);
    let base = match ratings::score_of(result, seat).filter(|_| counts)? {
        Score::Win => rules.win,
        Score::Draw => rules.draw,
        Score::Loss => rules.loss,
    };
    let bonus = |(path, each): (&String, &f64)| {
        let path = path
            .replace("{seat}", &seat.seat.to_string())
            .replace("{team}", &seat.team.to_string());
        let value = result.summary.pointer(&path)?;
        Some(each * value.as_f64().or(value.as_bool().map(f64::from))?)
    };
    // A cast to an integer takes anything below zero, and what is no number, to zero.
    let total = (f64::from(base) + rules.summary.iter().filter_map(bonus).sum::<f64>()) as u32;
    Some(
        total.min(rules.max_per_match) * if is_private { rules.private_percent } else { 100 } / 100,
    )
}
