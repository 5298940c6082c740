//! Ask and tell for the published algorithms.

use super::algorithms::{Points, average_diameter, dbal_round, sides};
use super::baselines::{cal, passive, query_by_committee};
use super::config::{Config, Error, Method, Problem};
use super::hit_and_run::HitAndRun;
use super::rejection::Rejection;
use super::space::{Effort, Spent, VersionSpace};
use crate::base::arena::{Arena, Layout};
use crate::base::error::Error as Common;
use crate::base::random::Random;
use crate::rows::Rows;

/// What [`Learner::ask`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Get this row labelled.
    Question(usize),
    /// Algorithm 1 has stopped: the average diameter is at most `epsilon`, except with a chance
    /// of at most `delta`.
    Converged,
    /// There is no room for another label.
    LogFull,
    /// The budget ran out first. No label is lost, and asking again tries afresh. It also ends so
    /// when no hypothesis fits the labels, or when no row is worth a label.
    BudgetSpent,
}

/// One of the paper's methods, in the memory `M`, over a pool borrowed for `'pool`.
#[derive(Debug)]
#[repr(C)] // the C interface puts the learner, and then its memory, in the caller's one buffer
pub struct Learner<'pool, M: ?Sized> {
    config: Config,
    pool: Option<Rows<'pool>>,
    labels: usize,
    /// Rounds begun, for the union bound; and calls that drew, which seed the next.
    rounds: u64,
    calls: u64,
    outcome: Option<Outcome>,
    memory: M,
}

fn plan(config: &Config) -> Layout {
    let mut layout = Layout::default();
    Points::plan(&mut layout, config.points);
    match config.problem {
        Problem::Separators { .. } => HitAndRun::plan(config, &mut layout),
        Problem::Disjunctions { literals, .. } => Rejection::plan(config, literals, &mut layout),
    }
    layout
}

/// Runs `run` over the memory. Any call takes far longer than its plan.
fn open(
    config: &Config,
    memory: &mut [u64],
    run: &mut dyn FnMut(&mut dyn VersionSpace, &mut Points<'_>),
) {
    let layout = plan(config);
    let arena = &mut Arena::new(&layout, memory);
    let points = &mut Points::take(arena);
    match config.problem {
        Problem::Separators { steps } => {
            HitAndRun::take(config.dim, steps, arena).map(|mut space| run(&mut space, points))
        }
        Problem::Disjunctions { density, .. } => {
            Rejection::take(config, density, arena).map(|mut space| run(&mut space, points))
        }
    };
}

impl Config {
    /// The exact size of a learner's memory, in 64-bit words. It depends neither on the pool nor
    /// on how many pairs are drawn.
    pub fn memory_words(&self) -> Result<usize, Error> {
        self.validate()?;
        let layout = plan(self);
        Ok(layout.check_size().map(|()| layout.words())?)
    }
}

impl<M> Learner<'_, M> {
    /// A learner whose memory is not yet set up: `start` comes next.
    pub(crate) fn unstarted(config: Config, memory: M) -> Self {
        Self { config, pool: None, labels: 0, rounds: 0, calls: 0, outcome: None, memory }
    }
}

impl<M: AsMut<[u64]>> Learner<'_, M> {
    /// A learner whose version space is the whole class.
    pub fn new(config: Config, mut memory: M) -> Result<Self, Error> {
        if memory.as_mut().len() < config.memory_words()? {
            return Err(Common::MemoryTooSmall.into());
        }
        let mut learner = Self::unstarted(config, memory);
        learner.start();
        Ok(learner)
    }
}

impl<'pool, M: AsMut<[u64]> + ?Sized> Learner<'pool, M> {
    pub(crate) fn start(&mut self) {
        open(&self.config, self.memory.as_mut(), &mut |space, _| space.start());
    }

    /// Borrows the rows from which unlabelled points are drawn, with replacement. The version
    /// space keeps its own copy of each labelled row, so the pool may change at any time.
    pub fn set_pool(&mut self, pool: Rows<'pool>) -> Result<(), Error> {
        crate::class::predictor::check_pool(self.config.problem.class(), self.config.dim, &pool)?;
        self.pool = Some(pool);
        self.outcome = self.outcome.filter(|outcome| !matches!(outcome, Outcome::Question(_)));
        Ok(())
    }

    /// The next question, or why there is none. Asking again without telling gives the same.
    pub fn ask(&mut self) -> Result<Outcome, Error> {
        let (config, pool) = (self.config, self.pool.ok_or(Common::NoPool)?);
        if let Some(outcome) = self.outcome {
            return Ok(outcome);
        }
        self.rounds += 1;
        let round = self.rounds;
        let question = self.with_effort(|space, points, effort| match config.method {
            Method::Dbal => dbal_round(&config, round, &pool, space, points, effort),
            Method::Passive => Ok(Some(passive(&pool, effort))),
            Method::Cal => cal(&pool, space, effort).map(Some),
            Method::QueryByCommittee => query_by_committee(&pool, space, effort).map(Some),
        });
        Ok(*self.outcome.insert(match question {
            Ok(None) => Outcome::Converged,
            Ok(Some(_)) if self.labels >= config.max_labels => Outcome::LogFull,
            Ok(Some(row)) => Outcome::Question(row),
            Err(_) => return Ok(Outcome::BudgetSpent),
        }))
    }

    /// Restricts the version space to the hypotheses that give this row this label, 0 or 1. A
    /// label cannot be taken back.
    pub fn tell(&mut self, row: usize, label: i32) -> Result<(), Error> {
        let pool = self.pool_holding(row)?;
        if !matches!(label, 0 | 1) {
            return Err(Common::Label.into());
        }
        if self.labels >= self.config.max_labels {
            return Err(Common::LogFull.into());
        }
        open(&self.config, self.memory.as_mut(), &mut |space, _| {
            space.restrict(&pool, row, label == 1)
        });
        self.labels += 1;
        self.outcome = None;
        Ok(())
    }

    /// How many labels have been told.
    pub fn labels(&self) -> usize {
        self.labels
    }

    /// Writes a draw from the version space as `dim` numbers: a separator's weights, or 1 for each
    /// literal of a disjunction and 0 elsewhere. By Lemma 2 it is a good final answer.
    pub fn draw(&mut self, hypothesis: &mut [f32]) -> Result<(), Error> {
        let out = hypothesis.get_mut(..self.config.dim).ok_or(Common::OutputTooSmall)?;
        self.with_effort(|space, _, effort| space.draw(effort).map(|()| space.write_draw(out)))
    }

    /// psi(E)/n for n fresh `pairs`: an unbiased estimate of the average diameter.
    pub fn diameter(&mut self, pairs: u64) -> Result<f64, Error> {
        if pairs == 0 {
            return Err(Error::NoPairs);
        }
        self.with_effort(|space, _, effort| average_diameter(space, pairs, effort))
    }

    /// psi(E+(x))/n and psi(E-(x))/n for a row x of the pool, from n fresh `pairs`.
    pub fn sides(&mut self, row: usize, pairs: u64) -> Result<[f64; 2], Error> {
        let pool = self.pool_holding(row)?;
        if pairs == 0 {
            return Err(Error::NoPairs);
        }
        self.with_effort(|space, points, effort| {
            space.load(0, &pool, row);
            Ok(crate::base::slices::at(sides(space, points, 1, pairs, effort)?, 0))
        })
    }

    fn pool_holding(&self, row: usize) -> Result<Rows<'pool>, Common> {
        let pool = self.pool.ok_or(Common::NoPool)?;
        if row < pool.count() { Ok(pool) } else { Err(Common::RowIndex) }
    }

    /// Runs something that draws, with a new generator and a full budget.
    fn with_effort<T>(
        &mut self,
        mut run: impl FnMut(&mut dyn VersionSpace, &mut Points<'_>, &mut Effort) -> Result<T, Spent>,
    ) -> Result<T, Error> {
        self.calls += 1;
        let random = Random::new(self.config.seed, self.calls);
        let (effort, mut result) = (&mut Effort { random, budget: self.config.budget }, Err(Spent));
        open(&self.config, self.memory.as_mut(), &mut |space, points| {
            result = run(space, points, effort)
        });
        result.map_err(|Spent| Error::BudgetSpent)
    }
}
