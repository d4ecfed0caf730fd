package charset

import (
	"bytes"
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ label, raw, text, warning string }{
		{"shift_jis", "在庫\r\n", "在庫\r\n", ""},
		{"shift_jis", "\x8d\xdd\x8c\xc9\r\n", "在庫\r\n", ""},
		{"shift_jis", "\xef\xbb\xbfé", "é", ""},
		{"gbk", "\xff\xfe\xe9\x00", "é", ""},
		{"", "\xfe\xff\x00\xe9", "é", ""},
		{"latin1", "caf\xe9", "café", ""},
		{"", "caf\xe9", "caf\ufffd", `encoding = "windows-1252"`},
		{"", "注文\xe6\xb3", "注文\ufffd", "not UTF-8"},
		{"", "\ufffd", "\ufffd", ""},
		{"euc-kr", "caf\xe9", "caf\ufffd", "nor valid euc-kr"},
		{"", "\xef\xbb\xbfcaf\xe9", "caf\ufffd", "not UTF-8"},
	} {
		legacy, err := Named(c.label)
		text := Decode([]byte(c.raw), legacy)
		if err != nil || string(text.UTF8) != c.text || text.Sound() != (c.warning == "") || !strings.Contains(text.Warning(), c.warning) {
			t.Errorf("%q as %q gives %q, %q, %v", c.raw, c.label, text.UTF8, text.Warning(), err)
		}
		if again, _ := text.Encode(text.UTF8); text.Sound() && !bytes.Equal(again, []byte(c.raw)) {
			t.Errorf("%q is written back as %q", c.raw, again)
		}
	}
}

func TestACharacterThatTheCharsetLacksIsRefused(t *testing.T) {
	legacy, _ := Named("shift_jis")
	if raw, err := Decode([]byte("\x8d\xdd"), legacy).Encode([]byte("🚀")); err == nil {
		t.Errorf("it was written as %q", raw)
	}
}

func TestNamesThatCannotServe(t *testing.T) {
	for _, label := range []string{"klingon", "iso-2022-jp", "hz-gb-2312"} {
		if _, err := Named(label); err == nil || !strings.Contains(err.Error(), label) {
			t.Errorf("%s gives %v", label, err)
		}
	}
}
