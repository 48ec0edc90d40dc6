//! Plays one seat of Pucks with a bot that holds a stick: `pucks TICKET`.

use std::process::ExitCode;
use std::time::Duration;
use std::{env, thread};

use pucks_sim::{Pucks, Stick};
use tickwarden_client::{Client, Error, Options, Status};
use tickwarden_sim_core::{Native, Rng};

fn main() -> ExitCode {
    let played = match env::args().nth(1) {
        Some(ticket) => play(&ticket).map_err(|error| error.to_string()),
        None => Err("give a ticket, which `tickwarden match create` prints".into()),
    };
    played
        .inspect_err(|why| eprintln!("error: {why}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// A real game's picture would be the bodies' positions. An engine's world is too large to clone.
fn picture(game: &Native<Pucks>) -> Vec<Stick> {
    game.game().map(Pucks::advice).unwrap_or_default()
}

fn play(ticket: &str) -> Result<(), Error> {
    let mut client =
        Client::connect(ticket, "pucks@1", Native::<Pucks>::new(), Options::default())?
            .with_view(picture)
            .with_prediction(Native::new());
    client.ready();
    let mut hand = Rng::new(client.seat().0.into());
    while client.poll()? != Status::Finished {
        // It steers by the prediction, which is the frame that its input will land in.
        let advice = client.predicted_view().map(|view| view.current[client.seat().index()]);
        // No thumb is steady, so the stick changes on every frame.
        let stick =
            advice.unwrap_or_default().map(|tilt| tilt.saturating_add(hand.range(-9..=9) as i8));
        let _ = client.set_input(&stick.map(i8::cast_unsigned));
        thread::sleep(client.frame_period().unwrap_or(Duration::from_millis(16)) / 2);
    }
    if let Some(ending) = client.ending() {
        let (id, frame, hash) = (client.match_id(), ending.frame, ending.hash);
        println!("match {id} ended on frame {frame} with hash {hash}");
    }
    println!("repairs: {}", client.repairs());
    Ok(())
}
