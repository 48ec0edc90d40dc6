//! Skirmish from above, as a PNG.

use anyhow::Result;
use serde_json::json;
use tickwarden_sim_core::{Fx, Game, SeatSetup, Setup, Vec2};
use tickwarden_skirmish::map::{Cell, Map, Style};
use tickwarden_skirmish::{Kind, Skirmish, TEAMS};

const PIXELS_PER_METRE: i32 = 6;

/// The palette, in the order of [`PALETTE`]. The two teams and the beasts come first, by number.
#[derive(Clone, Copy)]
enum Ink {
    Ground = 3,
    Lane,
    Cliff,
    Rock,
    Outline,
}

const PALETTE: [[u8; 3]; 8] = [
    [0x1f, 0x6f, 0xd0],
    [0xd8, 0x43, 0x2e],
    [0x3f, 0x9b, 0x4b],
    [0xe9, 0xe1, 0xc9],
    [0xc4, 0xab, 0x77],
    [0x59, 0x61, 0x6b],
    [0x38, 0x3e, 0x47],
    [0x1b, 0x1e, 0x24],
];

/// The map of a match with this seed, with its bases, towers, lanes and camps.
///
/// # Errors
/// No map has this size.
pub fn of_map(style: Style, size: i32, seed: u64) -> Result<Vec<u8>> {
    let mut setup = Setup::new(seed, 15, TEAMS.map(SeatSetup::human).into());
    setup.config = json!({ "map": { "style": style, "size": size } }).to_string().into();
    draw(&Skirmish::start(&setup)?)
}

fn draw(game: &Skirmish) -> Result<Vec<u8>> {
    let side = game.map.size() * PIXELS_PER_METRE;
    let mut canvas = Canvas { side, pixels: vec![0; (side * side) as usize] };
    let half_cell = Fx::ratio(1, 2);
    for cell in game.map.cells() {
        canvas.square(cell.centre(), half_cell, terrain(&game.map, cell) as u8);
    }
    for lane in 0..3 {
        let waypoints = (0..).map_while(|number| game.map.waypoint(TEAMS[0], lane, number));
        waypoints.for_each(|cell| canvas.disc(cell.centre(), half_cell, Ink::Lane as u8));
    }
    let outline = Fx::ratio(1, 4);
    for camp in &game.camps {
        canvas.disc(camp.site.centre(), Fx::ONE + outline, Ink::Outline as u8);
        canvas.disc(camp.site.centre(), Fx::ONE, tickwarden_skirmish::WILD.0);
    }
    for (id, kind) in game.units.iter() {
        // A tower is drawn larger than its one cell, to be seen.
        let Some(footprint) = kind.footprint() else { continue };
        let reach = if kind == Kind::Tower { Fx::ONE } else { Fx::int(footprint) + half_cell };
        canvas.square(game.units.position[id], reach, Ink::Outline as u8);
        canvas.square(game.units.position[id], reach - outline, game.units.team[id].0);
    }
    canvas.encode()
}

fn terrain(map: &Map, cell: Cell) -> Ink {
    match map.is_ground(cell) {
        true => Ink::Ground,
        false if cell.beside().into_iter().any(|next| map.is_ground(next)) => Ink::Cliff,
        false => Ink::Rock,
    }
}

struct Canvas {
    side: i32,
    /// Numbers in the palette, row by row from the top.
    pixels: Vec<u8>,
}

impl Canvas {
    fn square(&mut self, centre: Vec2, reach: Fx, ink: u8) {
        self.paint(centre, reach, ink, |at| {
            (at.x - centre.x).abs().max((at.y - centre.y).abs()) <= reach
        });
    }

    fn disc(&mut self, centre: Vec2, radius: Fx, ink: u8) {
        self.paint(centre, radius, ink, |at| centre.is_within(radius, at));
    }

    /// Inks the pixels within `reach` of `centre` whose middles `covers` accepts.
    fn paint(&mut self, centre: Vec2, reach: Fx, ink: u8, covers: impl Fn(Vec2) -> bool) {
        let half = self.side / 2;
        let span = |at: Fx| {
            let [low, high] = [at - reach, at + reach].map(|end| (end * PIXELS_PER_METRE).floor());
            low.max(-half)..=high.min(half - 1)
        };
        let metres = |pixel: i32| Fx::ratio(2 * pixel + 1, 2 * PIXELS_PER_METRE);
        for y in span(centre.y) {
            for x in span(centre.x).filter(|&x| covers(Vec2::new(metres(x), metres(y)))) {
                self.pixels[((half - 1 - y) * self.side + half + x) as usize] = ink;
            }
        }
    }

    fn encode(&self) -> Result<Vec<u8>> {
        let (mut file, side) = (Vec::new(), self.side.cast_unsigned());
        let mut encoder = png::Encoder::new(&mut file, side, side);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(PALETTE.as_flattened());
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels)?;
        writer.finish()?;
        Ok(file)
    }
}
