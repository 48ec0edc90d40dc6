//! Compiles a module in a child process, within limits of CPU time and memory. Neither is in
//! proportion to a module's size, and a compiler cannot be stopped from inside its process.
//!
//! The child is this same binary. It reads the module from stdin, and writes one [`Reply`] byte and
//! then the machine code or the cause of a refusal.

use std::env;
use std::io::{self, Read, Write};
use std::process::{self, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use tickwarden_proto::limits::{
    COMPILE_MARGIN, COMPILE_MEMORY_BYTES, COMPILE_MEMORY_PER_MIB_BYTES, COMPILE_TIME,
    COMPILE_TIME_PER_MIB, COMPILE_TIMEOUT,
};

use crate::error::BuildError;
use crate::process::Process;
use crate::wasm::Module;

/// The child's first argument. The module's length and the CPU seconds follow it.
const AS_COMPILER: &str = "--internal-compile";
/// With this as its fourth, the child only says whether the module is usable.
const NO_CODE: &str = "--no-code";
const POLL_INTERVAL: Duration = Duration::from_millis(100);
const ADVICE: &str = "look for a huge function, or one with thousands of locals, and split it";

static HAS_CHILDREN: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy)]
enum Reply {
    Compiled,
    Refused,
}

/// What compiling one module may take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// CPU time, and not time by the clock, so that a busy machine gives the same answer.
    cpu_seconds: u64,
    memory_bytes: u64,
}

impl Budget {
    pub(crate) fn to_publish(wasm: &[u8]) -> Self {
        let scaled = |base: u64, per_mib: u64| base + ((per_mib * wasm.len() as u64) >> 20);
        Self {
            cpu_seconds: scaled(COMPILE_TIME.as_secs(), COMPILE_TIME_PER_MIB.as_secs()),
            memory_bytes: scaled(COMPILE_MEMORY_BYTES as u64, COMPILE_MEMORY_PER_MIB_BYTES as u64),
        }
    }

    pub(crate) fn to_run(wasm: &[u8]) -> Self {
        let (Self { cpu_seconds, memory_bytes }, margin) =
            (Self::to_publish(wasm), u64::from(COMPILE_MARGIN));
        Self { cpu_seconds: margin * cpu_seconds, memory_bytes: margin * memory_bytes }
    }
}

/// Has every module but the bundled ones compiled in a child process from now on. A binary calls
/// this first in `main`, and in such a child it does not return. A test's binary has no `main` of
/// its own, so it compiles in its own process and with no limits.
pub fn compile_in_child_processes() {
    if env::args_os().nth(1).is_none_or(|first| first != AS_COMPILER) {
        return HAS_CHILDREN.store(true, Ordering::Relaxed);
    }
    if let Err(error) = act_as_child() {
        let _ = writeln!(io::stderr(), "{error}");
        process::exit(2);
    }
    process::exit(0);
}

fn act_as_child() -> io::Result<()> {
    let number = |at| env::args_os().nth(at)?.to_str()?.parse::<u64>().ok();
    let (length, cpu_seconds) = number(2).zip(number(3)).ok_or(io::ErrorKind::InvalidInput)?;
    system::limit_cpu(cpu_seconds)?;
    let mut wasm = Vec::new();
    io::stdin().take(length).read_to_end(&mut wasm)?;
    let code = Module::compile(&wasm).and_then(|module| match env::args_os().nth(4) {
        Some(_) => Ok(Vec::new()),
        None => module.machine_code(),
    });
    let (reply, bytes) = match code {
        Ok(code) => (Reply::Compiled, code),
        Err(cause) => (Reply::Refused, cause.into_bytes()),
    };
    let mut stdout = io::stdout().lock();
    stdout.write_all(&[reply as u8])?;
    stdout.write_all(&bytes)?;
    stdout.flush()
}

pub(crate) fn compile(
    wasm: &[u8],
    budget: Budget,
    keep_going: &dyn Fn() -> bool,
) -> Result<Module, BuildError> {
    if !HAS_CHILDREN.load(Ordering::Relaxed) {
        return Module::compile(wasm).map_err(BuildError::Unusable);
    }
    let code = run_child(wasm, budget, None, keep_going)?;
    // SAFETY: this same binary wrote the code into a pipe of our own, and then exited with success.
    #[expect(unsafe_code, reason = "machine code comes from the child")]
    unsafe { Module::from_machine_code(&code) }.map_err(BuildError::NotCompiled)
}

/// Says whether a module may be published. None of its code comes into this process.
pub(crate) fn inspect(wasm: &[u8], keep_going: &dyn Fn() -> bool) -> Result<(), BuildError> {
    if !HAS_CHILDREN.load(Ordering::Relaxed) {
        return Module::compile(wasm).map(drop).map_err(BuildError::Unusable);
    }
    run_child(wasm, Budget::to_publish(wasm), Some(NO_CODE), keep_going).map(drop)
}

fn run_child(
    wasm: &[u8],
    budget: Budget,
    flag: Option<&str>,
    keep_going: &dyn Fn() -> bool,
) -> Result<Vec<u8>, BuildError> {
    Module::precheck(wasm).map_err(BuildError::Unusable)?;
    let spawned = system::this_binary().and_then(|binary| {
        let mut command = Command::new(binary);
        let numbers = [wasm.len() as u64, budget.cpu_seconds].map(|number| number.to_string());
        command.arg(AS_COMPILER).args(numbers).args(flag).env_clear();
        Process::spawn(command, budget.memory_bytes)
    });
    let mut child = spawned
        .map_err(|error| BuildError::NotCompiled(format!("no compiler process starts: {error}")))?;
    child.write(wasm.into());
    // The child holds all of its output in memory first, so its limit bounds this too.
    let (began, mut output) = (Instant::now(), Vec::new());
    loop {
        match child.read(POLL_INTERVAL) {
            Ok(bytes) => output.extend(bytes),
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) if !keep_going() => {
                return Err(BuildError::NotCompiled("compiling was called off".into()));
            }
            Err(RecvTimeoutError::Timeout) if began.elapsed() >= COMPILE_TIMEOUT => {
                let cause = format!("the compiler was not done after {COMPILE_TIMEOUT:?}");
                return Err(BuildError::NotCompiled(cause));
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
    let status = child.stop().as_ref().copied();
    let status = status.map_err(|error| BuildError::NotCompiled(error.to_string()))?;
    match output.first().filter(|_| status.success()) {
        Some(&reply) if reply == Reply::Compiled as u8 => Ok(output.split_off(1)),
        Some(_) => Err(BuildError::Unusable(String::from_utf8_lossy(&output[1..]).into())),
        None => Err(explain(status, &child.stderr(), budget)),
    }
}

/// Why the child ended with no reply.
fn explain(status: ExitStatus, stderr: &str, budget: Budget) -> BuildError {
    if system::is_out_of_cpu(status) {
        let seconds = budget.cpu_seconds;
        BuildError::Unusable(format!("compiling it takes over {seconds} s of CPU time; {ADVICE}"))
    } else if stderr.contains("memory allocation") {
        let mib = budget.memory_bytes >> 20;
        BuildError::Unusable(format!("compiling it takes over {mib} MiB of memory; {ADVICE}"))
    } else if stderr.is_empty() {
        BuildError::NotCompiled(format!("the compiler was ended from outside ({status})"))
    } else {
        BuildError::Unusable(format!("the compiler failed on it ({status}): {stderr}"))
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::io;
    use std::os::unix::process::ExitStatusExt;
    use std::path::PathBuf;
    use std::process::ExitStatus;

    use rlimit::Resource;

    /// This path still leads to the running binary after an upgrade has replaced its file.
    pub(super) fn this_binary() -> io::Result<PathBuf> {
        Ok("/proc/self/exe".into())
    }

    pub(super) fn limit_cpu(seconds: u64) -> io::Result<()> {
        let hard = Resource::CPU.get_hard()?;
        Resource::CPU.set(seconds.min(hard), hard)
    }

    pub(super) fn is_out_of_cpu(status: ExitStatus) -> bool {
        status.signal() == Some(libc::SIGXCPU)
    }
}

/// Elsewhere only [`COMPILE_TIMEOUT`] bounds the child.
#[cfg(not(target_os = "linux"))]
mod system {
    pub(super) use std::env::current_exe as this_binary;

    pub(super) fn limit_cpu(_: u64) -> std::io::Result<()> {
        Ok(())
    }

    pub(super) fn is_out_of_cpu(_: std::process::ExitStatus) -> bool {
        false
    }
}
