package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/secret"
	"github.com/mentionls/mentionls/internal/waittest"
)

func TestRestricted(t *testing.T) {
	d := New("/w", Options{Restrict: []string{"payroll/**", "*.secret", "./Top", "vault/", "résumé.*"}, Allow: []string{"test/*.pem"}})
	for want, paths := range map[bool][]string{
		true: {".env", "a/.ENV.production", ".env.", ".env::$DATA", ".env~", "#.env#", ".env.example.bak", "a.PEM", "tls.key", "id_rsa", ".ssh/id_ed25519_work",
			".envrc", "prod.env", "prod.env.bak", ".kubeconfig.swp", "a/.aws/credentials", "terraform.tfstate.1700000000.backup", "credentials (1).json",
			"credentials copy.json", ".id_rsa.swo", ".ssh/deploy", ".npmrc.save.1", ".hg/store/a", ".svn/wc.db", ".jj/repo/x",
			".netrc", ".npmrc", ".git/config", "sub/.GIT/HEAD", "Payroll/a/b.csv", "a/b.secret", "top/x", "a/vault/x", "re\u0301sume\u0301.pdf"},
		false: {".env.example", ".env.local.sample", ".env.dist", "example.env", ".env.d.ts", "env.go", "src/credentials.ts", ".ssh/known_hosts", "docs/config.json", "env", "id_rsa.pub", "id_rsa_test.go", "keyboard.go", ".github/ci.yml", "a/top/x", "a/payroll/x", "test/ca.pem"},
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
	d := New(at("root"), Options{})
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
		deadline := time.Now().Add(waittest.Timeout)
		for opened := 0; opened < 2000; {
			if time.Now().After(deadline) {
				t.Fatalf("only %d opens succeeded", opened)
			}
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
	d := New(root, Options{})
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
	"GB18030":  "\xa8\xa6\n\x95\x30\x8b\x34 two\nend",
	"UTF-16LE": "\xff\xfe\xe9\x00\r\x00\n\x00\x3d\xd8\x80\xde \x00t\x00w\x00o\x00\r\x00\n\x00e\x00n\x00d\x00",
	"UTF-16BE": "\xfe\xff\x00\xe9\x00\n\xd8\x3d\xde\x80\x00 \x00t\x00w\x00o\x00\n\x00e\x00n\x00d",
}

func TestEveryWayToSaveReadsTheSame(t *testing.T) {
	for name, raw := range saved {
		text, err := Decode([]byte(raw), gb18030)
		if got := strings.ReplaceAll(string(text), "\r\n", "\n"); err != nil || got != saved["UTF-8"] {
			t.Errorf("%s decodes to %q, %v", name, got, err)
		}
		content := contentOf(t, []byte(raw))
		for line, want := range []string{"é", "🚀 two", "end", ""} {
			window, err := content.Lines(t.Context(), line+1, line+1, 100)
			if got := strings.TrimRight(string(window.Data), "\r\n"); err != nil || got != want {
				t.Errorf("%s: line %d is %q, %v", name, line+1, got, err)
			}
		}
		if count, err := content.CountLines(t.Context()); count != 3 || err != nil {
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
		content := contentOf(t, raw)
		if content.Mime() != "" || len(secret.Find(content.charset.ToUTF8(raw), secret.Prose)) > 0 || bytes.ContainsRune(content.charset.ToUTF8(raw), '\ufffd') {
			return
		}
		var joined []byte
		for offset := int64(0); offset < content.Size(); {
			window, err := content.Bytes(offset, 4+int64(extra))
			if err != nil || window.Bytes == 0 || window.Offset != offset {
				t.Fatalf("at %d: %+v, %v", offset, window, err)
			}
			joined, offset = append(joined, window.Data...), offset+window.Bytes
		}
		if want := content.charset.ToUTF8(raw[content.bom:]); !bytes.Equal(joined, want) {
			t.Errorf("got %q, want %q", joined, want)
		}
	})
}

var gb18030, _ = charset.Named("gb18030")

func contentOf(t *testing.T, raw []byte) *Content {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err, os.WriteFile(filepath.Join(root, "file"), raw, 0o644))
	content, err := New(root, Options{Legacy: gb18030}).OpenContent("file")
	must(t, err)
	t.Cleanup(func() { must(t, content.Close()) })
	return content
}

func TestEveryWindowIsMasked(t *testing.T) {
	token := "ghp" + "_" + strings.Repeat("Zq7", 12)
	key := "-----BEGIN PRIVATE" + " KEY-----\n" + strings.Repeat(strings.Repeat("Zq7/", 16)+"\n", 120) + "-----END PRIVATE KEY-----"
	text := strings.Repeat("é plain\n", 700) + token + "\n" + key + "\nlast\n"
	for _, c := range []charset.Charset{charset.UTF8, charset.UTF16LE, charset.UTF16BE, gb18030} {
		raw, err := charset.Text{Charset: c, BOM: c.IsUTF16()}.Encode([]byte(text))
		must(t, err)
		content := contentOf(t, raw)
		for offset := range content.Size() / 37 {
			if window, err := content.Bytes(offset*37, 50); err != nil || bytes.Contains(window.Data, []byte("Zq")) {
				t.Fatalf("%s at %d: %q, %v", c.Name(), offset*37, window.Data, err)
			}
		}
		whole, err := content.Bytes(0, 1<<20)
		if err != nil || whole.Redactions != 2 || len(whole.Data) != len(text) || !bytes.HasSuffix(whole.Data, []byte("*\nlast\n")) {
			t.Errorf("%s: %d redactions in %d bytes, %v", c.Name(), whole.Redactions, len(whole.Data), err)
		}
	}
}

func TestLinesFarIntoALargeFile(t *testing.T) {
	var text []byte
	for line := 1; line <= 200_000; line++ {
		text = fmt.Appendln(text, line)
	}
	content := contentOf(t, text)
	for _, line := range []int{150_000, 2, 45_541, 45_542, 199_999} {
		if window, err := content.Lines(t.Context(), line, line+1, 100); err != nil || string(window.Data) != fmt.Sprintf("%d\n%d\n", line, line+1) {
			t.Errorf("line %d: %q, %v", line, window.Data, err)
		}
	}
	if count, err := content.CountLines(t.Context()); count != 200_000 || err != nil {
		t.Errorf("%d lines, %v", count, err)
	}
}

func TestTheHashTellsNothingOfAMaskedPassword(t *testing.T) {
	hashOf := func(text string) string {
		hash, err := contentOf(t, []byte(text)).SHA256()
		must(t, err)
		return hash
	}
	if hashOf("password: hunter22\n") != hashOf("password: ********\n") || hashOf("a") == hashOf("b") {
		t.Error("the hash is not that of the masked text")
	}
}

func TestAFileThatWasCleanIsMaskedOnceItIsWritten(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	path := filepath.Join(root, "a.yml")
	must(t, err, os.WriteFile(path, []byte("username: sesame\n"), 0o644))
	file, err := New(root, Options{IsClean: func(string, Stamp) bool { return true }}).Open("a.yml")
	must(t, err)
	defer file.Close()
	must(t, os.WriteFile(path, []byte("password: sesame\n\n"), 0o644))
	if text, err := file.ReadText(100, nil); err != nil || string(text) != "password: ******\n" {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestAWindowKnowsTheKindOfAnObjectFarAway(t *testing.T) {
	text := "kind: Secret\ndata:\n" + strings.Repeat("  name: c2VzYW1l\n", 1500)
	window, err := contentOf(t, []byte(text)).Bytes(-200, 100)
	if err != nil || bytes.Contains(window.Data, []byte("c2Vz")) || window.Redactions == 0 {
		t.Errorf("got %q, %v", window.Data, err)
	}
}

func TestAWindowOfSettingsIsMaskedAsTheWholeFileIs(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	text := "data:\n" + strings.Repeat("  name: c2VzYW1l\n", 12_000) + "kind: Secret\n"
	must(t, err, os.WriteFile(filepath.Join(root, "a.yml"), []byte(text), 0o644))
	want := strings.ReplaceAll(text, "c2VzYW1l", "********")
	for _, offset := range []int{0, len(text) / 2, len(text) - 100} {
		file, err := New(root, Options{}).Open("a.yml")
		must(t, err)
		window := make([]byte, 100)
		_, err = file.ReadAt(window, int64(offset))
		if must(t, err, file.Close()); string(window) != want[offset:offset+len(window)] {
			t.Errorf("at %d it gives %q", offset, window)
		}
	}
}
