//! Runs each streamed room's game on a thread of its own. So a game that is slow or hangs holds up no
//! other, and the system shares the cores between them. Those threads give way to the shards, and only a few
//! run at once: together a hundred would outweigh a shard, and make its lockstep rooms late.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use tickwarden_api::{CenterClient, ClientError, if_found};
use tickwarden_host::{AssetsInMemory, Build, BuildCache, Fetched, Host, Installed};
use tickwarden_proto::Header;
use tickwarden_proto::limits::GAME_FETCH_TIMEOUT;
use tokio::sync::mpsc::UnboundedSender;

use crate::game::{
    GameFailure, GameId, GameNews, GameOrder, GameRunner, GameSpec, GameWork, Revivable,
};

const FETCH_RETRY: Duration = Duration::from_millis(500);
/// An order that has taken this long goes on, but no longer keeps others waiting.
const TURN: Duration = Duration::from_millis(10);

/// Where all of a server's games get their builds and assets.
pub(crate) struct GameFiles {
    center: CenterClient,
    installed: Installed,
    builds: BuildCache,
    assets: AssetsInMemory,
    /// How many share these files, and the cores.
    shards: usize,
}

impl GameFiles {
    pub(crate) fn new(
        center: CenterClient,
        compiled: &[Build],
        installed: Installed,
        shards: usize,
    ) -> Self {
        Self {
            center,
            installed,
            builds: BuildCache::new(compiled),
            assets: Default::default(),
            shards,
        }
    }

    /// The match's build, with its assets put into `header`. The inner error is final.
    fn try_to_fetch(&self, header: &mut Header) -> Result<Result<Build, String>, ClientError> {
        let Some(sha256) = header.build_sha256() else { return Ok(Err("it has no build".into())) };
        let download = || if_found(self.center.build(sha256));
        let fetched = match self.installed.get(sha256) {
            Some(program) => Fetched::Ready(program),
            None => self.builds.get(sha256, download, &|| true)?,
        };
        header.attach_assets(|id| self.assets.get(id, || if_found(self.center.asset(id))))?;
        Ok(match (fetched, header.missing_asset()) {
            (Fetched::Ready(build), None) => Ok(build),
            (Fetched::Ready(_), Some(id)) => Err(format!("the center has no asset {id}")),
            (Fetched::Missing, _) => Err("the center does not have its build".into()),
            (Fetched::Unusable(why), _) => Err(why),
        })
    }

    fn fetch(&self, header: &mut Header) -> Result<Build, String> {
        let began = Instant::now();
        loop {
            match self.try_to_fetch(header) {
                Err(_) if began.elapsed() < GAME_FETCH_TIMEOUT => thread::sleep(FETCH_RETRY),
                Err(error) => return Err(format!("its files cannot be fetched: {error}")),
                Ok(fetched) => return fetched,
            }
        }
    }
}

/// A game has one order at a time, so this holds no more than there are rooms.
type NewsSender = UnboundedSender<(GameId, Box<GameNews>)>;

/// One shard's games. A thread ends with its sender, once the call that it is in has returned.
pub(super) struct GameThreads {
    files: Arc<GameFiles>,
    news: NewsSender,
    orders: BTreeMap<GameId, mpsc::Sender<GameOrder>>,
    waiting: VecDeque<(GameId, GameOrder)>,
    /// Those that have their turn, with when that is over.
    running: VecDeque<(GameId, Instant)>,
    most_running: usize,
}

impl GameThreads {
    pub(super) fn new(files: Arc<GameFiles>, news: NewsSender) -> Self {
        // Two for each core, so that one is ready when the other is done.
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let most_running = 2 * cores.div_ceil(files.shards.max(1));
        let (orders, waiting, running) = Default::default();
        Self { files, news, orders, waiting, running, most_running }
    }

    /// Hands out the orders whose turn it is, and returns when to do so again if no news comes before.
    pub(super) fn hand_out(&mut self) -> Option<Instant> {
        let now = (!self.waiting.is_empty()).then(Instant::now)?;
        self.running.retain(|&(_, until)| until > now);
        while self.running.len() < self.most_running {
            let (id, order) = self.waiting.pop_front()?;
            if self.orders.get(&id).is_some_and(|orders| orders.send(order).is_ok()) {
                self.running.push_back((id, now + TURN));
            }
        }
        self.running.front().map(|&(_, until)| until)
    }

    pub(super) fn note_news(&mut self, from: GameId) {
        self.running.retain(|&(id, _)| id != from);
    }

    pub(super) fn take(&mut self, id: GameId, work: GameWork) {
        match work {
            GameWork::Start(spec) => self.start(id, *spec),
            GameWork::Run(order) => self.waiting.push_back((id, order)),
            GameWork::Stop => _ = self.orders.remove(&id),
        }
    }

    fn start(&mut self, id: GameId, spec: GameSpec) {
        let ((sender, orders), files, news) =
            (mpsc::channel(), Arc::clone(&self.files), self.news.clone());
        let failed = move |why: String| (id, Box::new(GameFailure::Server(why).into()));
        let run = move || {
            give_way_to_shards();
            let tell = |it: GameNews| _ = news.send((id, it.into()));
            let played = catch_unwind(AssertUnwindSafe(|| play(&files, spec, &orders, tell)));
            if let Err(why) = played.unwrap_or_else(|_| Err("its thread panicked".into())) {
                let _ = news.send(failed(why));
            }
        };
        match thread::Builder::new().name("game".into()).spawn(run) {
            Ok(_) => _ = self.orders.insert(id, sender),
            Err(error) => _ = self.news.send(failed(format!("it gets no thread: {error}"))),
        }
    }
}

fn play(
    files: &GameFiles,
    mut spec: GameSpec,
    orders: &mpsc::Receiver<GameOrder>,
    tell: impl Fn(GameNews),
) -> Result<(), String> {
    let build = files.fetch(&mut spec.header)?;
    let (game, origin) = (build.instantiate().map_err(|it| it.to_string())?, Instant::now());
    if build.is_program() {
        let game = Revivable::new(game, spec.header.clone(), || build.instantiate().ok());
        // Its time is spent in another process, while this thread waits.
        obey(GameRunner::new(game, spec), orders, || origin.elapsed(), tell);
    } else {
        let clock = || thread_time().unwrap_or_else(|| origin.elapsed());
        obey(GameRunner::new(game, spec), orders, clock, tell);
    }
    Ok(())
}

fn obey(
    mut runner: GameRunner<impl Host>,
    orders: &mpsc::Receiver<GameOrder>,
    clock: impl Fn() -> Duration,
    tell: impl Fn(GameNews),
) {
    for order in orders {
        let began = clock();
        let mut news = runner.run(&order);
        news.busy = clock().saturating_sub(began);
        tell(news);
    }
}

#[cfg(target_os = "linux")]
fn thread_time() -> Option<Duration> {
    nix::time::ClockId::CLOCK_THREAD_CPUTIME_ID.now().ok().map(Duration::from)
}

/// A batch thread never takes a core from the shard that wakes it, and a nicer one has less claim to it.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "these system calls have no safe wrapper here")]
fn give_way_to_shards() {
    const NICENESS: i32 = 5;
    // SAFETY: both change only this thread's scheduling, and the parameter is plain data that may be zero.
    unsafe {
        libc::sched_setscheduler(0, libc::SCHED_BATCH, &std::mem::zeroed());
        libc::nice(NICENESS);
    }
}

#[cfg(not(target_os = "linux"))]
fn thread_time() -> Option<Duration> {
    None
}

#[cfg(not(target_os = "linux"))]
fn give_way_to_shards() {}
