// Each capability, in its normal use.
#include <cmath>
#include <string>

#include "common.hpp"

namespace {

void a_separator_converges_and_ships(const Plane &plane) {
    Learner learner = plane.learner();
    CHECK(learner.state() == State::learning && learner.diameter() == 1);
    CHECK(plane.run(learner) == State::converged && plane.mistakes(learner) < 40);
    CHECK(learner.diameter() < 0.02F);

    auto [weights, bias] = learner.weights().value();
    CHECK(weights.size() == Plane::dim && std::abs(weights[1] / weights[0] + 0.5) < 0.1);
    CHECK(std::abs(bias / weights[0] + 500) < 50);

    std::vector<uint32_t> words = learner.export_model().value();
    dbal::Model model(dbal::separator(), words);
    CHECK(words.size() == learner.export_size().value());
    CHECK(plane.mistakes(dbal::Model(dbal::exported_separator(), words)) == plane.mistakes(model));
    CHECK(dbal::Model(dbal::exported_disjunction(), words).predict(plane.points).code() ==
          DBAL_ERROR_WRONG_CLASS);
    CHECK(!dbal::find_bad_value(dbal::exported_separator(), plane.points).value());
    CHECK(dbal::find_bad_value(dbal::exported_disjunction(), plane.points).value().has_value());
    CHECK(model.predict(plane.points).value() == learner.predict(plane.points).value());
    CHECK(model.predict_proba(plane.points).value() == learner.predict_proba(plane.points).value());
    CHECK(model.predict_proba(std::array{900.0, 0.0, 900.0, 0.0}).value()[0] > 0.9F);

    learner.set_epsilon(0).value();
    CHECK(learner.ask().value().has_value());
}

void every_shape_of_rows_reads_alike(const Plane &plane) {
    Learner learner = plane.learner();
    plane.run(learner);
    auto is_no_then_yes = [&](const Rows &rows) {
        int32_t room[3];
        return same(learner.predict(rows, room).value(), std::array{0, 1});
    };
    const float table[2][4] = {{0, 255, 0, 0}, {255, 0, 900, 0}};
    const std::vector<double> flat{0, 255, 0, 0, 255, 0, 900, 0};
    const std::array<int16_t, 8> by_column{0, 255, 255, 0, 0, 900, 0, 0};
    Rows columns(by_column.data(), 2, 4);
    columns.row_stride = sizeof(int16_t);
    columns.column_stride = 2 * sizeof(int16_t);

    CHECK(is_no_then_yes(table) && is_no_then_yes({flat, 4}) && is_no_then_yes(columns));
    CHECK(is_no_then_yes(dbal_rows_f32(table[0], 2, 4)));
    CHECK(same(learner.predict(table[1]).value(), std::array{1}));
}

void a_disjunction_names_its_literals_and_twins() {
    // Every 10-bit row, in 2 bytes, with bit 10 as a copy of bit 3.
    std::vector<uint8_t> bytes;
    for (unsigned row = 0; row < 1024; row++)
        bytes.insert(bytes.end(), {uint8_t(row), uint8_t(row >> 8 | (row & 8) >> 1)});
    Learner learner = Learner::create({dbal::disjunction(), 11}).value();
    learner.set_pool(Rows::bits(bytes, 11)).value();
    while (auto row = learner.ask().value()) learner.tell(*row, (*row & 0x102) != 0).value();

    CHECK(learner.literals().value() == (std::vector<size_t>{1, 8}));
    CHECK(learner.twins(3).value() == std::vector<size_t>{10} && learner.twins(1).value().empty());
}

void batches_converge(const Plane &plane) {
    Learner learner = plane.learner();
    std::array<size_t, 8> room{};
    for (std::vector<size_t> rows; !(rows = learner.ask_batch(8).value()).empty();) {
        CHECK(rows.size() == 8 && same(learner.ask_batch(room).value(), rows));
        std::vector<int32_t> labels(rows.size());
        for (size_t i = 0; i < rows.size(); i++) labels[i] = plane.labels[rows[i]];
        learner.tell_many(rows, labels).value();
    }
    CHECK(learner.state() == State::converged && plane.mistakes(learner) < 40);
}

void a_stream_keeps_to_its_budget(const Plane &plane) {
    Config config = Plane::config();
    config.source = dbal::stream();
    config.rows_per_question = 20;
    Learner learner = Learner::create(config).value();
    for (size_t row = 0; row < plane.points.size(); row++)
        if (auto id = learner.offer(plane.points[row]).value())
            learner.tell(*id, plane.labels[row]).value();
    CHECK(learner.status().labels <= 1 + plane.points.size() / 20 && plane.mistakes(learner) < 100);
}

void designed_trials_find_the_culprits() {
    Config config(dbal::disjunction(), 100);
    config.source = dbal::trials();
    Learner learner = Learner::create(config).value();
    for (std::vector<uint8_t> trial; !(trial = learner.ask_trial().value()).empty();)
        learner.add(trial, {trial[17] || trial[62]}).value();
    CHECK(learner.state() == State::converged);
    CHECK(learner.literals().value() == (std::vector<size_t>{17, 62}));
}

void mistakes_are_found_and_put_right(const Plane &plane) {
    Learner learner = plane.learner();
    for (size_t row = 0; row < 150; row++) learner.record(row, plane.labels[row]).value();
    size_t wrong = learner.add(std::array{999.0, 0.0, 999.0, 0.0}, {0}).value();
    CHECK(wrong == DBAL_FIRST_ID && learner.suspects().value().size() == 151);
    CHECK(learner.suspects(1).value().at(0).index == wrong);

    learner.forget(wrong).value();
    learner.skip(0).value();
    std::vector<dbal::Entry> entries = learner.entries().value();
    CHECK(entries.size() == 150 && entries[0].index == 1 && entries[0].label == plane.labels[1]);
    CHECK(entries.back().index == 0 && entries.back().label == DBAL_SKIPPED);

    Plane other(500);
    learner.replace_pool(other.points).value();
    CHECK(learner.status().labels == 149 && other.run(learner) == State::converged);
}

void a_contradiction_is_a_state(const Plane &plane) {
    Config config = Plane::config();
    config.noise = DBAL_NOISE_NONE;
    Learner learner = plane.learner(config);
    learner.tell(0, 0).value();
    learner.add(plane.points[0], {1}).value();
    CHECK(!learner.ask().value() && learner.state() == State::contradiction);
    CHECK(learner.status().labels == 2);
}

void work_in_slices_asks_the_same(const Plane &plane) {
    Learner whole = plane.learner(), sliced = plane.learner();
    Rows examples(plane.points[0].data(), 20, Plane::dim);
    whole.add(examples, {plane.labels.data(), 20}).value();
    sliced.record_examples(examples, {plane.labels.data(), 20}).value();
    size_t slices = 0;
    while (sliced.work(3).value()) slices++;
    CHECK(slices > 10 && whole.ask().value().value_or(1) == sliced.ask().value().value_or(2));
}

void an_audit_is_held_out_until_it_ends(const Plane &plane) {
    Learner learner = plane.learner();
    plane.run(learner);
    uint32_t labels = learner.status().labels;
    for (size_t row : learner.ask_audit(50).value()) learner.tell(row, plane.labels[row]).value();
    dbal::Audit audit = learner.audit().value();
    CHECK(audit.rows == 50 && audit.accuracy.value > 0.9F && learner.status().labels == labels);
    learner.end_audit().value();
    CHECK(learner.status().labels == labels + 50);
}

void snapshots_go_in_any_container_of_bytes(const Plane &plane) {
    Learner learner = plane.learner();
    learner.tell_many({0, 1, 2}, {plane.labels.data(), 3}).value();
    std::vector<uint8_t> whole = learner.save().value();
    CHECK(whole.size() == learner.snapshot_size().value());

    std::string text;
    std::array<std::byte, 100> page{};
    auto append = [&](Span<const uint8_t> part) {
        return text.append(part.begin(), part.end()), true;
    };
    learner.save_in_parts(page, append).value();
    CHECK(same(Span<const uint8_t>(text), whole));

    Learner loaded = Learner::load(text).value();
    loaded.set_pool(plane.points).value();
    CHECK(loaded.ask_batch(4).value() == learner.ask_batch(4).value());

    std::vector<uint8_t> brief = learner.save(dbal::Contents::labels).value();
    CHECK(brief.size() < whole.size() / 2 && Learner::load(brief).value().status().labels == 3);
    CHECK(Config::from_snapshot(brief).value().dim == Plane::dim);
}

void the_estimators_agree_with_a_committee_of_the_votes(const Plane &plane) {
    Config config = Plane::config();
    config.committee = 72;
    Learner learner = plane.learner(config);
    learner.tell_many({0, 1, 2, 3, 4, 5}, {plane.labels.data(), 6}).value();
    std::vector<uint64_t> votes = learner.votes(plane.points).value();
    dbal::Ballot ballot(votes, config.committee);
    CHECK(ballot.rows == plane.points.size() && votes.size() == 2 * ballot.rows);

    float diameter = learner.estimate_diameter(plane.points).value().value;
    CHECK(diameter > 0.05F && dbal::committee::diameter(ballot).value().value == diameter);

    dbal::Ballot candidates({votes.data(), 200}, config.committee);
    size_t best = dbal::committee::select(candidates, ballot).value();
    dbal::Split split = learner.estimate_split(plane.points, best, plane.points).value();
    CHECK(split.support > 0.3F && split.support < 0.7F && split.rho > 0.6F);
    std::vector<size_t> batch = dbal::committee::select_batch(candidates, ballot, 3).value();
    CHECK(batch.size() == 3 && batch[0] == best && batch[1] != best);
}

void a_move_keeps_the_learner(const Plane &plane) {
    static_assert(!std::is_copy_constructible_v<Learner> && !std::is_copy_assignable_v<Learner>);
    static_assert(std::is_nothrow_move_constructible_v<Learner>);
    std::vector<uint64_t> storage(Plane::config().memory_size().value() / 8);
    std::vector<Learner> learners;
    learners.push_back(plane.learner());
    learners.push_back(Learner::create(Plane::config(), storage).value());
    learners[0].tell(7, 1).value();
    std::swap(learners[0], learners[1]);
    CHECK(static_cast<void *>(learners[0].handle()) == storage.data());
    learners[0] = std::move(learners[1]);
    CHECK(learners[0].entries().value().at(0).index == 7);
}

} // namespace

void test_capabilities() {
    const Plane plane(2000);
    a_separator_converges_and_ships(plane);
    every_shape_of_rows_reads_alike(plane);
    a_disjunction_names_its_literals_and_twins();
    batches_converge(plane);
    a_stream_keeps_to_its_budget(plane);
    designed_trials_find_the_culprits();
    mistakes_are_found_and_put_right(plane);
    a_contradiction_is_a_state(plane);
    work_in_slices_asks_the_same(plane);
    an_audit_is_held_out_until_it_ends(plane);
    snapshots_go_in_any_container_of_bytes(plane);
    the_estimators_agree_with_a_committee_of_the_votes(plane);
    a_move_keeps_the_learner(plane);
}
