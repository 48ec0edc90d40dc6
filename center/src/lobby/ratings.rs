//! What a result does to its players' ratings, by Weng and Lin's method.

use skillratings::Outcomes;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_two_teams};
use tickwarden_api::lobby::Standing;
use tickwarden_judge::{MatchResult, Outcome, SeatResult};

use crate::record::{Change, Score, Skill};

pub(super) const NEWCOMER: Skill =
    Skill { standing: Standing { rating: 1500, wins: 0, losses: 0, draws: 0 }, uncertainty: 300 };
/// Keeps a veteran's rating moving, by about 16 for an even match.
const LEAST_UNCERTAINTY: i32 = 100;
/// The gap at which the better player wins two matches in three.
const BETA: f64 = 200.0;

/// A seat that forfeited has lost, whatever its team went on to do.
fn score(result: &MatchResult, seat: &SeatResult) -> Option<Score> {
    match result.outcome {
        Outcome::NoContest | Outcome::Inconclusive => None,
        _ if seat.forfeited_at.is_some() => Some(Score::Loss),
        Outcome::Draw => Some(Score::Draw),
        Outcome::Win if result.winning_team == Some(seat.team) => Some(Score::Win),
        Outcome::Win => Some(Score::Loss),
    }
}

/// For one seat, given every seat's skill. A result that names no winner or draw changes nothing.
pub(super) fn change(result: &MatchResult, skills: &[Skill], seat: usize) -> Option<Change> {
    let (own, before) = (result.seats.get(seat)?, skills.get(seat)?);
    let score = score(result, own)?;
    let rating = |skill: &Skill| WengLinRating {
        rating: skill.standing.rating.into(),
        uncertainty: skill.uncertainty.into(),
    };
    let others = |is_ally: bool| {
        let all = result.seats.iter().zip(skills);
        all.filter(move |(other, _)| other.seat != own.seat && (other.team == own.team) == is_ally)
            .map(|(_, skill)| rating(skill))
    };
    let allies: Vec<_> = [rating(before)].into_iter().chain(others(true)).collect();
    let outcome = match score {
        Score::Win => Outcomes::WIN,
        Score::Loss => Outcomes::LOSS,
        Score::Draw => Outcomes::DRAW,
    };
    let config = WengLinConfig { beta: BETA, ..WengLinConfig::new() };
    let opponents: Vec<_> = others(false).collect();
    let after = *weng_lin_two_teams(&allies, &opponents, &outcome, &config).0.first()?;
    Some(Change {
        score,
        rating: after.rating.round() as i32 - before.standing.rating,
        uncertainty: after.uncertainty.round() as i32 - before.uncertainty,
    })
}

impl Skill {
    /// Takes back what an earlier revision of a result did, and does what this one does.
    pub(super) fn revise(&mut self, old: Option<Change>, new: Option<Change>) {
        for (sign, change) in [(-1, old), (1, new)] {
            let Some(Change { score, rating, uncertainty }) = change else { continue };
            let count = match score {
                Score::Win => &mut self.standing.wins,
                Score::Loss => &mut self.standing.losses,
                Score::Draw => &mut self.standing.draws,
            };
            *count = count.saturating_add_signed(sign);
            self.standing.rating += sign * rating;
            self.uncertainty += sign * uncertainty;
        }
        self.uncertainty = self.uncertainty.clamp(LEAST_UNCERTAINTY, NEWCOMER.uncertainty);
    }
}
