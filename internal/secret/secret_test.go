package secret

import (
	"bytes"
	encoding "encoding/base64"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Every secret here is put together at run time, so that no scanner finds one in the repository.

func randomText(random *rand.Rand, of *alphabet, length int) string {
	var text []byte
	for len(text) < length {
		if c := byte(random.IntN(128)); of[c] && alphanumeric[c] {
			text = append(text, c)
		}
	}
	return string(text)
}

func stars(text string) string {
	masked := []byte(text)
	Blank(masked)
	return string(masked)
}

func madeUpKey(label string, lines int) string {
	random := rand.New(rand.NewPCG(1, 2))
	key := "-----BEGIN " + label + "-----\n"
	for range lines {
		key += randomText(random, base64, 64) + "\n"
	}
	return key + randomText(random, base64, 10) + "==\n-----END " + label + "-----"
}

func TestEveryShapeIsMaskedWhereverItStands(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, s := range shapes {
		for prefix := range strings.FieldsSeq(s.prefixes) {
			body := randomText(random, s.alphabet, s.minLength-len(s.holds)-1) + "7"
			token := prefix + body[:8] + s.holds + body[8:]
			if len(token) < minTokenLength {
				t.Errorf("%s is shorter than minTokenLength", prefix)
			}
			for _, place := range []string{"T", `key = "T"`, "KEY=T\n", "Use T.", `"a\nT"`, "?k%3DT&x", "鍵T", "https://T@host/",
				"\x1b[1;32mT\x1b[0m", `"\u001b[32mT"`, `"k\u003dT"`} {
				got, count := MaskString(strings.Replace(place, "T", token, 1), Source)
				if want := strings.Replace(place, "T", stars(token), 1); got != want || count != 1 {
					t.Errorf("%s in %q gives %q, %d", prefix, place, got, count)
				}
			}
		}
	}
}

func TestKeysAreMaskedHoweverTheyAreQuoted(t *testing.T) {
	for _, label := range []string{"PRIVATE KEY", "RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"} {
		for _, lines := range []int{0, 1, 25} {
			for _, lineEnd := range []string{"\n", "\r\n", `\n`, "\n    ", "\\n\" +\n\t\"", "\n# "} {
				if lines == 0 && strings.ContainsAny(lineEnd, "+#") {
					continue
				}
				key := strings.ReplaceAll(madeUpKey(label, lines), "\n", lineEnd)
				if got, count := MaskString("a: "+key+"\nb: 1", Source); got != "a: "+stars(key)+"\nb: 1" || count != 1 {
					t.Errorf("%s of %d lines ending in %q gives %q, %d", label, lines, lineEnd, got, count)
				}
			}
		}
	}
	cut, _, _ := strings.Cut(madeUpKey("PRIVATE KEY", 3), "==")
	cut = cut[:strings.LastIndexByte(cut, '\n')]
	if got, _ := MaskString(cut+"\nmore text", Source); got != stars(cut)+"\nmore text" {
		t.Errorf("a key without its end gives %q", got)
	}
}

func TestPasswords(t *testing.T) {
	for _, password := range []string{"sesame", "p@ss:w0rd", "123456", "a%2Fb#c", "$3cret!", "sésame", "$ecret9", "$ecret", "ab/Cd+9", "2024#Winter", "12/ab"} {
		for _, user := range []string{"app", "a", "", "me@example.com", "${USER}"} {
			before, after := "url = 'db://"+user+":", "@db.internal:5432/shop'"
			if got, count := MaskString(before+password+after, Source); got != before+stars(password)+after || count != 1 {
				t.Errorf("got %q, %d", got, count)
			}
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	begin, end := "-----BEGIN "+"PRIVATE KEY-----", "-----END "+"PRIVATE KEY-----"
	for _, text := range []string{
		"9fceb02d0ae598e95dc970b74767f19372d61af8 3f2504e0-4f89-11d3-9a0c-0305e82c3301 your-api-key-here",
		"ghp_" + strings.Repeat("x", 36), "AKIA" + "IOSFODNN7EXAMPLE", "glpat-" + "put-your-own-token-right-here",
		"task-" + strings.Repeat("a1", 24), "hf_" + "downloadTheModelFromTheHubAndCacheIt", "xoxb-" + "your-bot-token-goes-here-ok",
		`key.replace("` + begin + `", "").replace("` + end + `", "")`, begin + "\n...\n" + end, begin + "\n" + end,
		madeUpKey("CERTIFICATE", 5), madeUpKey("PUBLIC KEY", 5), "// " + begin + " is refused.\n" + madeUpKey("CERTIFICATE", 2),
		"http://host:8080?to=me@example.com", "ssh://git@host:22/a", "http://host:80/a@b", "http://[::1]:80@x",
		"db://user:password@host", "db://u:${PASS}@h", "db://u:$PASS@h", "db://%s:%s@h", "db://u:{pw}@h", "db://u:<pw>@h",
		"db://postgres:postgres@localhost", "db://u:DB_PASSWORD@h", "db://u:****@h", "db://u:@h",
		"docker://alpine:3.19@sha256:c5b1", "db://u:$DB2_PASSWORD@h", "db://u:$dbPassword@h", "db://u:%env(DB_PW)%@h", "file://C:/Users/me@work",
		"http://localhost:${PORT}/@vite/client", "https://a.io:8443/u/me@b.io", "mongodb://a:27017,b:27017/db?user=me@b.io", "webpack://app:src/pkg@1.2/a.js",
	} {
		if got, count := MaskString(text, Settings); got != text || count != 0 {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestAHunkShowsNoPartOfASecret(t *testing.T) {
	key := strings.Split(madeUpKey("PRIVATE KEY", 12), "\n")
	certificate := strings.Split(madeUpKey("CERTIFICATE", 12), "\n")
	token := "ghp_" + randomText(rand.New(rand.NewPCG(3, 3)), alphanumeric, 36)
	long := "const " + strings.Repeat("a", 50) + ` = "`
	for name, c := range map[string]struct{ patch, want string }{
		"inside a key": {
			"@@ -5,3 +5,3 @@ " + key[3] + "\n " + key[4] + "\n-" + key[5] + "\n+" + key[6] + "\n",
			"@@ -5,3 +5,3 @@ " + stars(key[3]) + "\n " + stars(key[4]) + "\n-" + stars(key[5]) + "\n+" + stars(key[6]) + "\n",
		},
		"at the end of a key": {
			"@@ -14,3 +14,3 @@\n " + key[13] + "\n " + key[14] + "\n-a\n+b\n",
			"@@ -14,3 +14,3 @@\n " + stars(key[13]) + "\n " + stars(key[14]) + "\n-a\n+b\n",
		},
		"a removed key": {
			"@@ -7,3 +6,0 @@\n a\n-" + key[0] + "\n-" + key[1] + "\n-" + key[14] + "\n",
			"@@ -7,3 +6,0 @@\n a\n-" + stars(key[0]) + "\n-" + stars(key[1]) + "\n-" + stars(key[14]) + "\n",
		},
		"a cut heading": {
			"@@ -9 +9 @@ " + long + token[:20] + "\n-a\n+" + token + "\n",
			"@@ -9 +9 @@ " + long + stars(token[:20]) + "\n-a\n+" + stars(token) + "\n",
		},
		"at the end of a certificate": {patch: "@@ -13,3 +13,3 @@\n " + certificate[12] + "\n " + certificate[13] + "\n " + certificate[14] + "\n+b\n"},
		"a new file of base64":        {patch: "@@ -0,0 +1,2 @@\n+" + key[1] + "\n+" + key[2] + "\n"},
	} {
		if c.want == "" {
			c.want = c.patch
		}
		if got, count := MaskPatch("+++ b/a\n"+c.patch, "", Source); got != "+++ b/a\n"+c.want || (count == 0) != (c.want == c.patch) {
			t.Errorf("%s: %d masked in\n%s", name, count, got)
		}
	}
}

func TestAKeyIsMaskedInBase64(t *testing.T) {
	for _, before := range []string{"", "a", `{"private_key": "`} {
		encoded := encoding.StdEncoding.EncodeToString([]byte(before + madeUpKey("RSA PRIVATE KEY", 4)))
		wrapped := string(bytes.Join(slices.Collect(slices.Chunk([]byte(encoded), 76)), []byte("\n")))
		for _, key := range []string{encoded, wrapped} {
			if got, count := MaskString("blob: "+key+"\nnext: 1", Prose); got != "blob: "+stars(key)+"\nnext: 1" || count != 1 {
				t.Errorf("after %q it gives %q, %d", before, got, count)
			}
		}
	}
	certificate := encoding.StdEncoding.EncodeToString([]byte(madeUpKey("CERTIFICATE", 4)))
	if got, _ := MaskString("ca: "+certificate, Settings); got != "ca: "+certificate {
		t.Errorf("a certificate gives %q", got)
	}
}

// FuzzMask holds that masking changes nothing but bytes into stars, and never a line end.
func FuzzMask(f *testing.F) {
	f.Add("@@ -3 +3 @@ a\n " + madeUpKey("PRIVATE KEY", 1) + " db://a:" + "sesame@h ghp_" + strings.Repeat("a1", 18))
	for _, c := range labelled {
		text, _ := withoutMarks(c.text)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for syntax := range Store + 1 {
			plain, _ := MaskString(text, syntax)
			patch, _ := MaskPatch(text, text, syntax)
			for _, masked := range []string{plain, patch} {
				if len(masked) != len(text) {
					t.Fatalf("%q became %q", text, masked)
				}
				for i := range len(text) {
					if masked[i] != text[i] && (masked[i] != '*' || text[i] == '\n') {
						t.Fatalf("%q became %q", text, masked)
					}
				}
			}
		}
	})
}

func BenchmarkFind(b *testing.B) {
	text := bytes.Repeat([]byte("\tif err := walker.RefreshEverything(ctx, changes); err != nil { // see https://example.com/a\n"), 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Find(text, Source)
	}
}
