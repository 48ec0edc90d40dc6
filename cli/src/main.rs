//! The `tickwarden` binary: flags and printing. The work is done in the other crates.

mod commands;
mod files;
mod flags;
mod output;
mod report_text;
mod result_text;
mod signals;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use commands::{bot, demo, game, keys, matches, replay, servers};
use output::{Exit, Output};

/// A battle service for deterministic lockstep games
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 done, 1 a check failed, 2 bad usage or input, 3 cannot judge."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play one bot match on real servers, and prove who won
    Demo(demo::Args),
    /// Run the center, a battle server and a check server in one process
    Serve(servers::ServeArgs),
    /// Run the center alone: the HTTP API, placement, results and the store
    Center(servers::CenterFlags),
    /// Run a battle server, which takes rooms from a center
    BattleServer(servers::BattleArgs),
    /// Run a check server, which runs a center's matches again
    CheckServer(servers::CheckArgs),
    /// Play Skirmish with a ticket until the match ends
    Bot(bot::Args),
    /// Work with a center's matches
    #[command(subcommand)]
    Match(matches::Command),
    /// Work with replay files
    #[command(subcommand)]
    Replay(replay::Command),
    /// Check or publish a game
    #[command(subcommand)]
    Game(game::Command),
    /// Work with the keys with which a center signs results
    #[command(subcommand)]
    Key(keys::Command),
}

fn main() -> ExitCode {
    let Cli { command } = Cli::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() {
            let text = error.to_string();
            Output::from_raw_arguments()
                .fail_in_json(text.trim_start_matches("error: ").trim_end());
        }
        error.exit()
    });
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).init();
    let (output, result) = match command {
        Command::Demo(args) => (args.output, demo::run(args)),
        Command::Serve(args) => (Output::default(), servers::serve(args)),
        Command::Center(flags) => (Output::default(), servers::center(&flags)),
        Command::BattleServer(args) => (Output::default(), servers::battle_server(args)),
        Command::CheckServer(args) => (Output::default(), servers::check_server(args)),
        Command::Bot(args) => (args.output, bot::run(args)),
        Command::Match(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::Game(command) => command.run(),
        Command::Key(command) => command.run(),
    };
    let exit = result.unwrap_or_else(|error| {
        output.fail(&format!("{error:#}"));
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}

#[test]
fn every_command_is_well_formed() {
    <Cli as clap::CommandFactory>::command().debug_assert();
}
