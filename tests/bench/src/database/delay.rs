//! A proxy on this machine that adds a fixed time to every round trip through it.
//!
//! It holds back the server's bytes only, each for the same time after its arrival, so pipelined
//! answers overlap as on a network. It uses threads, since async timers tick in whole milliseconds.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, ToSocketAddrs};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use socket2::{SockAddr, Socket, Type};
use tempfile::TempDir;

use super::Endpoint;

const READ_BYTES: usize = 256 * 1024;
/// Of one connection. With this many reads held back, the server has to wait.
const MAX_HELD_READS: usize = 256;
const LISTEN_BACKLOG: i32 = 128;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// A proxy that seems slower than this was measured while the machine was busy.
const MAX_OVERHEAD: Duration = Duration::from_micros(300);

/// Dropping it stops new connections. An open one lasts until either end closes it.
pub(super) struct DelayProxy {
    /// Where it listens.
    pub(super) endpoint: Endpoint,
    listener: Arc<Socket>,
    _folder: Option<TempDir>,
}

impl DelayProxy {
    pub(super) fn start(server: &Endpoint, delay: Duration) -> Result<Self> {
        let overhead = overhead().context("cannot time a round trip on loopback")?;
        Self::holding(server, delay.saturating_sub(overhead))
    }

    fn holding(server: &Endpoint, hold: Duration) -> Result<Self> {
        let target = reachable_address(server).context("cannot reach the database")?;
        let (listener, endpoint, folder) = match *server {
            Endpoint::Tcp { .. } => {
                let (listener, endpoint) = listen_on_loopback()?;
                (listener, endpoint, None)
            }
            // The server may trust whoever uses its socket, so other users must not get a way in.
            Endpoint::Unix { port, .. } => {
                let parent = TempDir::new().context("cannot make a temporary folder")?;
                let mut folder = std::fs::DirBuilder::new();
                #[cfg(unix)]
                std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
                let path = parent.path().join("socket");
                folder.recursive(true).create(&path)?;
                let folder = path.to_string_lossy().into_owned();
                let listener = listen(&unix_address(&folder, port)?)?;
                (listener, Endpoint::Unix { folder, port }, Some(parent))
            }
        };
        let listener = Arc::new(listener);
        let accepting = Arc::clone(&listener);
        thread::spawn(move || {
            while let Ok((client, _)) = accepting.accept() {
                let target = target.clone();
                // On an error the client's connection closes, and the client reports that.
                thread::spawn(move || connect(&target).map(|server| carry(&client, &server, hold)));
            }
        });
        Ok(Self { endpoint, listener, _folder: folder })
    }
}

impl Drop for DelayProxy {
    fn drop(&mut self) {
        // This wakes the thread that waits in `accept`.
        let _ = self.listener.shutdown(Shutdown::Both);
    }
}

fn unix_address(folder: &str, port: u16) -> io::Result<SockAddr> {
    SockAddr::unix(format!("{folder}/.s.PGSQL.{port}"))
}

/// The first of the endpoint's addresses that takes a connection.
fn reachable_address(endpoint: &Endpoint) -> io::Result<SockAddr> {
    let addresses = match endpoint {
        Endpoint::Unix { folder, port } => vec![unix_address(folder, *port)?],
        Endpoint::Tcp { host, port } => {
            (&host[..], *port).to_socket_addrs()?.map(SockAddr::from).collect()
        }
    };
    let none = Err(io::Error::other("its name has no address"));
    let try_next = |found: io::Result<_>, next| found.or_else(|_| connect(&next).map(|_| next));
    addresses.into_iter().fold(none, try_next)
}

fn connect(address: &SockAddr) -> io::Result<Socket> {
    let socket = Socket::new(address.domain(), Type::STREAM, None)?;
    socket.connect_timeout(address, CONNECT_TIMEOUT)?;
    Ok(socket)
}

fn listen(address: &SockAddr) -> io::Result<Socket> {
    let socket = Socket::new(address.domain(), Type::STREAM, None)?;
    socket.bind(address)?;
    socket.listen(LISTEN_BACKLOG)?;
    Ok(socket)
}

fn listen_on_loopback() -> Result<(Socket, Endpoint)> {
    let listener = listen(&SocketAddr::from((Ipv4Addr::LOCALHOST, 0)).into())?;
    let address = listener.local_addr()?.as_socket().context("a TCP socket has no port")?;
    Ok((listener, Endpoint::Tcp { host: address.ip().to_string(), port: address.port() }))
}

/// Passes bytes both ways until both ends have closed.
fn carry(mut client: &Socket, mut server: &Socket, hold: Duration) {
    for socket in [client, server] {
        // A Unix socket refuses this, and has no Nagle's algorithm to turn off.
        let _ = socket.set_tcp_nodelay(true);
    }
    let (held, due) = mpsc::sync_channel::<(Instant, Vec<u8>)>(MAX_HELD_READS);
    thread::scope(|scope| {
        scope.spawn(move || {
            for_each_read(client, |bytes| server.write_all(bytes).is_ok());
            let _ = server.shutdown(Shutdown::Write);
        });
        scope.spawn(move || {
            let _ = due.into_iter().try_for_each(|(time, bytes)| {
                thread::sleep(time.saturating_duration_since(Instant::now()));
                client.write_all(&bytes)
            });
            let _ = client.shutdown(Shutdown::Both);
        });
        for_each_read(server, move |bytes| {
            held.send((Instant::now() + hold, bytes.into())).is_ok()
        });
    });
}

/// Ends when the socket closes, or `take` returns false.
fn for_each_read(mut socket: &Socket, mut take: impl FnMut(&[u8]) -> bool) {
    let mut buffer = vec![0; READ_BYTES];
    loop {
        match socket.read(&mut buffer) {
            Ok(length) if length > 0 && take(&buffer[..length]) => {}
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}

/// What the proxy's own hops and late wake-ups add to a round trip on this machine.
fn overhead() -> Result<Duration> {
    const HOLD: Duration = Duration::from_millis(1);
    with_echo_server(|echo| {
        let proxy = DelayProxy::holding(echo, HOLD)?;
        let added = round_trip(&proxy.endpoint)?.saturating_sub(round_trip(echo)?);
        Ok(added.saturating_sub(HOLD).min(MAX_OVERHEAD))
    })
}

fn with_echo_server<T>(work: impl FnOnce(&Endpoint) -> Result<T>) -> Result<T> {
    let (listener, endpoint) = listen_on_loopback()?;
    let listener = Arc::new(listener);
    let accepting = Arc::clone(&listener);
    thread::spawn(move || {
        while let Ok((socket, _)) = accepting.accept() {
            thread::spawn(move || for_each_read(&socket, |it| (&socket).write_all(it).is_ok()));
        }
    });
    let done = work(&endpoint);
    let _ = listener.shutdown(Shutdown::Both);
    done
}

/// The lower quartile, which a few stalls of the machine do not move.
fn round_trip(echo: &Endpoint) -> io::Result<Duration> {
    const TRIALS: usize = 40;
    let mut socket = connect(&reachable_address(echo)?)?;
    let trial = |_| {
        let began = Instant::now();
        socket.write_all(&[0])?;
        socket.read_exact(&mut [0]).map(|()| began.elapsed())
    };
    let mut times = (0..TRIALS).map(trial).collect::<io::Result<Vec<_>>>()?;
    Ok(crate::percentile(&mut times, 25))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    const DELAY: Duration = Duration::from_millis(2);

    #[test]
    fn no_round_trip_beats_the_delay() {
        let time =
            with_echo_server(|echo| Ok(round_trip(&DelayProxy::start(echo, DELAY)?.endpoint)?));
        assert!(time.unwrap() >= DELAY - MAX_OVERHEAD);
    }

    #[test]
    fn a_long_stream_arrives_whole_and_then_closes() {
        let sent: Vec<u8> = (0..2_000_000_u32).flat_map(u32::to_le_bytes).collect();
        let received = with_echo_server(|echo| {
            let proxy = DelayProxy::start(echo, DELAY)?;
            let (socket, mut received) =
                (connect(&reachable_address(&proxy.endpoint)?)?, Vec::new());
            thread::scope(|scope| {
                scope.spawn(|| (&socket).write_all(&sent).and(socket.shutdown(Shutdown::Write)));
                (&socket).read_to_end(&mut received)
            })?;
            Ok(received)
        });
        assert!(received.unwrap() == sent);
    }

    #[test]
    fn a_unix_socket_is_relayed_by_a_unix_socket() {
        let parent = TempDir::new().unwrap();
        let folder = parent.path().to_str().unwrap().to_owned();
        let server = listen(&unix_address(&folder, 7).unwrap()).unwrap();
        let proxy = DelayProxy::start(&Endpoint::Unix { folder, port: 7 }, DELAY).unwrap();
        let Endpoint::Unix { folder, port: 7 } = &proxy.endpoint else { panic!() };
        let mut client = connect(&unix_address(folder, 7).unwrap()).unwrap();
        // The first connection was the proxy's test that the server is there.
        let [_, mut relayed] = [(); 2].map(|()| server.accept().unwrap().0);
        relayed.write_all(b"ready").unwrap();
        drop(relayed);
        let mut received = String::new();
        client.read_to_string(&mut received).unwrap();
        assert_eq!(received, "ready");
    }
}
