#include "host.h"

#include <algorithm>
#include <future>
#include <vector>

namespace bnp {
namespace {

constexpr double kNanosecondsWorthAThread = 1e5;

struct Stopped {};

}  // namespace

void Host::checkpoint() {
  if (stopping_.load(std::memory_order_relaxed)) throw Stopped();
  if (std::this_thread::get_id() != owner_ || Clock::now() < next_report_) return;
  report_(std::min(1.0, std::max<double>(finished_, advanced_ * 1e-6) / total_));
  next_report_ = Clock::now() + kReportEvery;
}

void Host::advance(double fraction) {
  advanced_ += static_cast<std::size_t>(fraction * 1e6);
  checkpoint();
}

void Host::run(std::size_t count, double nanoseconds, const Task& task) {
  if (count == 0) return;
  total_ = count;
  finished_ = advanced_ = 0;
  std::atomic<std::size_t> next{0};
  const auto work = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) {
        checkpoint();
        task(index);
        ++finished_;
      }
    } catch (const Stopped&) {
      // Another thread holds the cause.
    } catch (...) {
      stopping_ = true;
      throw;
    }
  };

  const double useful = std::min<double>(count, count * nanoseconds / kNanosecondsWorthAThread);
  // The futures of std::async join their threads when they are destroyed.
  std::vector<std::future<void>> workers;
  try {
    for (int i = 2; i <= std::min<double>(threads_, useful); ++i) {
      workers.push_back(std::async(std::launch::async, work));
    }
    work();
    for (std::future<void>& worker : workers) {
      while (worker.wait_for(kReportEvery) != std::future_status::ready) checkpoint();
    }
  } catch (const Stopped&) {
    // get() raises the cause.
  } catch (...) {
    stopping_ = true;
    throw;
  }
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace bnp
