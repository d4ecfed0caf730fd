package fileops

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/waittest"
)

func TestATreeArrivesWholeAndNothingElseChanges(t *testing.T) {
	for operation := range operations {
		t.Run(operation, func(t *testing.T) {
			forEachTree(t, 20, func(t *testing.T, top string, _ *rand.Rand) {
				original, bystander := pictureOf(t, top, "old"), pictureOf(t, top, "bystander")
				check(t, run(t.Context(), t, operation, top, "old", "made/too/new"))
				wantPicture(t, top, "made/too/new", original)
				wantNames(t, filepath.Join(top, "made/too"), "new")
				wantPicture(t, top, "bystander", bystander)
				if operation != "copy" {
					original = nil
				}
				wantPicture(t, top, "old", original)
			})
		})
	}
}

func TestNothingIsEverReplaced(t *testing.T) {
	for operation := range operations {
		t.Run(operation, func(t *testing.T) {
			forEachTree(t, 20, func(t *testing.T, top string, random *rand.Rand) {
				plant(t, random, top, "new", 0)
				check(t, os.Mkdir(filepath.Join(top, "empty"), 0o755))
				before := pictureOf(t, top, "")
				for _, taken := range []string{"new", "empty"} {
					if err := run(t.Context(), t, operation, top, "old", taken); !errors.Is(err, fs.ErrExist) {
						t.Errorf("onto %s: got %v", taken, err)
					}
				}
				wantPicture(t, top, "", before)
			})
		})
	}
}

func TestANameThatIsTakenDuringACopyIsNotReplaced(t *testing.T) {
	for _, operation := range []string{"copy", "move by copy"} {
		top := newTop(t, "old")
		original, rival := pictureOf(t, top, "old"), picture{}
		ctx := steps{t.Context(), func() error {
			check(t, os.WriteFile(filepath.Join(top, "new"), []byte("rival"), 0o644))
			rival = pictureOf(t, top, "new")
			return nil
		}}
		if err := run(ctx, t, operation, top, "old", "new"); !errors.Is(err, fs.ErrExist) {
			t.Errorf("%s: got %v", operation, err)
		}
		wantPicture(t, top, "new", rival)
		wantPicture(t, top, "old", original)
		wantNames(t, top, "new", "old")
	}
}

// What is seen at each step is also what a killed process would leave.
func TestAFailureAtAnyStepLeavesTheSourceWholeAndNoTrace(t *testing.T) {
	for _, operation := range []string{"copy", "move by copy"} {
		t.Run(operation, func(t *testing.T) {
			forEachTree(t, 10, func(t *testing.T, top string, _ *rand.Rand) {
				original := pictureOf(t, top, "old")
				for failing := range len(original) {
					left := failing
					ctx := steps{t.Context(), func() error {
						wantPicture(t, top, "made/new", nil)
						if left == 0 {
							wantPicture(t, top, "old", original)
							return context.Canceled
						}
						left--
						return nil
					}}
					if err := run(ctx, t, operation, top, "old", "made/new"); !errors.Is(err, context.Canceled) {
						t.Fatalf("failing at step %d: got %v", failing, err)
					}
					wantPicture(t, top, "old", original)
					wantNames(t, top, "bystander", "old")
				}
			})
		})
	}
}

func TestACopyAsksAboutEveryEntryAndStopsAtARefusal(t *testing.T) {
	forEachTree(t, 10, func(t *testing.T, top string, random *rand.Rand) {
		from, errFrom := Open(top, "old")
		to, errTo := Open(top, "new")
		check(t, errors.Join(errFrom, errTo))
		defer from.Close()
		defer to.Close()
		paths := slices.Sorted(maps.Keys(pictureOf(t, top, "old")))
		refused, errRefused := paths[random.IntN(len(paths))], errors.New("refused")
		err := Copy(t.Context(), from, to, func(path string, _ fs.FileInfo) error { return map[string]error{refused: errRefused}[path] })
		if !errors.Is(err, errRefused) {
			t.Errorf("refusing %q: got %v", refused, err)
		}
		wantNames(t, top, "bystander", "old")

		var asked []string
		check(t, Copy(t.Context(), from, to, func(path string, _ fs.FileInfo) error { asked = append(asked, path); return nil }))
		slices.Sort(asked)
		if !slices.Equal(asked, paths) {
			t.Errorf("asked about %q, and not %q", asked, paths)
		}
	})
}

func TestAMoveByCopyLeavesBehindWhatChangedMeanwhile(t *testing.T) {
	then := time.Unix(1e9, 0)
	write := func(file, content string, modified time.Time) error {
		return errors.Join(os.WriteFile(file, []byte(content), 0o644), os.Chtimes(file, modified, modified))
	}
	for name, change := range map[string]func(file string) (changed string, err error){
		"another size": func(file string) (string, error) { return file, write(file, "longer", then) },
		"another time": func(file string) (string, error) { return file, write(file, "two", then.Add(time.Hour)) },
		"another file": func(file string) (string, error) {
			return file, errors.Join(write(file+".new", "two", then), os.Rename(file+".new", file))
		},
		"a new file": func(file string) (string, error) { return file + ".new", write(file+".new", "two", then) },
	} {
		t.Run(name, func(t *testing.T) {
			top := newTop(t, "old/a", "old/b")
			check(t, errors.Join(write(filepath.Join(top, "old/a"), "one", then), write(filepath.Join(top, "old/b"), "one", then)))
			original, changed := pictureOf(t, top, "old"), ""
			// The file that was copied first is changed before the second one is.
			ctx := steps{t.Context(), func() (err error) {
				copied, _ := filepath.Glob(filepath.Join(top, disk.PartialPrefix+"*", partialFiles, "new", "*"))
				if len(copied) > 0 && changed == "" {
					changed, err = change(filepath.Join(top, "old", filepath.Base(copied[0])))
				}
				return err
			}}
			if err := run(ctx, t, "move by copy", top, "old", "new"); !errors.Is(err, ErrLeftBehind) {
				t.Errorf("got %v", err)
			}
			wantPicture(t, top, "new", original)
			wantNames(t, filepath.Join(top, "old"), filepath.Base(changed))
		})
	}
}

func TestOfSeveralRivalsForANameOneWinsAndNoneIsLost(t *testing.T) {
	for operation, apply := range operations {
		names := []string{"0", "1", "2", "3"}
		top, results := newTop(t, names...), make(chan error, len(names))
		for _, name := range names {
			go func() {
				from, errFrom := Open(top, name)
				to, errTo := Open(top, "new")
				err := errors.Join(errFrom, errTo)
				if err == nil {
					err = apply(t.Context(), from, to)
					from.Close()
					to.Close()
				}
				results <- err
			}()
		}
		var failures []error
		for range names {
			if err := waittest.Receive(t, results); err != nil {
				failures = append(failures, err)
			}
		}
		if len(failures) != len(names)-1 {
			t.Fatalf("%s: the failures are %v", operation, failures)
		}
		for _, failure := range failures {
			if !errors.Is(failure, fs.ErrExist) {
				t.Errorf("%s: a rival got %v", operation, failure)
			}
		}
		winner, err := os.ReadFile(filepath.Join(top, "new"))
		check(t, err)
		if operation != "copy" {
			names = slices.DeleteFunc(names, func(name string) bool { return name == string(winner) })
		}
		wantNames(t, top, append(names, "new")...)
	}
}

func TestAFolderIsNotMovedIntoItself(t *testing.T) {
	top := newTop(t, "old/a")
	if err := run(t.Context(), t, "move", top, "old", "old/made/new"); err == nil {
		t.Error("the move succeeded")
	}
	wantNames(t, filepath.Join(top, "old"), "a")
}

func TestOnlyFoldersThatWereMadeAndStayedEmptyAreRemoved(t *testing.T) {
	top := newTop(t)
	check(t, os.Mkdir(filepath.Join(top, "there"), 0o755))
	for _, path := range []string{"there/a/b/new", "made/a/new"} {
		entry, err := Create(top, path)
		check(t, err)
		if path == "made/a/new" {
			check(t, os.WriteFile(filepath.Join(top, "made/other"), nil, 0o644))
		}
		entry.Close()
	}
	wantNames(t, filepath.Join(top, "there"))
	wantNames(t, filepath.Join(top, "made"), "other")
}

func TestAPathMustLeadThroughFoldersBelowTheTop(t *testing.T) {
	outer := newTop(t, "top/file")
	top := filepath.Join(outer, "top")
	if _, err := Open(top, "absent/a"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("through a missing folder: got %v", err)
	}
	if _, err := Create(top, "file/a/b"); !errors.Is(err, ErrNotFolder) {
		t.Errorf("through a file: got %v", err)
	}
	if _, err := Create(top, "made/../../out/a"); err == nil {
		t.Error("a path left the top")
	}
	wantNames(t, outer, "top")
	wantNames(t, top, "file")
}

func TestWalkVisitsEachEntryOnceAfterItsFolder(t *testing.T) {
	forEachTree(t, 20, func(t *testing.T, top string, _ *rand.Rand) {
		entry, err := Open(top, "old")
		check(t, err)
		defer entry.Close()
		var visited []string
		check(t, entry.Walk(func(below string, _ fs.FileInfo) error {
			if parent := path.Dir("old" + below); below != "" && !slices.Contains(visited, parent[len("old"):]) {
				t.Errorf("%s came before its folder", below)
			}
			visited = append(visited, below)
			return nil
		}))
		slices.Sort(visited)
		if want := slices.Sorted(maps.Keys(pictureOf(t, top, "old"))); !slices.Equal(visited, want) {
			t.Errorf("visited %q, and not %q", visited, want)
		}
	})
}

func TestRemoveAllRemovesATreeAndNothingThatItLinksTo(t *testing.T) {
	forEachTree(t, 20, func(t *testing.T, top string, _ *rand.Rand) {
		bystander := pictureOf(t, top, "bystander")
		root, err := os.OpenRoot(top)
		check(t, err)
		defer root.Close()
		check(t, RemoveAll(root, "old"))
		wantNames(t, top, "bystander")
		wantPicture(t, top, "bystander", bystander)
	})
}

const abandoned = disk.PartialPrefix + "ABANDONED"

// age makes a folder too old to belong to a copy that is about to take its lock.
func age(t *testing.T, top, path string) {
	check(t, os.Chtimes(filepath.Join(top, path), time.Time{}, time.Now().Add(-time.Hour)))
}

func TestASweepSparesACopyThatHasYetToTakeItsLock(t *testing.T) {
	for _, made := range []string{"", ".git"} {
		top := newTop(t)
		check(t, os.MkdirAll(filepath.Join(top, abandoned, made), 0o700))
		SweepPartial(top, abandoned)
		wantNames(t, top, abandoned)
	}
}

func TestWhatAKilledCopyLeftIsSwept(t *testing.T) {
	for name, sweep := range map[string]func(top string){
		"by name": func(top string) { SweepPartial(top, "dir/"+abandoned) },
		"by a copy beside it": func(top string) {
			check(t, run(t.Context(), t, "copy", top, "dir/kept", "dir/new"))
			check(t, os.Remove(filepath.Join(top, "dir/new")))
		},
		"by a walk": func(top string) {
			entry, err := Open(top, "dir")
			check(t, err)
			defer entry.Close()
			check(t, entry.Walk(func(path string, _ fs.FileInfo) error {
				if path != "" && path != "/kept" {
					t.Errorf("the walk visited %s", path)
				}
				return nil
			}))
		},
	} {
		// A copy may have been killed after any of the folders that it makes.
		for stage, made := range []string{"", ".git", partialFiles + "/new/half"} {
			t.Run(name+" "+strconv.Itoa(stage), func(t *testing.T) {
				top := newTop(t, "dir/kept")
				check(t, os.MkdirAll(filepath.Join(top, "dir", abandoned, made), 0o700))
				if !strings.HasPrefix(made, partialFiles) {
					age(t, top, "dir/"+abandoned)
				}
				sweep(top)
				wantNames(t, filepath.Join(top, "dir"), "kept")
			})
		}
	}
}

func TestASweepSparesWhatNoCopyMade(t *testing.T) {
	files := []string{"repository/.git/files/a", abandoned + "/notes", abandoned + "FILE"}
	top := newTop(t, files...)
	for _, name := range []string{"repository", abandoned, abandoned + "FILE"} {
		age(t, top, name)
		SweepPartial(top, name)
	}
	for _, file := range files {
		_, err := os.Stat(filepath.Join(top, file))
		check(t, err)
	}
}

func TestASweepSparesACopyThatIsUnderWay(t *testing.T) {
	top := newTop(t, "old/a", "old/b/c")
	original, swept := pictureOf(t, top, "old"), 0
	ctx := steps{t.Context(), func() error {
		partials, err := filepath.Glob(filepath.Join(top, disk.PartialPrefix+"*"))
		for _, partial := range partials {
			SweepPartial(top, filepath.Base(partial))
			swept++
		}
		return err
	}}
	check(t, run(ctx, t, "copy", top, "old", "new"))
	wantPicture(t, top, "new", original)
	if swept == 0 {
		t.Error("the copy had no partial folder")
	}
}
