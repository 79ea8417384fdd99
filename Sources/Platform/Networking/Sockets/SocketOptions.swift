import Glibc

func enableOption(_ option: Int32, level: Int32, on socket: Int32) {
  setOption(option, to: 1, level: level, on: socket)
}

func disableOption(_ option: Int32, level: Int32, on socket: Int32) {
  setOption(option, to: 0, level: level, on: socket)
}

private func setOption(_ option: Int32, to value: Int32, level: Int32, on socket: Int32) {
  var value = value
  setsockopt(socket, level, option, &value, socklen_t(MemoryLayout<Int32>.size))
}

/// Reads and clears the socket's error code, which is zero if nothing has failed.
func pendingError(on socket: Int32) -> Int32 {
  var code: Int32 = 0
  var size = socklen_t(MemoryLayout<Int32>.size)
  getsockopt(socket, SOL_SOCKET, SO_ERROR, &code, &size)
  return code
}
