//! Before a stop: looks among the rows on which the committee agrees for one on which it may be wrong.

use super::committee::{Arrays, Committee};
use crate::base::slices::{at, cast, cast_mut, certain, first, first_mut, put};
use crate::committee::votes::{Outcome, outcome, row_words};
use crate::kernel::math::{least, max, sign_of};
use crate::kernel::panel::Panel;
use crate::kernel::vector::square;
use crate::kernel::{dispatch, padded};
use crate::log::Examples;
use crate::map::Pool;
use crate::map::choose::Findings;
use crate::rows::{Row, Rows};

/// The rows that are looked among.
const PROBES: usize = 256;
/// The spare scratch starts with lists of them: their indices, and three of numbers.
pub(super) const LISTS: usize = 4 * PROBES;
/// A row speaks for another if it is so many times nearer, in the square, than any labelled one.
const NEARER: f32 = 3.0;
/// It takes so many such rows to show a cluster.
const CLUSTER_ROWS: usize = 8;

/// The floats of spare scratch that the search for a cluster needs, for so many features.
pub(super) fn scratch_size(width: usize) -> usize {
    PROBES.saturating_mul(width)
}

impl Committee<'_> {
    /// A row to ask about: if the other maps expect more than a `tolerable` share of the rows to be
    /// wrong, the likeliest; or else one in a cluster that no label speaks for.
    pub(super) fn doubted_row(
        &mut self,
        findings: Findings,
        examples: &Examples<'_>,
        entries: usize,
        pool: Pool<'_>,
        tolerable: f32,
    ) -> Option<usize> {
        let count = self.list_agreed_rows(examples, entries, pool);
        let (mut jury, lists) = self.jury(examples, LISTS);
        let lists = &mut Arrays(lists);
        let [rows, labels, risks, _] = lists.fronts(count);
        risks.fill(0.0);
        jury.doubt(findings, pool.rows, cast(rows), labels, risks);
        let place = if risks.iter().sum::<f32>() > tolerable * PROBES.min(pool.rows.count()) as f32
        {
            (0..count).max_by_key(|&place| at(risks, place).to_bits())
        } else {
            self.unvisited_cluster(examples, entries, pool.rows, count)
        };
        place.map(|place| self.listed_row(place))
    }

    fn listed_row(&self, place: usize) -> usize {
        at(cast::<_, u32>(self.spare), place) as usize
    }

    /// Lists random rows that are new to the log, each with the label that all members give it.
    fn list_agreed_rows(
        &mut self,
        examples: &Examples<'_>,
        entries: usize,
        pool: Pool<'_>,
    ) -> usize {
        let (Pool { rows, mut walk }, members, mut count) = (pool, self.parameters.members, 0);
        let spare = core::mem::take(&mut self.spare);
        let (lists, rest) = certain(spare.split_at_mut_checked(LISTS));
        let votes = cast_mut(first_mut(rest, 2 * row_words(members, self.parameters.classes)));
        for row in (0..PROBES.min(rows.count())).map(|_| walk.next()) {
            self.as_posterior(&mut |it| it.vote(Row::Given(rows, row), votes));
            let Outcome { label, split_pairs, .. } = outcome(votes, members);
            let is_new = || examples.log.copies(entries, rows.fingerprint(row)).next().is_none();
            if split_pairs == 0 && is_new() {
                put(cast_mut(lists), count, row as u32);
                put(lists, PROBES + count, label as f32);
                count += 1;
            }
        }
        self.spare = spare;
        count
    }

    /// The place of the listed row that speaks for the most others, if they make a cluster. Every map
    /// carries a trend on into rows that nobody has asked about, where real data need not.
    fn unvisited_cluster(
        &mut self,
        examples: &Examples<'_>,
        entries: usize,
        pool: &Rows<'_>,
        count: usize,
    ) -> Option<usize> {
        // A label that the model gets wrong vouches for none of its neighbours.
        for slot in 0..entries {
            let mut is_wrong = false;
            if slot < examples.count() {
                self.as_posterior(&mut |it| {
                    is_wrong = it.belief(examples.row(slot)).label != examples.label(slot)
                });
            }
            let [_, handicaps, ..] = self.by_label.fronts(entries);
            put(handicaps, slot, if is_wrong { f32::MAX } else { 0.0 });
        }
        for place in 0..count {
            let novelty = self.distance_to_walls(Row::Given(pool, self.listed_row(place)), entries);
            let (square, dim) = (square(self.mapped()), self.dim);
            let (lists, features) = certain(self.spare.split_at_mut_checked(LISTS));
            Panel::over(features, dim).push(place, self.row, 1.0);
            put(lists, PROBES + place, square);
            put(lists, 2 * PROBES + place, novelty / NEARER - square);
        }
        let (lists, features) = certain(self.spare.split_at_mut_checked(LISTS));
        let (features, lists) = (Panel::over(features, self.dim), &mut Arrays(lists));
        let [_, squares, reaches, products] = lists.fronts(padded(count));
        let followers = |place: usize| {
            features.get(place, self.row);
            features.dots(self.row, products);
            let (others, own) = (first(products, count).iter().zip(&*reaches), at(squares, place));
            (
                dispatch!(_ => others.filter(|&(product, &reach)| own - 2.0 * product < reach).count()),
                place,
            )
        };
        (0..count).map(followers).max().filter(|best| best.0 >= CLUSTER_ROWS).map(|best| best.1)
    }

    pub(super) fn novelty_of(&mut self, row: Row<'_>, entries: usize) -> f32 {
        let [_, handicaps, ..] = self.by_label.fronts(entries);
        handicaps.fill(0.0);
        self.distance_to_walls(row, entries)
    }

    /// The squared distance to the nearest logged row, each with the handicap in the second scratch
    /// array by label. It leaves the row's features in the scratch `row`.
    fn distance_to_walls(&mut self, row: Row<'_>, entries: usize) -> f32 {
        self.map_row(row);
        self.variant.cap(self);
        let own = square(self.mapped());
        let [products, handicaps, ..] = self.by_label.fronts(padded(entries));
        self.walls.rows.dots(self.row, products);
        let walls = first(self.squares, entries).iter().zip(&*products).zip(&*handicaps);
        let distances = walls.map(|((&square, product), handicap)| {
            max(own + square.abs() - 2.0 * sign_of(square) * product, *handicap)
        });
        dispatch!(_ => least(distances))
    }
}
