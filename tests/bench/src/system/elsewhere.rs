use std::io;
use std::process::Command;
use std::time::{Duration, SystemTime};

use mio::net::UdpSocket;

fn unsupported<T>() -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "this benchmark needs Linux"))
}

pub(crate) fn cores() -> io::Result<Vec<usize>> {
    unsupported()
}

pub(crate) fn keep_to(_: &[usize]) -> io::Result<()> {
    unsupported()
}

pub(crate) fn tie(_: &mut Command) {}

pub(crate) fn cpu_time(_: u32) -> io::Result<Duration> {
    unsupported()
}

pub(crate) fn resident_bytes(_: u32) -> io::Result<u64> {
    unsupported()
}

pub(crate) fn open_files(_: u32) -> io::Result<usize> {
    unsupported()
}

pub(crate) fn note_arrivals(_: &UdpSocket) -> io::Result<()> {
    unsupported()
}

pub(crate) fn receive(_: &UdpSocket, _: &mut [u8]) -> io::Result<(usize, SystemTime)> {
    unsupported()
}
