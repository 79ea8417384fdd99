import Dispatch
import FoundationEssentials
import Glibc

/// The cores that this process may use.
package var coreCount: Int { ProcessInfo.processInfo.activeProcessorCount }

/// Threads for tasks that must not hold up the others. A task that prefers this executor stays out of the queue which
/// all other tasks share, and gives way to them when the cores are full.
package final class TaskPool: TaskExecutor {
  private let jobs = Mutex(Deque<UnownedJob>())
  private let available = DispatchSemaphore(value: 0)

  /// A pool lives as long as the process.
  package init(name: String, threads: Int, priority: SystemThread.Priority) throws {
    for _ in 0..<threads {
      _ = try SystemThread(name: name, priority: priority) { [self] in
        while true {
          available.wait()
          let job = jobs.withLock { $0.popFirst() }
          job?.runSynchronously(on: asUnownedTaskExecutor())
        }
      }
    }
  }

  package func enqueue(_ job: consuming ExecutorJob) {
    let job = UnownedJob(job)
    jobs.withLock { $0.append(job) }
    available.signal()
  }
}
