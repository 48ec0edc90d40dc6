//! The ABI over a child's pipes. Calls are sent in batches, and replies read as they are needed.

use std::collections::VecDeque;
use std::mem;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tickwarden_proto::limits::{MAX_REPLY_BYTES, PROGRAM_EXTRA_CALL_TIME};
use tickwarden_sim_core::abi::{Call, FAILED, GREETING, REPLY_HEADER_BYTES, STATUSES};

use super::Limits;
use crate::abi_version::require_abi;
use crate::process::Process;

/// Of a program's own text in an error.
const SHOWN_BYTES: usize = 100;
/// As Lua, .NET, Python and others say it.
const OUT_OF_MEMORY: [&str; 4] =
    ["not enough memory", "outofmemory", "memoryerror", "out of memory"];
/// As runtimes say that confinement has stopped them.
const DENIED: [&str; 4] = ["denied", "eacces", "not implemented", "cannot open shared object"];
const CONFINED: &str = ". It is confined: it has no network, and reads only its own folder and its \
    runtime's; --program-read adds another";

pub(crate) struct Instance {
    process: Process,
    /// Removed after the process has ended, since fields drop in order.
    _working_dir: Option<TempDir>,
    limits: Limits,
    is_confined: bool,
    time_left: Duration,
    call_time: Duration,
    unsent: Vec<u8>,
    unanswered: VecDeque<Call>,
    /// What has come from stdout, of which the first `taken` bytes have been handed on.
    received: Vec<u8>,
    taken: usize,
    /// After one, the two sides are out of step for good.
    failure: Option<String>,
}

impl Instance {
    pub(super) fn start(
        command: Command,
        working_dir: Option<TempDir>,
        limits: Limits,
        is_confined: bool,
    ) -> Result<Self, String> {
        let process = Process::spawn(command, u64::from(limits.memory_mib) << 20);
        let process = process.map_err(|error| format!("its command does not start: {error}; it must be built for this machine, or have a #! line that is right"))?;
        let (unsent, unanswered, received, taken, failure) = Default::default();
        let time_left = limits.job_time;
        let mut instance = Self {
            process,
            _working_dir: working_dir,
            call_time: limits.call_time,
            limits,
            is_confined,
            time_left,
            unsent,
            unanswered,
            received,
            taken,
            failure,
        };
        instance.read_greeting()?;
        Ok(instance)
    }

    fn read_greeting(&mut self) -> Result<(), String> {
        let wait = Wait::new("its greeting", 2 * self.limits.call_time);
        let [greeting, version] = self.head(&wait, |start| GREETING.starts_with(start))?;
        debug_assert_eq!(greeting.to_le_bytes(), GREETING);
        self.taken = REPLY_HEADER_BYTES;
        require_abi(version)
    }

    /// Adds a call to the batch that leaves with the next [`Instance::call`].
    pub(crate) fn queue(&mut self, call: Call, input: &[u8]) {
        self.unsent.extend([call as u32, input.len() as u32].map(u32::to_le_bytes).as_flattened());
        self.unsent.extend(input);
        self.unanswered.push_back(call);
    }

    /// The reply to the oldest queued call, which must be this one, or else to this one alone.
    pub(crate) fn call(&mut self, call: Call, input: &[u8]) -> Result<&[u8], String> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        if self.unanswered.is_empty() {
            self.queue(call, input);
        }
        let len = self.await_reply(call).inspect_err(|why| self.failure = Some(why.clone()))?;
        self.taken += len;
        let reply = &self.received[self.taken - len..self.taken];
        // Most runtimes catch a failed allocation, and cannot know whose limit it met.
        if let Some((head, reason)) = reply.split_at_checked(REPLY_HEADER_BYTES)
            && head.starts_with(&FAILED.to_le_bytes())
            && let reason = String::from_utf8_lossy(&reason[..reason.len().min(10 * SHOWN_BYTES)])
            && OUT_OF_MEMORY.iter().any(|words| reason.to_lowercase().contains(words))
        {
            return Err(format!(
                "{reason}; it may use {} MiB (--program-memory)",
                self.limits.memory_mib
            ));
        }
        Ok(reply)
    }

    pub(crate) fn allow(&mut self, time: Duration) {
        self.time_left = self.time_left.saturating_add(time);
    }

    pub(crate) fn allow_each_call(&mut self, time: Duration) {
        self.call_time = self.limits.call_time + time.min(PROGRAM_EXTRA_CALL_TIME);
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        self.time_left.is_zero()
    }

    fn await_reply(&mut self, call: Call) -> Result<usize, String> {
        if self.unanswered.pop_front() != Some(call) {
            return Err("it has been sent calls past this one".into());
        }
        if !self.unsent.is_empty() {
            self.process.write(mem::take(&mut self.unsent));
        }
        let wait = Wait::new("a reply", self.call_time);
        let is_status =
            |start: &[u8]| STATUSES.iter().any(|it| it.to_le_bytes().starts_with(start));
        let [_, len] = self.head(&wait, is_status)?;
        if len as usize > MAX_REPLY_BYTES {
            return Err(format!(
                "its reply to {call:?} is said to have {len} bytes, over {MAX_REPLY_BYTES}; write \
                 lengths as little-endian, and print nothing else on stdout"
            ));
        }
        let len = REPLY_HEADER_BYTES + len as usize;
        while self.unread().len() < len {
            self.receive(&wait)?;
        }
        Ok(len)
    }

    fn unread(&self) -> &[u8] {
        &self.received[self.taken..]
    }

    /// The next two `u32`s. It fails at the first byte that `may_begin` does not take as part of
    /// the first, so that even a stray line break is named for what it is.
    fn head(&mut self, wait: &Wait, may_begin: impl Fn(&[u8]) -> bool) -> Result<[u32; 2], String> {
        loop {
            let unread = self.unread();
            if !may_begin(&unread[..unread.len().min(size_of::<u32>())]) {
                let text = unread.split(|&byte| byte == 0).find(|text| !text.is_empty());
                let text = text.unwrap_or(unread);
                let text = String::from_utf8_lossy(&text[..text.len().min(SHOWN_BYTES)]);
                return Err(format!(
                    "it printed {text:?} on stdout in place of {}; print to stderr instead",
                    wait.what
                ));
            }
            if let [first, second, ..] = unread.as_chunks().0 {
                return Ok([*first, *second].map(u32::from_le_bytes));
            }
            self.receive(wait)?;
        }
    }

    fn receive(&mut self, wait: &Wait) -> Result<(), String> {
        let began = Instant::now();
        let limit = wait.limit.saturating_sub(began - wait.began).min(self.time_left);
        let bytes = match limit {
            Duration::ZERO => Err(RecvTimeoutError::Timeout),
            limit => self.process.read(limit),
        };
        self.time_left = self.time_left.saturating_sub(began.elapsed());
        let bytes = bytes.map_err(|error| self.explain(error, wait))?;
        self.received.drain(..mem::take(&mut self.taken));
        self.received.extend(bytes);
        Ok(())
    }

    fn explain(&mut self, error: RecvTimeoutError, Wait { what, limit, .. }: &Wait) -> String {
        let Limits { memory_mib, job_time, .. } = self.limits;
        let cause = match error {
            RecvTimeoutError::Timeout if self.is_out_of_time() => {
                format!(
                    "it has used up the match's length and {job_time:?} more; raise --program-time"
                )
            }
            RecvTimeoutError::Timeout => format!(
                "it hung: {what} did not come within {limit:.0?}; look for an endless loop, and \
                 flush stdout after each write"
            ),
            RecvTimeoutError::Disconnected => format!(
                "it ended ({}) before {what}; it must answer until stdin closes, within \
                 {memory_mib} MiB (--program-memory) and with no environment variable but TMPDIR",
                self.process
                    .stop()
                    .as_ref()
                    .map_or_else(ToString::to_string, ExitStatus::to_string)
            ),
        };
        let stderr = self.process.stderr();
        let was_denied = DENIED.iter().any(|words| stderr.to_lowercase().contains(words));
        let hint = if self.is_confined && was_denied { CONFINED } else { "" };
        if stderr.is_empty() {
            cause
        } else {
            format!("{cause}{hint}. On stderr it said: {stderr}")
        }
    }
}

struct Wait {
    what: &'static str,
    began: Instant,
    limit: Duration,
}

impl Wait {
    fn new(what: &'static str, limit: Duration) -> Self {
        Self { what, began: Instant::now(), limit }
    }
}
