//! What the members say about rows: their votes, and how evenly a row divides them. A block of rows
//! gives the same bits as the rows one at a time, which is how a target with no vectors takes them.

use fearless_simd::Simd;

use super::committee::Committee;
use crate::base::slices::at;
use crate::class::block::Block;
use crate::committee::votes::clear_spare_bits;
use crate::kernel::math::{max, min, sqrt};
use crate::kernel::vector::{dot, positive_bits};
use crate::kernel::{dispatch, each, small_functions};
use crate::map::linear::{Scalar, read};
use crate::rows::Rows;

/// For the shortlist, a row's spread counts as at most so many times the typical one.
const WIDEST_SPREAD: f32 = 2.0;

/// With a row's spread capped, its mean margin alone rules out most rows.
#[inline(always)]
pub(super) fn widest_spread(typical: f32) -> f32 {
    max(WIDEST_SPREAD * typical, f32::MIN_POSITIVE)
}

/// The mean margin over the members' spread on this row. Where the classes lie well apart, the rows
/// in doubt are those of large spread, not of small margin.
#[inline(always)]
pub(super) fn score(mean: f32, spread: f32, typical_spread: f32) -> f32 {
    mean.abs() / max(min(spread, widest_spread(typical_spread)), f32::MIN_POSITIVE)
}

small_functions! {
    /// How far the members' margins stray from the mean. It overwrites them.
    pub(super) fn spread(simd: impl Simd, mean: f32, margins: &mut [f32], shrinks: &[f32], members: usize) -> f32 {
        each(margins, [shrinks], |_, margin, [shrink]| {
            if shrink > 0.0 { margin * shrink - mean } else { 0.0 }
        });
        sqrt(dot(simd, margins, margins) / members as f32)
    }

    fn signs(simd: impl Simd, margins: &[f32], members: usize, votes: &mut [u64]) {
        positive_bits(simd, margins, votes);
        clear_spare_bits(votes, members);
    }
}

impl Committee<'_> {
    /// Votes on the features in the scratch `row`.
    pub(super) fn vote_on_features(&mut self, votes: &mut [u64]) {
        self.members.dots(self.row, self.margins);
        dispatch!(simd => signs(simd, self.margins, self.parameters.members, votes));
    }

    pub(super) fn score_features(&mut self, bar: f32, votes: &mut [u64]) -> f32 {
        let (mean, typical) = (self.mean_margin(), self.summary.scalar(Scalar::Spread));
        if mean.abs() > bar * widest_spread(typical) {
            return f32::INFINITY;
        }
        self.vote_on_features(votes);
        let members = self.parameters.members;
        score(
            mean,
            dispatch!(simd => spread(simd, mean, self.margins, self.shrinks, members)),
            typical,
        )
    }

    /// Scores the rows of a block, and votes on those that may beat the `bar`.
    pub(super) fn screen(&mut self, rows: &Rows<'_>, block: &mut Block, bar: f32) {
        let summary = &*self.summary;
        let (indices, means) = block.rows_and_scores();
        summary.margins::<true>(rows, |place| at(indices, place), means);
        let widest = bar * widest_spread(summary.scalar(Scalar::Spread));
        self.vote_on_block(rows, block, Some(widest));
    }

    /// Votes on a block. Given the `widest` margin of interest, it also turns the mean margins, which
    /// stand in the place of the scores, into scores.
    pub(super) fn vote_on_block(
        &mut self,
        rows: &Rows<'_>,
        block: &mut Block,
        widest: Option<f32>,
    ) {
        let (members, bias) = (self.parameters.members, self.parameters.separator.bias);
        let summary = &*self.summary;
        let (scaling, has_extras) = (summary.scaling(), self.motion.extras > 0);
        let [margins, more_margins, ..] = self.by_label.fronts(self.margins.len());
        dispatch!(simd => {
            let mut hopeful = 0;
            for (place, mean) in block.scores().iter_mut().enumerate() {
                let near = widest.is_none_or(|widest| mean.abs() <= widest);
                (hopeful, *mean) = (hopeful | u32::from(near) << place, if near { *mean } else { f32::INFINITY });
            }
            hopeful &= (1 << block.rows().len()) - 1;
            let mut next = || {
                let place = (hopeful != 0).then(|| hopeful.trailing_zeros() as usize);
                hopeful &= hopeful.wrapping_sub(1);
                place
            };
            while let Some(place) = next() {
                // Two rows take hardly longer than one, since fetching the members is the slow part.
                let other = next();
                read(rows, block.row(place), scaling, bias, self.row);
                if let Some(other) = other {
                    read(rows, block.row(other), scaling, bias, self.positions);
                }
                if has_extras {
                    for features in [&mut *self.row, self.positions].into_iter().take(1 + usize::from(other.is_some())) {
                        self.variant.extend(self.parameters, self.maps, features);
                    }
                }
                if other.is_some() {
                    self.members.dots_at(simd, [self.row, self.positions], [margins, more_margins]);
                } else {
                    self.members.dots_at(simd, [self.row], [margins]);
                }
                for (place, margins) in [(Some(place), &mut *margins), (other, more_margins)] {
                    let Some(place) = place else { break };
                    signs(simd, margins, members, block.votes(place));
                    if widest.is_some() {
                        let mean = block.score(place);
                        let spread = spread(simd, mean, margins, self.shrinks, members);
                        block.set_score(place, score(mean, spread, summary.scalar(Scalar::Spread)));
                    }
                }
            }
        });
    }
}
