package quick

import "io"

// connect finds nothing here. Starting a process on Windows takes far longer than initialising the packages does.
func connect() (io.ReadWriteCloser, bool) { return nil, false }
