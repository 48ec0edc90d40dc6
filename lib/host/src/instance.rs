//! A running game in either form, behind one interface.

use std::time::Duration;

use tickwarden_proto::replay::Replay;
use tickwarden_proto::{FrameNo, Header};
use tickwarden_sim_core::Fault;
use tickwarden_sim_core::abi::{Call, Channel, Remote};

use crate::host::{FaultSource, Host};
use crate::{program, wasm};

/// The first version of the judging rules under which one slow call does not fail a game. A replay
/// of an earlier one must still fail where it did.
const SLOW_CALLS_SINCE: u32 = 2;

/// One running copy of a build.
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

impl Instance {
    /// For a WebAssembly build, the fuel that its last call took and the size of its memory.
    pub(crate) fn usage(&self) -> Option<(u64, usize)> {
        if let Form::Wasm(instance) = &self.0 { Some(instance.usage()) } else { None }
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

    fn queue_call(&mut self, call: Call, input: &[u8]) {
        if let Form::Program(instance) = &mut self.channel_mut().0 {
            instance.queue(call, input);
        }
    }

    fn prepare_for(&mut self, replay: &Replay) {
        let frame_rate = replay.header.setup.frame_rate;
        let allows_slow_calls = replay.header.wire.judging_version >= SLOW_CALLS_SINCE;
        match &mut self.channel_mut().0 {
            Form::Wasm(instance) if allows_slow_calls => instance.open_reserve(frame_rate),
            Form::Wasm(_) => {}
            Form::Program(instance) => {
                let length = Duration::from_secs(replay.last_frame.0.into()) / frame_rate;
                instance.allow(length);
                if allows_slow_calls {
                    instance.allow_each_call(length);
                }
            }
        }
    }

    /// A call gets what the referee would give it, so that no match fails here that would pass there.
    fn prepare_for_live(&mut self, header: &Header, frame: FrameNo) {
        let frame_rate = header.setup.frame_rate;
        match &mut self.channel_mut().0 {
            Form::Wasm(instance) if frame == FrameNo::START => instance.open_reserve(frame_rate),
            Form::Wasm(_) => {}
            Form::Program(instance) => {
                instance.allow(Duration::MAX);
                instance.allow_each_call(Duration::from_secs(frame.0.into()) / frame_rate);
            }
        }
    }

    fn fault_source(&self) -> FaultSource {
        match &self.channel().0 {
            Form::Wasm(_) => FaultSource::Game,
            Form::Program(instance) if instance.is_out_of_time() => FaultSource::Referee,
            Form::Program(_) => FaultSource::Unknown,
        }
    }
}
