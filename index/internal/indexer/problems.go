package indexer

import (
	"maps"
	"slices"
	"sync"
)

// problems holds at most one sentence for each thing that can go wrong.
type problems struct {
	mu      sync.Mutex
	byTopic map[string]string
	changed bool
}

// set replaces a topic's problem. An empty one clears it.
func (p *problems) set(topic, problem string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byTopic[topic] == problem {
		return
	}
	if p.byTopic == nil {
		p.byTopic = map[string]string{}
	}
	p.byTopic[topic], p.changed = problem, true
	if problem == "" {
		delete(p.byTopic, topic)
	}
}

func (p *problems) list() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(maps.Values(p.byTopic))
}

// takeChange reports whether the list has changed since it last did.
func (p *problems) takeChange() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	changed := p.changed
	p.changed = false
	return changed
}
