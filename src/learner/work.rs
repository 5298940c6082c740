//! The loop that runs a round's stages, a step at a time.

use super::round::Round;
use super::stage::Stage;

impl Round<'_, '_> {
    /// Works until the model and the status no longer lag behind the labels.
    pub(super) fn finish_learning(&mut self) {
        while !matches!(self.progress.stage, Stage::Choose(_) | Stage::Waiting { .. }) {
            self.step();
        }
    }

    pub(super) fn work(&mut self, steps: usize) {
        for _ in 0..steps {
            if !self.progress.has_work() {
                break;
            }
            self.step();
        }
    }

    /// One small step: move a few members, or read one block of rows.
    fn step(&mut self) {
        if self.posterior.resume() {
            return;
        }
        let random = &mut self.progress.next_random(self.config.seed);
        self.progress.stage = match self.progress.stage {
            Stage::Update(update) => self.update(update, random),
            Stage::Refresh { moves } => self.refresh(moves, random),
            _ => (self.config.source.step)(self, random),
        };
    }
}
