package sections

import (
	"errors"
	"time"

	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
)

func withoutEvents(t *trial) error {
	repository, errRepository := t.repository()
	linux, errLinux := t.linux()
	if err := errors.Join(errRepository, errLinux); err != nil {
		return err
	}
	typeInRepository := func(poll bool) (typed *series, err error) {
		in := t.install("repository")
		in.Poll = poll
		err = t.scoped(func() error {
			s, err := t.inProcess(in, repository)
			if err == nil {
				typed, err = typeInto(s, t.keys(repository))
			}
			return err
		})
		return typed, err
	}
	withEvents, errEvents := typeInRepository(false)
	polled, errPolled := typeInRepository(true)
	in := t.install("linux")
	in.Poll = true
	s, err := t.inProcess(in, linux)
	if err := errors.Join(errEvents, errPolled, err); err != nil {
		return err
	}
	idle, paced := sized(t, time.Minute, time.Second), &series{name: "mentionls", sides: 1}
	busy, err := s.Process().Busy(t.ctx, idle)
	if err := errors.Join(err, t.typePaced(paced, []*product.Server{s}, t.keys(linux)[:100])); err != nil {
		return err
	}
	t.Say("With `MENTIONLS_WATCH=poll`, a keystroke among %d files takes %s against %s with events.", len(repository.Paths), polled, withEvents.median())
	t.Say("On the Linux tree, a key every %s takes %s, and an idle server uses %.2f%% of a core.", report.Time(keyGap), paced, percent(int(busy), int(idle)))
	return nil
}
