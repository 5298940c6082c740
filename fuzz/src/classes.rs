//! Adding a class, and the counts of each class's labels.

use dbal::MAX_CLASSES;
use dbal::ffi::*;

use crate::growth::Capacity;
use crate::session::Session;
use crate::settings::{memory_size, takes_many_classes};

impl Session {
    pub(crate) fn classes(&self) -> usize {
        self.config.classes as usize
    }

    pub(crate) fn is_class(&self, label: i32) -> bool {
        (0..self.config.classes as i32).contains(&label)
    }

    /// The log must come through unchanged.
    pub(crate) fn add_class(&mut self) {
        let next = dbal_config { classes: self.config.classes + 1, ..self.config };
        let (is_allowed, mut label) = (takes_many_classes(&next), -1);
        let lacks_room = |it: &Self| is_allowed && memory_size(&next) > size_of_val(&*it.memory);
        let awaits_pool = self.lacks_pool()[0].0 && self.status().labels > 0;
        if lacks_room(self) && self.capacity == Capacity::Growing && !awaits_pool {
            assert_eq!(c!(dbal_add_class(self.learner(), &mut label)), DBAL_ERROR_NEEDS_MEMORY);
            assert_eq!(self.growth_size(), (memory_size(&next), next.max_labels));
            self.move_to_more_memory();
        }
        let faults = [
            (!is_allowed, DBAL_ERROR_CLASSES),
            (awaits_pool, DBAL_ERROR_NO_POOL),
            (lacks_room(self), DBAL_ERROR_MEMORY_TOO_SMALL),
        ];
        if self.call(&[&faults], |learner| c!(dbal_add_class(learner, &mut label))).is_some() {
            assert_eq!(label, self.config.classes as i32);
            self.config = next;
        }
        self.check();
    }

    pub(crate) fn check_labels_by_class(&mut self) {
        let (mut counts, mut classes) = ([0; MAX_CLASSES], 0);
        let (learner, out) = (self.learner(), counts.as_mut_ptr());
        assert_eq!(c!(dbal_labels_by_class(learner, out, MAX_CLASSES, &mut classes)), DBAL_OK);
        assert_eq!(classes, self.classes());
        let mut expected = [0; MAX_CLASSES];
        for entry in self.log.entries.iter().filter(|entry| entry.trains()) {
            expected[..classes][entry.label as usize] += 1;
        }
        assert!(self.forged || counts == expected, "{counts:?} should be {expected:?}");
        assert_eq!(counts.iter().sum::<usize>(), self.status().labels as usize);
    }
}
