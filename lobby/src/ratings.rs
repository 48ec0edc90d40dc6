//! What a result does to its players' ratings, by Weng and Lin's method.

use skillratings::Outcomes;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_two_teams};
use tickwarden_api::lobby::Standing;
use tickwarden_judge::{MatchResult, Outcome, SeatResult};

use crate::records::{Change, Score, Skill};

pub(crate) const NEWCOMER: Skill =
    Skill { standing: Standing { rating: 1500, wins: 0, losses: 0, draws: 0 }, uncertainty: 300 };
/// Keeps a veteran's rating moving, by about 16 for an even match.
const LEAST_UNCERTAINTY: i32 = 100;
/// The gap at which the better player wins two matches in three.
const BETA: f64 = 200.0;

/// One seat's part in a match, as far as ratings go.
#[derive(Clone, Copy)]
pub(crate) struct Scored {
    pub(crate) team: u8,
    /// `None` leaves its rating as it is.
    pub(crate) score: Option<Score>,
}

/// What a result counts as for each seat. A seat that forfeited has lost, whatever its team went on
/// to do, unless the last players of both teams dropped out together.
pub(crate) fn scores(result: &MatchResult) -> Vec<Scored> {
    let forfeits = || result.seats.iter().map(|seat| seat.forfeited_at);
    let has_nobody_left = forfeits().all(|frame| frame.is_some());
    let dropped_out_at = forfeits().max().flatten().filter(|_| has_nobody_left);
    // The match then never had its full teams, as when an operator removed a seat while it loaded.
    let was_short_handed = forfeits().any(|frame| frame == Some(1));
    let score = |seat: &SeatResult| match result.outcome {
        Outcome::NoContest | Outcome::Inconclusive => None,
        _ if has_nobody_left && seat.forfeited_at == dropped_out_at => None,
        _ if seat.forfeited_at.is_some_and(|frame| frame == 1 || !was_short_handed) => {
            Some(Score::Loss)
        }
        _ if was_short_handed => None,
        // Neither team has beaten the other.
        Outcome::Loss => None,
        Outcome::Draw => Some(Score::Draw),
        Outcome::Win if result.winning_team == Some(seat.team) => Some(Score::Win),
        Outcome::Win => Some(Score::Loss),
    };
    result.seats.iter().map(|seat| Scored { team: seat.team, score: score(seat) }).collect()
}

/// For one seat, given every seat's score and skill.
pub(crate) fn change(seats: &[Scored], skills: &[Skill], seat: usize) -> Option<Change> {
    let (own, before) = (seats.get(seat)?, skills.get(seat)?);
    let score = own.score?;
    let rating = |skill: &Skill| WengLinRating {
        rating: skill.standing.rating.into(),
        uncertainty: skill.uncertainty.into(),
    };
    let others = |is_ally: bool| {
        let all = seats.iter().zip(skills).enumerate();
        all.filter(move |&(at, (other, _))| at != seat && (other.team == own.team) == is_ally)
            .map(|(_, (_, skill))| rating(skill))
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
    pub(crate) fn revise(&mut self, old: Option<Change>, new: Option<Change>) {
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
