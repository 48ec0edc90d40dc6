use crate::map::{Cell, CellSet};

const UNREACHED: u16 = u16::MAX;
/// Each step with its cost. 3 to 2 is near enough to √2.
const STEPS: [((i32, i32), u16); 8] = [
    ((1, 0), 2),
    ((0, 1), 2),
    ((-1, 0), 2),
    ((0, -1), 2),
    ((1, 1), 3),
    ((-1, 1), 3),
    ((-1, -1), 3),
    ((1, -1), 3),
];
/// One more than the dearest step.
const BUCKETS: usize = 4;

/// The cost of walking to one goal from everywhere, by Dijkstra's algorithm with a bucket queue.
///
/// The search spreads from the goal only as far as it has been asked about. No answer depends on
/// how far that is, so a field that is half done and a new one always agree.
#[derive(Clone, Debug)]
pub(crate) struct FlowField {
    goal: Cell,
    costs: Vec<u16>,
    /// Costs below this are final.
    horizon: u16,
    /// The cells still to spread from, by their cost modulo `BUCKETS`.
    buckets: [Vec<Cell>; BUCKETS],
}

impl FlowField {
    pub(crate) fn new(ground: &CellSet, goal: Cell) -> Self {
        let costs = vec![UNREACHED; ground.size().pow(2) as usize];
        let mut field = Self { goal, costs, horizon: 0, buckets: Default::default() };
        field.offer(ground, goal, 0);
        field
    }

    pub(crate) fn goal(&self) -> Cell {
        self.goal
    }

    /// The cost from `cell` to the goal.
    pub(crate) fn cost(&mut self, ground: &CellSet, open: &CellSet, cell: Cell) -> u16 {
        while self.known(ground, cell) >= self.horizon && self.buckets.iter().any(|b| !b.is_empty())
        {
            self.spread(ground, open);
        }
        self.known(ground, cell)
    }

    /// The next cell on a shortest way to the goal. Of several, the one nearest as the crow flies.
    pub(crate) fn next(&mut self, ground: &CellSet, open: &CellSet, cell: Cell) -> Option<Cell> {
        let cost = Some(self.cost(ground, open, cell)).filter(|&cost| cost != UNREACHED)?;
        let downhill = STEPS.iter().filter_map(|&(step, price)| {
            let next = cell + step;
            let is_downhill = Some(self.known(ground, next)) == cost.checked_sub(price);
            (is_downhill && leads(ground, open, next, cell)).then_some(next)
        });
        downhill.min_by_key(|next| next.distance_squared(self.goal))
    }

    fn known(&self, ground: &CellSet, cell: Cell) -> u16 {
        ground.number(cell).map_or(UNREACHED, |number| self.costs[number])
    }

    fn offer(&mut self, ground: &CellSet, cell: Cell, cost: u16) {
        if let Some(number) = ground.number(cell).filter(|&number| cost < self.costs[number]) {
            self.costs[number] = cost;
            self.buckets[usize::from(cost) % BUCKETS].push(cell);
        }
    }

    fn spread(&mut self, ground: &CellSet, open: &CellSet) {
        let cost = self.horizon;
        while let Some(cell) = self.buckets[usize::from(cost) % BUCKETS].pop() {
            if self.known(ground, cell) == cost {
                for (step, price) in STEPS {
                    if leads(ground, open, cell, cell + step) {
                        self.offer(ground, cell + step, cost.saturating_add(price));
                    }
                }
            }
        }
        self.horizon = cost.wrapping_add(1);
    }
}

/// Whether the search may spread from one cell to its neighbour. It cuts no corner, and it can
/// leave a building but not enter one, so that a building can be a goal.
fn leads(ground: &CellSet, open: &CellSet, from: Cell, to: Cell) -> bool {
    if from.x != to.x && from.y != to.y {
        let corners = [from, to, Cell::new(from.x, to.y), Cell::new(to.x, from.y)];
        corners.into_iter().all(|cell| open.contains(cell))
    } else {
        open.contains(to) || (ground.contains(to) && !open.contains(from))
    }
}
