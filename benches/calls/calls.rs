//! Times each call of the Rust crate. benches/compare/features.py says how it is run.

use std::time::Instant;

use dbal::{Config, Contents, Error, Learner, Rows, Separator, Source};

const FIRST_ROWS: usize = 16;
const BATCH: usize = 8;
const REPEATS: usize = 5;
const OFFERS: usize = 1000;

#[derive(Default)]
struct Lines(Vec<String>);

impl Lines {
    fn timed<T>(&mut self, name: &str, call: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = std::hint::black_box(call());
        let seconds = start.elapsed().as_secs_f64();
        self.0.push(format!("{name} {seconds}"));
        result
    }
}

struct Problem {
    values: Vec<f32>,
    labels: Vec<i32>,
    config: Config,
    rounds: usize,
}

fn make<'pool>(config: Config) -> Result<Learner<'pool, Vec<u64>>, Error> {
    Learner::new(config, vec![0; config.memory_words()?])
}

fn time_snapshot(lines: &mut Lines, learner: &mut Learner<'_, Vec<u64>>) -> Result<(), Error> {
    let snapshot = lines.timed("save", || {
        let mut snapshot = vec![0; learner.snapshot_size(Contents::Everything)];
        learner.save(Contents::Everything, &mut snapshot).map(|_| snapshot)
    })?;
    lines.timed("restore", || {
        let mut copy = make(Config::from_snapshot(&snapshot)?)?;
        copy.restore(&snapshot).map(|()| copy)
    })?;
    Ok(())
}

fn time_pool(lines: &mut Lines, problem: &Problem) -> Result<usize, Error> {
    let Problem { values, labels, config, rounds } = problem;
    let first = Rows::new(&values[..FIRST_ROWS * config.dim], config.dim)?;
    let pool = Rows::new(values, config.dim)?;
    let mut learner = lines.timed("init", || {
        let mut learner = make(*config)?;
        learner.set_pool(first).map(|()| learner)
    })?;
    lines.timed("set pool", || learner.set_pool(pool))?;

    let mut asked = Vec::new();
    for _ in 0..*rounds {
        let row = lines.timed("ask", || learner.ask())?.expect("a question");
        lines.timed("tell", || learner.tell(row, labels[row]))?;
        asked.push(row);
    }
    lines.timed("predict", || {
        let mut predicted = vec![0; labels.len()];
        learner.model().predict(&pool, &mut predicted).map(|()| predicted)
    })?;
    time_snapshot(lines, &mut learner)?;
    for repeat in 0..REPEATS {
        let mut batch = [0; BATCH];
        let count = lines.timed("batch", || learner.ask_batch(&mut batch))?;
        learner.tell_many(&batch[..count], &batch.map(|row| labels[row])[..count])?;
        lines.timed("forget", || learner.forget(asked[repeat]))?;
        asked.extend(&batch[..count]);
    }
    Ok(asked.iter().sum())
}

fn time_stream(lines: &mut Lines, problem: &Problem) -> Result<usize, Error> {
    let mut config = problem.config;
    config.source = Source::STREAM;
    let mut learner = make(config)?;
    let mut asked = 0;
    for (row, values) in problem.values.chunks(config.dim).take(OFFERS).enumerate() {
        let one = Rows::new(values, config.dim)?;
        if let Some(id) = lines.timed("offer", || learner.offer(&one))? {
            learner.tell(id, problem.labels[row])?;
            asked += row;
        }
    }
    Ok(asked)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let [file, rows, dim, rounds, passes] = &arguments[..] else {
        return Err("the arguments are FILE ROWS DIM LABELS PASSES".into());
    };
    let mut config = Config::new(&Separator, dim.parse()?);
    config.epsilon = 0.0;
    let bytes = std::fs::read(file)?;
    let (values, labels) = bytes.split_at(4 * rows.parse::<usize>()? * config.dim);
    let problem = Problem {
        values: values.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect(),
        labels: labels.iter().copied().map(i32::from).collect(),
        config,
        rounds: rounds.parse()?,
    };
    let mut lines = Lines::default();
    for _ in 0..passes.parse::<usize>()? {
        let asked = time_pool(&mut lines, &problem)? + time_stream(&mut lines, &problem)?;
        lines.0.push(format!("asked {asked}"));
    }
    println!("{}", lines.0.join("\n"));
    Ok(())
}
