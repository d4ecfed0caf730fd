// Package paging declares the one form in which a long answer is handed out, a page at a time.
package paging

import "context"

// Page is one page of an answer.
type Page[R any] struct {
	Result R
	// Next is nil exactly when there is no more. It returns the following page, and the same one if it is called again.
	Next func(ctx context.Context, limit int) (Page[R], error)
}
