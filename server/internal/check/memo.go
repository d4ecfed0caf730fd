package check

import (
	"context"
	"sync"
)

// memo computes the value of each key once. It keeps no failure, since that may be one caller's cancellation.
type memo[K comparable, V any] struct{ entries sync.Map }

type memoEntry[V any] struct {
	// turn has room for one, which the caller who computes or reads the value fills.
	turn  chan struct{}
	known bool
	value V
}

func (m *memo[K, V]) get(ctx context.Context, key K, compute func() (V, error)) (value V, err error) {
	stored, ok := m.entries.Load(key)
	if !ok {
		stored, _ = m.entries.LoadOrStore(key, &memoEntry[V]{turn: make(chan struct{}, 1)})
	}
	entry := stored.(*memoEntry[V])
	select {
	case entry.turn <- struct{}{}:
		defer func() { <-entry.turn }()
	case <-ctx.Done():
		return value, ctx.Err()
	}
	if !entry.known {
		entry.value, err = compute()
		entry.known = err == nil
	}
	return entry.value, err
}
