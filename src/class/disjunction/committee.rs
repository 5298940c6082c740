//! The memory of a committee of disjunctions, and its members.

use super::gibbs::Columns;
use super::neighbours::Neighbours;
use super::seats::{Seats, VACANT};
use crate::base::arena::{Arena, Layout};
use crate::base::random::Random;
use crate::base::slices::{at, put, run, run_mut, set_bit, swap};
use crate::class::parameters::Parameters;
use crate::committee::votes::words_for;
use crate::kernel::dispatch;
use crate::rows::Row;

pub(super) struct Committee<'a> {
    pub parameters: &'a Parameters,
    pub summary: &'a mut [u32],
    pub columns: Columns<'a>,
    pub neighbours: Neighbours<'a>,
    /// Each member's seats, one run after another.
    pub members: &'a mut [u32],
    /// For each feature, the vote bits of the members that name it. Half words spare a small committee
    /// half of this.
    pub backers: &'a mut [u32],
    /// Which features any member names.
    pub named: &'a mut [u64],
    /// Each member's signature over the rows that were noted, and then each one's over the open rows.
    pub signatures: &'a mut [u32],
    // Scratch: one row, and the votes on it.
    pub row: &'a mut [u64],
    pub votes: &'a mut [u64],
}

impl<'a> Committee<'a> {
    pub(super) fn plan(parameters: &Parameters, layout: &mut Layout) {
        let Parameters { dim, members, .. } = *parameters;
        Columns::plan(parameters, layout);
        Neighbours::plan(parameters, layout);
        layout.add::<u32>(members * parameters.disjunction.seats);
        layout.add::<u32>(dim * members.div_ceil(32));
        layout.add::<u64>(dim.div_ceil(64));
        layout.add::<u32>(2 * members);
        layout.add::<u64>(dim.div_ceil(64));
        layout.add::<u64>(words_for(members));
    }

    #[inline(always)]
    pub(super) fn take<'m: 'a>(
        parameters: &'a Parameters,
        summary: &'a mut [u32],
        arena: &mut Arena<'m>,
    ) -> Self {
        Self {
            parameters,
            summary,
            columns: Columns::take(parameters, arena),
            neighbours: Neighbours::take(parameters, arena),
            members: arena.take(),
            backers: arena.take(),
            named: arena.take(),
            signatures: arena.take(),
            row: arena.take(),
            votes: arena.take(),
        }
    }

    /// Puts a row in the scratch `row`, as bits.
    pub(super) fn read(&mut self, row: Row<'_>) {
        match row {
            Row::Given(rows, index) => dispatch!(simd => rows.read_bits(simd, index, self.row)),
            Row::Logged(_, slot) => self.columns.bits.read(slot, self.row),
        }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn seats(&self, member: usize) -> &[u32] {
        run(self.members, member, self.parameters.disjunction.seats)
    }

    pub(super) fn copy_of(&self, member: usize) -> Seats {
        Seats::from_slice(self.seats(member)).unwrap_or_default()
    }

    /// Replaces a member, and keeps `backers` and `named` in step.
    pub(super) fn replace(&mut self, member: usize, seats: &[u32]) {
        for (place, &new) in (member * seats.len()..).zip(seats) {
            let old = at(self.members, place);
            if old != new {
                put(self.members, place, new);
                self.back(member, old, seats.contains(&old));
                self.back(member, new, true);
            }
        }
    }

    /// Notes whether a member names the feature in a seat, unless that is vacant.
    fn back(&mut self, member: usize, seat: u32, is_named: bool) {
        if seat != VACANT {
            let backers =
                run_mut(self.backers, seat as usize, self.parameters.members.div_ceil(32));
            let others = at(backers, member / 32) & !(1 << (member % 32));
            put(backers, member / 32, others | u32::from(is_named) << (member % 32));
            set_bit(self.named, seat as usize, backers.iter().any(|&word| word != 0));
        }
    }

    pub(super) fn draw_from_prior(&self, random: &mut Random) -> Seats {
        let count = self.parameters.disjunction.seats;
        let size = if self.parameters.disjunction.exact {
            count
        } else {
            random.below(count as u32 + 1) as usize
        };
        let mut seats = Seats::new();
        seats.resize(count, VACANT).ok();
        // Floyd's method draws distinct features with no retries.
        for (seat, top) in (self.parameters.dim - size..self.parameters.dim).enumerate() {
            let pick = random.below(top as u32 + 1);
            let pick = if seats.contains(&pick) { top as u32 } else { pick };
            put(&mut seats, seat, pick);
        }
        // A sweep is exact only if literals and vacancies come in a random order.
        for seat in 1..count {
            swap(&mut seats, seat, random.below(seat as u32 + 1) as usize);
        }
        seats
    }

    /// The most probable member, without any literal that explains no label.
    pub(super) fn most_probable(&self, count: usize) -> Seats {
        let mut best = 0;
        for member in 1..self.parameters.members {
            if self.columns.odds(self.seats(member), self.seats(best), count) > 1.0 {
                best = member;
            }
        }
        let mut seats = self.copy_of(best);
        if !self.parameters.disjunction.exact {
            for seat in 0..seats.len() {
                let (literal, mistakes) = (at(&seats, seat), self.columns.mistakes(&seats, count));
                put(&mut seats, seat, VACANT);
                if self.columns.mistakes(&seats, count) > mistakes {
                    put(&mut seats, seat, literal);
                }
            }
        }
        seats
    }
}

#[inline(always)]
pub(super) fn word_of(halves: &[u32], word: usize) -> u64 {
    u64::from(at(halves, 2 * word))
        | halves.get(2 * word + 1).map_or(0, |&high| u64::from(high) << 32)
}
