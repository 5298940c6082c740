// A log that grows must be indistinguishable from one that was large from the start.
#include "common.hpp"

static bool heap_is_full = false;

// The only form of new that the learner's own storage comes from.
void *operator new[](size_t bytes, const std::nothrow_t &) noexcept {
    return heap_is_full ? nullptr : ::operator new[](bytes);
}

namespace {

using Questions = std::vector<size_t>;

/// A loaded learner grows from the saved capacity, which lets a short run grow many times.
Learner growing_from_two(Config config) {
    config.max_labels = 2;
    return Learner::load(Learner::create(config).value().save().value()).value();
}

template <class Session>
void asks_as_a_large_log_does(Learner growing, Config config, Session run) {
    size_t first_capacity = growing.capacity();
    config.max_labels = 4096;
    Learner large = Learner::create(config).value();
    Questions questions = run(growing);
    CHECK(questions.size() >= 10 && questions == run(large));
    CHECK(growing.capacity() > first_capacity && large.capacity() == 4096);
    CHECK(growing.status().entries == large.status().entries);
    CHECK(growing.export_model().value() == large.export_model().value());
}

template <class Session> void grows_unseen(const Config &config, Session run) {
    asks_as_a_large_log_does(growing_from_two(config), config, run);
}

void ask_up_to(size_t most, const Plane &plane, Learner &learner, Questions &asked) {
    for (std::optional<size_t> row; most-- > 0 && (row = learner.ask().value());) {
        asked.push_back(*row);
        learner.tell(*row, plane.labels[*row]).value();
    }
}

void the_default_log_grows(const Plane &plane, const dbal_class *model) {
    Config config(model, Plane::dim);
    config.epsilon = 0;
    config.committee = 16;
    asks_as_a_large_log_does(Learner::create(config).value(), config, [&](Learner &learner) {
        Questions asked;
        learner.set_pool(plane.points).value();
        for (size_t row = 0; row < 1015; row++) learner.record(row, plane.labels[row]).value();
        ask_up_to(20, plane, learner, asked);
        CHECK(learner.status().labels == 1035);
        return asked;
    });
}

void each_way_to_fill_a_log_grows_it(const Plane &plane) {
    // Each of these is the first call to meet the end of the log.
    auto after = [&](auto fill) {
        grows_unseen(Plane::config(), [&](Learner &learner) {
            Questions asked;
            learner.set_pool(plane.points).value();
            fill(learner, asked);
            ask_up_to(20, plane, learner, asked);
            return asked;
        });
    };
    Rows examples(plane.points[0].data(), 5, Plane::dim);
    Span<const int32_t> labels(plane.labels.data(), 5);
    after([](Learner &, Questions &) {});
    after([](Learner &learner, Questions &asked) { asked = learner.ask_batch(9).value(); });
    after([](Learner &learner, Questions &asked) { asked = learner.ask_audit(9).value(); });
    after([&](Learner &learner, Questions &) {
        learner.tell_many({0, 1, 2, 3, 4}, labels).value();
    });
    after([&](Learner &learner, Questions &) { learner.add(examples, labels).value(); });
    after(
        [&](Learner &learner, Questions &) { learner.record_examples(examples, labels).value(); });
    after([](Learner &learner, Questions &) {
        for (size_t row = 0; row < 5; row++) learner.skip(row).value();
    });
    after([&](Learner &learner, Questions &) {
        for (size_t row = 0; row < 9; row++) {
            learner.record(row, plane.labels[row]).value();
            learner.work(30).value();
        }
    });
}

void a_stream_grows(const Plane &plane) {
    Config config = Plane::config();
    config.source = dbal::stream();
    grows_unseen(config, [&](Learner &learner) {
        Questions asked;
        for (size_t row = 0; row < plane.points.size(); row++)
            if (auto id = learner.offer(plane.points[row]).value()) {
                asked.push_back(row);
                learner.tell(*id, plane.labels[row]).value();
            }
        return asked;
    });
}

void trials_grow() {
    Config config(dbal::disjunction(), 100);
    config.source = dbal::trials();
    grows_unseen(config, [](Learner &learner) {
        Questions asked;
        for (std::vector<uint8_t> trial; !(trial = learner.ask_trial().value()).empty();) {
            asked.insert(asked.end(), trial.begin(), trial.end());
            learner.add(trial, {trial[5] || trial[50]}).value();
        }
        return asked;
    });
}

void a_given_limit_holds_and_a_snapshot_escapes_it(const Plane &plane) {
    Config config = Plane::config();
    config.max_labels = 10;
    Learner limited = plane.learner(config);
    CHECK(plane.run(limited) == State::log_full && limited.capacity() == 10);
    CHECK(limited.tell(1999, 1).code() == DBAL_LOG_FULL && limited.status().labels == 10);
    std::vector<uint8_t> snapshot = limited.save().value();

    Learner loaded = Learner::load(snapshot).value(), restored = growing_from_two(config);
    restored.restore(snapshot).value();
    for (Learner *learner : {&loaded, &restored}) {
        learner->set_pool(plane.points).value();
        CHECK(learner->status().labels == 10 && plane.run(*learner) == State::converged);
    }
}

void a_full_log_has_room_as_soon_as_it_is_loaded(const Plane &plane) {
    Config config = Plane::config();
    config.max_labels = 8;
    Learner full = plane.learner(config);
    CHECK(plane.run(full) == State::log_full);
    std::vector<uint8_t> snapshot = full.save().value();

    // Doubling from two fits these entries exactly.
    Learner loaded = Learner::load(snapshot).value(), restored = growing_from_two(config);
    restored.restore(snapshot).value();
    for (Learner *learner : {&loaded, &restored}) {
        learner->set_pool(plane.points).value();
        CHECK(learner->state() == State::learning && learner->capacity() > 8);
    }
}

void growth_keeps_the_label_of_a_row_that_was_edited_in_place(Plane plane) {
    Learner learner = growing_from_two(Plane::config());
    learner.set_pool(plane.points).value();
    learner.tell(3, 1).value();
    plane.points[3][0] += 100;
    CHECK(learner.tell(4, 0).ok() && learner.capacity() > 2);
    std::vector<dbal::Entry> entries = learner.entries().value();
    CHECK(entries.size() == 2 && entries[0].index >= DBAL_FIRST_ID && entries[1].index == 4);
    CHECK(learner.status().labels == 2);
}

void dropping_the_oldest_is_not_undone_by_growth(const Plane &plane) {
    Config config = Plane::config();
    config.source = dbal::stream();
    config.drop_oldest = true;
    Learner created = Learner::create(config).value(), loaded = growing_from_two(config);
    for (Learner *learner : {&created, &loaded}) {
        size_t capacity = learner->capacity();
        learner->record_examples(plane.points, plane.labels).value();
        CHECK(learner->capacity() == capacity && learner->status().labels == capacity);
    }
}

void the_largest_log_refuses_more() {
    Learner learner = Learner::create({dbal::disjunction(), 1}).value();
    const std::vector<uint8_t> values(DBAL_MAX_LABELS);
    learner.set_pool({values, 1}).value();
    learner.record_examples({values, 1}, std::vector<int32_t>(values.size())).value();
    CHECK(learner.capacity() == DBAL_MAX_LABELS && learner.record(0, 0).code() == DBAL_LOG_FULL);
}

void a_failure_to_grow_is_reported_and_loses_nothing(const Plane &plane) {
    Learner learner = growing_from_two(Plane::config());
    learner.set_pool(plane.points).value();
    learner.tell(0, 1).value();
    heap_is_full = true;
    CHECK(learner.tell(1, 0).code() == DBAL_ERROR_MEMORY_OVERFLOW && learner.status().labels == 1);
    CHECK(Learner::create(Plane::config()).code() == DBAL_ERROR_MEMORY_OVERFLOW);
    heap_is_full = false;
    CHECK(learner.tell(1, 0).ok() && learner.status().labels == 2);
}

} // namespace

void test_growth() {
    const Plane plane(2000);
    the_default_log_grows(plane, dbal::separator());
    the_default_log_grows(plane, dbal::small_separator());
    each_way_to_fill_a_log_grows_it(plane);
    a_stream_grows(plane);
    trials_grow();
    a_given_limit_holds_and_a_snapshot_escapes_it(plane);
    a_full_log_has_room_as_soon_as_it_is_loaded(plane);
    growth_keeps_the_label_of_a_row_that_was_edited_in_place(plane);
    dropping_the_oldest_is_not_undone_by_growth(plane);
    the_largest_log_refuses_more();
    a_failure_to_grow_is_reported_and_loses_nothing(plane);
}
