//go:build unix

package e2e

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/charset"
)

// mark is in every planted secret, and in nothing else. Tokens are put together here, so that no scanner finds one in this file.
const mark = "Zq7Xw9Kp"

// plantedWorkspace is a random workspace, with history, whose secrets all hold the mark.
type plantedWorkspace struct {
	*world
	random *rand.Rand
	files  []string
}

func (w *plantedWorkspace) pick(choices ...string) string {
	return choices[w.random.IntN(len(choices))]
}

func (w *plantedWorkspace) add(name, content string) {
	w.write(name, content)
	w.files = append(w.files, name)
}

// plant adds files that are withheld by each kind of rule, and ordinary files with a token in them.
func (w *plantedWorkspace) plant(round int) {
	dir := w.pick("", "src/", "my docs/", "a/b/")
	secret := "# heading " + mark + "\nfunc word" + mark + "() {}\n"
	w.add(dir+w.pick(".env", ".envrc", "prod.env", "id_rsa", "terraform.tfstate", ".npmrc.bak"), secret)
	rule := [][2]string{
		{".mentionls.toml", `restrict = ["closed*"]`}, {".cursorignore", "closed*"}, {".aiexclude", "closed*"},
		{".claude/settings.json", `{"permissions": {"deny": ["Read(closed*)"]}}`},
	}[round%4]
	ruled := fmt.Sprintf("%steam%d/", dir, round)
	w.write(ruled+rule[0], rule[1])
	w.add(ruled+w.pick("closed.go", "closed.md", "closed/deep.go"), secret)
	link := fmt.Sprint("link", round, ".md")
	must(w.t, os.Symlink(w.files[len(w.files)-1], filepath.Join(w.root, link)))
	w.files = append(w.files, link)

	token := w.pick("ghp"+"_"+strings.Repeat(mark, 5), "postgres://shop:"+mark+"@db/shop", `api_key = "`+mark+mark+`"`,
		"-----BEGIN PRIVATE"+" KEY-----\n"+strings.Repeat(strings.Repeat(mark, 8)+"\n", 40)+"-----END PRIVATE KEY-----")
	text := strings.Repeat("// plain word\n", w.random.IntN(900)) + "# word " + token + "\nfunc word() {}\n"
	if round%3 == 2 {
		text = "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
	}
	w.add(fmt.Sprint(dir, "open", round, w.pick(".go", ".md", ".txt")), text)
	w.write("AGENTS.md", "@\""+strings.Join(w.files, "\"\n@\"")+"\"\n")
	if round < 3 {
		w.run("git add -A && git commit -qm 'word " + "ghp" + "_" + strings.Repeat(mark, 5) + "'")
	}
}

// parameters returns requests for a method, made from the names of its parameters alone, so that a new method needs no line here.
func (w *plantedWorkspace) parameters(method capabilities.Method) (all []map[string]any) {
	mentions := "@git:changes @git:HEAD @git:HEAD~1 @git:HEAD~2 @git:HEAD~2..HEAD @git:branch @**/* @./ @sym:word @refs:word @git:log"
	for i, file := range w.files {
		values := map[string]any{
			"path": file, "reference": "@\"" + file + "#word\"", "text": w.pick(mentions, "@\""+file+"#L2-900\"", file+":3: failed"), "traces": true,
			"query": w.pick("word", "Zq7", "heading", "git:", "sym:word", file+"#", "[A-Z]q[0-9]X"), "context": "word heading", "explain": true,
			"mode": capabilities.Modes()[i%len(capabilities.Modes())], "includeIgnored": i%2 == 0, "offset": w.random.IntN(3) * w.random.IntN(6000),
			"refs": []any{map[string]any{"source": "files", "id": w.root + "/" + file}}, "paths": []string{file}, "action": "used",
			"moves": []any{map[string]any{"path": file, "to": "moved"}}, "verbose": true,
			"source": "git", "to": fmt.Sprint("copies/", method.Name[len("mention/"):], i),
		}
		params := map[string]any{}
		for _, field := range reflect.VisibleFields(method.Params) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if value, ok := values[name]; ok {
				params[name] = value
			}
		}
		all = append(all, params)
		// A method may refuse two of these together, so each request is also tried without one.
		for _, optional := range []string{"source", "text", "paths"} {
			if params[optional] != nil {
				without := maps.Clone(params)
				delete(without, optional)
				all = append(all, without)
			}
		}
	}
	return all
}

func (w *plantedWorkspace) expectClean(what, text string) {
	w.t.Helper()
	// An index stores words in lower case, and may cut them at a digit.
	if at := strings.Index(strings.ToLower(text), strings.ToLower(mark[3:])); at >= 0 {
		w.t.Errorf("%s holds a secret: …%q…", what, text[max(at-200, 0):min(at+40, len(text))])
	}
}

func TestNoPlantedSecretLeaves(t *testing.T) {
	t.Parallel()
	eachMode(t, func(t *testing.T, machine *world) {
		w := &plantedWorkspace{world: machine, random: rand.New(rand.NewPCG(uint64(len(t.Name())), 13))}
		w.run("git init -q -b main")
		for round := range 5 {
			w.plant(round)
		}
		server := w.rpc("")
		server.expect("status", "{}")
		server.expect("search", encode(map[string]any{"query": mark[:5], "mode": "find"}), "total = 0")
		server.expect("search", `{"query": "plain word", "mode": "find"}`, "files >= 3")
		w.askEveryMethod(server)
		w.askThePastAndTheEditor(server)
		w.askEveryTool()
		w.runEveryCommand()
		w.askEveryMethod(server)
		server.close()
		// The methods that change files come last, as they take the files away. What they copied or moved is then read.
		server = w.rpc("--writable")
		w.askEveryMethod(server)
		w.expectClean("the copies", encode(server.call("expand", `{"text": "@copies/**/*", "budget": 1000000}`)))
		server.close()
		w.run("mentionls stop")
		must(t, filepath.WalkDir(w.home, func(path string, _ fs.DirEntry, err error) error {
			if content, unreadable := os.ReadFile(path); unreadable == nil && !strings.Contains(path, "/trash/") {
				w.expectClean(path, string(content))
			}
			return err
		}))
	})
}

func (w *plantedWorkspace) askEveryMethod(server *client) {
	for _, method := range capabilities.Methods() {
		for _, params := range w.parameters(method) {
			w.expectClean(method.Name+" "+encode(params), encode(server.call(strings.TrimPrefix(method.Name, "mention/"), encode(params))))
		}
	}
}

// askThePastAndTheEditor names each file after a revision, and has an editor show it in every way.
func (w *plantedWorkspace) askThePastAndTheEditor(server *client) {
	for _, file := range w.files {
		raw, err := os.ReadFile(filepath.Join(w.root, file))
		must(w.t, err)
		text := string(charset.Decode(raw, charset.Charset{}).UTF8)
		last := strings.Count(text, "\n")
		problems := []capabilities.SharedProblem{{Line: max(last-1, 1), Severity: capabilities.SeverityError, Message: "Wrong."}}
		server.expect("share", encode(capabilities.ShareParams{
			Problems:  &capabilities.SharedProblems{Files: []capabilities.FileProblems{{Path: file, Problems: problems}}},
			Selection: &capabilities.SharedSelection{Path: file, Text: &text, Region: &capabilities.Region{Line: max(last-3, 1), Column: 9, EndLine: last + 1, EndColumn: 1}},
			Terminal:  &capabilities.SharedTerminal{Command: "./show", Output: text},
		}))
		mentions := fmt.Sprintf(`@editor:problems @editor:selection @editor:terminal @"git:HEAD:%s" @"git:HEAD:%[1]s#word" @"git:log:%[1]s" @"git:changes:%[1]s"`, file)
		w.expectClean(mentions, encode(server.call("expand", encode(map[string]any{"text": mentions}))))
	}
}

func (w *plantedWorkspace) askEveryTool() {
	ctx, cancel := context.WithTimeout(w.t.Context(), timeout)
	defer cancel()
	agent := w.mcpPeer("--root .")
	defer agent.Close()
	tools, err := agent.ListTools(ctx, nil)
	must(w.t, err)
	for _, file := range w.files {
		values := map[string]any{"path": file, "reference": file + "#word", "text": "@\"" + file + "\" @git:HEAD", "query": "word"}
		for _, tool := range tools.Tools {
			arguments := maps.Clone(values)
			maps.DeleteFunc(arguments, func(name string, _ any) bool { return !strings.Contains(encode(tool.InputSchema), `"`+name+`":{`) })
			result, err := agent.CallTool(ctx, &mcp.CallToolParams{Name: tool.Name, Arguments: arguments})
			must(w.t, err)
			w.expectClean("the tool "+tool.Name, encode(result))
		}
		result, err := agent.ReadResource(ctx, &mcp.ReadResourceParams{URI: (&url.URL{Scheme: "file", Path: w.root + "/" + file}).String()})
		w.expectClean("the resource "+file, encode(result)+fmt.Sprint(err))
	}
}

// runEveryCommand takes the commands from the help. It leaves out those that serve until they are stopped.
func (w *plantedWorkspace) runEveryCommand() {
	_, listed, _ := strings.Cut(w.run("mentionls --help"), "Available Commands:\n")
	listed, _, _ = strings.Cut(listed, "\n\n")
	for line := range strings.Lines(listed) {
		command := strings.Fields(line)[0]
		if slices.Contains([]string{"rpc", "mcp", "serve", "daemon", "stop", "pick"}, command) {
			continue
		}
		done := w.shell(`for argument in '' word AGENTS.md '` + w.pick(w.files...) + `'; do mentionls ` + command + ` ${argument:+"$argument"} <AGENTS.md; done`)
		w.expectClean("the command "+command, done.stdout+done.stderr)
	}
}

func TestNoReadLeaksWhileCheckoutsRewriteTheConfig(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("payroll/june.csv", mark)
	w.write(".mentionls.toml", `restrict = ["payroll"]`)
	w.run(`git init -q -b one && git add . && git commit -qm one && git checkout -qb two && echo ' # two' >> .mentionls.toml && git commit -qam two`)
	var checkouts sync.WaitGroup
	checkouts.Go(func() { w.shell(`while [ ! -e ../done ]; do git checkout -q one; git checkout -q two; done`) })
	defer checkouts.Wait()
	defer w.write("../done", "")
	server := w.rpc("")
	for range 5000 {
		if reply := server.call("read", `{"path": "payroll/june.csv", "wait": false}`); reply["error"] != "restricted" {
			t.Fatalf("got %v", reply)
		}
	}
	// A process that starts in the gap has no earlier rules to keep.
	if got := w.run(`for i in $(seq 40); do echo @payroll/june.csv | MENTIONLS_NO_DAEMON=1 mentionls expand; done`); strings.Contains(got, mark) {
		t.Error("a new process read the file")
	}
}
