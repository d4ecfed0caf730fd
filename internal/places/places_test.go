//go:build unix

package places

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestUsualPlaces(t *testing.T) {
	for _, c := range []struct {
		system                 string
		env                    map[string]string
		config, cache, history string
	}{
		{"linux", nil, "/h/.config/mentionls/config.toml", "/h/.cache/mentionls/cache", "/h/.local/state/mentionls/history"},
		{"linux", map[string]string{"XDG_CONFIG_HOME": "/c", "XDG_CACHE_HOME": "relative", "XDG_STATE_HOME": "/s"},
			"/c/mentionls/config.toml", "/h/.cache/mentionls/cache", "/s/mentionls/history"},
		{"darwin", nil, "/h/Library/Application Support/mentionls/config.toml", "/h/Library/Caches/mentionls/cache",
			"/h/Library/Application Support/mentionls/history"},
		{"windows", map[string]string{"LocalAppData": "/l"}, "/h/AppData/Roaming/mentionls/config.toml", "/l/mentionls/cache", "/l/mentionls/history"},
	} {
		got := usual(c.system, "/h", func(name string) string { return c.env[name] })
		if got.Config != c.config || got.Cache != c.cache || got.History != c.history {
			t.Errorf("%s with %v: got %+v", c.system, c.env, got)
		}
	}
}

func TestHomeGathersEveryPlace(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv(HomeVariable, "relative")
	found, err := Find(nil)
	if err != nil {
		t.Fatal(err)
	}
	home := filepath.Join(dir, "relative")
	for _, place := range append(found.Private(), found.Log()) {
		if !strings.HasPrefix(place, home+"/") {
			t.Errorf("%s is not under %s", place, home)
		}
	}
	if found.Home != home || slices.Contains(found.Private(), home) {
		t.Errorf("got %+v", found)
	}
}
