use std::fs;
use std::io::{self, IoSliceMut};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, SystemTime};

use mio::net::UdpSocket;
use nix::sched::{CpuSet, sched_getaffinity, sched_setaffinity};
use nix::sys::prctl::set_pdeathsig;
use nix::sys::signal::Signal;
use nix::sys::socket::{ControlMessageOwned, MsgFlags, recvmsg, setsockopt, sockopt};
use nix::time::ClockId;
use nix::unistd::Pid;

const THIS_THREAD: Pid = Pid::from_raw(0);

/// The cores that this thread may use.
pub(crate) fn cores() -> io::Result<Vec<usize>> {
    let allowed = sched_getaffinity(THIS_THREAD)?;
    Ok((0..CpuSet::count()).filter(|&core| allowed.is_set(core) == Ok(true)).collect())
}

/// Keeps this thread, and whatever it starts from now on, to these cores.
pub(crate) fn keep_to(cores: &[usize]) -> io::Result<()> {
    let mut set = CpuSet::new();
    cores.iter().try_for_each(|&core| set.set(core))?;
    Ok(sched_setaffinity(THIS_THREAD, &set)?)
}

/// Has the child end with the thread that starts it, even if that is killed outright.
#[expect(unsafe_code, reason = "the standard library has no safe way to act in the child")]
pub(crate) fn tie(command: &mut Command) {
    // SAFETY: between fork and exec it makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(|| Ok(set_pdeathsig(Signal::SIGKILL)?)) };
}

/// Of all its threads, in the kernel too.
pub(crate) fn cpu_time(process: u32) -> io::Result<Duration> {
    Ok(ClockId::pid_cpu_clock_id(Pid::from_raw(process.cast_signed()))?.now()?.into())
}

pub(crate) fn resident_bytes(process: u32) -> io::Result<u64> {
    // `status` has only an estimate.
    let text = fs::read_to_string(format!("/proc/{process}/smaps_rollup"))?;
    let line = text.lines().find_map(|line| line.strip_prefix("Rss:"));
    let kib = line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok());
    Ok(kib.ok_or_else(|| io::Error::other("the process has no memory to measure"))? * 1024)
}

pub(crate) fn open_files(process: u32) -> io::Result<usize> {
    Ok(fs::read_dir(format!("/proc/{process}/fd"))?.count())
}

/// Has the kernel note when each datagram arrives.
pub(crate) fn note_arrivals(socket: &UdpSocket) -> io::Result<()> {
    Ok(setsockopt(socket, sockopt::ReceiveTimestampns, &true)?)
}

/// The next datagram's length, and when it arrived.
pub(crate) fn receive(socket: &UdpSocket, buffer: &mut [u8]) -> io::Result<(usize, SystemTime)> {
    #[repr(align(8))]
    struct Notes([u8; 64]);
    let (mut buffers, mut notes) = ([IoSliceMut::new(buffer)], Notes([0; 64]));
    let message =
        recvmsg::<()>(socket.as_raw_fd(), &mut buffers, Some(&mut notes.0), MsgFlags::empty())?;
    let Some(ControlMessageOwned::ScmTimestampns(time)) = message.cmsgs()?.next() else {
        return Err(io::Error::other("the kernel did not say when a datagram arrived"));
    };
    Ok((message.bytes, SystemTime::UNIX_EPOCH + Duration::from(time)))
}
