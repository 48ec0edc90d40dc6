//! Brings a plan's faults about.

use std::time::Duration;

use tickwarden_center::logic::Center;
use tickwarden_link::Time;
use tickwarden_proto::limits::MAX_SPOOL_BYTES;
use tickwarden_proto::sha256;
use tickwarden_store::Fault as StoreFault;

use crate::battle_server::{BattleServer, Disk};
use crate::check_server::CheckServer;
use crate::world::World;
use crate::{Fault, Role};

/// A center that cannot open its store is started again after this long.
const RESTART_DELAY: Duration = Duration::from_secs(1);

/// What is to be done at some time: a fault, or the end of one.
#[derive(Clone, Copy)]
pub(crate) enum Happening {
    Fault(Fault),
    Thaw(Role),
    FreeDisk(usize),
    MendStore,
}

/// The state of a machine of any role.
#[derive(Default)]
pub(crate) struct Machine {
    /// How many processes it has had.
    pub(crate) starts: u32,
    /// Since when, and until when.
    pub(crate) frozen: Option<(Time, Time)>,
    pub(crate) cut_off_until: Time,
    /// When it last lost a process.
    pub(crate) died_at: Option<Time>,
    is_disk_lost: bool,
}

impl World<'_> {
    pub(crate) fn schedule(&mut self, at: Time, happening: Happening) {
        let place = self.happenings.partition_point(|&(other, _)| other <= at);
        self.happenings.insert(place, (at, happening));
    }

    pub(crate) fn machine(&mut self, role: Role) -> &mut Machine {
        self.machines.entry(role).or_default()
    }

    pub(crate) fn carry_out(&mut self, happening: Happening) {
        match happening {
            Happening::Fault(fault) => self.strike(fault),
            Happening::Thaw(role) => {
                let now = self.now;
                let frozen = self.machine(role).frozen.take_if(|(_, until)| *until <= now);
                if let (Some((since, _)), Role::Battle(number)) = (frozen, role) {
                    self.battle_servers[number].iter_mut().for_each(|it| it.thaw(now - since));
                }
            }
            Happening::FreeDisk(number) => self.disks[number].spool.most_bytes = MAX_SPOOL_BYTES,
            Happening::MendStore if self.now < self.store_failing_until => {}
            Happening::MendStore => self.setup.store.inject(StoreFault::Down, 0),
        }
    }

    fn resolve(&self, role: Role) -> Role {
        let Role::HostOf(number) = role else { return role };
        let id = self.backend.ids[number].as_ref();
        Role::Battle(id.and_then(|id| self.stays.get(id)?.last()).map_or(0, |stay| stay.machine))
    }

    fn strike(&mut self, fault: Fault) {
        let now = self.now;
        tracing::info!(?fault);
        match fault {
            Fault::Kill(role) => self.kill(self.resolve(role)),
            Fault::Start(role) => self.start(self.resolve(role)),
            Fault::WipeDisk(role) => self.machine(self.resolve(role)).is_disk_lost = true,
            Fault::Freeze(role, length) => {
                let role = self.resolve(role);
                let (_, until) = self.machine(role).frozen.get_or_insert((now, now));
                *until = (*until).max(now + length);
                self.schedule(now + length, Happening::Thaw(role));
            }
            Fault::CutOff(role, length) => {
                let until = &mut self.machine(self.resolve(role)).cut_off_until;
                *until = (*until).max(now + length);
            }
            Fault::Drain(role) => {
                if let Role::Battle(number) = self.resolve(role) {
                    self.with_battle_server(number, BattleServer::begin_drain);
                }
            }
            Fault::FillDisk(role, length) => {
                if let Role::Battle(number) = self.resolve(role) {
                    self.disks[number].spool.most_bytes = 0;
                    self.schedule(now + length, Happening::FreeDisk(number));
                }
            }
            Fault::StepClock(ms) => {
                self.wall_origin_ms = self.wall_origin_ms.saturating_add_signed(ms)
            }
            Fault::LoseAnswers(length) => self.losing_answers_until = now + length,
            Fault::LoseAcknowledgements(_) if now < self.store_failing_until => {}
            Fault::LoseAcknowledgements(count) => {
                self.setup.store.inject(StoreFault::LostAcknowledgement, count)
            }
            Fault::StoreDown(length) => self.fail_store(StoreFault::Down, length),
            Fault::StoreFull(length) => self.fail_store(StoreFault::Full, length),
            Fault::Promote { lag, downtime } => {
                self.centers.iter().flatten().take(1).for_each(|center| self.backend.poll(center));
                let is_kept = |&&(at, _): &&(Time, usize)| at + lag <= now;
                let last_kept = self.writes.iter().rfind(is_kept).or(self.writes.first());
                let (since, kept) = last_kept.copied().unwrap_or_default();
                // The answer to what was written last may still be on its way.
                self.lost_times.push(since.0..=now.0 + downtime);
                self.setup.store.take_back(self.setup.store.writes() - kept);
                let left = self.setup.store.writes();
                self.writes.iter_mut().for_each(|(_, writes)| *writes = left.min(*writes));
                self.fail_store(StoreFault::Down, downtime);
            }
        }
    }

    fn fail_store(&mut self, fault: StoreFault, length: Duration) {
        self.setup.store.inject(fault, u64::MAX);
        self.store_failing_until = self.store_failing_until.max(self.now + length);
        self.schedule(self.store_failing_until, Happening::MendStore);
    }

    pub(crate) fn kill(&mut self, role: Role) {
        let (now, machine) = (self.now, self.machine(role));
        (machine.frozen, machine.died_at) = (None, Some(now));
        match role {
            Role::Center(number) => self.centers[number] = None,
            Role::Check(number) => self.check_servers[number] = None,
            Role::Battle(number) => {
                self.battle_servers[number]
                    .take()
                    .into_iter()
                    .for_each(|it| self.dropped += it.dropped);
            }
            Role::HostOf(_) => {}
        }
    }

    pub(crate) fn start(&mut self, role: Role) {
        let (now, starts, random) = (self.now, self.machine(role).starts + 1, self.dice.bytes());
        match role {
            Role::Center(number) if self.centers[number].is_none() => {
                let state = std::sync::Mutex::new(random);
                let draw = move || {
                    let mut state = state.lock().expect("no draw panics");
                    *state = sha256(&*state);
                    sha256(&state[1..])
                };
                self.centers[number] = Center::new(self.setup.clone(), draw, self.clock()).ok();
                if self.centers[number].is_none() {
                    self.schedule(now + RESTART_DELAY, Happening::Fault(Fault::Start(role)));
                }
            }
            Role::Check(number) if self.check_servers[number].is_none() => {
                self.check_servers[number] = Some(CheckServer::new(now, (number, starts)));
            }
            Role::Battle(number) if self.battle_servers[number].is_none() => {
                if std::mem::take(&mut self.machine(role).is_disk_lost) {
                    self.disks[number] = Disk::default();
                }
                let server =
                    BattleServer::new(now, (number, starts), &mut self.disks[number], random);
                self.battle_servers[number] = Some(server);
            }
            _ => return,
        }
        let machine = self.machine(role);
        (machine.starts, machine.frozen) = (starts, None);
    }
}
