//! Plays one seat of Tricks with a bot, and prints the hands as it is shown them: `tricks TICKET`.
//!
//! Nothing here knows the netcode. In lockstep the same code prints every hand.

use std::process::ExitCode;
use std::time::Duration;
use std::{env, thread};

use tickwarden_client::{Client, Error, Options, Status};
use tickwarden_sim_core::Native;
use tricks_sim::{Card, Player, Table};

fn main() -> ExitCode {
    let Some(ticket) = env::args().nth(1) else {
        eprintln!("usage: tricks TICKET");
        return ExitCode::from(2);
    };
    play(&ticket)
        .inspect_err(|why| eprintln!("error: {why}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn play(ticket: &str) -> Result<(), Error> {
    let mut client =
        Client::connect(ticket, "tricks@1", Native::<Table>::new(), Options::default())?;
    client.ready();
    let mut played = None;
    while client.poll()? != Status::Finished {
        if let Some(table) = client.simulation().game().filter(|it| it.turn == client.seat())
            && let Some(card) = table.advise().filter(|&card| played != Some(card))
        {
            println!("{}", table.players.iter().map(hand).collect::<Vec<_>>().join(" | "));
            played = client.send(&[card.0]).ok().map(|_| card);
        }
        thread::sleep(Duration::from_millis(8));
    }
    if let Some(ending) = client.ending() {
        println!("the teams' places: {:?}", ending.outcome.places);
    }
    Ok(())
}

fn hand(player: &Player) -> String {
    let name = |&card: &Card| match card {
        Card::BACK => "??".into(),
        Card(number) => {
            let rank = char::from(b"23456789TJQKA"[usize::from(number % 13)]);
            format!("{rank}{}", ['♣', '♦', '♥', '♠'][usize::from(number / 13 % 4)])
        }
    };
    player.hand.iter().map(name).collect::<Vec<String>>().join(" ")
}
