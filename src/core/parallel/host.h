#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <thread>
#include <utility>

namespace bnp {

// What the caller of the core lends it: threads, and a hook for progress and interrupts.
class Host {
 public:
  // Called on the constructing thread alone, with the fraction done. It throws to stop the work.
  using Report = std::function<void(double)>;
  using Task = std::function<void(std::size_t)>;

  Host(int threads, Report report) : threads_(threads), report_(std::move(report)) {}

  // Runs task(0), ..., task(count - 1), and joins every thread before it returns or throws.
  // `nanoseconds` is a rough cost of one task: short jobs do not repay starting a thread. At 0 the
  // tasks stay on this thread, as those that call back into the host's language must.
  void run(std::size_t count, double nanoseconds, const Task& task);

  // Long tasks call this now and then, from any thread. It throws once the work is to stop.
  void checkpoint();
  // A checkpoint that also says what fraction of one task has been done since the last.
  void advance(double fraction);

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kReportEvery{100};

  int threads_;
  Report report_;
  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point next_report_ = Clock::now() + kReportEvery;
  std::atomic<bool> stopping_{false};
  // Whole tasks, and millionths of a task that were reported through advance().
  std::atomic<std::size_t> finished_{0}, advanced_{0};
  std::size_t total_ = 1;
};

// The pieces of at most `size` that cover 0, ..., total - 1.
struct Blocks {
  std::size_t total, size;

  std::size_t count() const { return (total + size - 1) / size; }
  std::size_t first(std::size_t block) const { return block * size; }
  std::size_t length(std::size_t block) const {
    return total - first(block) < size ? total - first(block) : size;
  }
};

}  // namespace bnp
