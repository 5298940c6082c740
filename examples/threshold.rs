//! A hypothesis class of your own: thresholds on one feature, with the label 1 above.
//! docs/classes.md explains it. Run it with `cargo run --release --example threshold`.

use dbal::class::*;
use dbal::{Error, Learner, Noise, Rows};

const TAG: u32 = u32::from_le_bytes(*b"thrs");

/// The class.
#[derive(Debug)]
pub struct Threshold;

/// The summary is two floats: the committee's mean threshold, and the chance of a wrong label.
impl Predictor for Threshold {
    fn tag(&self) -> u32 {
        TAG
    }
    fn margins(&self, summary: &[u32], rows: &Rows, margins: &mut [f32]) -> bool {
        let margin = |row| rows.value(row, 0) as f32 - f32::from_bits(summary[0]);
        margins.iter_mut().enumerate().for_each(|(row, out)| *out = margin(row));
        false
    }
    fn probability(&self, summary: &[u32], margin: f32) -> f32 {
        (f32::from(margin > 0.0) - f32::from_bits(summary[1])).abs()
    }
}

impl Class for Threshold {
    fn summary_words(&self, _: &Parameters) -> usize {
        2
    }
    fn plan(&self, parameters: &Parameters, layout: &mut Layout) {
        layout.add::<f32>(2);
        layout.add::<f32>(parameters.members);
    }
    fn open(&self, parameters: &Parameters, summary: &mut [u32], arena: &mut Arena, run: Run) {
        let flips = if parameters.noise == Noise::Auto { 0.05 } else { 0.0 };
        run(&mut Committee { flips, summary, range: arena.take(), members: arena.take() });
    }
}

struct Committee<'a> {
    flips: f32,
    summary: &'a mut [u32],
    /// The prior is uniform between these.
    range: &'a mut [f32],
    members: &'a mut [f32],
}

fn is_wrong(threshold: f32, examples: &Examples, slot: usize) -> bool {
    Label::from(examples.row(slot).value(0) as f32 > threshold) != examples.label(slot)
}

fn mistakes(threshold: f32, examples: &Examples) -> f32 {
    (0..examples.count()).filter(|&slot| is_wrong(threshold, examples, slot)).count() as f32
}

/// Rows are read as they were given. The pool only sets the prior's range.
impl Map for Committee<'_> {
    fn survey(&mut self, pool: &Rows, _: std::ops::Range<usize>) {
        let values = (0..pool.count()).map(|row| pool.value(row, 0) as f32);
        self.range[0] = values.clone().fold(f32::MAX, f32::min).next_down();
        self.range[1] = values.fold(f32::MIN, f32::max).next_up();
    }
    fn fit(&mut self, _: &Rows, _: &Log, _entries: usize, _labels: usize) -> bool {
        true
    }
}

impl Posterior for Committee<'_> {
    fn keep(&mut self, tape: &mut dyn Tape) {
        tape.array(self.range);
        tape.array(self.members);
    }
    fn draw(&mut self, member: usize, random: &mut Random) {
        self.members[member] = self.range[0] + random.uniform() * (self.range[1] - self.range[0]);
    }
    fn copy(&mut self, from: usize, to: usize) {
        self.members[to] = self.members[from];
    }
    fn weigh(&mut self, examples: &Examples, weights: &mut [f32]) {
        for (weight, &threshold) in weights.iter_mut().zip(&*self.members) {
            let wrong = is_wrong(threshold, examples, examples.count() - 1);
            *weight *= if wrong { self.flips } else { 1.0 - self.flips };
        }
    }
    /// Metropolis steps of every size, from the whole range down to a millionth of it.
    fn step(&mut self, members: &[usize], examples: &Examples, random: &mut Random) -> usize {
        let (member, low, high) = (&mut self.members[members[0]], self.range[0], self.range[1]);
        for reach in (0..20).map(|halvings| (high - low) / (1 << halvings) as f32) {
            let new = *member + reach * (2.0 * random.uniform() - 1.0);
            let more = mistakes(new, examples) - mistakes(*member, examples);
            let odds = (self.flips / (1.0 - self.flips)).powf(more);
            *member =
                if (low..=high).contains(&new) && random.uniform() < odds { new } else { *member };
        }
        1
    }
    /// With right labels, a threshold just at the highest value labelled 0 fits if any does.
    fn repair(&mut self, member: usize, examples: &Examples, _: &mut Random) -> f32 {
        let zeros = (0..examples.count()).filter(|&slot| examples.label(slot) == 0);
        let values = zeros.map(|slot| examples.row(slot).value(0) as f32);
        self.members[member] = values.fold(self.range[0], f32::max);
        mistakes(self.members[member], examples)
    }
    fn vote(&mut self, row: Row, votes: &mut [u64]) {
        let aye = |threshold: &f32| u64::from(row.value(0) as f32 > *threshold);
        for (word, members) in votes.iter_mut().zip(self.members.chunks(64)) {
            *word = members.iter().rfold(0, |word, threshold| word << 1 | aye(threshold));
        }
    }
    fn score(&mut self, row: Row, _bar: f32, votes: &mut [u64]) -> f32 {
        self.vote(row, votes);
        let ayes = votes.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        (2 * ayes).abs_diff(self.members.len()) as f32
    }
    fn summarise(&mut self, _: &Examples, _: &mut Probes) -> f32 {
        let mean = self.members.iter().sum::<f32>() / self.members.len() as f32;
        self.summary.copy_from_slice(&[mean.to_bits(), self.flips.to_bits()]);
        self.flips
    }
}

fn main() -> Result<(), Error> {
    let degrees: Vec<f32> = (0..10_000).map(|step| step as f32 / 100.0).collect();
    let mut learner = Learner::from_pool(&Threshold, Rows::new(&degrees, 1)?)?;
    while let Some(row) = learner.ask()? {
        learner.tell(row, (degrees[row] > 61.8).into())?;
    }
    let threshold = f32::from_bits(learner.model().summary_of(TAG)?[0]);
    println!("the part fails above {threshold:.1} degrees: {}", learner.status());
    Ok(())
}
