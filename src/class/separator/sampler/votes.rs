//! What the members say about rows: their votes, and how evenly a row divides them.

use fearless_simd::Simd;

use super::{BIAS_FEATURE, Committee};
use crate::class::Block;
use crate::class::separator::summary::Summary;
use crate::committee::votes::clear_spare_bits;
use crate::kernel::math::max;
use crate::kernel::vector::{dot, positive_bits};
use crate::kernel::{LANES, VECTORS, dispatch, each, padded, small_functions};
use crate::store::read::Scaling;
use crate::store::rows::Rows;
use crate::store::{at, first_mut, put, set_bits};

/// For the shortlist, a row's spread counts as at most so many times the typical one.
const WIDEST_SPREAD: f32 = 2.0;

/// With a row's spread capped, its mean margin alone rules out most rows.
#[inline(always)]
fn least_score(mean: f32, typical_spread: f32) -> f32 {
    mean.abs() / max(WIDEST_SPREAD * typical_spread, f32::MIN_POSITIVE)
}

small_functions! {
    /// Reads one row, scaled and with the bias's feature.
    pub(super) fn read(rows: &Rows<'_>, row: usize, scaling: Scaling<'_>, bias: bool, out: &mut [f32]) {
        // Whole vectors are quicker, even if they run into the next row. Its values are scaled by 0.
        let dim = rows.dim();
        let whole = VECTORS
            && rows.is_dense()
            && (rows.count() - row.min(rows.count())) * dim >= padded(dim);
        rows.read_in_loop(row, 0, scaling, first_mut(out, if whole { padded(dim) } else { dim }));
        if bias {
            put(out, dim, BIAS_FEATURE);
        }
    }

    /// The mean margin over the members' spread on this row. Where the classes lie well apart,
    /// the rows in doubt are those of large spread, not of small margin.
    fn score(simd: impl Simd, mean: f32, margins: &mut [f32], shrinks: &[f32], members: usize) -> f32 {
        each(margins, [shrinks], |_, margin, [shrink]| {
            if shrink > 0.0 { margin * shrink - mean } else { 0.0 }
        });
        mean.abs() / libm::sqrtf(dot(simd, margins, margins) / members as f32)
    }

    fn signs(simd: impl Simd, margins: &[f32], members: usize, votes: &mut [u64]) {
        positive_bits(simd, margins, votes);
        clear_spare_bits(votes, members);
    }
}

impl Committee<'_> {
    pub(super) fn vote_on_loaded(&mut self, votes: &mut [u64]) {
        self.members.dots(self.row, self.margins);
        dispatch!(simd => signs(simd, self.margins, self.config.committee, votes));
    }

    pub(super) fn score_loaded(&mut self, votes: &mut [u64]) -> f32 {
        self.vote_on_loaded(votes);
        let summary = Summary::view(self.summary, self.config.dim);
        dispatch!(simd => {
            let mean = summary.scaled_margin(simd, self.row);
            let score = score(simd, mean, self.margins, self.shrinks, self.config.committee);
            max(score, least_score(mean, summary.spread))
        })
    }

    /// Votes on a block. Given a `bar`, it also scores, and leaves out the rows that cannot beat it.
    #[inline(never)]
    pub(super) fn poll(&mut self, rows: &Rows<'_>, block: &mut Block, bar: Option<f32>) {
        let (config, summary) = (self.config, Summary::view(self.summary, self.config.dim));
        let (count, mut means) = (block.rows().len(), [0.0; LANES]);
        if bar.is_some() {
            let row_at = |place| at(block.rows(), place);
            summary.margins::<true>(rows, row_at, first_mut(&mut means, count));
        }
        let [margins, more_margins, ..] = self.by_label.fronts(self.margins.len());
        dispatch!(simd => {
            let mut hopeless = [0];
            if let Some(bar) = bar {
                let mut excess = [0.0; LANES];
                each(&mut block.scores, [&means], |_, _, [mean]| least_score(mean, summary.spread));
                each(&mut excess, [&block.scores], |_, _, [score]| score - bar);
                positive_bits(simd, &excess, &mut hopeless);
            }
            let mut places = set_bits([!hopeless[0] & ((1 << count) - 1)].into_iter());
            while let Some(place) = places.next() {
                // Two rows take hardly longer than one, since fetching the members is the slow part.
                let other = if VECTORS { places.next() } else { None };
                read(rows, at(block.rows(), place), summary.scaling, config.bias, self.row);
                if let Some(other) = other {
                    read(rows, at(block.rows(), other), summary.scaling, config.bias, self.positions);
                    self.members.dots_at(simd, [self.row, self.positions], [margins, more_margins]);
                } else {
                    self.members.dots_at(simd, [self.row], [margins]);
                }
                for (place, margins) in [(Some(place), &mut *margins), (other, more_margins)] {
                    let Some(place) = place else { break };
                    signs(simd, margins, config.committee, block.votes(place));
                    if bar.is_some() {
                        let mean = at(&means, place);
                        let score = score(simd, mean, margins, self.shrinks, config.committee);
                        block.set_score(place, max(score, at(&block.scores, place)));
                    }
                }
            }
        });
    }
}
