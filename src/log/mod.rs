//! The label log: the truth from which the map and the committee can always be rebuilt.
//!
//! An entry is a slot number, under which lie its key, its fingerprint, its mark, its forecast, and its
//! row as it was given. The labels to learn from come first, oldest first. The other entries follow them.

pub(crate) mod mark;

use crate::base::arena::{Arena, Layout};
use crate::base::label::Label;
use crate::base::slices::{at, cast, certain, first, put, run, run_mut, swap};
use crate::kernel::dispatch;
use crate::kernel::double::{difference, widen};
use crate::kernel::search::{contains, find};
use crate::rows::{Format, Row, Rows};
use mark::{Forecast, Mark};

/// The labelled rows, and those that await a label.
#[derive(Debug, Default)]
pub struct Log<'a> {
    /// Each entry's index in the pool, or its id if it came from elsewhere.
    keys: &'a mut [u32],
    /// Each entry's mark, packed, and its forecast.
    marks: &'a mut [[u8; 2]],
    /// A hash of each entry's row, to know that row again.
    prints: &'a mut [u32],
    /// The rows. A double holds a value of any format exactly.
    values: &'a mut [f64],
    /// Values in a row, or zero if the class's map keeps the only copy.
    width: usize,
}

/// How many entries are in use is the caller's to keep.
impl<'a> Log<'a> {
    pub(crate) fn plan(layout: &mut Layout, capacity: usize, width: usize) {
        layout.add_unwritten::<u32>(capacity);
        layout.add_unwritten::<[u8; 2]>(capacity);
        layout.add_unwritten::<u32>(capacity);
        layout.add_unwritten::<f64>(capacity.saturating_mul(width));
    }

    #[inline(never)]
    pub(crate) fn take(&mut self, arena: &mut Arena<'a>, width: usize) {
        self.keys = arena.take();
        self.marks = arena.take();
        self.prints = arena.take();
        self.values = arena.take();
        self.width = width;
    }

    /// The keys and marks of a log whose arrays start at number `start` of the layout.
    pub(crate) fn read(
        layout: &Layout,
        memory: &'a [u64],
        start: usize,
    ) -> impl Iterator<Item = (usize, Mark)> + Clone + use<'a> {
        let (keys, marks) = (layout.array::<u32>(memory, start), layout.array(memory, start + 1));
        keys.iter()
            .zip(marks)
            .map(|(&key, &[mark, _]): (_, &[u8; 2])| (key as usize, Mark::unpack(mark)))
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn key(&self, slot: usize) -> usize {
        at(self.keys, slot) as usize
    }

    pub(crate) fn print(&self, slot: usize) -> u32 {
        at(self.prints, slot)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn mark(&self, slot: usize) -> Mark {
        Mark::unpack(at(self.marks, slot)[0])
    }

    pub(crate) fn forecast(&self, slot: usize) -> Forecast {
        Forecast(at(self.marks, slot)[1])
    }

    /// Whether the model was sure of another label than a labelled entry got.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn is_surprise(&self, slot: usize) -> bool {
        self.forecast(slot).label().is_some_and(|label| label != self.mark(slot).label)
    }

    /// An entry's row.
    pub fn row(&self, slot: usize) -> Row<'_> {
        Row::Logged(run(self.values, slot, self.width), slot)
    }

    /// The rows of the first so many entries, as a table.
    pub(crate) fn rows(&self, entries: usize) -> Rows<'_> {
        let values = first(self.values, entries * self.width);
        Rows::packed(cast(values), Format::F64, entries, self.width)
    }

    /// Whether floats would hold the first so many rows exactly.
    pub(crate) fn fits_floats(&self, entries: usize) -> bool {
        let fits = |&value: &f64| widen(difference(value, 0.0)).to_bits() == value.to_bits();
        dispatch!(_ => first(self.values, entries * self.width).iter().fold(true, |all, value| all & fits(value)))
    }

    pub(crate) fn values_mut(&mut self, slot: usize) -> &mut [f64] {
        run_mut(self.values, slot, self.width)
    }

    /// Copies a row to an entry.
    pub fn keep_row(&mut self, slot: usize, rows: &Rows<'_>, row: usize) {
        rows.read_exactly(row, self.values_mut(slot));
    }

    pub(crate) fn write(
        &mut self,
        slot: usize,
        key: usize,
        print: u32,
        mark: Mark,
        forecast: Forecast,
    ) {
        put(self.keys, slot, key as u32);
        put(self.prints, slot, print);
        self.put_mark(slot, mark, forecast);
    }

    pub(crate) fn set_key(&mut self, slot: usize, key: usize) {
        put(self.keys, slot, key as u32);
    }

    pub(crate) fn set_mark(&mut self, slot: usize, mark: Mark) {
        self.put_mark(slot, mark, self.forecast(slot));
    }

    fn put_mark(&mut self, slot: usize, mark: Mark, forecast: Forecast) {
        put(self.marks, slot, [mark.pack(), forecast.0]);
    }

    /// Exchanges two different entries.
    pub(crate) fn swap(&mut self, a: usize, b: usize) {
        swap(self.keys, a, b);
        swap(self.prints, a, b);
        swap(self.marks, a, b);
        let (lower, higher) = certain(self.values.split_at_mut_checked(a.max(b) * self.width));
        let lower = run_mut(lower, a.min(b), self.width);
        lower.iter_mut().zip(higher).for_each(|(a, b)| core::mem::swap(a, b));
    }

    pub(crate) fn slot_of(&self, entries: usize, key: usize) -> Option<usize> {
        find(first(self.keys, entries), u32::try_from(key).ok()?)
    }

    /// Bit `i` is set if `rows[i]` has an entry.
    pub(crate) fn which_of(&self, entries: usize, rows: &[usize]) -> u32 {
        let keys = first(self.keys, entries);
        dispatch!(simd => {
            let mut found = 0;
            for (place, &row) in rows.iter().enumerate() {
                found |= u32::from(contains(simd, keys, row as u32)) << place;
            }
            found
        })
    }

    /// The slots whose rows have this fingerprint.
    pub(crate) fn copies(&self, entries: usize, print: u32) -> impl Iterator<Item = usize> {
        let start = find(first(self.prints, entries), print).unwrap_or(entries);
        (start..entries).filter(move |&slot| self.print(slot) == print)
    }

    /// How many keys are at most `key`.
    pub(crate) fn keys_up_to(&self, entries: usize, key: usize) -> usize {
        first(self.keys, entries).iter().filter(|&&other| other as usize <= key).count()
    }
}

/// The log's first labels, on which a posterior is conditioned.
#[derive(Clone, Copy, Debug)]
pub struct Examples<'a> {
    pub(crate) log: &'a Log<'a>,
    pub(crate) count: usize,
}

impl<'a> Examples<'a> {
    /// How many there are. Their slots run from 0.
    pub fn count(&self) -> usize {
        self.count
    }

    /// One example's row.
    pub fn row(&self, slot: usize) -> Row<'a> {
        self.log.row(slot)
    }

    /// One example's label.
    pub fn label(&self, slot: usize) -> Label {
        self.log.mark(slot).label
    }
}
