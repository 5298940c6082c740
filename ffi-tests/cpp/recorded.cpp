// The runs that every language must repeat.
#include "../recorded/runs.h"
#include "common.hpp"

namespace {

void answer(const recorded_run &recorded, Learner &learner, size_t first, size_t end) {
    for (size_t turn = first; turn < end; turn++) {
        size_t row = recorded.questions[turn];
        CHECK(learner.ask().value() == row);
        learner.tell(row, recorded.answers[row]).value();
    }
}

void replay(const recorded_run &recorded) {
    Rows pool(recorded.values, recorded.rows, recorded.dim);
    Span<const uint8_t> snapshot(recorded.snapshot, recorded.snapshot_bytes);
    Config config(recorded.model(), recorded.dim);
    use_recorded_settings(&config);

    Learner original = Learner::create(config).value(), loaded = Learner::load(snapshot).value();
    original.set_pool(pool).value();
    loaded.set_pool(pool).value();
    answer(recorded, original, 0, ANSWERS_IN_SNAPSHOT);
    CHECK(same(original.save().value(), snapshot));

    for (Learner *learner : {&original, &loaded}) {
        answer(recorded, *learner, ANSWERS_IN_SNAPSHOT, recorded.question_count);
        // A run that ended with a full log goes on in one that grows.
        bool goes_on = learner == &loaded && recorded.question_count == RECORDED_MAX_LABELS;
        CHECK(learner->ask().value().has_value() == goes_on);
    }
}

} // namespace

void test_recorded_runs() {
    replay(recorded_separator);
    replay(recorded_curve);
    replay(recorded_disjunction);
}
