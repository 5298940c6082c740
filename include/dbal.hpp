// dbal for C++17, over the calls of dbal.h. docs/cpp.md is its manual.
//
// - A call that can be refused returns a Result, which the compiler does not let you drop.
// - A call that gives a list has two forms. One fills your container, and one returns a vector.
// - Only those vectors, and a learner that owns its storage, use the heap.
// - Const calls may run together. Any other call needs the learner alone.

#ifndef DBAL_HPP
#define DBAL_HPP

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <new>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "dbal.h"

namespace dbal {

using Audit = dbal_audit;
using Correction = dbal_correction;
using Entry = dbal_entry;
using Interval = dbal_interval;
using Split = dbal_split;
using Status = dbal_status;
using Suspect = dbal_suspect;

/// The hypothesis classes. A program holds the code of only those that it names.
inline const dbal_class *separator() noexcept { return dbal_separator(); }
inline const dbal_class *small_separator() noexcept { return dbal_small_separator(); }
inline const dbal_class *curve() noexcept { return dbal_curve(); }
inline const dbal_class *small_curve() noexcept { return dbal_small_curve(); }
inline const dbal_class *small_multiclass_separator() noexcept {
    return dbal_small_multiclass_separator();
}
inline const dbal_class *small_multiclass_curve() noexcept { return dbal_small_multiclass_curve(); }
inline const dbal_class *disjunction() noexcept { return dbal_disjunction(); }

/// The same for a Model, with no code to learn.
inline const dbal_class *exported_separator() noexcept { return dbal_exported_separator(); }
inline const dbal_class *exported_multiclass_separator() noexcept {
    return dbal_exported_multiclass_separator();
}
inline const dbal_class *exported_curve() noexcept { return dbal_exported_curve(); }
inline const dbal_class *exported_disjunction() noexcept { return dbal_exported_disjunction(); }

/// Where questions come from. The same holds for these.
inline const dbal_source *pool() noexcept { return dbal_pool(); }
inline const dbal_source *stream() noexcept { return dbal_stream(); }
inline const dbal_source *trials() noexcept { return dbal_trials(); }

inline const char *version() noexcept { return dbal_version(); }

/// Whether a learner has a question, and if not, why.
enum class State : dbal_result {
    learning = DBAL_OK,
    converged = DBAL_CONVERGED,
    one_class = DBAL_ONE_CLASS,
    pool_used_up = DBAL_POOL_USED_UP,
    log_full = DBAL_LOG_FULL,
    contradiction = DBAL_CONTRADICTION,
};

inline const char *message(State state) noexcept {
    return dbal_result_message(static_cast<dbal_result>(state));
}

/// The same, but a poor fit is said in place of any state, so that it cannot pass for a success.
inline const char *message(const Status &status) noexcept {
    return status.poor_fit ? "poor fit: the labels contradict the model, so do not trust it "
                             "(if it is a separator, try a curve)"
                           : dbal_result_message(status.state);
}

/// What a snapshot holds.
enum class Contents : uint32_t { everything = DBAL_SAVE_EVERYTHING, labels = DBAL_SAVE_LABELS };

/// What Result::value throws.
class Error : public std::exception {
  public:
    explicit Error(dbal_result code) noexcept : code_(code) {}
    dbal_result code() const noexcept { return code_; }
    const char *what() const noexcept override { return dbal_result_message(code_); }

  private:
    dbal_result code_;
};

/// A value, or the reason why the call was refused. It does not convert to bool, since
/// `while (learner.ask())` would then confuse a refusal with the end of the questions.
template <class T = void> class Result;

template <> class [[nodiscard]] Result<void> {
  public:
    explicit Result(dbal_result code) noexcept : code_(code) {}

    [[nodiscard]] bool ok() const noexcept { return code_ == DBAL_OK; }
    /// DBAL_OK, a DBAL_ERROR_ code, or DBAL_LOG_FULL for an answer that was not stored.
    [[nodiscard]] dbal_result code() const noexcept { return code_; }
    [[nodiscard]] const char *message() const noexcept { return dbal_result_message(code_); }

    /// After a refusal this throws Error or, where there are no exceptions, aborts.
    void value() const {
#ifdef __cpp_exceptions
        if (!ok()) throw Error(code_);
#else
        if (!ok()) std::abort();
#endif
    }

  private:
    dbal_result code_;
};

template <class T> class [[nodiscard]] Result : public Result<> {
  public:
    Result(dbal_result code, T value) : Result<>(code), value_(std::move(value)) {}

    T &value() & { return Result<>::value(), value_; }
    const T &value() const & { return Result<>::value(), value_; }
    // By value, so that a range-for over it does not dangle.
    T value() && { return std::move(value()); }

  private:
    T value_;
};

namespace detail {

template <class Container>
using Item = std::remove_pointer_t<decltype(std::data(std::declval<Container>()))>;

template <class T>
constexpr bool is_byte =
    std::is_same_v<const T, const uint8_t> || std::is_same_v<const T, const char> ||
    std::is_same_v<const T, const std::byte>;

template <class From, class To>
constexpr bool can_view = (std::is_const_v<To> ||
                           !std::is_const_v<From>)&&(std::is_same_v<const From, const To> ||
                                                     (is_byte<From> && is_byte<To>));

// A container owns its items if they are const when it is. Such a temporary must not be borrowed.
template <class Container>
using IfOwner = std::enable_if_t<!std::is_same_v<Item<Container &>, Item<const Container &>>>;

template <class T> constexpr bool is_value = false;
template <> inline constexpr bool is_value<const float> = true;
template <> inline constexpr bool is_value<const double> = true;
template <> inline constexpr bool is_value<const int16_t> = true;
template <> inline constexpr bool is_value<const uint8_t> = true;

// A row that holds its values in itself: a C array or a std::array.
template <class Row> constexpr bool is_array_row = false;
template <class T, size_t N> inline constexpr bool is_array_row<const T[N]> = is_value<const T>;
template <class T, size_t N>
inline constexpr bool is_array_row<const std::array<T, N>> = is_value<const T>;

/// Makes the Result of a call that writes one value.
template <class T, class Call> Result<T> output(Call call) {
    T value{};
    dbal_result code = call(&value);
    return {code, std::move(value)};
}

/// For a question, no outcome is a failure.
inline dbal_result asked(dbal_result code) noexcept { return code < 0 ? code : DBAL_OK; }

/// In a contradiction the answer is stored all the same, and the state reports it.
inline dbal_result answered(dbal_result code) noexcept {
    return code == DBAL_CONTRADICTION ? DBAL_OK : code;
}

} // namespace detail

/// A view of any contiguous container, or of a pointer and a count. For bytes, it takes `uint8_t`,
/// `char` and `std::byte` alike.
template <class T> class Span {
  public:
    Span() = default;
    Span(T *data, size_t size) noexcept : data_(data), size_(size) {}

    template <class Container,
              std::enable_if_t<detail::can_view<detail::Item<Container>, T>, int> = 0>
    Span(Container &&viewed) noexcept // NOLINT(bugprone-forwarding-reference-overload)
        : Span(reinterpret_cast<T *>(std::data(viewed)), std::size(viewed)) {}

    template <class U = T, class = std::enable_if_t<std::is_const_v<U>>>
    Span(const std::initializer_list<std::remove_const_t<T>> &listed) noexcept
        : Span(std::data(listed), listed.size()) {}

    T *data() const noexcept { return data_; }
    size_t size() const noexcept { return size_; }
    bool empty() const noexcept { return size_ == 0; }
    T *begin() const noexcept { return data_; }
    T *end() const noexcept { return data_ + size_; }
    T &operator[](size_t index) const noexcept { return data_[index]; }

  private:
    T *data_ = nullptr;
    size_t size_ = 0;
};

namespace detail {

/// Makes the Result of a call that writes a list and its length.
template <class T, class Call> Result<Span<T>> list(Span<T> room, Call call) {
    size_t count = 0;
    dbal_result code = call(room.data(), room.size(), &count);
    return {code, Span<T>(room.data(), count)};
}

/// The same for a call that writes `count` items, and trusts that there is room.
template <class T, class Call> Result<Span<T>> exactly(size_t count, Span<T> room, Call call) {
    if (room.size() < count) return {DBAL_ERROR_OUTPUT_TOO_SMALL, {}};
    return {call(room.data()), Span<T>(room.data(), count)};
}

/// The same for `each` items a row. It divides, since the product may overflow.
template <class T, class Call>
Result<Span<T>> exactly(const dbal_rows &rows, size_t each, Span<T> room, Call call) {
    if (each != 0 && room.size() / each < rows.count) return {DBAL_ERROR_OUTPUT_TOO_SMALL, {}};
    return exactly(rows.count * each, room, call);
}

/// Turns a call that fills a Span into one that returns a vector.
template <class T, class Fill> Result<std::vector<T>> collect(size_t most, Fill fill) {
    std::vector<T> items(most);
    Result<Span<T>> filled = fill(Span<T>(items));
    items.resize(filled.ok() ? filled.value().size() : 0);
    return {filled.code(), std::move(items)};
}

/// The same for `each` items a row. Too many rows are refused before the vector is made.
template <class T, class Fill>
Result<std::vector<T>> collect_rows(const dbal_rows &rows, size_t each, Fill fill) {
    if (rows.count > DBAL_MAX_ROWS) return {DBAL_ERROR_TOO_MANY_ROWS, {}};
    if (each > 1 && rows.count > PTRDIFF_MAX / sizeof(T) / each)
        return {DBAL_ERROR_MEMORY_OVERFLOW, {}};
    return collect<T>(rows.count * each, fill);
}

} // namespace detail

/// A view of rows of `float`, `double`, `int16_t`, `uint8_t` or packed bits. For a layout with
/// gaps or by columns, change the strides afterwards.
struct Rows : dbal_rows {
    Rows(const dbal_rows &rows) noexcept : dbal_rows(rows) {}
    Rows(const float *values, size_t n, size_t d) noexcept : Rows(dbal_rows_f32(values, n, d)) {}
    Rows(const double *values, size_t n, size_t d) noexcept : Rows(dbal_rows_f64(values, n, d)) {}
    Rows(const int16_t *values, size_t n, size_t d) noexcept : Rows(dbal_rows_i16(values, n, d)) {}
    Rows(const uint8_t *values, size_t n, size_t d) noexcept : Rows(dbal_rows_u8(values, n, d)) {}

    /// A container of arrays, each of which is a row.
    template <class Table, class Row = const detail::Item<const Table &>,
              std::enable_if_t<detail::is_array_row<Row>, int> = 0>
    Rows(const Table &table) noexcept
        : Rows(reinterpret_cast<detail::Item<Row &> *>(std::data(table)), std::size(table),
               sizeof(Row) / sizeof(detail::Item<Row &>)) {}

    /// A container of numbers, as one row.
    template <class Row,
              std::enable_if_t<detail::is_value<const detail::Item<const Row &>>, int> = 0>
    Rows(const Row &row) noexcept : Rows(std::data(row), 1, std::size(row)) {}

    /// A container of numbers, as rows of `width` each. Any call refuses it if some are left over.
    template <class Values>
    Rows(const Values &values, size_t width) noexcept : Rows(std::data(values), 0, width) {
        divide(std::size(values), width);
    }
    template <class Values, class = detail::IfOwner<Values>> Rows(const Values &&, size_t) = delete;

    /// Rows of `width` packed bits, each in (width + 7) / 8 bytes.
    static Rows bits(Span<const uint8_t> bytes, size_t width) noexcept {
        Rows rows = dbal_rows_bits(bytes.data(), 0, width);
        rows.divide(bytes.size(), static_cast<size_t>(rows.row_stride));
        return rows;
    }
    template <class Bytes, class = detail::IfOwner<Bytes>>
    static Rows bits(const Bytes &&, size_t) = delete;

  private:
    void divide(size_t items, size_t items_a_row) noexcept {
        if (items_a_row != 0 && items % items_a_row == 0)
            count = items / items_a_row;
        else
            dim = 0;
    }
};

struct Position {
    size_t row, column;
};

/// Where the first value is for which the class refuses these rows, if there is one.
inline Result<std::optional<Position>> find_bad_value(const dbal_class *model, const Rows &rows) {
    Position position{};
    dbal_result code = dbal_check_rows(model, &rows, &position.row, &position.column);
    if (code == DBAL_ERROR_NOT_FINITE || code == DBAL_ERROR_NOT_BINARY) return {DBAL_OK, position};
    return {code, std::nullopt};
}

/// The settings of dbal_config, at their defaults. Only `max_labels` differs: it starts as zero,
/// for unset. The log then has the default room, and grows if the learner owns its storage.
struct Config : dbal_config {
    Config(const dbal_class *hypotheses, size_t features) noexcept
        : dbal_config(defaults(hypotheses, features)) {
        max_labels = 0;
    }
    explicit Config(const dbal_config &settings) noexcept : dbal_config(settings) {}

    /// The settings that a snapshot was saved with. This links every class and source.
    static Result<Config> from_snapshot(Span<const uint8_t> snapshot) {
        dbal_config saved{};
        dbal_result code = dbal_config_from_snapshot(&saved, snapshot.data(), snapshot.size());
        return {code, Config(saved)};
    }

    /// The exact bytes of storage that a learner starts with.
    Result<size_t> memory_size() const {
        dbal_config settings = complete();
        return detail::output<size_t>([&](auto out) { return dbal_memory_size(&settings, out); });
    }

  private:
    friend class Learner;

    // If this fails, the settings are refused for the same reason where they are used.
    static dbal_config defaults(const dbal_class *hypotheses, size_t features) noexcept {
        dbal_config settings{};
        settings.struct_size = sizeof settings;
        settings.model = hypotheses;
        dbal_config_default(&settings, hypotheses, features);
        return settings;
    }

    dbal_config complete() const noexcept {
        dbal_config settings = *this;
        if (max_labels == 0) settings.max_labels = defaults(model, dim).max_labels;
        return settings;
    }
};

/// The predictions of a Learner, and of an exported Model.
template <class Self> class Predictor {
  public:
    /// The label of each row.
    Result<Span<int32_t>> predict(const Rows &rows, Span<int32_t> labels) const {
        return for_each_row(rows, 1, labels);
    }
    Result<std::vector<int32_t>> predict(const Rows &rows) const {
        return detail::collect_rows<int32_t>(rows, 1, [&](auto out) { return predict(rows, out); });
    }

    /// For each row, the chance that it would be labelled 1. With more than two classes, the
    /// chance of each in turn.
    Result<Span<float>> predict_proba(const Rows &rows, Span<float> chances) const {
        return for_each_row(rows, chances_a_row(), chances);
    }
    Result<std::vector<float>> predict_proba(const Rows &rows) const {
        size_t each = chances_a_row();
        return detail::collect_rows<float>(rows, each,
                                           [&](auto out) { return for_each_row(rows, each, out); });
    }

  private:
    const Self &self() const noexcept { return static_cast<const Self &>(*this); }

    /// If the count of classes is refused, the prediction will be too.
    size_t chances_a_row() const {
        Result<size_t> classes = self().count_classes();
        return classes.ok() && classes.value() > 2 ? classes.value() : 1;
    }

    template <class T>
    Result<Span<T>> for_each_row(const Rows &rows, size_t each, Span<T> room) const {
        return detail::exactly(rows, each, room,
                               [&](T *out) { return self().write_predictions(rows, out); });
    }
};

/// A view of the words from Learner::export_model. It predicts with no learner and no pool.
class Model : public Predictor<Model> {
  public:
    Model(const dbal_class *model, Span<const uint32_t> words) noexcept
        : model_(model), words_(words) {}
    template <class Words, class = detail::IfOwner<Words>>
    Model(const dbal_class *, const Words &&) = delete;

    /// How many classes it has. This checks the words.
    Result<size_t> classes() const { return count_classes(); }

  private:
    friend Predictor;

    Result<size_t> count_classes() const {
        return detail::output<size_t>([&](auto out) {
            return dbal_model_classes(model_, words_.data(), words_.size(), out);
        });
    }
    dbal_result write_predictions(const Rows &rows, int32_t *labels) const noexcept {
        return dbal_model_predict(model_, words_.data(), words_.size(), &rows, labels);
    }
    dbal_result write_predictions(const Rows &rows, float *chances) const noexcept {
        return dbal_model_predict_proba(model_, words_.data(), words_.size(), &rows, chances);
    }

    const dbal_class *model_;
    Span<const uint32_t> words_;
};

/// A view of a committee's votes on some rows, laid out as dbal_ballot says.
struct Ballot : dbal_ballot {
    /// Any call refuses it unless the words make whole rows.
    Ballot(Span<const uint64_t> words, size_t voters, size_t labels = 2) noexcept
        : dbal_ballot(), classes(labels) {
        if (classes < 2 || classes > DBAL_MAX_CLASSES || voters > DBAL_MAX_COMMITTEE) return;
        size_t width = words_a_row(voters, classes);
        if (width == 0 || words.size() % width != 0) return;
        bits = words.data();
        rows = words.size() / width;
        members = voters;
    }
    template <class Words, class = detail::IfOwner<Words>>
    Ballot(const Words &&, size_t, size_t = 2) = delete;

    static constexpr size_t words_a_row(size_t voters, size_t labels = 2) noexcept {
        return (voters + 63) / 64 * (labels - 1);
    }

    size_t classes;
};

/// The choice of questions for a committee of your own. `sample` is its votes on random rows.
namespace committee {

inline Result<Interval> diameter(const Ballot &sample) {
    return detail::output<Interval>(
        [&](auto out) { return dbal_multiclass_diameter(sample.classes, &sample, out); });
}

/// Which of the candidates to get labelled.
inline Result<size_t> select(const Ballot &candidates, const Ballot &sample) {
    if (candidates.classes != sample.classes) return {DBAL_ERROR_VOTES, 0};
    return detail::output<size_t>([&](auto out) {
        return dbal_multiclass_select(sample.classes, &candidates, &sample, out);
    });
}

/// Distinct candidates that split the committee jointly. `scratch` has a float for each candidate.
inline Result<Span<size_t>> select_batch(const Ballot &candidates, const Ballot &sample,
                                         Span<float> scratch, Span<size_t> indices) {
    if (candidates.classes != sample.classes) return {DBAL_ERROR_VOTES, {}};
    if (scratch.size() < candidates.rows) return {DBAL_ERROR_OUTPUT_TOO_SMALL, {}};
    return detail::list(indices, [&](auto... out) {
        return dbal_multiclass_select_batch(sample.classes, &candidates, &sample, scratch.data(),
                                            out...);
    });
}
inline Result<std::vector<size_t>> select_batch(const Ballot &candidates, const Ballot &sample,
                                                size_t most) {
    std::vector<float> scratch(candidates.rows);
    return detail::collect<size_t>(std::min(most, candidates.rows), [&](auto out) {
        return select_batch(candidates, sample, scratch, out);
    });
}

} // namespace committee

/// A separator in the caller's own units: the label is 1 where weights . row + bias > 0. Of the
/// weights for each class, a row has the class whose weights . row + bias is the largest.
struct Weights {
    std::vector<double> weights;
    double bias;
};

/// An active learner. Each call does what dbal.h says of the function with its name. One that has
/// been moved from refuses every call.
class Learner : public Predictor<Learner> {
  public:
    /// A learner that owns its storage. Its log grows, unless `max_labels` or `drop_oldest` is set.
    static Result<Learner> create(const Config &config) {
        Learner learner;
        dbal_result code = learner.init_on_heap(config.complete());
        if (code == DBAL_OK && config.max_labels == 0) code = dbal_allow_growth(learner.handle());
        return {code, std::move(learner)};
    }

    /// A learner in the caller's storage, which must outlive it.
    static Result<Learner> create(const Config &config, Span<uint64_t> storage) {
        Learner learner;
        Handle borrowed(reinterpret_cast<dbal_learner *>(storage.data()), Release{nullptr});
        size_t bytes = storage.size() * sizeof(uint64_t);
        dbal_result code = learner.init(config.complete(), std::move(borrowed), bytes);
        return {code, std::move(learner)};
    }

    /// The learner that was saved, with storage of its own and a log that grows. Set its pool next.
    /// This links every class and source, which `create` and `restore` do not.
    static Result<Learner> load(Span<const uint8_t> snapshot) {
        Result<Config> saved = Config::from_snapshot(snapshot);
        if (!saved.ok()) return {saved.code(), Learner()};
        Learner learner;
        dbal_result code = learner.init_on_heap(saved.value());
        if (code == DBAL_OK) code = dbal_allow_growth(learner.handle());
        if (code == DBAL_OK) code = learner.restore(snapshot).code();
        return {code, std::move(learner)};
    }

    /// Borrows the rows, which must stay where they are, unchanged.
    Result<> set_pool(const Rows &rows) { return take_pool(rows, dbal_set_pool); }
    Result<> replace_pool(const Rows &rows) { return take_pool(rows, dbal_replace_pool); }
    template <class Table, class = detail::IfOwner<Table>> void set_pool(const Table &&) = delete;
    template <class Table, class = detail::IfOwner<Table>>
    void replace_pool(const Table &&) = delete;

    // Questions. Where there is none, state() says why.

    Result<std::optional<size_t>> ask() {
        size_t row = 0;
        dbal_result code = dbal_ask(handle(), &row);
        return {detail::asked(code), code == DBAL_OK ? std::optional(row) : std::nullopt};
    }

    Result<Span<size_t>> ask_batch(Span<size_t> rows) { return ask_rows(rows, dbal_ask_batch); }
    Result<std::vector<size_t>> ask_batch(size_t most) { return ask_rows(most, dbal_ask_batch); }

    /// Shows a stream's next row. If it is worth a label, this gives the id to tell it under.
    Result<std::optional<size_t>> offer(const Rows &row) {
        size_t id = 0;
        dbal_result code = with_room(dbal_offer, &row, &id);
        return {detail::asked(code), code == DBAL_OK ? std::optional(id) : std::nullopt};
    }

    /// The next trial, as a 0 or 1 for each item. It is empty if there is none. Answer with `add`.
    Result<Span<uint8_t>> ask_trial(Span<uint8_t> items) {
        dbal_result code = dbal_ask_trial(handle(), items.data(), items.size());
        return {detail::asked(code), Span<uint8_t>(items.data(), code == DBAL_OK ? dim() : 0)};
    }
    Result<std::vector<uint8_t>> ask_trial() {
        return detail::collect<uint8_t>(dim(), [&](auto out) { return ask_trial(out); });
    }

    // Answers. One that finds no room in the log is refused with DBAL_LOG_FULL.

    Result<> tell(size_t row, int32_t label) { return answer(dbal_tell, row, label); }
    Result<> record(size_t row, int32_t label) { return answer(dbal_record, row, label); }
    Result<> skip(size_t row) { return answer(dbal_skip, row); }
    Result<> forget(size_t row) { return answer(dbal_forget, row); }

    Result<> tell_many(Span<const size_t> rows, Span<const int32_t> labels) {
        if (rows.size() != labels.size()) return Result<>(DBAL_ERROR_LABEL_COUNT);
        return answer(dbal_tell_many, rows.data(), labels.data(), rows.size());
    }

    /// Labelled examples from outside the pool. These give the first one's id.
    Result<size_t> add(const Rows &rows, Span<const int32_t> labels) {
        return log_examples(rows, labels, dbal_add);
    }
    Result<size_t> record_examples(const Rows &rows, Span<const int32_t> labels) {
        return log_examples(rows, labels, dbal_record_examples);
    }

    /// Takes on one more class, and gives its label. Every label is kept. A learner that owns its
    /// storage moves to more. The caller's storage must be enough for that many classes.
    Result<int32_t> add_class() {
        dbal_result code = grow_ && handle_ ? (this->*grow_)(classes() + 1) : DBAL_OK;
        if (code != DBAL_OK) return {code, 0};
        return detail::output<int32_t>([&](auto out) { return dbal_add_class(handle(), out); });
    }

    /// Does up to so many small steps, and says whether any work is left.
    Result<bool> work(size_t steps) {
        dbal_result code = dbal_work(handle(), steps);
        return {detail::asked(code), code == DBAL_MORE_WORK};
    }

    Result<> set_epsilon(float epsilon) { return Result<>(dbal_set_epsilon(handle(), epsilon)); }

    // Where the learner stands. These throw or abort only if it has been moved from.

    [[nodiscard]] Status status() const { return read<Status>(dbal_get_status).value(); }
    [[nodiscard]] State state() const { return static_cast<State>(status().state); }
    [[nodiscard]] float diameter() const { return status().diameter; }
    /// Whether the labels contradict the model. It may be so in any state, even `converged`.
    [[nodiscard]] bool poor_fit() const { return status().poor_fit != 0; }
    [[nodiscard]] size_t dim() const noexcept { return settings_.dim; }
    [[nodiscard]] size_t classes() const { return count_classes().value(); }
    /// How many entries the log has room for now.
    [[nodiscard]] size_t capacity() const noexcept { return settings_.max_labels; }

    // The log.

    /// How many of the labels to learn from each class has. A class with none has not been met.
    Result<Span<size_t>> labels_by_class(Span<size_t> room) const {
        return read_list(room, dbal_labels_by_class);
    }
    Result<std::vector<size_t>> labels_by_class() const {
        return detail::collect<size_t>(DBAL_MAX_CLASSES,
                                       [&](auto out) { return labels_by_class(out); });
    }

    Result<Span<Entry>> entries(Span<Entry> room) const { return read_list(room, dbal_entries); }
    Result<std::vector<Entry>> entries() const {
        return detail::collect<Entry>(logged(), [&](auto out) { return entries(out); });
    }

    /// The labels most likely to be wrong, likeliest first.
    Result<Span<Suspect>> suspects(Span<Suspect> room) {
        return detail::list(room, [&](auto... out) { return dbal_suspects(handle(), out...); });
    }
    Result<std::vector<Suspect>> suspects(size_t most = SIZE_MAX) {
        return detail::collect<Suspect>(std::min(most, logged()),
                                        [&](auto out) { return suspects(out); });
    }

    /// The same, each with the label that the committee would give it.
    Result<Span<Correction>> corrections(Span<Correction> room) {
        return detail::list(room, [&](auto... out) { return dbal_corrections(handle(), out...); });
    }
    Result<std::vector<Correction>> corrections(size_t most = SIZE_MAX) {
        return detail::collect<Correction>(std::min(most, logged()),
                                           [&](auto out) { return corrections(out); });
    }

    // The audit.

    Result<Span<size_t>> ask_audit(Span<size_t> rows) { return ask_rows(rows, dbal_ask_audit); }
    Result<std::vector<size_t>> ask_audit(size_t most) { return ask_rows(most, dbal_ask_audit); }
    Result<Audit> audit() const { return read<Audit>(dbal_get_audit); }
    Result<> end_audit() { return answer(dbal_end_audit); }

    // The model. Predictor has predict and predict_proba.

    /// Writes the weights of a separator of two classes, and gives its bias.
    Result<double> weights(Span<double> room) const {
        return read<double>(dbal_weights, room.data(), room.size());
    }
    Result<Weights> weights() const {
        return collect_weights([&](auto out) { return weights(out); });
    }

    /// The same for one of any number of classes.
    Result<double> class_weights(int32_t label, Span<double> room) const {
        return read<double>(dbal_class_weights, label, room.data(), room.size());
    }
    Result<Weights> class_weights(int32_t label) const {
        return collect_weights([&](auto out) { return class_weights(label, out); });
    }

    Result<Span<size_t>> literals(Span<size_t> room) const {
        return read_list(room, dbal_literals);
    }
    Result<std::vector<size_t>> literals() const {
        return detail::collect<size_t>(DBAL_MAX_LITERALS, [&](auto out) { return literals(out); });
    }

    Result<Span<size_t>> twins(size_t feature, Span<size_t> room) const {
        return read_list(room, dbal_twins, feature);
    }
    Result<std::vector<size_t>> twins(size_t feature) const {
        return detail::collect<size_t>(dim(), [&](auto out) { return twins(feature, out); });
    }

    /// The words from which a Model predicts.
    Result<size_t> export_size() const { return read<size_t>(dbal_export_size); }
    Result<Span<uint32_t>> export_model(Span<uint32_t> room) const {
        return detail::exactly(or_zero(export_size()), room, [&](uint32_t *words) {
            return dbal_export(handle(), words, room.size());
        });
    }
    Result<std::vector<uint32_t>> export_model() const {
        return detail::collect<uint32_t>(or_zero(export_size()),
                                         [&](auto out) { return export_model(out); });
    }

    // The committee.

    Result<Interval> estimate_diameter(const Rows &rows) {
        return detail::output<Interval>(
            [&](auto out) { return dbal_estimate_diameter(handle(), &rows, out); });
    }

    Result<Split> estimate_split(const Rows &points, size_t point, const Rows &rows) {
        return detail::output<Split>(
            [&](auto out) { return dbal_estimate_split(handle(), &points, point, &rows, out); });
    }

    /// The members' votes on each row, as the words of a Ballot.
    Result<Span<uint64_t>> votes(const Rows &rows, Span<uint64_t> room) {
        return detail::exactly(rows, vote_words(), room, [&](uint64_t *words) {
            return dbal_votes(handle(), &rows, words, room.size());
        });
    }
    Result<std::vector<uint64_t>> votes(const Rows &rows) {
        return detail::collect_rows<uint64_t>(rows, vote_words(),
                                              [&](auto out) { return votes(rows, out); });
    }

    // Snapshots. Saving changes nothing, but uses the learner's scratch memory.

    Result<size_t> snapshot_size(Contents contents = Contents::everything) {
        return detail::output<size_t>([&](auto out) {
            return dbal_snapshot_size(handle(), static_cast<uint32_t>(contents), out);
        });
    }

    Result<Span<uint8_t>> save(Span<uint8_t> room, Contents contents = Contents::everything) {
        return detail::list(room, [&](auto... out) {
            return dbal_save(handle(), static_cast<uint32_t>(contents), out...);
        });
    }
    Result<std::vector<uint8_t>> save(Contents contents = Contents::everything) {
        return detail::collect<uint8_t>(or_zero(snapshot_size(contents)),
                                        [&](auto out) { return save(out, contents); });
    }

    /// Saves through a small buffer. `write` takes each part as a Span<const uint8_t>, and returns
    /// false to give up. It may throw, and must not use the learner.
    template <class Write>
    Result<> save_in_parts(Span<uint8_t> buffer, Write write,
                           Contents contents = Contents::everything) {
#ifdef __cpp_exceptions
        // An exception must not pass through the library.
        std::exception_ptr thrown;
        auto guarded = [&](Span<const uint8_t> part) -> bool {
            try {
                return write(part);
            } catch (...) {
                thrown = std::current_exception();
                return false;
            }
        };
        Result<> result = save_through(buffer, guarded, contents);
        if (thrown) std::rethrow_exception(thrown);
        return result;
#else
        return save_through(buffer, write, contents);
#endif
    }

    /// How many classes a snapshot has. `restore` needs the learner to have as many.
    Result<size_t> snapshot_classes(Span<const uint8_t> snapshot) const {
        return read<size_t>(dbal_snapshot_classes, snapshot.data(), snapshot.size());
    }

    /// Becomes the learner that was saved. A log that grows makes room for it.
    Result<> restore(Span<const uint8_t> snapshot) {
        return Result<>(with_room(dbal_restore, snapshot.data(), snapshot.size()));
    }

    /// For the calls of dbal.h. It changes when the learner grows, which only this class's calls
    /// make it do. Set the pool only through this class.
    dbal_learner *handle() noexcept { return handle_.get(); }
    const dbal_learner *handle() const noexcept { return handle_.get(); }

  private:
    friend Predictor;

    // The heap is reached only through this and `grow_`, so that a program whose learners are all
    // in its own storage does not link it.
    struct Release {
        void (*release)(dbal_learner *);
        void operator()(dbal_learner *learner) const noexcept {
            if (release) release(learner);
        }
    };

    // A handle is the address of its storage.
    using Handle = std::unique_ptr<dbal_learner, Release>;

    Learner() = default;

    /// Null if the heap is full. It is left unwritten, so that unused pages cost nothing.
    static Handle allocate(size_t bytes) {
        auto *words =
            new (std::nothrow) uint64_t[(bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t)];
        auto release = [](dbal_learner *learner) {
            delete[] reinterpret_cast<uint64_t *>(learner);
        };
        return {reinterpret_cast<dbal_learner *>(words), Release{release}};
    }

    dbal_result init(const dbal_config &settings, Handle storage, size_t bytes) {
        handle_ = std::move(storage);
        settings_ = settings;
        dbal_learner *same = nullptr;
        return dbal_init(&settings, handle(), bytes, &same);
    }

    dbal_result init_on_heap(const dbal_config &settings) {
        size_t bytes = 0;
        if (dbal_result code = dbal_memory_size(&settings, &bytes); code != DBAL_OK) return code;
        Handle storage = allocate(bytes);
        grow_ = &Learner::grow;
        return storage ? init(settings, std::move(storage), bytes) : DBAL_ERROR_MEMORY_OVERFLOW;
    }

    /// Moves to memory for so many classes, and for any larger log that the core has asked for.
    /// After a failure, nothing has changed.
    dbal_result grow(size_t class_count) {
        dbal_config settings = settings_;
        settings.classes = static_cast<uint32_t>(class_count);
        size_t bytes = 0;
        dbal_result code = dbal_growth_size(handle(), &bytes, &settings.max_labels);
        // The core asks for no memory if its log is fixed, so the size is found from the settings.
        if (code == DBAL_OK) code = dbal_memory_size(&settings, &bytes);
        if (code != DBAL_OK) return code;
        Handle larger = allocate(bytes);
        if (!larger) return DBAL_ERROR_MEMORY_OVERFLOW;
        dbal_learner *grown = nullptr;
        code = dbal_grow(handle(), larger.get(), bytes, &grown);

        // The old learner looks for rows edited in place, since that would change the questions.
        if (code == DBAL_OK && pool_.count > 0) code = dbal_set_pool(handle(), &pool_);
        if (code == DBAL_ERROR_POOL_CHANGED) code = dbal_replace_pool(grown, &pool_);
        if (code != DBAL_OK) return code;

        handle_ = std::move(larger);
        settings_ = settings;
        return DBAL_OK;
    }

    /// Makes a call that may need the log to grow.
    template <class Call, class... Arguments>
    dbal_result with_room(Call call, Arguments... arguments) {
        dbal_result code = call(handle(), arguments...);
        if (code != DBAL_ERROR_NEEDS_MEMORY || !grow_) return code;
        code = (this->*grow_)(classes());
        return code == DBAL_OK ? call(handle(), arguments...) : code;
    }

    template <class Call, class... Arguments> Result<> answer(Call call, Arguments... arguments) {
        return Result<>(detail::answered(with_room(call, arguments...)));
    }

    Result<size_t> log_examples(const Rows &rows, Span<const int32_t> labels,
                                decltype(dbal_add) *call) {
        if (rows.count != labels.size()) return {DBAL_ERROR_LABEL_COUNT, 0};
        return detail::output<size_t>(
            [&](auto id) { return answer(call, &rows, labels.data(), id).code(); });
    }

    Result<Span<size_t>> ask_rows(Span<size_t> room, decltype(dbal_ask_batch) *call) {
        return detail::list(room,
                            [&](auto... out) { return detail::asked(with_room(call, out...)); });
    }
    Result<std::vector<size_t>> ask_rows(size_t most, decltype(dbal_ask_batch) *call) {
        return detail::collect<size_t>(std::min<size_t>(most, DBAL_MAX_LABELS),
                                       [&](auto out) { return ask_rows(out, call); });
    }

    Result<> take_pool(const Rows &rows, decltype(dbal_set_pool) *call) {
        Result<> result(call(handle(), &rows));
        if (result.ok()) pool_ = rows;
        return result;
    }

    template <class T, class Call, class... Arguments>
    Result<T> read(Call call, Arguments... arguments) const {
        return detail::output<T>([&](T *out) { return call(handle(), arguments..., out); });
    }

    template <class T, class Call, class... Arguments>
    Result<Span<T>> read_list(Span<T> room, Call call, Arguments... arguments) const {
        return detail::list(room,
                            [&](auto... out) { return call(handle(), arguments..., out...); });
    }

    template <class Write>
    Result<> save_through(Span<uint8_t> buffer, Write &write, Contents contents) {
        dbal_write_fn pass_on = [](void *context, const void *part, size_t bytes) -> int32_t {
            Span<const uint8_t> view(static_cast<const uint8_t *>(part), bytes);
            return (*static_cast<Write *>(context))(view) ? 0 : 1;
        };
        return Result<>(dbal_save_in_parts(handle(), static_cast<uint32_t>(contents), buffer.data(),
                                           buffer.size(), pass_on, &write));
    }

    template <class Fill> Result<Weights> collect_weights(Fill fill) const {
        std::vector<double> values(dim());
        Result<double> bias = fill(Span<double>(values));
        return {bias.code(), Weights{std::move(values), bias.ok() ? bias.value() : 0}};
    }

    // Outputs are sized by this, so it asks the core: a C call on handle() may have added a class.
    Result<size_t> count_classes() const {
        size_t labels[DBAL_MAX_CLASSES];
        return read<size_t>(dbal_labels_by_class, labels, std::size(labels));
    }

    dbal_result write_predictions(const Rows &rows, int32_t *labels) const noexcept {
        return dbal_predict(handle(), &rows, labels);
    }
    dbal_result write_predictions(const Rows &rows, float *chances) const noexcept {
        return dbal_predict_proba(handle(), &rows, chances);
    }

    /// For sizing an output. If the size was refused, the call that fills it will be too.
    static size_t or_zero(const Result<size_t> &size) { return size.ok() ? size.value() : 0; }
    size_t logged() const { return handle_ ? status().entries : 0; }
    size_t vote_words() const {
        return Ballot::words_a_row(settings_.committee, handle_ ? classes() : 2);
    }

    Handle handle_{nullptr, Release{nullptr}};
    dbal_result (Learner::*grow_)(size_t) = nullptr;
    dbal_config settings_{};
    dbal_rows pool_{};
};

} // namespace dbal

#endif // DBAL_HPP
