use anyhow::Result;
use tickwarden_sim_core::{FrameBuf, FrameNo, Game, Rng, Setup};
use tickwarden_skirmish::{Command, Skirmish, bot};

/// Long enough for the bots to have built, hunted and fought.
const FRAMES: u32 = 2000;

/// Real Skirmish commands for a match with this setup: what the bot would send as it watches bots
/// play every seat.
///
/// # Errors
/// Skirmish refuses the setup.
pub fn sample_commands(setup: &Setup) -> Result<Vec<Vec<u8>>> {
    let mut setup = setup.clone();
    setup.seats.iter_mut().for_each(|seat| seat.bot = true);
    let (mut game, mut rng) = (Skirmish::start(&setup)?, Rng::new(setup.seed));
    let mut commands: Vec<Command> = Vec::new();
    for frame in (1..=FRAMES).map(|number| FrameBuf::new(FrameNo(number))) {
        commands.extend(game.seats().filter_map(|seat| bot::decide(&game, seat, &mut rng)));
        if game.step(frame.as_frame()).is_some() {
            break;
        }
    }
    Ok(commands.iter().map(Command::encode).collect())
}
