package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/mentionls/mentionls/internal/waittest"
)

const ample = time.Minute

func TestMain(m *testing.M) {
	if IsChild() {
		Serve(obey)
	}
	goleak.VerifyTestMain(m)
}

var hoard [][]byte

// obey misbehaves as the request says, and otherwise replies with its process id.
func obey(request []byte) []byte {
	switch order, address, _ := strings.Cut(string(request), " "); order {
	case "print":
		fmt.Print("a banner \xffmention from an init function")
	case "crash":
		panic("as ordered")
	case "spin":
		for {
			runtime.Gosched()
		}
	case "grow":
		for len(hoard) < 2*maxResident>>20 {
			hoard = append(hoard, bytes.Repeat([]byte{1}, 1<<20))
		}
		time.Sleep(time.Hour)
	case "swell":
		hoard = append(hoard, bytes.Repeat([]byte{1}, retireResident))
	case "hang":
		time.Sleep(time.Hour)
	case "hold", "hold-and-hang":
		// The test sees this process end when the connection does.
		conn, err := net.Dial("tcp", address)
		if err != nil {
			panic(err)
		}
		held = conn
		if order != "hold" {
			time.Sleep(time.Hour)
		}
	}
	return []byte(strconv.Itoa(os.Getpid()))
}

var held net.Conn

func newPool(t *testing.T, idleAfter time.Duration) *Pool {
	p := NewPool(false, idleAfter)
	t.Cleanup(p.Close)
	return p
}

func pid(t *testing.T, p *Pool, order string) string {
	t.Helper()
	reply, err := p.Call(t.Context(), []byte(order), ample)
	if err != nil {
		t.Error(err)
	}
	return string(reply)
}

// listen returns an address for "hold", and a function that waits for a worker to
// connect to it. That returns another, which waits for the worker to end.
func listen(t *testing.T) (address string, started func() (ended func())) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener.Addr().String(), func() func() {
		deadline := time.Now().Add(waittest.Timeout)
		_ = listener.(*net.TCPListener).SetDeadline(deadline)
		conn, err := listener.Accept()
		if err != nil {
			t.Fatal(err)
		}
		_ = conn.SetDeadline(deadline)
		return func() {
			defer conn.Close()
			if _, err := io.Copy(io.Discard, conn); os.IsTimeout(err) {
				t.Error("the worker did not end")
			}
		}
	}
}

func TestWorkersAreReusedAndBounded(t *testing.T) {
	p := newPool(t, ample)
	var mu sync.Mutex
	seen := map[string]bool{}
	var calls sync.WaitGroup
	for range 8 * runtime.GOMAXPROCS(0) {
		calls.Go(func() {
			id := pid(t, p, "")
			mu.Lock()
			defer mu.Unlock()
			seen[id] = true
		})
	}
	calls.Wait()
	if len(seen) > runtime.GOMAXPROCS(0) || seen[strconv.Itoa(os.Getpid())] {
		t.Errorf("answered by %v", seen)
	}
}

func TestAFailedWorkerIsReplaced(t *testing.T) {
	for _, c := range []struct {
		order  string
		budget time.Duration
		slack  time.Duration
	}{
		{"crash", ample, 1},
		{"grow", ample, 60},                  // only the memory limit can end it in time
		{"spin", 10 * time.Millisecond, 1e6}, // only the CPU limit
		{"hang", 10 * time.Millisecond, 1},   // only the clock
	} {
		t.Run(c.order, func(t *testing.T) {
			p := newPool(t, ample)
			before := pid(t, p, "")
			p.slack = c.slack
			if reply, err := p.Call(t.Context(), []byte(c.order), c.budget); err == nil || errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %q, %v", reply, err)
			}
			p.slack = 1
			if after := pid(t, p, ""); after == before {
				t.Errorf("worker %s still answers", after)
			}
		})
	}
}

func TestASwollenWorkerRetiresAfterItsReply(t *testing.T) {
	p := newPool(t, ample)
	if swollen := pid(t, p, "swell"); swollen == pid(t, p, "") {
		t.Errorf("worker %s still answers", swollen)
	}
}

func TestAWorkerEndsWithItsInputAndCostsNoRequest(t *testing.T) {
	p := newPool(t, ample)
	address, started := listen(t)
	before := pid(t, p, "hold "+address)
	p.idle[0].in.(io.Closer).Close()
	started()()
	if after := pid(t, p, ""); after == before {
		t.Errorf("worker %s still answers", after)
	}
}

func TestAnIdleWorkerEnds(t *testing.T) {
	p := newPool(t, time.Millisecond)
	address, started := listen(t)
	before := pid(t, p, "hold "+address)
	started()()
	if after := pid(t, p, ""); after == before {
		t.Errorf("worker %s still answers", after)
	}
}

func TestCancelAndCloseEndAWorkerAtWork(t *testing.T) {
	for _, want := range []error{context.Canceled, ErrClosed} {
		p := newPool(t, ample)
		address, started := listen(t)
		ctx, cancel := context.WithCancel(t.Context())
		result := make(chan error)
		go func() {
			_, err := p.Call(ctx, []byte("hold-and-hang "+address), time.Hour)
			result <- err
		}()
		ended := started()
		if errors.Is(want, ErrClosed) {
			p.Close()
		} else {
			cancel()
		}
		if err := waittest.Receive(t, result); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		ended()
		cancel()
	}
}

func TestOtherOutputIsSkipped(t *testing.T) {
	p := newPool(t, ample)
	if first, second := pid(t, p, "print"), pid(t, p, "print"); first == "" || first != second {
		t.Errorf("the replies were %q and %q, want one process id twice", first, second)
	}
}
