import Glibc

func enableOption(_ option: Int32, level: Int32, on socket: Int32) {
  var enabled: Int32 = 1
  setsockopt(socket, level, option, &enabled, socklen_t(MemoryLayout<Int32>.size))
}

/// Reads and clears the socket's error code, which is zero if nothing has failed.
func pendingError(on socket: Int32) -> Int32 {
  var code: Int32 = 0
  var size = socklen_t(MemoryLayout<Int32>.size)
  getsockopt(socket, SOL_SOCKET, SO_ERROR, &code, &size)
  return code
}
