package tasks

import (
	"context"
	"testing"
)

func TestCloseEndsTheTasksAndAdmitsNoMore(t *testing.T) {
	group, ended := New(), false
	started := group.Go(func(ctx context.Context) {
		<-ctx.Done()
		ended = true
	})
	group.Close()
	group.Close()
	if !started || !ended || group.Go(func(context.Context) { t.Error("a task ran after Close") }) {
		t.Errorf("started: %t; ended before Close returned: %t", started, ended)
	}
}
