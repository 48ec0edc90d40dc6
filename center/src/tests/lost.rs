//! Servers that fall silent.

use tickwarden_api::{MemberView, Role};

use super::*;
use crate::Metrics;
use crate::fleet::{self, Life, Member};

on_every_store!(
    a_killed_server_is_shown_as_lost_until_its_host_has_another,
    a_server_that_stopped_on_purpose_is_not_lost,
);

const ROLES: [Role; 3] = [Role::Center, Role::BattleServer, Role::CheckServer];

#[derive(Clone, Copy)]
struct Fake {
    role: Role,
    id: &'static str,
    host: &'static str,
    started_at: UnixMs,
}

impl Desk {
    fn launch(&self, role: Role, id: &'static str, host: &'static str) -> Fake {
        let fake = Fake { role, id, host, started_at: self.now };
        self.hear_from(fake, false);
        fake
    }

    fn hear_from(&self, Fake { role, id, host, started_at }: Fake, has_stopped: bool) {
        let (id, host) = (format!("{id}-{role:?}"), host.to_owned());
        let uptime_ms = self.now.0 - started_at.0;
        if role == Role::BattleServer {
            let batch = wire::Batch {
                server_id: id,
                host,
                capacity: 1,
                uptime_ms,
                has_stopped,
                ..Default::default()
            };
            return drop(batches::take(&self.core, self.now, batch).unwrap());
        }
        let workers = (role == Role::CheckServer).then_some(1);
        let view =
            MemberView { id, version: "".into(), host: Some(host), workers, programs: vec![] };
        let life = Life::new(self.now, uptime_ms, has_stopped);
        fleet::announce(self.store(), &Member { view, heard_at: self.now, life }).unwrap();
    }

    /// The hosts that are shown as lost after `time`, in which only `alive` have been heard.
    fn lost_after(&mut self, time: Duration, alive: &[Fake]) -> Vec<String> {
        self.wait(time);
        alive.iter().for_each(|&fake| self.hear_from(fake, false));
        self.status().lost_servers.into_iter().map(|lost| lost.host).collect()
    }
}

fn a_killed_server_is_shown_as_lost_until_its_host_has_another(kind: Kind) {
    for role in ROLES {
        let mut desk = Desk::new(kind);
        desk.timings().lost_after = 2 * SERVER_LAPSED;
        ["killed", "killed-too"].into_iter().for_each(|id| _ = desk.launch(role, id, "one"));
        desk.wait(BATCH_INTERVAL);
        let mut alive = vec![desk.launch(role, "neighbour", "one")];
        assert_eq!(desk.lost_after(SERVER_LAPSED, &alive), ["one", "one"]);
        let problem = format!("the {} on one is lost", role.name());
        assert!(desk.status().problems.iter().any(|it| it.starts_with(&problem)));

        alive.push(desk.launch(role, "elsewhere", "two"));
        let other_role = ROLES.into_iter().find(|&other| other != role).unwrap();
        alive.push(desk.launch(other_role, "other-role", "one"));
        assert_eq!(desk.lost_after(2 * HTTP_TIMEOUT, &alive), ["one", "one"]);
        alive.push(desk.launch(role, "restarted", "one"));
        assert_eq!(desk.lost_after(BATCH_INTERVAL, &alive), ["one"]);
        let last = desk.launch(role, "restarted-too", "one");
        desk.hear_from(last, true);
        assert_eq!(desk.lost_after(2 * HTTP_TIMEOUT, &alive), [""; 0]);
    }
}

fn a_server_that_stopped_on_purpose_is_not_lost(kind: Kind) {
    let mut desk = Desk::new(kind);
    let fakes = ROLES.map(|role| desk.launch(role, "stopped", "one"));
    fakes.into_iter().for_each(|fake| desk.hear_from(fake, true));
    assert_eq!((desk.status().centers, desk.status().check_servers), (vec![], vec![]));
    assert_eq!(desk.lost_after(SERVER_LAPSED, &[]), [""; 0]);
    assert_eq!(desk.lost_after(2 * HTTP_TIMEOUT, &[]), [""; 0]);
}

#[test]
fn a_loss_is_in_the_metrics_and_is_forgotten_after_an_hour() {
    let mut desk = Desk::new(Kind::Memory);
    let keys = desk.rows();
    desk.launch(Role::BattleServer, "killed", "a \"host\"");
    let (metrics, meters) = (Metrics::default(), crate::metrics::Meters::default());
    metrics.add("center", |registry| meters.register(registry));
    assert_eq!(desk.lost_after(LOST_SHOWN_FOR - sweep::INTERVAL, &[]).len(), 1);
    meters.show(&desk.status());
    let line = r#"center_lost_servers_by_host{role="battle_server",host="a _host_"} 1"#;
    assert!(metrics.text().contains(line), "{}", metrics.text());

    assert_eq!(desk.lost_after(sweep::INTERVAL, &[]), [""; 0]);
    meters.show(&desk.status());
    assert!(!metrics.text().contains("battle_server\""));
    assert_eq!(desk.rows(), keys);
}
