//! Takes the seat that a ticket opens, and plays it with a bot.

use std::process::ExitCode;
use std::time::Duration;
use std::{env, thread};

use sim::{Command, World};
use tickwarden_client::{Client, Error, Options, Status};
use tickwarden_sim_core::Native;

/// The version that this client is published as. `serve --dev` takes any.
const GAME: &str = concat!(env!("CARGO_PKG_NAME"), "@1");

fn main() -> ExitCode {
    let played = match env::args().nth(1) {
        Some(ticket) => play(&ticket).map_err(|error| error.to_string()),
        None => Err("give a ticket, which `tickwarden match create` prints".into()),
    };
    played
        .inspect_err(|why| eprintln!("error: {why}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn play(ticket: &str) -> Result<(), Error> {
    let mut client = Client::connect(ticket, GAME, Native::<World>::new(), Options::default())?;
    client.ready();
    let (mut chased, mut shown) = (None, Vec::new());
    // Each poll runs the frames that have come. A real game polls once per display frame.
    while client.poll()? != Status::Finished {
        if let Some(world) = client.simulation().game() {
            if world.scores != shown {
                shown.clone_from(&world.scores);
                println!("seat {}, frame {}: {shown:?}", client.seat(), client.frame());
            }
            // A client never changes the world. It sends a command, which comes back in a frame.
            let coin = world.coin;
            if chased != Some(coin) && client.send(&Command::RunTo(coin).encode()).is_ok() {
                chased = Some(coin);
            }
        }
        thread::sleep(Duration::from_millis(8));
    }
    Ok(())
}
