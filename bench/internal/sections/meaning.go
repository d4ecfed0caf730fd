package sections

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

// byMeaning downloads the default model. Memory is that of a restarted process after the questions. The vectors' time is that of
// `mentionls status --wait` when the other indexes are stored.
func byMeaning(t *trial) error {
	linux, errLinux := t.linux()
	repository, errRepository := t.repository()
	if err := errors.Join(errLinux, errRepository); err != nil {
		return err
	}
	in := t.install("linux")
	without, err := t.askTopics(in, linux)
	if err != nil {
		return err
	}
	t.cleanup(func() error { _, err := in.Run(context.WithoutCancel(t.ctx), "model", "remove", "sem"); return err })
	onLinux, err := t.timeVectors(in, linux)
	if err != nil {
		return err
	}
	with, err := t.askTopics(in, linux)
	if err != nil {
		return err
	}
	small := t.install("cold")
	errEmpty := t.empty(small)
	inRepository, errSmall := t.timeVectors(small, repository)
	stored, errStored := in.StoredBytes(t.ctx, "vectors")
	t.Say("With the default model, a question takes %s against %s without, and memory grows by %s.",
		report.Time(with.asked.median()), report.Time(without.asked.median()), report.MB(with.memory-without.memory))
	t.Say("The vectors take %s and %s on disk, or %s for %d files.", report.Time(onLinux), report.MB(stored), report.Time(inRepository), len(repository.Paths))
	return errors.Join(errEmpty, errSmall, errStored)
}

// timeVectors indexes a tree, installs the model, and returns how long the indexes then take to become fresh.
func (t *trial) timeVectors(in product.Install, tree trees.Tree) (time.Duration, error) {
	_, errIndex := in.Run(t.ctx, "status", "--wait", "--root", tree.Root)
	_, errModel := in.Run(t.ctx, "model", "get")
	start := time.Now()
	_, errVectors := in.Run(t.ctx, "status", "--wait", "--root", tree.Root)
	return time.Since(start), errors.Join(errIndex, errModel, errVectors)
}

type topicTimes struct {
	asked  times
	memory int64
}

func (t *trial) askTopics(in product.Install, tree trees.Tree) (found topicTimes, err error) {
	err = t.scoped(func() error {
		s, holder, err := t.warm(in, tree)
		if err != nil {
			return err
		}
		for _, topic := range topics() {
			sample, err := repeat(5, func(int) (time.Duration, error) {
				result, took, err := ask(s, product.Params{"query": topic.question})
				if err == nil && (len(result.Groups) == 0 || result.Features != nil) {
					err = fmt.Errorf("%q found %d files, without the stages %v", topic.question, len(result.Groups), result.Features)
				}
				return took, err
			})
			if err != nil {
				return err
			}
			found.asked = append(found.asked, sample.median())
		}
		memory, err := holder.Memory()
		found.memory = memory.Resident
		return err
	})
	return found, err
}
