package trash

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/mentionls/mentionls/server/internal/fileops"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir, path, content string) {
	t.Helper()
	check(t, os.CopyFS(dir, fstest.MapFS{path: {Data: []byte(content)}}))
}

func wantContent(t *testing.T, dir, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(filepath.Join(dir, path)); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), and should hold %q", path, got, err, want)
	}
}

func wantNames(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("%s holds %q, and should hold %q", dir, got, want)
	}
}

// newTrash returns a trash whose folder does not exist yet.
func newTrash(t *testing.T) Trash { return Trash(filepath.Join(t.TempDir(), "state", "trash")) }

func put(t *testing.T, trash Trash, record Record) (string, error) {
	t.Helper()
	entry, err := fileops.Open(record.Root, record.Path)
	check(t, err)
	defer entry.Close()
	return trash.Put(t.Context(), entry, record)
}

func restore(t *testing.T, trash Trash, token, root, path string) error {
	t.Helper()
	entry, err := fileops.Create(root, path)
	check(t, err)
	defer entry.Close()
	return trash.Restore(t.Context(), token, entry)
}

// storeFormatOne lays out a deleted folder as the first release did, and returns its token. Its texts pin that
// format, and must never change. It is no folder in testdata because a token holds the time, and would expire.
func storeFormatOne(t *testing.T, trash Trash, age time.Duration) string {
	token := fmt.Sprintf("%d-Q2X7KJ4MZV5RBN3WHT6YCDLAEP", time.Now().Add(-age).Unix())
	write(t, string(trash), token+"/record.json", `{"root":"/home/dev/shop","path":"src/é","rules":[".mentionls.toml"]}`+"\n")
	write(t, string(trash), token+"/entry/a.go", "package a")
	return token
}

func TestFormatOneIsFoundAndRestored(t *testing.T) {
	trash, root := newTrash(t), t.TempDir()
	token := storeFormatOne(t, trash, 24*time.Hour)
	record, err := trash.Find(token)
	if want := (Record{Root: "/home/dev/shop", Path: "src/é", Rules: []string{".mentionls.toml"}}); err != nil || !reflect.DeepEqual(record, want) {
		t.Fatalf("got %+v, %v", record, err)
	}
	check(t, restore(t, trash, token, root, record.Path))
	wantContent(t, root, "src/é/a.go", "package a")
}

func TestEachDeletionOfAPathComesBackOnce(t *testing.T) {
	// The entry has the name of the trash's own file.
	trash, record := newTrash(t), Record{Root: t.TempDir(), Path: recordName, Rules: []string{".aiignore"}}
	contents := map[string]string{}
	for _, content := range []string{"one", "two", "three"} {
		write(t, record.Root, record.Path, content)
		token, err := put(t, trash, record)
		check(t, err)
		wantNames(t, record.Root)
		contents[token] = content
	}
	for token, content := range contents {
		if found, err := trash.Find(token); err != nil || !reflect.DeepEqual(found, record) {
			t.Errorf("found %+v, %v", found, err)
		}
		check(t, restore(t, trash, token, record.Root, content))
		wantContent(t, record.Root, content, content)
		if _, err := trash.Find(token); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("after the restore: got %v", err)
		}
	}
	wantNames(t, record.Root, "one", "two", "three")
	wantNames(t, string(trash))
}

func TestARestoreOntoATakenNameLosesNeither(t *testing.T) {
	trash, root := newTrash(t), t.TempDir()
	token := storeFormatOne(t, trash, 0)
	write(t, root, "taken", "newer")
	if err := restore(t, trash, token, root, "taken"); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	check(t, restore(t, trash, token, root, "free"))
	wantContent(t, root, "taken", "newer")
	wantContent(t, root, "free/a.go", "package a")
}

func TestAFailedDeletionChangesNothing(t *testing.T) {
	trash, root := newTrash(t), t.TempDir()
	if token, err := put(t, trash, Record{Root: root, Path: "absent"}); token != "" || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with no entry: got %q, %v", token, err)
	}
	wantNames(t, string(trash))

	write(t, root, "a", "kept")
	write(t, root, "file", "")
	if token, err := put(t, Trash(filepath.Join(root, "file")), Record{Root: root, Path: "a"}); token != "" || err == nil {
		t.Errorf("with no trash: got %q, %v", token, err)
	}
	wantContent(t, root, "a", "kept")
}

func TestADeletionLastsAWeek(t *testing.T) {
	const week = 7 * 24 * time.Hour
	trash := newTrash(t)
	trash.Sweep(t.Context())
	live, expired := storeFormatOne(t, trash, week-time.Hour), storeFormatOne(t, trash, week+time.Hour)
	write(t, string(trash), "1-notes", "not a deletion")
	_, errLive := trash.Find(live)
	if _, err := trash.Find(expired); errLive != nil || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the live one gives %v, and the expired one %v", errLive, err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	trash.Sweep(cancelled)
	wantNames(t, string(trash), live, expired, "1-notes")
	trash.Sweep(t.Context())
	wantNames(t, string(trash), live, "1-notes")
}

func TestOnlyATokenAsItWasGivenIsFound(t *testing.T) {
	trash := newTrash(t)
	token := storeFormatOne(t, trash, 0)
	for _, text := range []string{"", ".", token + "/", token + "/../" + token, "./" + token, "../trash/" + token, token + "A", token + "\x00"} {
		if _, err := trash.Find(text); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestARecordWithoutItsEntryIsNoDeletion(t *testing.T) {
	trash := newTrash(t)
	token := storeFormatOne(t, trash, 0)
	check(t, os.RemoveAll(trash.Path(token)))
	if _, err := trash.Find(token); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func FuzzToken(f *testing.F) {
	for _, seed := range []string{"", "1-A", "1700000000-Q2X7KJ4MZV5RBN3WHT6YCDLAEP", "1-A/../A", "-A", "+1-A"} {
		f.Add(seed)
	}
	safe := regexp.MustCompile(`^[0-9]+-[A-Z2-7]+$`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, ok := deletedAt(text); ok && !safe.MatchString(text) {
			t.Fatalf("%q passes for a token", text)
		}
	})
}

func TestDeletionsInQuickSuccessionAreListedLatestFirst(t *testing.T) {
	trash, root := newTrash(t), t.TempDir()
	var want, got []string
	for i := range 50 {
		want = append(want, fmt.Sprint(i))
		write(t, root, want[i], "")
	}
	for _, path := range slices.Backward(want) {
		_, err := put(t, trash, Record{Root: root, Path: path})
		check(t, err)
	}
	deletions, err := trash.List(root)
	check(t, err)
	for _, deletion := range deletions {
		got = append(got, deletion.Path)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
