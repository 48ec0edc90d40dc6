//! Chooses who plays whom.

use std::time::Duration;

use tickwarden_proto::limits::{FIRST_RATING_WINDOW, RATING_WINDOW_PER_SECOND};

/// A party that waits.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) size: usize,
    pub(crate) rating: i32,
    pub(crate) waited: Duration,
}

/// Each team's parties, by their places in the queue.
pub(crate) type Teams = [Vec<usize>; 2];

/// How far the rating of anybody else in the match may be.
pub(crate) fn window(waited: Duration) -> u32 {
    let seconds = u32::try_from(waited.as_secs()).unwrap_or(u32::MAX);
    seconds.saturating_mul(RATING_WINDOW_PER_SECOND).saturating_add(FIRST_RATING_WINDOW)
}

impl Entry {
    fn suits(self, other: Self) -> bool {
        self.rating.abs_diff(other.rating) <= window(self.waited.min(other.waited))
    }
}

/// Whoever has waited longest, and so comes first in `queue`, gets the nearest ratings.
pub(crate) fn pair(queue: &[Entry], team_size: usize) -> Vec<Teams> {
    let (mut is_free, mut matches) = (vec![true; queue.len()], Vec::new());
    for (first, entry) in queue.iter().enumerate() {
        if !is_free[first] {
            continue;
        }
        let suits = |&at: &usize| at != first && is_free[at] && entry.suits(queue[at]);
        let mut others: Vec<_> = (0..queue.len()).filter(suits).collect();
        others.sort_by_key(|&at| entry.rating.abs_diff(queue[at].rating));
        // A lone player who is nearer than any other pair must not keep two pairs apart.
        let whole_teams = others.iter().filter(|&&at| queue[at].size == team_size);
        let group = gather(queue, first, others.iter(), 2 * team_size)
            .or_else(|| gather(queue, first, whole_teams, 2 * team_size));
        if let Some(teams) = group.and_then(|group| split(queue, &group, team_size)) {
            teams.iter().flatten().for_each(|&at| is_free[at] = false);
            matches.push(teams);
        }
    }
    matches
}

/// Takes each of `others` that fits and suits all who are taken, until `seats` are filled.
fn gather<'a>(
    queue: &[Entry],
    first: usize,
    others: impl Iterator<Item = &'a usize>,
    seats: usize,
) -> Option<Vec<usize>> {
    let (mut group, mut left) = (vec![first], seats.checked_sub(queue[first].size)?);
    for &at in others {
        if queue[at].size <= left && group.iter().all(|&taken| queue[taken].suits(queue[at])) {
            group.push(at);
            left -= queue[at].size;
        }
        if left == 0 {
            return Some(group);
        }
    }
    None
}

/// The most even teams that keep each party together.
fn split(queue: &[Entry], group: &[usize], team_size: usize) -> Option<Teams> {
    let teams = |choice: usize| {
        let team = |side| (0..group.len()).filter(move |bit| choice >> bit & 1 == side);
        [0, 1].map(|side| team(side).map(|bit| group[bit]).collect::<Vec<_>>())
    };
    let size = |team: &[usize]| team.iter().map(|&at| queue[at].size).sum::<usize>();
    let strength = |team: &[usize]| -> i64 {
        team.iter().map(|&at| i64::from(queue[at].rating) * queue[at].size as i64).sum()
    };
    let whole = (0..1 << group.len()).map(teams).filter(|[one, _]| size(one) == team_size);
    whole.min_by_key(|[one, other]| strength(one).abs_diff(strength(other)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each entry is a size, a rating and the seconds waited. Teams come in order.
    fn paired(team_size: usize, queue: &[(usize, i32, u64)]) -> Vec<Teams> {
        let entry = |&(size, rating, s)| Entry { size, rating, waited: Duration::from_secs(s) };
        let mut matches = pair(&queue.iter().map(entry).collect::<Vec<_>>(), team_size);
        for teams in &mut matches {
            teams.iter_mut().for_each(|team| team.sort_unstable());
            teams.sort();
        }
        matches
    }

    #[test]
    fn distant_ratings_meet_once_both_have_waited() {
        assert!(paired(1, &[(1, 1500, 600), (1, 2000, 15)]).is_empty());
        assert_eq!(paired(1, &[(1, 1500, 16), (1, 2000, 16)]), [[[0], [1]]]);
    }

    #[test]
    fn the_longest_waiter_gets_the_nearest_rating() {
        let queue = [(1, 1500, 9), (1, 1590, 8), (1, 1510, 7), (1, 1600, 6), (1, 1555, 5)];
        assert_eq!(paired(1, &queue), [[[0], [2]], [[1], [3]]]);
    }

    #[test]
    fn four_lone_players_make_the_most_even_teams() {
        let queue = [(1, 1400, 60), (1, 1450, 60), (1, 1700, 60), (1, 1800, 60)];
        assert_eq!(paired(2, &queue), [[[0, 3], [1, 2]]]);
    }

    #[test]
    fn a_pair_stays_together() {
        let queue = [(1, 1500, 60), (2, 1900, 60), (1, 1500, 60)];
        assert_eq!(paired(2, &queue), [[vec![0, 2], vec![1]]]);
        assert!(paired(2, &queue[..2]).is_empty());
    }

    #[test]
    fn a_lone_player_between_two_pairs_does_not_keep_them_apart() {
        assert_eq!(paired(2, &[(2, 1450, 9), (1, 1500, 9), (2, 1550, 9)]), [[[0], [2]]]);
    }

    #[test]
    fn everybody_in_a_match_suits_everybody_else() {
        assert!(paired(2, &[(1, 1500, 0), (1, 1500, 0), (1, 1410, 0), (1, 1590, 0)]).is_empty());
    }
}
