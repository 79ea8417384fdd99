#include <sqlite3.h>

// Swift cannot spell SQLITE_TRANSIENT. A null pointer would bind NULL, so empty values get their own calls.
static inline int shim_bind_text(sqlite3_stmt *statement, int index, const void *text, sqlite3_uint64 size) {
  return sqlite3_bind_text64(statement, index, size ? text : "", size, SQLITE_TRANSIENT, SQLITE_UTF8);
}

static inline int shim_bind_blob(sqlite3_stmt *statement, int index, const void *bytes, sqlite3_uint64 size) {
  return sqlite3_bind_blob64(statement, index, size ? bytes : "", size, SQLITE_TRANSIENT);
}

// Memory statistics put a process-wide lock around every allocation.
static inline int shim_disable_memory_statistics(void) { return sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); }
