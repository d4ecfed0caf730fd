package index_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
)

func Example() {
	root, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(root)
	check(os.CopyFS(root, fstest.MapFS{
		"kernel/sched/fair.c": {Data: []byte("void pick_next_task(void) {}\n")},
		"kernel/fork.c":       {Data: []byte("void copy_process(void) {}\n")},
	}))

	ctx := context.Background()
	workspace := index.Open(index.Options{Root: root})
	defer workspace.Close()
	snapshot, err := workspace.Snapshot(ctx, index.CurrentContent)
	check(err)

	entry, err := snapshot.Lookup("kernel/sched")
	check(err)
	fmt.Println("is a folder:", entry.Folder)

	entries, err := snapshot.List("kernel")
	check(err)
	fmt.Println("listed:", entries[0].Path, entries[1].Path)

	ranking, err := snapshot.Match(ctx, index.Query{Text: "schedfair"})
	check(err)
	matches, err := ranking.Top(ctx, 1)
	check(err)
	fmt.Println("matched:", matches[0].Path)

	found, err := snapshot.Search(ctx, capabilities.SearchParams{Mode: capabilities.ModeFind, Query: "copy_process"})
	check(err)
	fmt.Println("found:", found.Result.Groups[0].Path)

	// Output:
	// is a folder: true
	// listed: kernel/sched kernel/fork.c
	// matched: kernel/sched/fair.c
	// found: kernel/fork.c
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
