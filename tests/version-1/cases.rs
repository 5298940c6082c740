//! The problems behind the files in this folder. Both dbal 0.1.0 and today's compile this.

use dbal::{Config, Disjunction, Format, Learner, Model, Noise, Rows, Separator, Source};

pub const ROWS: usize = 600;

pub struct Case {
    pub config: Config,
    pub values: Vec<f64>,
    pub rule: fn(&[f64]) -> bool,
}

impl Case {
    /// `value` turns a column's number and a scattered share in `0..1` into a value.
    fn new(mut config: Config, value: fn(usize, f64) -> f64, rule: fn(&[f64]) -> bool) -> Self {
        (config.seed, config.epsilon) = (5 << 32 | 3, 0.02);
        (config.max_labels, config.committee, config.gram_labels) = (300, 32, 200);
        (config.shortlist, config.sample_rows, config.scan_rows) = (24, 64, 128);
        let mut state = 1_u64;
        let cell = |cell| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            value(cell % config.dim, (state >> 48) as f64 / 65_536.0)
        };
        Self { values: (0..ROWS * config.dim).map(cell).collect(), config, rule }
    }

    pub fn rows(&self) -> Rows<'_> {
        Rows::new(&self.values, self.config.dim).unwrap()
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.config.dim..][..self.config.dim]
    }

    pub fn label(&self, row: usize) -> i32 {
        (self.rule)(self.row(row)).into()
    }

    /// Gets up to so many labels from the learner's source. Returns early at a stop.
    pub fn teach(&self, learner: &mut Learner<'_, Vec<u64>>, labels: usize) {
        let (mut items, mut arrivals) = (vec![0; self.config.dim], (0..ROWS).cycle().take(50_000));
        while learner.status().labels < labels {
            if self.config.source == Source::POOL {
                let Some(row) = learner.ask().unwrap() else { return };
                learner.tell(row, self.label(row)).unwrap();
            } else if self.config.source == Source::STREAM {
                let Some(row) = arrivals.next() else { return };
                if let Some(id) = learner.offer(&self.rows().only(row).unwrap()).unwrap() {
                    learner.tell(id, self.label(row)).unwrap();
                }
                if learner.status().state != dbal::State::Learning {
                    return;
                }
            } else if learner.ask_trial(&mut items).unwrap() {
                let fails = (self.rule)(&Vec::from_iter(items.iter().map(|&on| f64::from(on))));
                learner.add(&Rows::new(&items, items.len()).unwrap(), &[fails.into()]).unwrap();
            } else {
                return;
            }
        }
    }

    /// All that a snapshot with no cache promises to keep.
    pub fn describe(&self, learner: &Learner<'_, Vec<u64>>) -> String {
        let (config, status) = (learner.config(), learner.status());
        let mut text = String::new();
        macro_rules! fields {
            ($of:ident: $($field:ident)*) => {
                $(text += &format!("{} {:?}\n", stringify!($field), $of.$field);)*
            };
        }
        fields!(config: source dim seed epsilon noise bias standardize max_literals literals);
        fields!(config: max_labels committee shortlist sample_rows scan_rows bounces gram_labels);
        fields!(config: reservoir reservoir_format rows_per_question allowance drop_oldest);
        fields!(config: max_items);
        fields!(status: labels positives entries poor_fit);
        for entry in learner.entries() {
            let audit = if entry.audit { " audit" } else { "" };
            text += &format!("{} {:?}{audit}\n", entry.row, entry.answer);
        }
        text + &self.predictions(learner.model())
    }

    /// Every row's label, and the bits of the first rows' chances.
    pub fn predictions(&self, model: Model<'_>) -> String {
        let (mut labels, mut chances) = ([0; ROWS], [0.0; ROWS]);
        model.predict(&self.rows(), &mut labels).unwrap();
        model.predict_proba(&self.rows(), &mut chances).unwrap();
        let bits = Vec::from_iter(chances[..60].iter().map(|chance| chance.to_bits()));
        format!("{}\n{bits:x?}\n", labels.map(|label| label.to_string()).concat())
    }
}

/// Unix times that no float holds, a small column and a constant one.
pub fn times() -> Case {
    let value = |column, share: f64| [1.7e9 + 100.0 * share, share / 1024.0, 7.1][column];
    Case::new(Config::new(&Separator, 3), value, |row| row[0] - 1.7e9 > 80_000.0 * row[1] + 10.0)
}

/// The paper's class.
pub fn unscaled() -> Case {
    let mut config = Config::new(&Separator, 3);
    (config.bias, config.standardize, config.noise) = (false, false, Noise::None);
    Case::new(config, |_, share| share - 0.5, |row| row[0] + row[1] > 2.0 * row[2])
}

/// No line fits these labels.
pub fn crossed() -> Case {
    Case::new(Config::new(&Separator, 2), |_, share| share, |row| (row[0] > 0.5) != (row[1] > 0.5))
}

pub fn stream() -> Case {
    let mut config = Config::new(&Separator, 2);
    (config.source, config.reservoir, config.drop_oldest) = (Source::STREAM, 40, true);
    (config.rows_per_question, config.allowance, config.bounces) = (3, 5, 12);
    Case::new(config, |_, share| 20.0 + 8.0 * share, |row| row[0] > row[1] + 1.0)
}

/// A row takes more than one word.
pub fn trials() -> Case {
    let mut config = Config::new(&Disjunction, 40);
    (config.source, config.literals, config.max_items) = (Source::TRIALS, Some(2), Some(15));
    (config.max_literals, config.reservoir_format) = (3, Format::U8);
    Case::new(config, |_, share| f64::from(share < 0.25), |row| row[4] + row[37] > 0.0)
}

/// For the class of examples/threshold.rs.
pub fn degrees(threshold: &'static dyn dbal::class::Class) -> Case {
    Case::new(Config::new(threshold, 1), |_, share| 128.0 * share, |row| row[0] > 61.8)
}
