use crate::alignment;
use crate::cell::{Base, Cell};
use crate::model::{Model, Stretch};
use crate::numbers::Layout;
use crate::range::{Coder, Odds, Writer};

/// Both layouts are tried on this view, and again whenever the number of views has doubled.
const FIRST_TRIAL: u32 = 4;
/// The other layout must save a fifth, and at least this much, since a change sends the whole view.
const LEAST_SAVING_BYTES: usize = 8;
/// Each edit of the cells in place moves all that follow, so for more than this they are copied once.
const MOST_EDITS: usize = 32;

/// Codes one seat's views, each against the last. What it gives depends on those views alone.
#[derive(Clone, Debug)]
pub struct Encoder {
    layout: Layout,
    model: Box<Model>,
    cells: Vec<Cell>,
    /// Their values, side by side for speed.
    values: Vec<u32>,
    views: u32,
    /// Whether the decoder has yet to be told of a [`Encoder::forget`].
    has_forgotten: bool,
    /// These two are only kept for their memory.
    spare_values: Vec<u32>,
    spare_places: Vec<u32>,
}

impl Default for Encoder {
    fn default() -> Self {
        Self::with(Layout::default())
    }
}

impl Encoder {
    fn with(layout: Layout) -> Self {
        let (cells, values, views, spare_values, spare_places) = Default::default();
        let model = Model::NEW.into();
        Self {
            layout,
            model,
            cells,
            values,
            views,
            has_forgotten: false,
            spare_values,
            spare_places,
        }
    }

    /// What a [`Decoder`](crate::Decoder) that has had all the earlier views turns into this one.
    pub fn encode(&mut self, view: &[u8]) -> Vec<u8> {
        let views = self.views.wrapping_add(1);
        let switches = views >= FIRST_TRIAL && views.is_power_of_two() && self.would_gain(view);
        if switches {
            *self = Self::with(self.layout.other());
        }
        self.views = views;
        self.write(switches, view)
    }

    /// Whether both have had the same last view, and read it alike.
    pub fn is_level_with(&self, other: &Self) -> bool {
        (self.layout, &self.values) == (other.layout, &other.values)
    }

    /// Drops all that it has learned, and keeps only the last view. From then on it can also serve the decoder
    /// of any encoder that it was [level with](Self::is_level_with).
    pub fn forget(&mut self) {
        self.cells = self.values.iter().map(|&value| Cell::at_rest(value)).collect();
        (*self.model, self.has_forgotten) = (Model::NEW, true);
    }

    /// Whether the other layout codes the step to this view much better.
    fn would_gain(&self, view: &[u8]) -> bool {
        let last = self.layout.write(self.values.iter().copied());
        let [own, other] = [self.layout, self.layout.other()].map(|layout| {
            let mut trial = Self::with(layout);
            layout.read(&last, &mut trial.values);
            trial.forget();
            trial.write(false, view).len()
        });
        other + LEAST_SAVING_BYTES.max(own / 5) < own
    }

    fn write(&mut self, switches: bool, view: &[u8]) -> Vec<u8> {
        let mut writer = Writer::new();
        if writer.bit(&mut { Odds::EVEN }, std::mem::take(&mut self.has_forgotten) || switches) {
            writer.bit(&mut { Odds::EVEN }, switches);
        }
        self.layout.read(view, &mut self.spare_values);
        std::mem::swap(&mut self.values, &mut self.spare_values);
        self.line_up(&mut writer);
        self.write_changes(&mut writer);
        writer.finish()
    }

    fn write_changes(&mut self, writer: &mut Writer) {
        let Self { model, cells, values, spare_places: places, .. } = self;
        // The places of all cells but those that are at rest and stay so.
        places.resize(cells.len(), 0);
        let mut count = 0;
        for ((place, cell), &value) in (0..).zip(&*cells).zip(&*values) {
            places[count] = place;
            count += usize::from((cell.history != 0) | (cell.value != value));
        }
        let places = &places[..count];

        // How many cells stay at rest before the next that wakes, which is sought from this one of `places` on.
        let mut counted = 0;
        let mut resting_from = |cells: &[Cell], start: usize| {
            let waking = (start..count).find(|&at| cells[places[at] as usize].history == 0);
            let before = waking.map_or(cells.len() - count, |at| places[at] as usize - at);
            before - std::mem::replace(&mut counted, before)
        };
        let mut was_short = model.rests[0].count(writer, resting_from(cells, 0)) == 0;
        let mut after_change = u32::MAX;
        for (at, &place) in places.iter().enumerate() {
            let (cell, value) = (&mut cells[place as usize], values[place as usize]);
            let (history, has_changed) = (cell.history, cell.value != value);
            if history != 0 {
                let odds = &mut model.changes[usize::from(place == after_change)];
                writer.bit(&mut odds[usize::from(history)], has_changed);
            }
            if has_changed {
                model.change(writer, cell, (best_base(cell, value), value));
                after_change = place + 1;
            }
            cell.history = history << 1 | u8::from(has_changed);
            if history == 0 {
                let resting = resting_from(cells, at + 1);
                was_short = model.rests[usize::from(was_short)].count(writer, resting) == 0;
            }
        }
    }

    fn line_up(&mut self, writer: &mut Writer) {
        let stretches = alignment::stretches(&self.cells, &self.spare_values, &self.values);
        // A server has many encoders, so a second list of cells would never be in the processor's cache.
        let is_in_place = stretches.len() <= MOST_EDITS && stretches.iter().all(|it| it.skip >= 0);
        let (mut left, mut last) = (self.cells.len(), Vec::new());
        if !is_in_place {
            last = std::mem::replace(&mut self.cells, Vec::with_capacity(self.values.len()));
        }
        let mut made = 0;
        for stretch @ Stretch { fresh, skip, kept } in stretches {
            writer.bit(&mut self.model.has_stretch, true);
            self.model.stretch(writer, stretch, left);
            left = left.wrapping_sub_signed(skip) - kept;
            let gone = if is_in_place { skip.unsigned_abs() } else { 0 };
            self.cells.splice(made..made + gone, std::iter::repeat_n(Cell::default(), fresh));
            if !is_in_place {
                self.cells.extend_from_slice(&last[last.len() - left - kept..][..kept]);
            }
            made += fresh + kept;
        }
        self.cells.truncate(made);
        writer.bit(&mut self.model.has_stretch, false);
    }
}

/// A cell on the move keeps to its trend unless another base is clearly better, so that the choice costs little.
fn best_base(cell: &Cell, value: u32) -> Base {
    let error = |base| u64::from(cell.error(base, value));
    let (from_value, from_zero) = (error(Base::Value), error(Base::Zero));
    let favour = if cell.history & 3 == 3 { 3 } else { 1 };
    if cell.trend != 0 && error(Base::Trend) < from_value.min(from_zero) * favour {
        Base::Trend
    } else if 2 * from_zero < from_value {
        Base::Zero
    } else {
        Base::Value
    }
}
