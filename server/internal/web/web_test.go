package web

import (
	"strings"
	"testing"
)

func FuzzOrigin(f *testing.F) {
	for _, seed := range []string{"http://localhost:5173", "HTTPS://IDE.test:443/", "http://[::1]:80", "null", "http://*.test", "http://a@b/c?d#e"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, given string) {
		origin, err := parseOrigin(given)
		if err != nil {
			return
		}
		scheme, host, _ := strings.Cut(origin, "://")
		if scheme == "" || host == "" || strings.ContainsAny(host, "/@?#* ") {
			t.Fatalf("%q became %q, which is not just a scheme, a host and a port", given, origin)
		}
	})
}
