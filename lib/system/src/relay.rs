//! A bad network on real sockets: a relay on loopback between one client and its battle server.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Context, Result};
use tickwarden_proto::Ticket;
use tickwarden_proto::limits::{MAX_PACKET_BYTES, STREAM_QUEUE_PACKETS};
use tickwarden_sim_core::Rng;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream, UdpSocket};
use tokio::runtime::Runtime;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until};

use crate::Conditions;
use crate::conditions::Channel;

/// A free UDP port can be a taken TCP port, so a few are tried.
const PORT_ATTEMPTS: usize = 20;

/// Relays UDP and TCP until it is dropped.
pub struct Relay {
    ticket: String,
    _runtime: Runtime,
}

impl Relay {
    /// Starts one for the server that `ticket` names, which must be on this machine. `udp` and
    /// `tcp` are the conditions on each.
    ///
    /// # Errors
    /// The ticket names another kind of address, or there is no free port.
    pub fn start(ticket: &str, udp: Conditions, tcp: Conditions, seed: u64) -> Result<Self> {
        let ticket: Ticket = ticket.parse()?;
        let server =
            ticket.server.parse().ok().filter(|server: &SocketAddr| server.ip().is_loopback());
        let server = server.context("a relay is only for a server on loopback")?;
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).thread_name("relay").enable_all().build()?;
        let attempts = (0..PORT_ATTEMPTS).map(|_| runtime.block_on(bind()));
        let (near, far, listener) =
            attempts.flatten().next().context("no port is free for a relay")?;
        let address = near.local_addr()?;

        let mut streams = u64::from(ticket.seat.0) << 32..;
        let mut channel = move |conditions| {
            Channel::new(conditions, Rng::with_stream(seed, streams.next().unwrap_or(0)))
        };
        runtime.spawn(relay_datagrams(
            [near, far].map(Arc::new),
            server,
            [channel(udp), channel(udp)],
        ));
        runtime.spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(relay_stream(client, server, [channel(tcp), channel(tcp)]));
            }
        });
        Ok(Self {
            ticket: Ticket { server: address.to_string(), ..ticket }.encode(),
            _runtime: runtime,
        })
    }

    /// The same ticket, by way of this relay.
    pub fn ticket(&self) -> &str {
        &self.ticket
    }
}

async fn bind() -> io::Result<(UdpSocket, UdpSocket, TcpListener)> {
    let any_port = (Ipv4Addr::LOCALHOST, 0);
    let (near, far) = (UdpSocket::bind(any_port).await?, UdpSocket::bind(any_port).await?);
    let listener = TcpListener::bind(near.local_addr()?).await?;
    Ok((near, far, listener))
}

async fn relay_datagrams(
    [near, far]: [Arc<UdpSocket>; 2],
    server: SocketAddr,
    [mut up, mut down]: [Channel; 2],
) {
    let ([mut from_client, mut from_server], mut client) = ([[0; MAX_PACKET_BYTES]; 2], None);
    let origin = Instant::now();
    loop {
        let (arrivals, socket, to) = tokio::select! {
            Ok((len, from)) = near.recv_from(&mut from_client) => {
                client = Some(from);
                (up.carry_datagram(origin.elapsed(), &from_client[..len]), &far, Some(server))
            }
            Ok(len) = far.recv(&mut from_server) => (down.carry_datagram(origin.elapsed(), &from_server[..len]), &near, client),
            else => return,
        };
        for ((delay, packet), to) in arrivals.into_iter().zip(to.into_iter().cycle()) {
            let socket = Arc::clone(socket);
            tokio::spawn(async move {
                sleep(delay).await;
                socket.send_to(&packet, to).await
            });
        }
    }
}

async fn relay_stream(
    client: TcpStream,
    server: SocketAddr,
    [up, down]: [Channel; 2],
) -> io::Result<()> {
    sleep(up.conditions.round_trip).await;
    let server = TcpStream::connect(server).await?;
    client.set_nodelay(true).and(server.set_nodelay(true))?;
    let ((from_client, to_client), (from_server, to_server)) =
        (client.into_split(), server.into_split());
    tokio::join!(pump(from_client, to_server, up), pump(from_server, to_client, down));
    Ok(())
}

async fn pump(mut from: OwnedReadHalf, mut to: OwnedWriteHalf, mut channel: Channel) {
    let (outbox, mut on_the_way) = mpsc::channel(64 * STREAM_QUEUE_PACKETS);
    let read = async move {
        let mut buffer = [0; MAX_PACKET_BYTES];
        while let Ok(len @ 1..) = from.read(&mut buffer).await
            && outbox
                .send((Instant::now() + channel.carry_segment(), buffer[..len].to_vec()))
                .await
                .is_ok()
        {}
    };
    let write = async move {
        while let Some((due, bytes)) = on_the_way.recv().await {
            sleep_until(due).await;
            to.write_all(&bytes).await.ok()?;
        }
        Some(())
    };
    tokio::join!(read, write);
}
