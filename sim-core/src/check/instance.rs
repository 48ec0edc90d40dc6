use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Finding, Flaw, Trial};
use crate::{Difference, Fault, Frame, FrameNo, Outcome, Seat, Setup, Simulation, StateHash, view};

/// Enough fields to see what kind of thing differs.
const MAX_DIFFERENCES: usize = 5;

pub(super) type Checked<T> = Result<T, Box<Finding>>;
pub(super) type Maker<'a, S> = dyn FnMut() -> Result<S, Fault> + 'a;

/// One instance of the game. Whatever goes wrong in it becomes a [`Finding`].
pub(super) struct Instance<S> {
    game: S,
    trial: Trial,
    frame: FrameNo,
    pub(super) outcome: Option<Outcome>,
}

impl<S: Simulation> Instance<S> {
    pub(super) fn new(make: &mut Maker<'_, S>, trial: Trial) -> Checked<Self> {
        let frame = FrameNo::START;
        let game =
            make().map_err(|fault| Finding::new(Flaw::Crashed, trial, frame, fault.to_string()))?;
        Ok(Self { game, trial, frame, outcome: None })
    }

    pub(super) fn started(make: &mut Maker<'_, S>, trial: Trial, setup: &Setup) -> Checked<Self> {
        let mut instance = Self::new(make, trial)?;
        instance.start(setup)?;
        Ok(instance)
    }

    pub(super) fn finding(&self, flaw: Flaw, detail: impl ToString) -> Box<Finding> {
        Finding::new(flaw, self.trial, self.frame, detail.to_string())
    }

    fn call<T>(&mut self, call: impl FnOnce(&mut S) -> Result<T, Fault>) -> Result<T, Fault> {
        catch_unwind(AssertUnwindSafe(|| call(&mut self.game))).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Err(Fault::Failed(format!("it panicked: {text}")))
        })
    }

    pub(super) fn start(&mut self, setup: &Setup) -> Checked<()> {
        (self.frame, self.outcome) = (FrameNo::START, None);
        self.call(|game| game.start(setup)).map_err(|fault| match (&fault, self.trial) {
            (Fault::Refused(reason), Trial::First) => self.finding(Flaw::SetupRefused, reason),
            _ => self.finding(Flaw::Crashed, format!("on starting, {fault}")),
        })
    }

    pub(super) fn step(&mut self, frame: Frame<'_>) -> Checked<()> {
        self.frame = frame.number();
        let outcome = self.call(|game| game.step(frame));
        self.outcome = outcome.map_err(|fault| self.finding(Flaw::Crashed, fault))?;
        Ok(())
    }

    pub(super) fn hash(&mut self) -> Checked<StateHash> {
        let hash = self.call(S::hash);
        hash.map_err(|fault| self.finding(Flaw::Crashed, format!("on hashing, {fault}")))
    }

    /// A snapshot, unless the game has none.
    pub(super) fn save(&mut self) -> Checked<Option<Vec<u8>>> {
        match self.call(S::save) {
            Ok(snapshot) => Ok(Some(snapshot)),
            Err(Fault::Unsupported) => Ok(None),
            Err(fault) => Err(self.finding(Flaw::Crashed, format!("on saving, {fault}"))),
        }
    }

    /// A seat's view, unless the game has none.
    pub(super) fn view(&mut self, seat: Seat) -> Checked<Option<Vec<u8>>> {
        match self.call(|game| view::take(game, seat)) {
            Ok(view) => Ok(Some(view)),
            Err(Fault::Unsupported) => Ok(None),
            Err(fault) => {
                Err(self.finding(Flaw::Crashed, format!("on the view of seat {seat}, {fault}")))
            }
        }
    }

    /// See [`view::sources`].
    pub(super) fn view_sources(&mut self, setup: &Setup) -> Checked<Vec<Seat>> {
        let sources = self.call(|game| view::sources(game, setup));
        sources.map_err(|fault| self.finding(Flaw::Crashed, fault))
    }

    /// Does what a client of a streamed match does before its first view.
    pub(super) fn prepare(&mut self, setup: &Setup, seat: Seat) -> Checked<()> {
        self.call(|game| view::prepare(game, &view::setup_for(setup, seat))).map_err(|fault| {
            let how = "on starting with the seed 0 and no data for the other seats";
            self.finding(Flaw::Crashed, format!("{how}, {fault}"))
        })
    }

    pub(super) fn load(&mut self, snapshot: &[u8], frame: FrameNo) -> Checked<()> {
        (self.frame, self.outcome) = (frame, None);
        let loaded = self.call(|game| game.load(snapshot));
        loaded.map_err(|fault| self.finding(Flaw::Crashed, format!("on loading, {fault}")))
    }

    /// Fails unless this instance stands where `first`, whose hash is `expected`, does.
    pub(super) fn compare(&mut self, first: &mut Self, expected: StateHash) -> Checked<()> {
        if self.hash()? != expected {
            return Err(self.explain(first));
        }
        if self.outcome != first.outcome {
            let [was, is] = [&first.outcome, &self.outcome].map(|outcome| match outcome {
                Some(Outcome { places, summary }) => format!("places {places:?} {summary:?}"),
                None => "none".into(),
            });
            return Err(self.finding(Flaw::Diverged, format!("the outcome is {is}, not {was}")));
        }
        Ok(())
    }

    fn explain(&mut self, first: &mut Self) -> Box<Finding> {
        let texts = first.call(S::describe).and_then(|left| Ok((left, self.call(S::describe)?)));
        let differences = match texts {
            Ok((left, right)) => Difference::between(&left, &right, MAX_DIFFERENCES)
                .map_err(|error| format!("its description is not JSON: {error}")),
            Err(Fault::Unsupported) => Err("the game does not describe its state".into()),
            Err(fault) => Err(format!("on describing, {fault}")),
        };
        let detail = match &differences {
            Ok(fields) if fields.is_empty() => "the hash differs, but no described field".into(),
            Ok(_) => "the state differs".into(),
            Err(why) => format!("the hash differs; no field can be named, because {why}"),
        };
        let mut finding = self.finding(Flaw::Diverged, detail);
        finding.differences = differences.unwrap_or_default();
        finding
    }
}
