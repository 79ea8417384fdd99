// Other modules get Synchronization from here alone, so that the class below can shadow its Mutex.
@_exported import Synchronization

#if SANITIZER
  import Glibc

  /// Stands in for the standard mutex under the thread sanitizer, which cannot see that one's bare futex and would
  /// report races that do not exist.
  package final class Mutex<Value>: @unchecked Sendable {
    private let lock = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
    /// Without the padding, a value of no size would have the address of the object itself.
    private var box: (value: Value, padding: Bool)

    package init(_ value: sending Value) {
      box = (value, false)
      pthread_mutex_init(lock, nil)
    }

    deinit {
      pthread_mutex_destroy(lock)
      lock.deallocate()
    }

    package func withLock<Output, Failure>(_ body: (inout Value) throws(Failure) -> Output) throws(Failure) -> Output {
      pthread_mutex_lock(lock)
      defer { pthread_mutex_unlock(lock) }
      return try body(&box.value)
    }
  }
#endif
