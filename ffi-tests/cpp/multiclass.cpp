// More than two classes, with every feature.
#include <cmath>

#include "common.hpp"

namespace {

/// Four blobs, well apart. The label of a row is row % 4.
struct Blobs {
    static constexpr size_t dim = 2, classes = 4, rows = 200;
    std::vector<std::array<float, dim>> points;

    Blobs() {
        auto near = [](size_t place) {
            return static_cast<float>(500 * place + next_random() % 200);
        };
        for (size_t row = 0; row < rows; row++)
            points.push_back({near(row % 2), near(row / 2 % 2)});
    }

    static int32_t label(size_t row) { return static_cast<int32_t>(row % classes); }

    static Config config(const dbal_class *model = dbal::separator(), uint32_t count = classes) {
        Config settings(model, dim);
        settings.classes = count;
        return settings;
    }

    Learner learner(const Config &settings = config()) const {
        Learner made = Learner::create(settings).value();
        made.set_pool(points).value();
        return made;
    }

    static void teach(Learner &learner, size_t count) {
        for (size_t row = 0; row < count; row++) learner.tell(row, label(row)).value();
    }

    template <class Predictor> bool are_learned_by(const Predictor &predictor) const {
        std::vector<int32_t> predicted = predictor.predict(points).value();
        size_t wrong = 0;
        for (size_t row = 0; row < rows; row++) wrong += predicted[row] != label(row);
        return wrong <= rows / 25;
    }
};

template <class T> int32_t argmax(const T *values) {
    return static_cast<int32_t>(std::max_element(values, values + Blobs::classes) - values);
}

void learns_and_exports(const Blobs &blobs, const dbal_class *model, const dbal_class *exported) {
    Learner learner = blobs.learner(Blobs::config(model));
    std::vector<size_t> told(Blobs::classes);
    for (int round = 0; round < 10; round++) {
        for (size_t row : learner.ask_batch(4).value()) {
            learner.tell(row, Blobs::label(row)).value();
            told[row % Blobs::classes]++;
        }
    }
    CHECK(blobs.are_learned_by(learner) && learner.labels_by_class().value() == told);

    std::vector<float> chances = learner.predict_proba(blobs.points).value();
    CHECK(chances.size() == Blobs::rows * Blobs::classes);
    for (size_t row = 0; row < 8; row++)
        CHECK(argmax(&chances[row * Blobs::classes]) == Blobs::label(row));

    std::vector<uint32_t> words = learner.export_model().value();
    dbal::Model shipped(exported, words);
    CHECK(shipped.classes().value() == Blobs::classes &&
          shipped.predict_proba(blobs.points).value() == chances);
    chances.pop_back();
    CHECK(learner.predict_proba(blobs.points, chances).code() == DBAL_ERROR_OUTPUT_TOO_SMALL);
    CHECK(shipped.predict_proba(blobs.points, chances).code() == DBAL_ERROR_OUTPUT_TOO_SMALL);
    words.back() ^= 1;
    CHECK(shipped.predict_proba(blobs.points).code() == DBAL_ERROR_DAMAGED_MODEL);
}

void weights_and_corrections(const Blobs &blobs) {
    Learner learner = blobs.learner();
    Blobs::teach(learner, 60);
    for (int place = 0; place < 100; place++) {
        double row[] = {next_random() % 700 + 0.5, next_random() % 700 + 0.5};
        double scores[Blobs::classes];
        for (size_t label = 0; label < Blobs::classes; label++) {
            auto [weights, bias] = learner.class_weights(Blobs::label(label)).value();
            scores[label] = weights[0] * row[0] + weights[1] * row[1] + bias;
        }
        CHECK(learner.predict(row).value().at(0) == argmax(scores));
    }
    CHECK(learner.weights().code() == DBAL_ERROR_WRONG_CLASS);
    CHECK(learner.class_weights(4).code() == DBAL_ERROR_LABEL);
    CHECK(learner.tell(0, 4).code() == DBAL_ERROR_LABEL && learner.status().labels == 60);

    learner.tell(2, 1).value();
    dbal::Correction first = learner.corrections(1).value().at(0);
    CHECK(first.index == 2 && first.label == 2);
}

void add_two_classes(const Blobs &blobs, Learner &learner) {
    learner.set_pool(blobs.points).value();
    learner.tell_many({0, 1, 4}, {0, 1, 0}).value();
    CHECK(learner.add_class().value() == 2);
    CHECK(learner.add_class().value() == 3 && learner.classes() == 4);
    CHECK((learner.labels_by_class().value() == std::vector<size_t>{2, 1, 0, 0}));
    Blobs::teach(learner, 40);
    CHECK(blobs.are_learned_by(learner));
}

void adds_classes_in_any_storage(const Blobs &blobs) {
    Config config = Blobs::config(dbal::separator(), 2);
    Learner growing = Learner::create(config).value();
    add_two_classes(blobs, growing);

    config.max_labels = 40;
    Learner fixed = Learner::create(config).value();
    add_two_classes(blobs, fixed);
    CHECK(fixed.tell(40, 0).code() == DBAL_LOG_FULL);

    static uint64_t storage[DBAL_MULTICLASS_SIZE(DBAL_SEPARATOR, Blobs::dim, 40, 4) / 8];
    Learner placed = Learner::create(config, storage).value();
    add_two_classes(blobs, placed);

    // Outputs follow a class that a C call has added.
    placed = Learner::create(config, storage).value();
    int32_t label = 0;
    CHECK(dbal_add_class(placed.handle(), &label) == DBAL_OK);
    CHECK(placed.predict_proba(blobs.points).value().size() == 3 * Blobs::rows);

    std::vector<uint64_t> exact((config.memory_size().value() + 7) / 8);
    Learner cramped = Learner::create(config, exact).value();
    CHECK(cramped.add_class().code() == DBAL_ERROR_MEMORY_TOO_SMALL && cramped.classes() == 2);

    // The log still grows, and with room for the new class.
    Learner loaded = Learner::load(fixed.save().value()).value();
    loaded.set_pool(blobs.points).value();
    CHECK(loaded.add_class().value() == 4);
    Blobs::teach(loaded, 45);
    CHECK(loaded.capacity() > 45 && loaded.classes() == 5);
}

void snapshots(const Blobs &blobs) {
    Learner saved = blobs.learner(), other = blobs.learner(Blobs::config(dbal::separator(), 2));
    Blobs::teach(saved, 8);
    std::vector<uint8_t> snapshot = saved.save().value();
    CHECK(other.restore(snapshot).code() == DBAL_ERROR_SNAPSHOT_MISMATCH);
    while (other.classes() < other.snapshot_classes(snapshot).value()) other.add_class().value();
    other.restore(snapshot).value();
    CHECK(other.ask().value() == saved.ask().value());
}

void committees(const Blobs &blobs) {
    Config config = Blobs::config();
    config.committee = 72;
    Learner learner = blobs.learner(config);
    Blobs::teach(learner, 8);
    std::vector<uint64_t> votes = learner.votes(blobs.points).value();
    dbal::Ballot ballot(votes, config.committee, Blobs::classes);
    CHECK(ballot.rows == Blobs::rows && votes.size() == 6 * Blobs::rows);
    CHECK(dbal::committee::diameter(ballot).value().value ==
          learner.estimate_diameter(blobs.points).value().value);

    // Three members vote (0, 0, 0), (2, 2, 2) and (1, 2, 2), so two of the nine pairs differ.
    const uint64_t words[] = {0, 0, 0, 7, 1, 6};
    dbal::Ballot own(words, 3, 3);
    CHECK(std::fabs(dbal::committee::diameter(own).value().value - 2.0F / 9) < 1e-6F);
    CHECK(dbal::committee::select(own, own).value() == 2);
    CHECK(dbal::committee::select_batch(own, own, 2).value().at(0) == 2);
    CHECK(dbal::committee::select({words, 3}, own).code() == DBAL_ERROR_VOTES);
    CHECK(dbal::committee::select_batch({words, 3}, own, 2).code() == DBAL_ERROR_VOTES);
    for (size_t classes : {0U, 1U, 5U, 65U})
        CHECK(!dbal::committee::diameter({words, 3, classes}).ok());
}

void limits() {
    CHECK(Learner::create(Blobs::config(dbal::separator(), 65)).code() == DBAL_ERROR_CLASSES);
    CHECK(Learner::create(Blobs::config(dbal::disjunction())).code() == DBAL_ERROR_CLASSES);
    Learner most = Learner::create(Blobs::config(dbal::separator(), DBAL_MAX_CLASSES)).value();
    CHECK(most.add_class().code() == DBAL_ERROR_CLASSES && most.classes() == DBAL_MAX_CLASSES);
    Learner taken = std::move(most);
    CHECK(!most.add_class().ok()); // NOLINT(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
}

} // namespace

void test_multiclass() {
    Blobs blobs;
    learns_and_exports(blobs, dbal::separator(), dbal::exported_multiclass_separator());
    learns_and_exports(blobs, dbal::small_multiclass_separator(),
                       dbal::exported_multiclass_separator());
    learns_and_exports(blobs, dbal::curve(), dbal::exported_curve());
    learns_and_exports(blobs, dbal::small_multiclass_curve(), dbal::exported_curve());
    weights_and_corrections(blobs);
    adds_classes_in_any_storage(blobs);
    snapshots(blobs);
    committees(blobs);
    limits();
}
