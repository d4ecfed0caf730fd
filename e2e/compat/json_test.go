package compat

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"
)

func readJSON(t *testing.T, path string) map[string]any {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	var value map[string]any
	must(t, json.Unmarshal(data, &value))
	return value
}

// lost lists what the released JSON value holds and the current one does not.
// Objects may gain keys, lists may gain elements, and descriptions may be reworded.
func lost(path string, released, current any) []string {
	var losses []string
	switch released := released.(type) {
	case map[string]any:
		object, _ := current.(map[string]any)
		for key, value := range released {
			if key != "description" {
				losses = append(losses, lost(path+"/"+key, value, object[key])...)
			}
		}
	case []any:
		list, _ := current.([]any)
		for _, element := range released {
			if !slices.ContainsFunc(list, func(other any) bool { return lost("", element, other) == nil }) {
				losses = append(losses, fmt.Sprintf("%s no longer has %v", path, element))
			}
		}
	default:
		if released != current {
			losses = append(losses, fmt.Sprintf("%s was %v, and is %v", path, released, current))
		}
	}
	return losses
}

// schemaBreaks lists what a schema has lost, and the fields that its released types have come to require.
func schemaBreaks(released, current map[string]any) []string {
	breaks := lost("", released, current)
	for name, definition := range released["$defs"].(map[string]any) {
		now, _ := current["$defs"].(map[string]any)[name].(map[string]any)
		for _, loss := range lost(name, now["required"], definition.(map[string]any)["required"]) {
			if now["required"] != nil {
				breaks = append(breaks, "a field has become required: "+loss)
			}
		}
	}
	return breaks
}

func TestSchemaKeepsItsFields(t *testing.T) {
	for _, change := range schemaBreaks(readJSON(t, "testdata/protocol.schema.json"), readJSON(t, "../../docs/protocol.schema.json")) {
		t.Error(change)
	}
}

func TestABrokenSchemaIsCaught(t *testing.T) {
	for name, damage := range map[string]func(params map[string]any){
		"a removed field": func(params map[string]any) { delete(params["properties"].(map[string]any), "from") },
		"a changed type": func(params map[string]any) {
			params["properties"].(map[string]any)["from"] = map[string]any{"type": "integer"}
		},
		"a new required field": func(params map[string]any) { params["required"] = []any{"query", "from"} },
	} {
		damaged := readJSON(t, "testdata/protocol.schema.json")
		damage(damaged["$defs"].(map[string]any)["CompleteParams"].(map[string]any))
		if breaks := schemaBreaks(readJSON(t, "testdata/protocol.schema.json"), damaged); len(breaks) != 1 {
			t.Errorf("%s gives %q, want one break", name, breaks)
		}
	}
}

func TestVSCodeKeepsItsCommandsAndSettings(t *testing.T) {
	for _, loss := range lost("", readJSON(t, "testdata/vscode.json"), readJSON(t, "../../editors/vscode/package.json")) {
		t.Error(loss)
	}
}
