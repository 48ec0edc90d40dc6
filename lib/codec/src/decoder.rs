use std::fmt;

use crate::cell::{Base, Cell};
use crate::model::{Model, Stretch};
use crate::numbers::Layout;
use crate::range::{Coder, Odds, Reader};

/// No encoder could have written these bytes. The decoder is of no further use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BadView;

impl fmt::Display for BadView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a view is malformed or too large")
    }
}

impl std::error::Error for BadView {}

/// Gives back the views of one [`Encoder`](crate::Encoder).
#[derive(Clone, Debug)]
pub struct Decoder {
    most_bytes: usize,
    layout: Layout,
    model: Box<Model>,
    cells: Vec<Cell>,
    spare: Vec<Cell>,
}

impl Decoder {
    /// One that has had no view, and refuses any over `most_bytes`.
    pub fn new(most_bytes: usize) -> Self {
        let (layout, cells, spare) = Default::default();
        Self { most_bytes, layout, model: Model::NEW.into(), cells, spare }
    }

    /// The next view.
    ///
    /// # Errors
    /// See [`BadView`].
    pub fn decode(&mut self, coded: &[u8]) -> Result<Vec<u8>, BadView> {
        let reader = &mut Reader::new(coded);
        if reader.bit(&mut { Odds::EVEN }, false) {
            *self.model = Model::NEW;
            self.cells.iter_mut().for_each(|cell| *cell = Cell::at_rest(cell.value));
            if reader.bit(&mut { Odds::EVEN }, false) {
                (self.layout, self.cells) = (self.layout.other(), Vec::new());
            }
        }
        self.line_up(reader)?;

        let model = &mut self.model;
        let mut resting = model.rests[0].count(reader, 0);
        let (mut was_short, mut has_changed) = (resting == 0, false);
        for cell in &mut self.cells {
            has_changed = match cell.history {
                0 => resting == 0,
                history => {
                    let odds = &mut model.changes[usize::from(has_changed)][usize::from(history)];
                    reader.bit(odds, false)
                }
            };
            if has_changed {
                model.change(reader, cell, (Base::Value, 0));
            }
            match (cell.history, has_changed) {
                (0, false) => resting -= 1,
                (0, true) => {
                    resting = model.rests[usize::from(was_short)].count(reader, 0);
                    was_short = resting == 0;
                }
                _ => {}
            }
            cell.history = cell.history << 1 | u8::from(has_changed);
        }
        let view = self.layout.write(self.cells.iter().map(|cell| cell.value));
        (view.len() <= self.most_bytes).then_some(view).ok_or(BadView)
    }

    fn line_up(&mut self, reader: &mut Reader<'_>) -> Result<(), BadView> {
        let (last, cells, mut at) = (&self.cells, &mut self.spare, 0);
        cells.clear();
        while reader.bit(&mut self.model.has_stretch, false) {
            let Stretch { fresh, skip, kept } =
                self.model.stretch(reader, Stretch::default(), last.len() - at);
            let start = at.checked_add_signed(skip).ok_or(BadView)?;
            let copied = last.get(start..).and_then(|rest| rest.get(..kept)).ok_or(BadView)?;
            // An empty stretch could be repeated for ever. In words, an empty view is one number.
            if !(1..=self.most_bytes + 1 - cells.len()).contains(&fresh.saturating_add(kept)) {
                return Err(BadView);
            }
            cells.resize(cells.len() + fresh, Cell::default());
            cells.extend_from_slice(copied);
            at = start + kept;
        }
        std::mem::swap(&mut self.cells, &mut self.spare);
        Ok(())
    }
}
