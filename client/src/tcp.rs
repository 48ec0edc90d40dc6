//! A TCP stream that never blocks, not even to connect.

use std::io::{self, ErrorKind, Read, Write};
use std::net::SocketAddr;

/// While it is still connecting, reads and writes give `WouldBlock` on every system.
pub(crate) struct TcpStream {
    stream: mio::net::TcpStream,
    has_connected: bool,
}

impl TcpStream {
    pub(crate) fn connect(server: SocketAddr) -> io::Result<Self> {
        Ok(Self { stream: mio::net::TcpStream::connect(server)?, has_connected: false })
    }
}

fn not_yet(error: io::Error) -> io::Error {
    match error.kind() {
        ErrorKind::NotConnected | ErrorKind::Interrupted => ErrorKind::WouldBlock.into(),
        _ => error,
    }
}

impl Read for TcpStream {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.stream.read(bytes).map_err(not_yet)
    }
}

impl Write for TcpStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.stream.write(bytes).map_err(not_yet)?;
        // Windows refuses this option until the stream has connected, which a write proves. Nagle's
        // algorithm never delays the first write.
        if !std::mem::replace(&mut self.has_connected, true) {
            self.stream.set_nodelay(true)?;
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn nagles_algorithm_is_turned_off_only_once_the_stream_has_connected() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let mut tcp = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    assert!(!tcp.stream.nodelay().unwrap());
    let _accepted = listener.accept().unwrap();
    tcp.write_all(b"hello").unwrap();
    assert!(tcp.stream.nodelay().unwrap());
}
