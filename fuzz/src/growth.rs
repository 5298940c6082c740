//! A log that grows, which must do just as one that always had the room.

use dbal::ffi::*;

use crate::input::Input;
use crate::sections::{CONF, forged};
use crate::session::Session;

/// No one act of the driver adds half as many entries.
pub(crate) const AMPLE: u32 = 400;
/// Spare classes that an ample learner has room for.
pub(crate) const AMPLE_CLASSES: u32 = 3;
/// The place of `max_labels` in a snapshot's settings.
const MAX_LABELS: usize = 11;

/// How a session's learners get their room, unless they drop their oldest labels.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Capacity {
    Fixed,
    Growing,
    /// [`AMPLE`], whatever the settings say.
    Ample,
}

impl Session {
    pub(crate) fn grows(&self) -> bool {
        self.capacity == Capacity::Growing && self.config.drop_oldest == 0
    }

    /// Gives the learner the larger log that it has asked for.
    pub(crate) fn grow(&mut self) {
        assert!(self.grows() && self.growth_size().1 > self.config.max_labels);
        self.move_to_more_memory();
    }

    /// The bytes and the `max_labels` that the learner has asked for.
    pub(crate) fn growth_size(&mut self) -> (usize, u32) {
        let (mut bytes, mut max_labels) = (0, 0);
        assert_eq!(c!(dbal_growth_size(self.learner(), &mut bytes, &mut max_labels)), DBAL_OK);
        (bytes, max_labels)
    }

    pub(crate) fn move_to_more_memory(&mut self) {
        let ((bytes, max_labels), mut grown) = (self.growth_size(), std::ptr::null_mut());
        let mut memory = vec![u64::MAX; bytes / 8];
        let (learner, start) = (self.learner(), memory.as_mut_ptr().cast());
        assert_eq!(
            c!(dbal_grow(learner, start, bytes - 1, &mut grown)),
            DBAL_ERROR_MEMORY_TOO_SMALL
        );
        assert_eq!(c!(dbal_grow(learner, start, bytes, &mut grown)), DBAL_OK);
        (self.memory, self.config.max_labels) = (memory, max_labels);
    }

    /// Gives the same calls to a learner that grows, which it returns, and to one that has no need to.
    pub(crate) fn grow_beside_an_ample_twin(input: &mut Input) -> Self {
        let mut twin = Self::start(&mut input.clone(), Capacity::Ample);
        let mut session = Self::start(input, Capacity::Growing);
        while !input.is_empty()
            && session.status().entries < AMPLE / 2
            && twin.config.classes < twin.most_classes
        {
            twin.act(&mut input.clone());
            session.act(input);
            let [grown, ample] =
                [&session, &twin].map(|it| forged(&it.state(), CONF, MAX_LABELS, 0));
            assert!(grown == ample, "a learner that grew went another way");
        }
        session
    }
}
