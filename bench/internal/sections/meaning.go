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

func byMeaning(t *trial) error {
	t.Method = "With the default model, which this section downloads. `q` gets the questions of [Search](#search) on the Linux tree, the median of five each.\n" +
		"Memory is that of a restarted process after those questions, less the same without the model. The vectors' time is that of\n" +
		"`mentionls status --wait` in a repository whose other indexes are stored. [Search](search.md#measured-quality) has the quality."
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
	small, errEmpty := t.emptyInstall("cold")
	inRepository, errSmall := t.timeVectors(small, repository)
	stored, errStored := in.StoredBytes("vectors")
	added := with.memory - without.memory
	t.Check("`q` for a question, p50", "under 50 ms", report.Time(with.asked.median()), "no model: "+report.Time(without.asked.median()), with.asked.median() < 50*time.Millisecond)
	t.Check("Added resident memory", "under 300 MB", report.MB(added), "", added < 300e6)
	t.NoSlower("A keystroke, p50", with.typed.median(), report.Bar{Name: "no model", Took: without.typed.median()})
	t.Under(fmt.Sprintf("Vectors for a repository of %d files", len(repository.Paths)), inRepository, 15*time.Second)
	t.Note("Vectors for the Linux tree", report.Time(onLinux)+", "+report.MB(stored)+" on disk", "")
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
	asked, typed times
	memory       int64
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
		memory, errMemory := holder.Memory()
		found.memory = memory.Resident
		found.typed, err = typeInto(s, t.keys(tree))
		return errors.Join(err, errMemory)
	})
	return found, err
}
