//! Gives a shard its thread, its sockets and its clock.

mod clock;
mod games;
mod handshakes;
mod sockets;
mod stream_task;
mod streams;
mod udp;

use std::cell::RefCell;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use bytes::BytesMut;
use tickwarden_link::{REJECTION, Time};
use tickwarden_proto::limits::MAX_SHARD_LOG_BYTES;
use tickwarden_proto::random_bytes;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, MissedTickBehavior};

use crate::datagrams::Reader;
use crate::room_log::{DiskOverflow, Pool};
use crate::shard::{PacketSource, Shard, ShardCommand, ShardQuery, ShardReply};
use crate::transport::{Network, Peer};
use clock::ShardClock;
pub(crate) use games::GameFiles;
use games::GameThreads;
pub(crate) use handshakes::Handshakes;
use sockets::Sockets;
use stream_task::StreamTask;

/// Batches of datagrams read in one go. A flood cannot keep streams and the uplink waiting longer.
const READS_PER_TURN: usize = 8;
/// Packets from streams that wait for the shard. Past this, their streams are not read.
const STREAM_PACKETS: usize = 256;
const SWEEP: Duration = Duration::from_secs(1);

enum Request {
    Command(ShardCommand),
    Query(ShardQuery, oneshot::Sender<ShardReply>),
}

/// A reply that a shard has yet to give.
pub(crate) struct PendingReply(oneshot::Receiver<ShardReply>);

impl PendingReply {
    /// There is none if the shard has died.
    pub(crate) fn wait(self) -> Option<ShardReply> {
        self.0.blocking_recv().ok()
    }
}

/// What all shards of a server have in common.
pub(crate) struct ShardConfig {
    pub(crate) ip: IpAddr,
    /// Where long logs keep their older pages.
    pub(crate) overflow_folder: PathBuf,
    pub(crate) speed: f64,
    pub(crate) capacity: u32,
    /// See [`Shard::with_game_capacity`].
    pub(crate) game_capacity: u32,
    pub(crate) game_files: Arc<GameFiles>,
}

/// How other threads reach a shard. The shard stops when the last of these is dropped.
#[derive(Clone)]
pub(crate) struct ShardHandle {
    requests: mpsc::Sender<Request>,
    /// Its port, for every transport.
    pub(crate) port: u16,
    /// The port that tickets give for it.
    pub(crate) public_port: u16,
}

impl ShardHandle {
    /// With port 0 it takes a free one.
    pub(crate) fn spawn(
        config: &ShardConfig,
        port: u16,
        public_port: Option<u16>,
        tls: Option<Handshakes>,
    ) -> io::Result<(Self, JoinHandle<()>)> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (udp, tcp) = runtime.block_on(sockets::bind(SocketAddr::new(config.ip, port)))?;
        let ((requests, inbox), port) = (mpsc::channel(4), udp.local_addr()?.port());
        let handle = Self { requests, port, public_port: public_port.unwrap_or(port) };
        let overflow = DiskOverflow::start(config.overflow_folder.clone())?;
        let ShardConfig { speed, capacity, game_capacity, .. } = *config;
        let game_files = Arc::clone(&config.game_files);
        let run = move || {
            let pool = Pool::new(overflow, MAX_SHARD_LOG_BYTES);
            let shard = Shard::with_pool(random_bytes(), speed, capacity, pool);
            let shard = shard.with_game_capacity(game_capacity);
            runtime.block_on(drive(shard, Sockets::new(udp, tcp), tls, game_files, inbox));
        };
        Ok((handle, thread::Builder::new().name("shard".into()).spawn(run)?))
    }

    pub(crate) fn tell(&self, command: ShardCommand) {
        let _ = self.requests.blocking_send(Request::Command(command));
    }

    /// It waits only for space in the shard's queue, so that several shards can work at once.
    pub(crate) fn ask(&self, query: ShardQuery) -> PendingReply {
        let (reply, pending) = oneshot::channel();
        let _ = self.requests.blocking_send(Request::Query(query, reply));
        PendingReply(pending)
    }

    pub(crate) fn has_died(&self) -> bool {
        self.requests.is_closed()
    }
}

async fn drive(
    mut shard: Shard,
    mut sockets: Sockets,
    tls: Option<Handshakes>,
    game_files: Arc<GameFiles>,
    mut requests: mpsc::Receiver<Request>,
) {
    let (origin, clock) = (Instant::now(), RefCell::new(ShardClock::default()));
    let now = || clock.borrow_mut().read(origin.elapsed());
    let (from_streams, mut stream_packets) = mpsc::channel::<(u64, BytesMut)>(STREAM_PACKETS);
    let mut sweep = tokio::time::interval(SWEEP);
    sweep.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let (mut reader, mut alarm) = (Reader::default(), pin!(tokio::time::sleep_until(origin)));
    let (mut read_at, mut accepting) = (Time::ZERO, true);
    let (from_games, mut game_news) = mpsc::unbounded_channel();
    let mut games = GameThreads::new(game_files, from_games);
    loop {
        let advanced_at = now();
        shard.advance(advanced_at, &mut sockets);
        sockets.udp.flush();
        shard.take_game_work().for_each(|(id, work)| games.take(id, work));
        let poll_at = read_at + if sockets.udp.is_polled() { udp::POLL_INTERVAL } else { SWEEP };
        let due_at = shard.next_deadline().map_or(poll_at, |at| at.min(poll_at));
        let wake_at = origin + clock.borrow_mut().sleep(advanced_at, due_at);
        let wake_at = games.hand_out().map_or(wake_at, |at| wake_at.min(at.into()));
        if alarm.deadline() != wake_at {
            alarm.as_mut().reset(wake_at);
        }
        let mut is_read_due = false;
        tokio::select! {
            () = &mut alarm => is_read_due = sockets.udp.is_polled() || poll_at <= now(),
            () = sockets.udp.arrival() => is_read_due = true,
            () = tokio::task::yield_now(), if reader.has_more() => is_read_due = true,
            Some((id, mut packet)) = stream_packets.recv() => {
                match shard.receive(now(), Peer::Stream(id), &mut packet, &mut sockets) {
                    PacketSource::Seat(room, seat) => sockets.streams.seat(now(), id, room, seat),
                    PacketSource::UnknownTicket => {
                        sockets.send(Peer::Stream(id), REJECTION);
                        sockets.streams.close(id);
                    }
                    PacketSource::Other => {}
                }
            }
            Some((id, news)) = game_news.recv() => {
                games.note_news(id);
                shard.take_game_news(now(), id, news, &mut sockets);
            }
            accepted = sockets.tcp.accept(), if accepting => match accepted {
                Ok((socket, _)) => {
                    let (id, outgoing) = sockets.streams.add(now());
                    let task = StreamTask { id, incoming: from_streams.clone(), outgoing };
                    tokio::spawn(task.run(socket, tls.clone()));
                    // Lets a stream that this one pushed out give back its file handle.
                    tokio::task::yield_now().await;
                }
                // Most likely out of file handles. Trying again at once would only spin.
                Err(_) => accepting = false,
            },
            _ = sweep.tick() => {
                sockets.streams.close_idle(now());
                sockets.udp.review();
                shard.frozen_for = clock.borrow().skipped;
                accepting = true;
            }
            request = requests.recv() => match request {
                Some(Request::Command(command)) => shard.execute(now(), command, &mut sockets),
                Some(Request::Query(query, reply)) => {
                    let _ = reply.send(shard.answer(now(), query, &mut sockets));
                }
                None => return,
            },
        }
        if is_read_due {
            read_at = now();
            take_datagrams(now, &mut shard, &mut sockets, &mut reader);
        }
    }
}

fn take_datagrams(
    clock: impl Fn() -> Time,
    shard: &mut Shard,
    sockets: &mut Sockets,
    reader: &mut Reader,
) {
    for _ in 0..READS_PER_TURN {
        // Frames that are due must not wait behind what has come.
        let now = clock();
        shard.advance(now, sockets);
        sockets.udp.flush();
        sockets.udp.read(reader);
        shard.expect(reader.batch().map(|(_, packet)| &*packet));
        for (from, packet) in reader.batch() {
            shard.receive(now, Peer::Datagram(from), packet, sockets);
        }
        if !reader.has_more() {
            break;
        }
    }
}
