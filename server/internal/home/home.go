// Package home keeps what mentionls stores for a user. It makes the user's places private, lends
// each root a cache, writes the shared log, and takes the locks between the user's processes.
package home

import (
	"errors"
	"os"
	"os/user"
	"path/filepath"

	"github.com/mentionls/mentionls/internal/places"
)

// FindPlaces returns the places of the current user.
func FindPlaces() (places.Places, error) { return places.Find(userHome) }

// MakePrivate creates dir if need be, and makes sure that only the user can enter it.
func MakePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return restrictToUser(dir)
}

func userHome() (string, error) {
	if home, err := os.UserHomeDir(); err == nil && filepath.IsAbs(home) {
		return home, nil
	}
	if account, err := user.Current(); err == nil && filepath.IsAbs(account.HomeDir) {
		return account.HomeDir, nil
	}
	return "", errors.New("this user has no home folder; set " + places.HomeVariable + " to a folder for settings and caches")
}
