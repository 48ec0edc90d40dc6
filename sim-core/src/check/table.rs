//! The instances of one check, side by side.

use super::finding::spell_out;
use super::instance::{Checked, Instance, Maker};
use super::views::Views;
use super::{Finding, Flaw, Passed, Script, Trial};
use crate::{EndCause, Entry, Frame, FrameBuf, FrameNo, Rng, Simulation, StateHash};

/// How much of another match a used instance has played.
const OTHER_MATCH_FRAMES: usize = 200;
/// The average number of frames between reloads, and between hashes of the unwatched instance.
pub(super) const GAP: u32 = 25;

struct Table<'a, S> {
    make: &'a mut Maker<'a, S>,
    script: &'a Script,
    rng: Rng,
    first: Instance<S>,
    again: Instance<S>,
    reused: Instance<S>,
    unwatched: Instance<S>,
    reloaded: Instance<S>,
    /// Holds another match or an earlier frame, whose caches a load must not keep.
    spare: Instance<S>,
    /// Gets the events but no commands, until that makes a difference.
    deaf: Option<Instance<S>>,
    views: Option<Views<S>>,
    passed: Passed,
}

pub(super) fn play<'a, S: Simulation>(
    make: &'a mut Maker<'a, S>,
    script: &'a Script,
) -> Checked<Passed> {
    let setup = &script.setup;
    // It waits until the end, since the first instance may meet it too, where it can be explained.
    let mut other_crash = None;
    let mut table = Table {
        first: Instance::started(make, Trial::First, setup)?,
        again: Instance::started(make, Trial::Again, setup)?,
        reused: used(make, Trial::Reused, script, &mut other_crash)?,
        unwatched: Instance::started(make, Trial::Unwatched, setup)?,
        reloaded: Instance::started(make, Trial::Reloaded, setup)?,
        spare: used(make, Trial::Reloaded, script, &mut other_crash)?,
        deaf: Some(Instance::started(make, Trial::First, setup)?),
        views: Views::new(make, script)?,
        rng: Rng::new(setup.seed),
        passed: Passed::default(),
        make,
        script,
    };
    table.reused.start(setup)?;
    if table.unwatched.hash()? != table.unwatched.hash()? {
        return Err(table.unwatched.finding(Flaw::Diverged, "hashing twice gives two hashes"));
    }
    table.compare()?;
    for frame in &script.frames {
        table.step(frame.as_frame())?;
        if table.passed.outcome.is_some() {
            break;
        }
    }
    other_crash.map_or(Ok(table.passed), Err)
}

/// An instance that has played some of another match: the script's, with another seed. A reused one
/// has also seen it end. If it crashes, that goes into `crash`, and a fresh one takes its place.
fn used<S: Simulation>(
    make: &mut Maker<'_, S>,
    trial: Trial,
    script: &Script,
    crash: &mut Option<Box<Finding>>,
) -> Checked<Instance<S>> {
    let mut setup = script.setup.clone();
    setup.seed = !setup.seed;
    let played = &script.frames[..script.frames.len().min(OTHER_MATCH_FRAMES)];
    let mut end = FrameBuf::new(FrameNo(played.len() as u32 + 1));
    end.push(Entry::End { cause: EndCause::TimeUp });

    let mut instance = Instance::started(make, trial, &setup)?;
    for frame in played.iter().chain((trial == Trial::Reused).then_some(&end)) {
        if let Err(mut finding) = instance.step(frame.as_frame()) {
            finding.trial = Trial::First;
            finding.detail = format!("with the seed {} instead, {}", setup.seed, finding.detail);
            crash.get_or_insert(finding);
            return Instance::started(make, trial, &setup);
        }
        if instance.outcome.is_some() {
            break;
        }
    }
    Ok(instance)
}

impl<S: Simulation> Table<'_, S> {
    fn step(&mut self, frame: Frame<'_>) -> Checked<()> {
        self.first.step(frame).map_err(|crash| self.blame(crash, frame))?;
        self.judge_outcome(frame)?;
        for other in [&mut self.again, &mut self.reused, &mut self.unwatched, &mut self.reloaded] {
            other.step(frame)?;
        }
        self.views.iter_mut().try_for_each(|views| views.step(frame))?;
        self.passed.last_frame = frame.number();
        self.passed.outcome = self.first.outcome.clone();
        self.passed.commands += frame.entries().filter(is_command).count() as u32;
        let expected = self.compare()?;

        if let Some(deaf) = &mut self.deaf {
            deaf.step(only(frame, |entry| !is_command(entry)).as_frame())?;
            if deaf.hash()? != expected || deaf.outcome != self.first.outcome {
                (self.deaf, self.passed.commands_mattered) = (None, true);
            }
        }
        Ok(())
    }

    fn compare(&mut self) -> Checked<StateHash> {
        let expected = self.first.hash()?;
        for other in [&mut self.again, &mut self.reused, &mut self.reloaded] {
            other.compare(&mut self.first, expected)?;
        }
        let (frame, is_over) = (self.passed.last_frame, self.first.outcome.is_some());
        if is_over || self.unwatched.outcome.is_some() || self.rng.chance(1, GAP) {
            self.unwatched.compare(&mut self.first, expected)?;
        }
        if !is_over && (frame == FrameNo::START || self.rng.chance(1, GAP)) {
            self.reload(frame)?;
            self.reloaded.compare(&mut self.first, expected)?;
        }
        if let Some(views) = &mut self.views {
            let instances = [&mut self.first, &mut self.reloaded];
            views.examine((self.make, self.script), instances, &mut self.passed)?;
        }
        Ok(expected)
    }

    /// Each snapshot comes from the instance that loaded the last one, so whatever a snapshot
    /// loses stays lost until it shows.
    fn reload(&mut self, frame: FrameNo) -> Checked<()> {
        let Some(snapshot) = self.reloaded.save()? else { return Ok(()) };
        if self.passed.reloads % 2 == 1 {
            self.spare = Instance::new(self.make, Trial::Reloaded)?;
            if !self.script.setup.assets.is_empty() {
                self.spare.start(&self.script.setup)?;
            }
        }
        self.spare.load(&snapshot, frame)?;
        std::mem::swap(&mut self.spare, &mut self.reloaded);
        self.passed.reloads += 1;
        Ok(())
    }

    fn judge_outcome(&self, frame: Frame<'_>) -> Checked<()> {
        let verdict = match &self.first.outcome {
            Some(outcome) => outcome.validate(self.script.setup.team_count()),
            None if frame.entries().any(|entry| matches!(entry, Entry::End { .. })) => {
                Err("the server ended the match, and the game gave none".into())
            }
            None => Ok(()),
        };
        verdict.map_err(|why| self.first.finding(Flaw::BadOutcome, format!("the outcome: {why}")))
    }

    /// Adds to a crash the entry that caused it, by trying ever more of the frame on new instances.
    fn blame(&mut self, mut crash: Box<Finding>, frame: Frame<'_>) -> Box<Finding> {
        let entries: Vec<Entry<'_>> = frame.entries().collect();
        let counts: Vec<usize> = (0..entries.len()).collect();
        let harmless = counts.partition_point(|&count| {
            let mut taken = 0..count;
            self.survives(only(frame, |_| taken.next().is_some()).as_frame()).is_ok()
        });
        if let Some(culprit) = harmless.checked_sub(1) {
            crash.detail = format!("on {}, {}", spell_out(entries[culprit]), crash.detail);
        }
        crash
    }

    fn survives(&mut self, last: Frame<'_>) -> Checked<()> {
        let mut instance = Instance::started(self.make, Trial::First, &self.script.setup)?;
        let frames = self.script.frames.iter().map(FrameBuf::as_frame);
        for frame in frames.take_while(|frame| frame.number() < last.number()) {
            instance.step(frame)?;
        }
        instance.step(last)
    }
}

fn is_command(entry: &Entry<'_>) -> bool {
    matches!(entry, Entry::Command { .. })
}

pub(super) fn only(frame: Frame<'_>, keep: impl FnMut(&Entry<'_>) -> bool) -> FrameBuf {
    let mut kept = FrameBuf::new(frame.number());
    frame.entries().filter(keep).for_each(|entry| kept.push(entry));
    kept
}
