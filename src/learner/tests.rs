//! Whole learners at each level of vector instructions that this CPU has.

use super::{Config, Learner};
use crate::base::label::Noise;
use crate::base::random::Random;
use crate::class::Class;
use crate::class::disjunction::Disjunction;
use crate::class::separator::Separator;
use crate::kernel::cpu::at_every_level;
use crate::rows::Rows;

/// Everything that a whole run shows: its questions, its diameters and its model.
fn transcript(
    model: &'static dyn Class,
    classes: usize,
    noise: Noise,
    gram_labels: usize,
) -> Vec<u32> {
    let random = &mut Random::new(3, 0);
    let values: Vec<u8> = (0..1500 * 21).map(|_| u8::from(random.below(4) == 0)).collect();
    let config = Config { classes, noise, gram_labels, committee: 72, ..Config::new(model, 21) };
    let mut learner = Learner::new(config, vec![0; config.memory_words().unwrap()]).unwrap();
    learner.set_pool(Rows::new(&values, 21).unwrap()).unwrap();
    let mut words = vec![0; learner.model().export_words()];
    while let Some(row) = learner.ask().unwrap() {
        let label = (values[21 * row + 2] + values[21 * row + 20]).min(classes as u8 - 1);
        learner.tell(row, label.into()).unwrap();
        words.extend([row as u32, learner.status().diameter.to_bits()]);
    }
    learner.model().export(&mut words).unwrap();
    assert!(learner.status().labels > 5);
    words
}

#[test]
fn every_level_gives_the_same_bits() {
    for (model, classes, noise, gram_labels) in [
        (&Separator as &dyn Class, 2, Noise::Auto, 1024),
        (&Separator, 2, Noise::None, 20),
        (&Separator, 3, Noise::Auto, 20),
        (&Disjunction, 2, Noise::Auto, 0),
    ] {
        let runs = at_every_level(|| transcript(model, classes, noise, gram_labels));
        assert!(runs.iter().all(|run| *run == runs[0]), "{model:?}, {noise:?}");
    }
}
