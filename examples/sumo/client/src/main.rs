//! Plays one seat of Sumo with a bot: `sumo TICKET [--cheat FRAME]`.

use std::process::ExitCode;
use std::time::Duration;
use std::{env, thread};

use sumo_sim::Ring;
use tickwarden_client::{Client, Error, Options, Status};
use tickwarden_sim_core::{Fault, Frame, FrameNo, Native, Outcome, Setup, Simulation, StateHash};

/// A seat has a budget of bytes, and a player's hands are no faster than this.
const FRAMES_PER_COMMAND: u32 = 3;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let played = match &arguments[..] {
        [ticket] => play(ticket, None),
        [ticket, flag, frame]
            if flag == "--cheat"
                && let Ok(frame) = frame.parse() =>
        {
            play(ticket, Some(FrameNo(frame)))
        }
        _ => {
            eprintln!("usage: sumo TICKET [--cheat FRAME]");
            return ExitCode::from(2);
        }
    };
    played
        .inspect_err(|why| eprintln!("error: {why}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn play(ticket: &str, cheat_at: Option<FrameNo>) -> Result<(), Error> {
    let tamperable = |cheat_at| Tamperable { game: Native::new(), cheat_at };
    let mut client = Client::connect(ticket, "sumo@1", tamperable(cheat_at), Options::default())?
        .with_view(|it| it.game.game().cloned())
        .with_prediction(tamperable(None));
    client.ready();
    let mut next_command = FrameNo(1);
    while client.poll()? != Status::Finished {
        // It aims by the prediction, which is where a command sent now will land.
        let view = client.predicted_view().filter(|view| view.frame >= next_command);
        let aimed =
            view.and_then(|it| Some((it.frame, it.current.as_ref()?.advise(client.seat())?)));
        if let Some((frame, command)) = aimed
            && client.send(&command.encode()).is_ok()
        {
            next_command = FrameNo(frame.0 + FRAMES_PER_COMMAND);
        }
        thread::sleep(Duration::from_millis(8));
    }
    if let Some(ending) = client.ending() {
        let (id, frame, hash) = (client.match_id(), ending.frame, ending.hash);
        println!("match {id} ended on frame {frame} with hash {hash}");
    }
    println!("repairs: {}", client.repairs());
    Ok(())
}

/// The game, but after the frame `cheat_at` it tires seat 0, once. The referee will name the field.
/// An honest client needs only `Native`.
struct Tamperable {
    game: Native<Ring>,
    cheat_at: Option<FrameNo>,
}

impl Simulation for Tamperable {
    fn start(&mut self, setup: &Setup) -> Result<(), Fault> {
        self.game.start(setup)
    }

    fn step(&mut self, frame: Frame<'_>) -> Result<Option<Outcome>, Fault> {
        let outcome = self.game.step(frame);
        let is_time = self.cheat_at.take_if(|at| *at == frame.number()).is_some();
        if let Some(ring) = self.game.game_mut().filter(|_| is_time) {
            ring.wrestlers[0].rest += 100;
        }
        outcome
    }

    fn hash(&mut self) -> Result<StateHash, Fault> {
        self.game.hash()
    }

    fn save(&mut self) -> Result<Vec<u8>, Fault> {
        self.game.save()
    }

    fn load(&mut self, snapshot: &[u8]) -> Result<(), Fault> {
        self.game.load(snapshot)
    }
}
