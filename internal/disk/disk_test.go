package disk

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestRestricted(t *testing.T) {
	d := New("/w", []string{"payroll/**", "*.secret", "./Top", "vault/", "résumé.*"}, []string{"test/*.pem"})
	for want, paths := range map[bool][]string{
		true: {".env", "a/.ENV.production", ".env.", ".env::$DATA", ".env~", "#.env#", ".env.example.bak", "a.PEM", "tls.key", "id_rsa", ".ssh/id_ed25519_work",
			".netrc", ".npmrc", ".git/config", "sub/.GIT/HEAD", "Payroll/a/b.csv", "a/b.secret", "top/x", "a/vault/x", "re\u0301sume\u0301.pdf"},
		false: {".env.example", ".env.local.sample", ".envrc", "env", "id_rsa.pub", "id_rsa_test.go", "keyboard.go", ".github/ci.yml", "a/top/x", "a/payroll/x", "test/ca.pem"},
	} {
		for _, path := range paths {
			if d.Restricted(path) != want {
				t.Errorf("Restricted(%q) is not %t", path, want)
			}
		}
	}
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// TestNoRaceOpensWhatIsWithheld swaps a folder, and a file, for links while they are read.
func TestNoRaceOpensWhatIsWithheld(t *testing.T) {
	parent, err := filepath.EvalSymlinks(t.TempDir())
	at := func(path string) string { return filepath.Join(parent, path) }
	must(t, err, os.MkdirAll(at("root/dir"), 0o755), os.Mkdir(at("out"), 0o755),
		os.WriteFile(at("out/file"), []byte("secret"), 0o644), os.WriteFile(at("root/.env"), []byte("secret"), 0o644),
		os.WriteFile(at("root/dir/file"), []byte("plain"), 0o644), os.Symlink("../out", at("root/dir.link")), os.Symlink("../.env", at("root/dir/file.link")))
	d := New(at("root"), nil, nil)
	done := make(chan struct{})
	var swapping sync.WaitGroup
	defer swapping.Wait()
	defer close(done)
	swapping.Go(func() {
		for {
			for _, path := range []string{at("root/dir"), at("root/dir/file")} {
				select {
				case <-done:
					return
				default:
				}
				if err := errors.Join(os.Rename(path, path+".real"), os.Rename(path+".link", path), os.Rename(path, path+".link"), os.Rename(path+".real", path)); err != nil {
					t.Error(err)
				}
			}
		}
	})
	for _, open := range []func(string) (*File, error){d.Open, d.openFileInRoot} {
		for opened := 0; opened < 2000; {
			file, err := open("dir/file")
			if err != nil {
				continue
			}
			text, err := file.ReadText(100, nil)
			if must(t, err, file.Close()); string(text) != "plain" {
				t.Fatalf("read %q", text)
			}
			opened++
		}
	}
}

func TestBothWaysToListAgree(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err, os.Mkdir(root+"/d", 0o755), os.WriteFile(root+"/f", nil, 0o644), os.Symlink("d", root+"/l"), os.Symlink("..", root+"/up"))
	d := New(root, nil, nil)
	for _, list := range []func(string) ([]Entry, error){d.List, d.listInRoot} {
		got, err := list("")
		slices.SortFunc(got, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
		if want := []Entry{{"d", Directory}, {"f", Regular}, {"l", Symlink}, {"up", Symlink}}; err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v, %v", got, err)
		}
		if _, err := list("l"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a link was followed: %v", err)
		}
	}
	for _, path := range []string{"up", "up/nothing", "../x", "/etc"} {
		_, err := d.Real(path)
		if _, outside := errors.AsType[*OutsideError](err); !outside {
			t.Errorf("Real(%q): %v", path, err)
		}
	}
}

var saved = map[string]string{
	"UTF-8":    "é\n🚀 two\nend",
	"BOM":      "\xef\xbb\xbfé\r\n🚀 two\r\nend",
	"CR":       "é\r🚀 two\rend",
	"Latin-1":  "\xe9\n🚀 two\nend",
	"UTF-16LE": "\xff\xfe\xe9\x00\r\x00\n\x00\x3d\xd8\x80\xde \x00t\x00w\x00o\x00\r\x00\n\x00e\x00n\x00d\x00",
	"UTF-16BE": "\xfe\xff\x00\xe9\x00\n\xd8\x3d\xde\x80\x00 \x00t\x00w\x00o\x00\n\x00e\x00n\x00d",
}

func TestEveryWayToSaveReadsTheSame(t *testing.T) {
	for name, raw := range saved {
		text, err := Decode([]byte(raw))
		if got := strings.ReplaceAll(string(text), "\r\n", "\n"); err != nil || got != saved["UTF-8"] {
			t.Errorf("%s decodes to %q, %v", name, got, err)
		}
		content, err := NewContent(strings.NewReader(raw), int64(len(raw)))
		must(t, err)
		for line, want := range []string{"é", "🚀 two", "end", ""} {
			window, err := content.Lines(line+1, line+1, 100)
			if got := strings.TrimRight(string(window.Data), "\r\n"); err != nil || got != want {
				t.Errorf("%s: line %d is %q, %v", name, line+1, got, err)
			}
		}
		if count, err := content.CountLines(); count != 3 || err != nil {
			t.Errorf("%s has %d lines, %v", name, count, err)
		}
	}
}

// FuzzWindows holds that reading on from each window's end gives the whole text.
func FuzzWindows(f *testing.F) {
	for _, raw := range saved {
		for limit := range 4 {
			f.Add([]byte(raw), uint8(limit))
		}
	}
	f.Fuzz(func(t *testing.T, raw []byte, extra uint8) {
		content, err := NewContent(bytes.NewReader(raw), int64(len(raw)))
		must(t, err)
		if content.Mime != "" || content.encoding != UTF8 && bytes.ContainsRune(content.encoding.ToUTF8(raw), '\ufffd') {
			return
		}
		var joined []byte
		for offset := int64(0); offset < content.Size; {
			window, err := content.Bytes(offset, 4+int64(extra))
			if err != nil || window.Bytes == 0 || window.Offset != offset {
				t.Fatalf("at %d: %+v, %v", offset, window, err)
			}
			joined, offset = append(joined, window.Data...), offset+window.Bytes
		}
		if want := content.encoding.ToUTF8(raw[content.bom:]); !bytes.Equal(joined, want) {
			t.Errorf("got %q, want %q", joined, want)
		}
	})
}
