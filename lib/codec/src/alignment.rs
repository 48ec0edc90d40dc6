//! Lines a view up with the last one, after lists in it have grown or shrunk.
//!
//! It walks both, and where a number is a surprise it looks for an offset that explains the next few better.
//! Only the encoder does this, so any answer is right, and a good one is merely shorter. Costs are rough bits.

use crate::cell::{Base, Cell, bit_length};
use crate::model::Stretch;

/// What a change costs beside its error, in a cell that was at rest and in any other.
const WAKING: u32 = 11;
const MOVING: u32 = 3;
const SURPRISING_ERROR: u32 = 128;
/// What a new stretch costs, and one that begins far away.
const NEAR_JUMP: u32 = 14;
const FAR_JUMP: u32 = 28;
/// How many numbers may have been put in or taken out for a near jump.
const REACH: usize = 16;
/// If so many telling numbers after a surprise are none, it was only a change. A number is telling if it
/// differs from the one before: a run of equal ones fits anywhere.
const QUICK_LOOK: usize = 3;
/// Offsets are compared over so many telling numbers, within so many in all.
const LONG_LOOK: usize = 12;
const LONGEST_LOOK: usize = 128;
/// A far jump is found by this many numbers in a row.
const KEY_LENGTH: usize = 4;
/// After each search in vain, twice as many surprises are let pass, up to this. So noise costs little time.
const LONGEST_REST: usize = 64;

/// The stretches that make up `new`. None is empty. `old` has the values of the cells in `last`.
pub(crate) fn stretches(last: &[Cell], old: &[u32], new: &[u32]) -> Vec<Stretch> {
    let mut aligner = Aligner { last, old, new, index: Vec::new() };
    let (mut stretches, mut open) = (Vec::new(), Stretch::default());
    let (mut at, mut from, mut misses, mut search_at) = (0, 0, 0, 0);
    while at < new.len() {
        let run = aligner.unsurprising(at, from);
        (at, from, open.kept) = (at + run, from + run, open.kept + run);
        if at == new.len() {
            break;
        } else if run > LONG_LOOK {
            (misses, search_at) = (0, 0);
        }
        let is_due = at >= search_at && !last.is_empty() && !aligner.is_in_line(at, from);
        let jump = is_due.then(|| aligner.search(at, from, misses > 1)).flatten();
        if is_due && jump.is_none() {
            search_at = at + (1 << misses.min(LONGEST_REST.ilog2())) / 2;
            misses += 1;
        }
        let (fresh, start) = match jump {
            Some(jump) => jump,
            None if from == last.len() => (1, from),
            None => {
                (at, from, open.kept) = (at + 1, from + 1, open.kept + 1);
                continue;
            }
        };
        if open.kept > 0 {
            stretches.push(std::mem::take(&mut open));
        }
        open.fresh += fresh;
        open.skip += start.cast_signed() - from.cast_signed();
        // Its first pair is taken as it is, so that every turn moves on.
        open.kept = usize::from(jump.is_some());
        (at, from) = (at + fresh + open.kept, start + open.kept);
    }
    stretches.extend((open.fresh + open.kept > 0).then_some(open));
    stretches
}

fn cost(cell: &Cell, number: u32) -> u32 {
    let error = cell.error(Base::Value, number).min(number);
    match cell.history {
        _ if cell.value == number => 0,
        0 => WAKING + bit_length(error),
        _ => MOVING + bit_length(error.min(cell.error(Base::Trend, number))),
    }
}

/// Whether the number may be out of line.
#[inline]
fn is_surprise(cell: &Cell, number: u32) -> bool {
    let is_far = |base| cell.error(base, number) >= SURPRISING_ERROR;
    cell.value != number && (cell.history == 0 || (is_far(Base::Trend) && is_far(Base::Value)))
}

fn fresh_cost(number: u32) -> u32 {
    if number == 0 { 1 } else { 5 + bit_length(number) }
}

struct Aligner<'a> {
    last: &'a [Cell],
    old: &'a [u32],
    new: &'a [u32],
    /// By the hash of its key, a place in the last view. It is made when first needed.
    index: Vec<u32>,
}

impl Aligner<'_> {
    /// How many numbers from `at` on are no surprise to the cells from `from` on.
    fn unsurprising(&self, at: usize, from: usize) -> usize {
        let (old, new, mut run) = (&self.old[from..], &self.new[at..], 0);
        loop {
            while let Some((old, new)) = old[run..].first_chunk::<8>().zip(new[run..].first_chunk())
                && old == new
            {
                run += old.len();
            }
            let pairs = self.last[from + run..].iter().zip(&new[run..]).take(8);
            let count = pairs.take_while(|&(cell, &number)| !is_surprise(cell, number)).count();
            run += count;
            if count < 8 {
                return run;
            }
        }
    }

    /// The places of the telling numbers after `at`.
    fn telling_after(&self, at: usize) -> impl Iterator<Item = usize> {
        let pairs = (at + 1..).zip(self.new[at..].windows(2)).take(LONGEST_LOOK);
        pairs.filter(|(_, pair)| pair[0] != pair[1]).map(|(place, _)| place)
    }

    /// What the number at `place` costs against the cell at `from`.
    fn cost_at(&self, place: usize, from: usize) -> u32 {
        let number = self.new[place];
        self.last.get(from).map_or(WAKING + bit_length(number), |cell| cost(cell, number))
    }

    fn is_in_line(&self, at: usize, from: usize) -> bool {
        let mut ahead = self.telling_after(at).take(QUICK_LOOK);
        let fits = |place: usize| {
            self.last.get(from + place - at).is_some_and(|it| !is_surprise(it, self.new[place]))
        };
        from < self.last.len() && ahead.all(fits)
    }

    /// How many numbers from `at` on are fresh, and the cell that the next one goes on from, if that is
    /// better than going on from `from`.
    fn search(&mut self, at: usize, from: usize, is_lost: bool) -> Option<(usize, usize)> {
        let far = is_lost.then(|| self.find(at)).flatten();
        let mut probes = [at; 1 + LONG_LOOK];
        let count = self.telling_after(at).zip(&mut probes[1..]).map(|(it, to)| *to = it).count();
        let probes = &probes[..=count];
        let cost_of = |(fresh, start): (usize, usize), jump: u32| {
            let inserted: u32 = self.new[at..at + fresh].iter().map(|&it| fresh_cost(it)).sum();
            let later = probes.iter().filter(|&&place| place >= at + fresh);
            later.fold(jump + inserted, |sum, &it| sum + self.cost_at(it, start + it - at - fresh))
        };
        let near = self.likeliest(probes, from).map(|it| (it, NEAR_JUMP));
        let jumps = near.into_iter().chain(far.map(|start| ((0, start), FAR_JUMP)));
        let (least, best) = jumps.map(|(it, jump)| (cost_of(it, jump), it)).min()?;
        (least < cost_of((0, from), 0)).then_some(best)
    }

    /// The near jump that fits these places best, by values alone. All are scored at once, in vector lanes.
    fn likeliest(&self, probes: &[usize], from: usize) -> Option<(usize, usize)> {
        // Lane N has N - REACH numbers taken out, or REACH - N put in.
        let (at, mut scores) = (probes[0], [0_u32; 2 * REACH]);
        for &place in probes {
            let (number, first) = (self.new[place], (from + place - at).wrapping_sub(REACH));
            let whole = self.old.get(first..).and_then(|rest| rest.first_chunk::<{ 2 * REACH }>());
            let value_in = |lane| self.old.get(first.wrapping_add(lane)).map_or(!number, |it| *it);
            let values = whole.copied().unwrap_or_else(|| std::array::from_fn(value_in));
            let first_kept = REACH.saturating_sub(place - at) as u32;
            for ((lane, score), value) in (0..).zip(&mut scores).zip(values) {
                let distance = value.abs_diff(number);
                let miss = 3 * u32::from(distance > 0)
                    + 3 * u32::from(distance > number >> 8)
                    + 6 * u32::from(distance > number >> 4);
                *score += if lane < first_kept { 8 } else { miss };
            }
        }
        let jumps = (0..2 * REACH).filter(|&lane| lane != REACH).map(|lane| {
            let jump = (REACH.saturating_sub(lane), from + lane.saturating_sub(REACH));
            (2 * scores[lane] + lane.abs_diff(REACH) as u32, jump)
        });
        let fits = |&(_, (fresh, start)): &_| at + fresh < self.new.len() && start < self.old.len();
        jumps.filter(fits).min_by_key(|&(score, _)| score).map(|(_, jump)| jump)
    }

    /// A place in the last view that may have the numbers from `at` on.
    fn find(&mut self, at: usize) -> Option<usize> {
        let bits = self.last.len().next_power_of_two().ilog2().saturating_sub(1).max(1);
        let slot = |key: &[u32]| {
            let hash = key.iter().fold(0_u32, |hash, it| (hash ^ it).wrapping_mul(0x9e37_79b1));
            (hash >> (32 - bits)) as usize
        };
        if self.index.is_empty() {
            self.index = vec![0; 1 << bits];
            for (place, key) in self.old.chunks_exact(KEY_LENGTH).enumerate().rev() {
                self.index[slot(key)] = (place * KEY_LENGTH) as u32;
            }
        }
        // The index has keys that lie end to end, so one of the next few must be among them.
        let mut keys = self.new[at..].windows(KEY_LENGTH).take(KEY_LENGTH).enumerate();
        keys.find_map(|(ahead, key)| {
            let place = self.index[slot(key)] as usize;
            self.old[place..].starts_with(key).then(|| place.checked_sub(ahead))?
        })
    }
}
