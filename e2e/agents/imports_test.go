//go:build agents && linux

package agents

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
)

func loadedIn(tree capabilities.Import) (paths []string) {
	if tree.Note == "" {
		paths = append(paths, tree.Path)
	}
	for _, imported := range tree.Imports {
		paths = append(paths, loadedIn(imported)...)
	}
	return paths
}

// Each graph maps a file to those that it imports, and "top" is the agent's own file.
func importGraphs() []map[string]string {
	graphs := []map[string]string{
		{"top": "a d", "a": "b", "b": "c", "c": "d", "d": "e", "e": "f", "f": ""},
		{"top": "d a", "a": "b", "b": "c", "c": "d", "d": "e", "e": "f", "f": ""},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3 {
		graph, names := map[string]string{"top": "a"}, strings.Fields("a b c d e f g h i")
		for i, name := range names {
			graph[name] = names[min(i+1, len(names)-1)] + " " + names[random.IntN(len(names))]
		}
		graphs = append(graphs, graph)
	}
	return graphs
}

func TestImportsAndCheckFollowWhatTheAgentLoads(t *testing.T) {
	forEach(t, attaching, func(t *testing.T, w *world) {
		top := strings.ToUpper(w.agent.name) + ".md"
		for _, graph := range importGraphs() {
			for name, imports := range graph {
				file := strings.Replace(name+".md", "top.md", top, 1)
				// The dead link shows which files check looks into.
				text := w.marker(file) + "\n[gone](gone.md)\n"
				for imported := range strings.FieldsSeq(imports) {
					text += fmt.Sprintf("\n@%s.md\n", imported)
				}
				w.write(file, text)
			}
			var tree capabilities.Import
			var found capabilities.CheckResult
			if json.Unmarshal([]byte(w.sh("mentionls imports --json "+top)), &tree) != nil || json.Unmarshal([]byte(w.sh("mentionls check --json "+top)), &found) != nil {
				t.Fatal("the commands printed no JSON")
			}
			var checked []string
			for _, problem := range found.Problems {
				if problem.Code == capabilities.FindingDeadLink {
					checked = append(checked, problem.File)
				}
			}
			received, listed := w.markersIn(w.ask("Hello")), loadedIn(tree)
			slices.Sort(received)
			slices.Sort(listed)
			slices.Sort(checked)
			if !slices.Equal(received, listed) || !slices.Equal(slices.Compact(slices.Clone(received)), checked) {
				t.Errorf("%v:\nthe model got %q\nimports lists  %q\ncheck reads    %q", graph, received, listed, checked)
			}
		}
	})
}
