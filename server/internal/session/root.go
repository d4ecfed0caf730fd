package session

import "github.com/mentionls/mentionls/internal/disk"

// DefaultRoot returns the top of the checkout around the absolute dir, or dir where there is none.
func DefaultRoot(dir string) string {
	if top, ok := disk.TopAround(dir); ok {
		return top
	}
	return dir
}
