// Mistakes that the wrapper must report, above all those that C cannot see: a container's length.
#include <cmath>
#include <csignal>

#include <sys/wait.h>
#include <unistd.h>

#include "common.hpp"

namespace {

void bad_settings_are_named() {
    Config config = Plane::config();
    std::array<uint64_t, 16> storage{};
    CHECK(Learner::create(config, storage).code() == DBAL_ERROR_MEMORY_TOO_SMALL);
    config.committee = 7;
    dbal::Result<Learner> refused = Learner::create(config);
    CHECK(!refused.ok() && refused.code() == DBAL_ERROR_COMMITTEE);
    CHECK(strstr(refused.message(), "committee") != nullptr);
    CHECK(Learner::create({dbal::separator(), 0}).code() == DBAL_ERROR_DIM);
    CHECK(Learner::create({nullptr, 4}).code() == DBAL_ERROR_NULL);
    CHECK(Learner::create({dbal::exported_separator(), 4}).code() == DBAL_ERROR_WRONG_CLASS);
    CHECK(Learner::load({1, 2, 3}).code() == DBAL_ERROR_DAMAGED_SNAPSHOT);
}

void lengths_are_checked(const Plane &plane) {
    Learner learner = plane.learner();
    int32_t labels[1];
    float chances[1];
    size_t indices[1];
    uint32_t words[1];
    uint64_t votes[3] = {1, 2, 1};
    uint8_t bytes[3] = {};
    CHECK(learner.predict(plane.points, labels).code() == DBAL_ERROR_OUTPUT_TOO_SMALL);
    CHECK(learner.predict_proba(plane.points, chances).code() == DBAL_ERROR_OUTPUT_TOO_SMALL);
    CHECK(learner.votes(plane.points, votes).code() == DBAL_ERROR_OUTPUT_TOO_SMALL);
    CHECK(learner.export_model(words).code() == DBAL_ERROR_OUTPUT_TOO_SMALL);
    CHECK(learner.save(bytes).code() == DBAL_ERROR_OUTPUT_TOO_SMALL);
    CHECK(learner.tell_many({1, 2}, {1}).code() == DBAL_ERROR_LABEL_COUNT);
    CHECK(learner.add(plane.points, {1}).code() == DBAL_ERROR_LABEL_COUNT);

    const std::vector<float> ragged(9);
    CHECK(learner.predict({ragged, 4}).code() == DBAL_ERROR_DIM_MISMATCH);
    CHECK(learner.set_pool({ragged, 4}).code() == DBAL_ERROR_DIM_MISMATCH);
    CHECK(learner.predict({ragged, 0}).code() == DBAL_ERROR_DIM_MISMATCH);
    CHECK(Rows::bits(bytes, 9).dim == 0);

    dbal::Ballot ballot(votes, 2);
    CHECK(dbal::committee::diameter({votes, 65}).code() == DBAL_ERROR_VOTES);
    CHECK(dbal::committee::select_batch(ballot, ballot, chances, indices).code() ==
          DBAL_ERROR_OUTPUT_TOO_SMALL);
    CHECK(learner.status().entries == 0);

    // A list that starts with 0 must not be taken for a null pointer and a count.
    CHECK(learner.tell_many({0, 1}, {0, 1}).ok() && learner.status().labels == 2);
}

void a_refused_question_is_not_the_end_of_the_questions(const Plane &plane) {
    Learner learner = Learner::create(Plane::config()).value();
    CHECK(learner.ask().code() == DBAL_ERROR_NO_POOL);
    CHECK(learner.ask_batch(4).code() == DBAL_ERROR_NO_POOL);
    CHECK(learner.offer(plane.points[0]).code() == DBAL_ERROR_WRONG_SOURCE);
    CHECK(learner.ask_trial().code() == DBAL_ERROR_WRONG_SOURCE);
    CHECK(learner.literals().code() == DBAL_ERROR_WRONG_CLASS);
}

void a_bad_value_is_found(Plane plane) {
    CHECK(!dbal::find_bad_value(dbal::separator(), plane.points).value());
    plane.points[12][3] = NAN;
    auto position = dbal::find_bad_value(dbal::separator(), plane.points).value();
    CHECK(position && position->row == 12 && position->column == 3);
}

void a_moved_from_learner_refuses(const Plane &plane) {
    Learner learner = plane.learner(), taker = std::move(learner);
    // NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
    CHECK(learner.tell(0, 1).code() == DBAL_ERROR_NULL && learner.save().code() == DBAL_ERROR_NULL);
    CHECK(learner.entries().code() == DBAL_ERROR_NULL);
    // NOLINTEND(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
    CHECK(taker.tell(0, 1).ok());
}

void a_writer_may_give_up(const Plane &plane) {
    Learner learner = plane.learner();
    uint8_t page[64];
    int parts = 0;
    auto give_up = [&](Span<const uint8_t>) { return ++parts < 3; };
    CHECK(learner.save_in_parts(page, give_up).code() == DBAL_ERROR_WRITE_FAILED && parts == 3);
#ifdef __cpp_exceptions
    try {
        (void)learner.save_in_parts(page, [](Span<const uint8_t>) -> bool { throw 42; });
        CHECK(false);
    } catch (int thrown) {
        CHECK(thrown == 42 && learner.ask().ok());
    }
#endif
}

void the_value_of_a_refusal_cannot_be_had(const Plane &plane) {
    Learner learner = plane.learner();
#ifdef __cpp_exceptions
    try {
        learner.twins(Plane::dim).value();
        CHECK(false);
    } catch (const dbal::Error &error) {
        CHECK(error.code() == DBAL_ERROR_FEATURE_INDEX);
        CHECK(error.what() == dbal_result_message(DBAL_ERROR_FEATURE_INDEX));
    }
#else
    pid_t child = fork();
    if (child == 0) {
        learner.twins(Plane::dim).value();
        _exit(0);
    }
    int ending = 0;
    CHECK(waitpid(child, &ending, 0) == child && WIFSIGNALED(ending) &&
          WTERMSIG(ending) == SIGABRT);
#endif
}

} // namespace

void test_refusals() {
    const Plane plane(100);
    bad_settings_are_named();
    lengths_are_checked(plane);
    a_refused_question_is_not_the_end_of_the_questions(plane);
    a_bad_value_is_found(plane);
    a_moved_from_learner_refuses(plane);
    a_writer_may_give_up(plane);
    the_value_of_a_refusal_cannot_be_had(plane);
}
