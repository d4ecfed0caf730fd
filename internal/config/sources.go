package config

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// This file reads the sources table of the user's own config.

func (p *parser) readServers(value any) {
	p.Servers = map[string]Server{}
	servers := p.table("sources", value)
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		server, err := p.serverOf(name, p.table(name, servers[name]))
		if err != nil {
			p.fault(name, "the source %.80q is left out: %v", name, err)
			continue
		}
		p.Servers[name] = server
	}
}

func (p *parser) serverOf(name string, table map[string]any) (Server, error) {
	// A mention that starts with one of these two is a URI.
	if name == "mention" || name == "file" || slices.Contains(p.taken, name) {
		return Server{}, errors.New("a built-in source has that name")
	}
	if !regexp.MustCompile(`^[\pL\d][\pL\d_.-]*$`).MatchString(name) {
		return Server{}, errors.New("a name has only letters, digits, dots, hyphens and underscores")
	}
	if one, ok := table["zoekt"].(string); ok {
		table["zoekt"] = []string{one}
	}
	// The decoder checks the keys and their types. Its own message could quote a token, so it is not passed on.
	var server Server
	encoded, err := toml.Marshal(table)
	if err != nil || toml.NewDecoder(bytes.NewReader(encoded)).DisallowUnknownFields().Decode(&server) != nil {
		return server, errors.New("it takes path; or zoekt (a list) and headers (a table); or command, args (a list) and env (a table); or url and headers; all of strings")
	}
	if given := slices.DeleteFunc([]bool{server.Path != "", len(server.Zoekt) > 0, server.Command != "", server.URL != ""}, func(is bool) bool { return !is }); len(given) != 1 {
		return server, errors.New("it needs just one of path, zoekt, command and url")
	}
	for i, address := range server.Zoekt {
		if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
			return server, fmt.Errorf("address %d of zoekt does not start with http:// or https:// and a host", i+1)
		}
	}
	// The daemon has no current folder that would mean anything to the user.
	if server.Path != "" && !filepath.IsAbs(server.Path) && !strings.HasPrefix(filepath.ToSlash(server.Path), "~/") {
		return server, errors.New("its path must be absolute, or start with ~/")
	}
	return server, nil
}
