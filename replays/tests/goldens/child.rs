//! Drives Skirmish's `stdio` example, which may be running on an emulated machine.

use std::io::{Read, Write};
use std::process::{self, Command, Stdio};

use tickwarden_sim_core::Fault;
use tickwarden_sim_core::abi::{Call, Channel, REPLY_HEADER_BYTES};

pub(crate) struct Child {
    process: process::Child,
    reply: Vec<u8>,
}

impl Child {
    pub(crate) fn spawn<'a>(mut words: impl Iterator<Item = &'a str>) -> Self {
        let mut command = Command::new(words.next().unwrap());
        command.args(words).stdin(Stdio::piped()).stdout(Stdio::piped());
        Self { process: command.spawn().unwrap(), reply: Vec::new() }
    }
}

impl Channel for Child {
    fn exchange(&mut self, call: Call, input: &[u8]) -> Result<&[u8], Fault> {
        let head = [call as u32, input.len() as u32].map(u32::to_le_bytes).concat();
        self.process.stdin.as_mut().unwrap().write_all(&[&head, input].concat()).unwrap();
        let (stdout, mut head) = (self.process.stdout.as_mut().unwrap(), [0; REPLY_HEADER_BYTES]);
        stdout.read_exact(&mut head).unwrap();
        self.reply = head.into();
        let length = u32::from_le_bytes(*head.last_chunk().unwrap());
        stdout.take(length.into()).read_to_end(&mut self.reply).unwrap();
        Ok(&self.reply)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        _ = self.process.wait();
    }
}
