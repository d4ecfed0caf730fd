package home

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"gopkg.in/natefinch/lumberjack.v2"
)

const (
	maxMegabytes = 5
	backups      = 2
	maxCrashLog  = 1 << 20
	// lockWait keeps a suspended process that holds the lock from holding up the others.
	lockWait = 100 * time.Millisecond
)

// rotators holds one lumberjack for each path, since each starts a goroutine that never ends.
var rotators sync.Map

// NewLogger returns a logger that appends to path. It touches the disk only when it
// has something to say, and drops what it cannot write. It needs no closing.
func NewLogger(path string) *zap.Logger {
	format := zap.NewProductionEncoderConfig()
	format.EncodeTime = zapcore.ISO8601TimeEncoder
	format.EncodeDuration = zapcore.StringDurationEncoder
	rotating, _ := rotators.LoadOrStore(path, &lumberjack.Logger{Filename: path, MaxSize: maxMegabytes, MaxBackups: backups})
	file := sharedFile{
		lock:     filepath.Join(filepath.Dir(path), "lock"),
		rotating: rotating.(*lumberjack.Logger),
	}
	core := zapcore.NewCore(zapcore.NewJSONEncoder(format), zapcore.Lock(zapcore.AddSync(file)), zap.InfoLevel)
	return zap.New(core, zap.ErrorOutput(zapcore.AddSync(io.Discard)), zap.Fields(zap.Int("pid", os.Getpid())))
}

// KeepCrashes sends the trace of a fatal error to crash.log in dir, for a
// process whose standard error leads nowhere.
func KeepCrashes(dir string) error {
	if err := MakePrivate(dir); err != nil {
		return err
	}
	path, mode := filepath.Join(dir, "crash.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND
	if info, err := os.Stat(path); err == nil && info.Size() > maxCrashLog {
		mode |= os.O_TRUNC
	}
	file, err := os.OpenFile(path, mode, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	return debug.SetCrashOutput(file, debug.CrashOptions{})
}

// sharedFile lets several processes use lumberjack, which assumes that it is
// alone: each entry opens the file afresh under a lock, and so sees its true
// size and any rotation by another process.
type sharedFile struct {
	lock     string
	rotating *lumberjack.Logger
}

func (f sharedFile) Write(entry []byte) (int, error) {
	if err := MakePrivate(filepath.Dir(f.rotating.Filename)); err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	if lock, err := LockExclusive(ctx, f.lock); err == nil {
		defer lock.Release()
	}
	defer f.rotating.Close()
	return f.rotating.Write(entry)
}
