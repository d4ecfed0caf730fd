package product

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Process is a process id, whose use of the machine is read from Linux's /proc.
type Process int

// field returns the number after a label in a file such as /proc/PID/status.
func field(file, label string) (int64, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return 0, err
	}
	var value int64
	_, rest, _ := strings.Cut(string(text), label+":")
	if _, err := fmt.Sscan(rest, &value); err != nil {
		return 0, fmt.Errorf("reading %s in %s: %w", label, file, err)
	}
	return value, nil
}

func (p Process) file(name string) string { return fmt.Sprintf("/proc/%d/%s", p, name) }

// Memory is resident memory, in bytes. What is not anonymous is mapped from files, and the system may drop it.
type Memory struct{ Resident, Anonymous int64 }

// Memory sums the process and its children, which are the parsers.
func (p Process) Memory() (Memory, error) {
	sum, err := p.ownMemory()
	for _, child := range p.children() {
		// A child may have ended since it was listed.
		if m, err := child.ownMemory(); err == nil {
			sum = Memory{sum.Resident + m.Resident, sum.Anonymous + m.Anonymous}
		}
	}
	return sum, err
}

// Peak returns the most memory that the process itself has had resident.
func (p Process) Peak() (int64, error) {
	peak, err := field(p.file("status"), "VmHWM")
	return peak << 10, err
}

func (p Process) ownMemory() (Memory, error) {
	resident, err := field(p.file("status"), "VmRSS")
	anonymous, other := field(p.file("status"), "RssAnon")
	return Memory{resident << 10, anonymous << 10}, errors.Join(err, other)
}

// children asks every process for its parent, as not all kernels list a process's children.
func (p Process) children() (found []Process) {
	all, _ := filepath.Glob("/proc/[0-9]*") // fails only on a bad pattern
	for _, dir := range all {
		pid, _ := strconv.Atoi(filepath.Base(dir))
		if stat, err := Process(pid).stat(); err == nil && stat[statParent] == int64(p) {
			found = append(found, Process(pid))
		}
	}
	return found
}

// Places in /proc/PID/stat, counted from the field after the command's name.
const statParent, statUserTicks, statSystemTicks = 1, 11, 12

func (p Process) stat() (values [statSystemTicks + 1]int64, err error) {
	text, err := os.ReadFile(p.file("stat"))
	fields := strings.Fields(string(text)[strings.LastIndexByte(string(text), ')')+1:])
	for i := statParent; err == nil && i < min(len(values), len(fields)); i++ {
		values[i], err = strconv.ParseInt(fields[i], 10, 64)
	}
	return values, err
}

// Tick is the unit in which Linux reports processor time.
const Tick = 10 * time.Millisecond

// Busy returns the processor time that the process uses in the coming span.
func (p Process) Busy(ctx context.Context, span time.Duration) (time.Duration, error) {
	before, err := p.stat()
	if err = errors.Join(err, Pause(ctx, span)); err != nil {
		return 0, err
	}
	after, err := p.stat()
	return Tick * time.Duration(after[statUserTicks]+after[statSystemTicks]-before[statUserTicks]-before[statSystemTicks]), err
}

// AwaitQuiet returns once the process has done its background work.
func (p Process) AwaitQuiet(ctx context.Context) error {
	const span, timeout = 250 * time.Millisecond, 2 * time.Minute
	for start := time.Now(); time.Since(start) < timeout; {
		if busy, err := p.Busy(ctx, span); err != nil || busy <= Tick {
			return err
		}
	}
	return fmt.Errorf("process %d is still busy after %s", p, timeout)
}

// Pause waits for a span, or until the context ends.
func Pause(ctx context.Context, span time.Duration) error {
	select {
	case <-time.After(span):
	case <-ctx.Done():
	}
	return ctx.Err()
}
