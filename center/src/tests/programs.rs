//! Games that only some check servers can run.

use tickwarden_api::{GameHost, GameView, MemberView};

use super::*;
use crate::fleet::{self, Life, Member};
use crate::games::Published;

on_every_store!(
    a_match_is_refused_while_no_check_server_has_its_program,
    a_programs_jobs_wait_for_a_server_that_has_it_and_hold_up_no_other_game,
    a_programs_failure_is_tried_again_and_neither_closes_a_room_nor_replaces_a_result,
);

const PROGRAM: [u8; 32] = [9; 32];

impl Desk {
    fn with_program(kind: Kind) -> Self {
        let desk = Self::new(kind);
        let game = GameView {
            name: "lua".into(),
            version: "1".into(),
            host: GameHost::Program,
            sha256: hex::encode(PROGRAM),
            bytes: 0,
            published_unix_ms: Some(0),
        };
        desk.write(|tx| tx.put(&Published(game.clone())));
        desk
    }

    fn announce(&self, programs: &[[u8; 32]]) {
        let programs = programs.iter().map(hex::encode).collect();
        let view = MemberView {
            id: "c".into(),
            version: "".into(),
            host: None,
            workers: Some(1),
            programs,
        };
        fleet::announce(self.store(), &Member { view, heard_at: self.now, life: Life::default() })
            .unwrap();
    }

    fn take_with(&self, program: [u8; 32]) -> Option<wire::Job> {
        let poll = wire::JobPoll {
            takes_live: true,
            programs: vec![program.into()],
            ..Default::default()
        };
        self.jobs(poll).job
    }

    /// Why a match of the program is refused when nobody has tried its setup in time, if it is.
    fn unvetted(&mut self, id: &str, extra: &str, programs: &[[u8; 32]]) -> Option<String> {
        let created = self.create(id, &format!(r#"{extra} "game": "lua","#)).unwrap();
        self.wait(VETTING_TIMEOUT);
        self.heartbeat("a", "", 0, vec![]);
        self.announce(programs);
        self.outcome(created).map(|refused| refused.unwrap_err().to_string())
    }
}

fn a_match_is_refused_while_no_check_server_has_its_program(kind: Kind) {
    let mut desk = Desk::with_program(kind);
    assert!(
        desk.unvetted("m", "", &[[8; 32]])
            .unwrap()
            .starts_with("no check server has lua@1 installed")
    );
    assert_eq!(desk.unvetted("n", r#""verify": "never","#, &[]), None);
    desk.answer("a", "host:1");
    assert_eq!(desk.unvetted("o", "", &[PROGRAM]), None);
    assert_eq!(desk.offers("a").len(), 1);
}

fn a_programs_jobs_wait_for_a_server_that_has_it_and_hold_up_no_other_game(kind: Kind) {
    let mut desk = Desk::with_program(kind);
    desk.unvetted("m", "", &[PROGRAM]);
    desk.answer("a", "host:1");
    desk.report("a", 0, 0, true);
    desk.wait(MAX_BACKLOG_AGE);
    assert_eq!((desk.take_job(true), desk.take_with([8; 32])), (None, None));
    let status = desk.status();
    let problem = "results of lua@1 are waiting, and no check server has it installed";
    assert!(status.check_backlog.count == 1 && status.problems.contains(&problem.into()));

    desk.announce(&[PROGRAM]);
    assert!(matches!(desk.create("n", r#""game": "lua","#), Err(Error::Unavailable(_))));
    desk.place("o", "");
    desk.announce(&[]);
    let job = desk.take_with(PROGRAM).unwrap();
    let lease = job.lease.unwrap();
    assert!(job.is_program && lease.match_id == "m");
    desk.announce(&[PROGRAM]);
    desk.create("n", r#""game": "lua","#).unwrap();
    desk.announce(&[]);

    desk.finish(&lease, &desk::ending()).unwrap();
    let recheck = |desk: &Desk| desk.recheck();
    assert!(matches!(recheck(&desk), Err(Error::Unavailable(_))));
    desk.announce(&[PROGRAM]);
    recheck(&desk).unwrap();
}

fn a_programs_failure_is_tried_again_and_neither_closes_a_room_nor_replaces_a_result(kind: Kind) {
    let obstacle =
        wire::Obstacle { kind: wire::obstacle::Kind::GameFailed.into(), ..Default::default() };
    let failure = wire::Verdict { stop: Some(Stop::Obstacle(obstacle)), ..Default::default() };
    let fail = |desk: &mut Desk, times| {
        for _ in 0..times {
            desk.finish(&desk.take_with(PROGRAM).unwrap().lease.unwrap(), &failure).unwrap();
            assert_eq!(desk.take_with(PROGRAM), None);
            desk.wait(JOB_RETRY);
        }
    };
    let mut desk = Desk::with_program(kind);
    desk.unvetted("m", "", &[PROGRAM]);
    desk.answer("a", "host:1");
    desk.report("a", 0, 1, false);
    fail(&mut desk, MAX_JOB_ATTEMPTS);
    let rulings: Vec<wire::Ruling> = desk.mail("a").rulings;
    assert_eq!(rulings.iter().map(|ruling| ruling.over_at).collect::<Vec<_>>(), [None]);

    desk.report("a", 1, 1, true);
    fail(&mut desk, MAX_JOB_ATTEMPTS - 1);
    desk.finish(&desk.take_with(PROGRAM).unwrap().lease.unwrap(), &desk::ending()).unwrap();
    desk.announce(&[PROGRAM]);
    desk.recheck().unwrap();
    fail(&mut desk, MAX_JOB_ATTEMPTS);
    let record = desk.record();
    assert!(desk.job().is_none() && record.revisions().len() == 1);
    assert!(record.revisions()[0].proof.result_json.contains(r#""outcome":"win""#));
}
