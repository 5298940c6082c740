//! A hypothesis class of your own: thresholds on one feature, with the label 1 above.
//!
//!     cargo run --release --example threshold
//!
//! The class says how to hold, weigh and move a hypothesis. Choosing questions, estimating the
//! diameter and stopping all come from dbal. docs/classes.md explains the two traits.

use std::ops::Range;

use dbal::class::{Arena, Class, Labels, Probes, Random, Sampler, Tape};
use dbal::{Config, Error, Learner, Model, Noise, Rows, State};

const TAG: u32 = u32::from_le_bytes(*b"thrs");

#[derive(Debug)]
struct Threshold;

/// The summary is two floats: the committee's mean threshold, and the chance of a wrong label.
fn floats(summary: &[u32]) -> [f32; 2] {
    [0, 1].map(|word| f32::from_bits(summary[word]))
}

fn threshold_of(model: Model<'_>) -> Result<f32, Error> {
    Ok(floats(model.summary_of(TAG)?)[0])
}

impl Class for Threshold {
    fn tag(&self) -> u32 {
        TAG
    }

    fn summary_words(&self, _: &Config) -> usize {
        2
    }

    fn open<'a>(
        &self,
        config: &'a Config,
        summary: &'a mut [u32],
        arena: &mut Arena<'a>,
        run: &mut dyn FnMut(&mut dyn Sampler),
    ) {
        run(&mut Committee {
            flip_rate: if config.noise == Noise::Auto { 0.05 } else { 0.0 },
            summary,
            range: arena.take(2),
            surveyed: arena.take(2),
            members: arena.take(config.committee),
            values: arena.take(config.max_labels),
            labels: arena.take(config.max_labels),
            loaded: [0],
        });
    }

    fn check(&self, rows: &Rows<'_>) -> Result<(), Error> {
        let bad = (0..rows.count()).find(|&row| !(rows.value(row, 0) as f32).is_finite());
        bad.map_or(Ok(()), |row| Err(Error::NotFinite { row, column: 0 }))
    }

    fn margins(&self, summary: &[u32], rows: &Rows<'_>, margins: &mut [f32]) -> bool {
        for (row, margin) in margins.iter_mut().enumerate() {
            *margin = rows.value(row, 0) as f32 - floats(summary)[0];
        }
        false
    }

    fn probability(&self, summary: &[u32], margin: f32) -> f32 {
        let [_, wrong] = floats(summary);
        if margin > 0.0 { 1.0 - wrong } else { wrong }
    }
}

/// The slices are in the learner's memory, and last from call to call. The rest does not.
struct Committee<'a> {
    flip_rate: f32,
    summary: &'a mut [u32],
    /// The prior is uniform between these.
    range: &'a mut [f32],
    surveyed: &'a mut [f32],
    members: &'a mut [f32],
    /// This class's copy of the label log.
    values: &'a mut [f32],
    labels: &'a mut [u8],
    /// The loaded row's value, as bits.
    loaded: [u32; 1],
}

impl Committee<'_> {
    fn value(&self) -> f32 {
        f32::from_bits(self.loaded[0])
    }

    fn is_wrong(&self, threshold: f32, slot: usize) -> bool {
        u8::from(self.values[slot] > threshold) != self.labels[slot]
    }

    fn mistakes(&self, threshold: f32, labels: Labels) -> i32 {
        (0..labels.count).filter(|&slot| self.is_wrong(threshold, slot)).count() as i32
    }
}

impl Sampler for Committee<'_> {
    fn start(&mut self) {
        self.summary.copy_from_slice(&[f32::MAX.to_bits(), 0.5_f32.to_bits()]);
        self.range.fill(0.0);
        self.surveyed.fill(0.0);
        self.members.fill(0.0);
    }

    fn keep(&mut self, tape: &mut dyn Tape) {
        tape.array(self.range);
        tape.array(self.surveyed);
        tape.array(self.members);
    }

    fn survey(&mut self, pool: &Rows<'_>, _: Range<usize>) {
        let values = (0..pool.count()).map(|row| pool.value(row, 0) as f32);
        self.surveyed[0] = values.clone().fold(f32::MAX, f32::min).next_down();
        self.surveyed[1] = values.fold(f32::MIN, f32::max).next_up();
    }

    /// The prior covers the surveyed values and the stored ones.
    fn rescale(&mut self, stored: usize, _witnesses: usize) -> bool {
        let values = self.values[..stored].iter();
        let low = values.clone().fold(self.surveyed[0], |low, value| low.min(value.next_down()));
        let high = values.fold(self.surveyed[1], |high, value| high.max(value.next_up()));
        let changed = self.range != [low, high];
        self.range.copy_from_slice(&[low, high]);
        changed
    }

    fn load(&mut self, rows: &Rows<'_>, row: usize) {
        self.loaded = [(rows.value(row, 0) as f32).to_bits()];
    }

    fn loaded(&mut self) -> &mut [u32] {
        &mut self.loaded
    }

    fn store(&mut self, slot: usize, label: bool) {
        (self.values[slot], self.labels[slot]) = (self.value(), label.into());
    }

    fn flip(&mut self, slot: usize) {
        self.labels[slot] ^= 1;
    }

    fn recall(&mut self, slot: usize) {
        self.loaded = [self.values[slot].to_bits()];
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.values.swap(a, b);
        self.labels.swap(a, b);
    }

    fn vote(&mut self, votes: &mut [u64]) {
        votes.fill(0);
        for (member, &threshold) in self.members.iter().enumerate() {
            votes[member / 64] |= u64::from(self.value() > threshold) << (member % 64);
        }
    }

    fn score(&mut self, _bar: f32, votes: &mut [u64]) -> f32 {
        self.vote(votes);
        let ayes = votes.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        (2 * ayes).abs_diff(self.members.len()) as f32
    }

    fn draw(&mut self, member: usize, random: &mut Random) {
        self.members[member] = self.range[0] + random.uniform() * (self.range[1] - self.range[0]);
    }

    fn copy(&mut self, from: usize, to: usize) {
        self.members[to] = self.members[from];
    }

    fn weigh(&mut self, labels: Labels, weights: &mut [f32]) {
        for (weight, &threshold) in weights.iter_mut().zip(&*self.members) {
            let wrong = self.is_wrong(threshold, labels.count - 1);
            *weight *= if wrong { self.flip_rate } else { 1.0 - self.flip_rate };
        }
    }

    /// Metropolis steps of every size, from the whole range down to a millionth of it.
    fn step(&mut self, member: usize, labels: Labels, random: &mut Random) {
        let odds = self.flip_rate / (1.0 - self.flip_rate);
        for halvings in 0..20 {
            let reach = (self.range[1] - self.range[0]) / (1 << halvings) as f32;
            let old = self.members[member];
            let new = old + reach * (2.0 * random.uniform() - 1.0);
            let extra_mistakes = self.mistakes(new, labels) - self.mistakes(old, labels);
            if self.range[0] <= new
                && new <= self.range[1]
                && random.uniform() < odds.powi(extra_mistakes)
            {
                self.members[member] = new;
            }
        }
    }

    /// With right labels, a threshold just at the highest value labelled 0 fits if any does.
    fn repair(&mut self, member: usize, labels: Labels, _: &mut Random) -> f32 {
        let zeros = (0..labels.count).filter(|&slot| self.labels[slot] == 0);
        self.members[member] = zeros.map(|slot| self.values[slot]).fold(self.range[0], f32::max);
        self.mistakes(self.members[member], labels) as f32
    }

    fn summarise(&mut self, _: Labels, _: &mut Probes<'_>) -> f32 {
        let mean = self.members.iter().sum::<f32>() / self.members.len() as f32;
        self.summary.copy_from_slice(&[mean.to_bits(), self.flip_rate.to_bits()]);
        self.flip_rate
    }
}

/// Finds the lowest of 10,000 temperatures at which a part fails. Returns it and the labels used.
fn find_threshold(noise: Noise, fails: impl Fn(usize, f32) -> bool) -> Result<(f32, usize), Error> {
    let temperatures: Vec<f32> = (0..10_000).map(|step| step as f32 / 100.0).collect();
    let mut config = Config::new(&Threshold, 1);
    (config.noise, config.epsilon) = (noise, 0.001);
    let mut learner = Learner::new(config, vec![0; config.memory_words()?])?;
    learner.set_pool(Rows::new(&temperatures, 1)?)?;
    while let Some(row) = learner.ask()? {
        learner.tell(row, fails(row, temperatures[row]).into())?;
    }
    assert_eq!(learner.status().state, State::Converged);
    Ok((threshold_of(learner.model())?, learner.status().labels))
}

fn main() -> Result<(), Error> {
    let (threshold, labels) = find_threshold(Noise::None, |_, degrees| degrees > 61.8)?;
    println!("the part fails above {threshold:.2} degrees, found with {labels} labels");
    Ok(())
}

#[test]
fn it_matches_binary_search() {
    // A diameter of 0.001 is an interval of 0.003, which takes log2(1 / 0.003) = 8.4 halvings.
    let (threshold, labels) = find_threshold(Noise::None, |_, degrees| degrees > 61.8).unwrap();
    assert!((threshold - 61.8).abs() < 0.2 && (8..=11).contains(&labels), "{threshold}, {labels}");
}

#[test]
fn it_follows_a_replaced_pool() {
    let (low, high): (Vec<f32>, Vec<f32>) =
        (0..1000).map(|i| (i as f32 / 1e3, 100.0 + i as f32 / 1e2)).unzip();
    let config = Config::new(&Threshold, 1);
    let mut learner = Learner::new(config, vec![0; config.memory_words().unwrap()]).unwrap();
    learner.set_pool(Rows::new(&low, 1).unwrap()).unwrap();
    learner.ask().unwrap();
    learner.set_pool(Rows::new(&high, 1).unwrap()).unwrap();
    while let Some(row) = learner.ask().unwrap() {
        learner.tell(row, (high[row] > 105.0).into()).unwrap();
    }
    assert!((threshold_of(learner.model()).unwrap() - 105.0).abs() < 0.2);
}

#[test]
fn it_survives_wrong_labels() {
    let near = (10..90).map(|target| target as f32).filter(|&target| {
        let fails = |row: usize, degrees| (degrees > target) != row.is_multiple_of(19);
        let (threshold, labels) = find_threshold(Noise::Auto, fails).unwrap();
        (threshold - target).abs() < 0.3 && labels < 50
    });
    assert!(near.count() >= 76);
}
