package aggregate

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/mentionls/mentionls/capabilities"
)

func TestTheLatestCursorsGiveTheirOwnRestToTheirOwnRequest(t *testing.T) {
	var cursors, others Cursors
	defer cursors.Clear()
	var kept []string
	for newest := range 2*maxCursors + 1 {
		kept = append(kept, cursors.Keep(7, newest))
		for i, cursor := range kept {
			rest, err := cursors.Rest(cursor, 7)
			if lasts := newest-i < maxCursors; lasts && rest != i || !lasts && capabilities.CodeOf(err) != capabilities.CursorExpired {
				t.Fatalf("cursor %d of %d gave %v, %v", i, newest, rest, err)
			}
		}
		if _, err := cursors.Rest(kept[newest], 8); capabilities.CodeOf(err) != capabilities.CursorInvalid {
			t.Fatalf("another request got %v", err)
		}
		if _, err := others.Rest(kept[newest], 7); capabilities.CodeOf(err) != capabilities.CursorExpired {
			t.Fatalf("another connection got %v", err)
		}
	}
}

func TestCursorsExpireOnlyOnAnIdleConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cursors Cursors
		for range 2 {
			first := cursors.Keep(1, "rest")
			time.Sleep(cursorLifetime - time.Second)
			cursors.Keep(2, "more")
			time.Sleep(cursorLifetime - time.Second)
			if _, err := cursors.Rest(first, 1); err != nil {
				t.Errorf("a busy connection got %v", err)
			}
			time.Sleep(2 * time.Second)
			if _, err := cursors.Rest(first, 1); capabilities.CodeOf(err) != capabilities.CursorExpired {
				t.Errorf("an idle connection got %v", err)
			}
		}
	})
}

func TestAFingerprintTellsMethodsAndParametersApart(t *testing.T) {
	type complete struct{ Limit *int }
	type children complete
	own := Fingerprint(complete{new(1)})
	if own != Fingerprint(complete{new(1)}) || own == Fingerprint(complete{new(2)}) || own == Fingerprint(children{new(1)}) {
		t.Error("only the same parameters of the same method should share a fingerprint")
	}
}

func FuzzCursor(f *testing.F) {
	for _, seed := range []string{"", "AAAA", "not a cursor", "AAAAAAAAAAAAAAAAAAAAAA"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var cursors Cursors
		defer cursors.Clear()
		cursors.Keep(0, "rest")
		rest, err := cursors.Rest(text, 0)
		if code := capabilities.CodeOf(err); rest != nil || code != capabilities.CursorInvalid && code != capabilities.CursorExpired {
			t.Fatalf("%q gave %v, %v", text, rest, err)
		}
	})
}
