//! What the referee must know of the place in which a game runs.

use std::time::Duration;

use tickwarden_sim_core::abi::{Call, Channel, Remote};
use tickwarden_sim_core::{Fault, Game, Native, Simulation};

use crate::{program, wasm};

/// Whose doing a fault was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// Every run would meet it.
    Game,
    /// A process can also be starved or killed from outside. Only another run can tell.
    Unsure,
    /// It would have gone on, given more time.
    Referee,
}

/// A game as the referee drives it. The defaults suit one that runs in this process.
pub trait Host: Simulation {
    /// Whether it is faster when it is told of calls before they are made.
    fn takes_batches(&self) -> bool {
        false
    }

    /// Tells it of one. Until those that it was told of have been made, any other fails.
    fn foretell(&mut self, _call: Call, _input: &[u8]) {}

    /// Gives it this much more time, if it has a limit on that.
    fn allow(&mut self, _time: Duration) {}

    /// For its last fault.
    fn blame(&self) -> Blame {
        Blame::Game
    }
}

impl<G: Game> Host for Native<G> {}

/// One running copy of a [`Build`](crate::Build).
pub struct Instance(Form);

enum Form {
    Wasm(Box<wasm::Instance>),
    Program(Box<program::Instance>),
}

impl From<wasm::Instance> for Instance {
    fn from(instance: wasm::Instance) -> Self {
        Self(Form::Wasm(instance.into()))
    }
}

impl From<program::Instance> for Instance {
    fn from(instance: program::Instance) -> Self {
        Self(Form::Program(instance.into()))
    }
}

impl Channel for Instance {
    fn exchange(&mut self, call: Call, input: &[u8]) -> Result<&[u8], Fault> {
        match &mut self.0 {
            Form::Wasm(instance) => instance.call(call, input),
            Form::Program(instance) => instance.call(call, input),
        }
        .map_err(Fault::Failed)
    }
}

impl Host for Remote<Instance> {
    fn takes_batches(&self) -> bool {
        matches!(self.channel().0, Form::Program(_))
    }

    fn foretell(&mut self, call: Call, input: &[u8]) {
        if let Form::Program(instance) = &mut self.channel_mut().0 {
            instance.queue(call, input);
        }
    }

    fn allow(&mut self, time: Duration) {
        if let Form::Program(instance) = &mut self.channel_mut().0 {
            instance.allow(time);
        }
    }

    fn blame(&self) -> Blame {
        match &self.channel().0 {
            Form::Wasm(_) => Blame::Game,
            Form::Program(instance) if instance.is_out_of_time() => Blame::Referee,
            Form::Program(_) => Blame::Unsure,
        }
    }
}
