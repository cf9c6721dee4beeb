#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

// Stands in for an engine's job system: a parallel loop, in which the caller takes part.
class ThreadPool {
public:
    explicit ThreadPool(std::size_t threads) {
        for (std::size_t index = 1; index < threads; index++) {
            helpers.emplace_back([this] { help(); });
        }
    }

    ~ThreadPool() {
        {
            const std::lock_guard lock(mutex);
            is_closing = true;
        }
        changed.notify_all();
        for (std::thread &helper : helpers) {
            helper.join();
        }
    }

    [[nodiscard]] std::size_t threads() const { return helpers.size() + 1; }

    // Returns once `body` has returned for every index below `count`. One loop runs at a time.
    void for_each(std::size_t count, const std::function<void(std::size_t)> &body) {
        std::unique_lock lock(mutex);
        job = &body;
        unstarted = unfinished = count;
        changed.notify_all();
        work(lock);
        changed.wait(lock, [this] { return unfinished == 0; });
    }

private:
    void help() {
        std::unique_lock lock(mutex);
        while (!is_closing) {
            changed.wait(lock, [this] { return is_closing || unstarted > 0; });
            work(lock);
        }
    }

    void work(std::unique_lock<std::mutex> &lock) {
        while (unstarted > 0) {
            const std::size_t index = --unstarted;
            lock.unlock();
            (*job)(index);
            lock.lock();
            if (--unfinished == 0) {
                changed.notify_all();
            }
        }
    }

    std::mutex mutex;
    std::condition_variable changed;
    const std::function<void(std::size_t)> *job = nullptr;
    std::size_t unstarted = 0;
    std::size_t unfinished = 0;
    bool is_closing = false;
    std::vector<std::thread> helpers;
};
