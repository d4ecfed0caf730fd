package sections

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
	"github.com/mentionls/mentionls/capabilities"
)

// mentions is how many files a prompt for `expand` mentions.
const mentions = 100

func navigate(t *trial) error {
	tree, err := t.linux()
	if err != nil {
		return err
	}
	files := trees.Sample(slices.DeleteFunc(slices.Clone(tree.Paths), func(p string) bool { return path.Ext(p) != ".c" }), 500, seed)
	prompts := len(files) / mentions
	listed, resolved, read, expanded := t.series("`children`"), t.series("`resolve`"), t.series("`read`"), t.series("`expand`")
	err = inBatches(t, "linux", tree, t.inProcess, func(_ int, servers []*product.Server) error {
		return errors.Join(
			listed.run(len(files), 3, func(side, i int) (time.Duration, error) { return listSiblings(servers[side], files[i]) }),
			resolved.run(len(files), 3, func(side, i int) (time.Duration, error) { return resolve(servers[side], files[i], i) }),
			read.run(len(files), 3, func(side, i int) (time.Duration, error) {
				_, took, err := product.Call[struct{}](servers[side], "mention/read", product.Params{"path": files[i]})
				return took, err
			}),
			expanded.run(prompts, 3, func(side, i int) (time.Duration, error) {
				return expand(servers[side], everyNth(files[i:], prompts)[:mentions])
			}))
	})
	if err != nil || t.Beside != "" {
		return err
	}
	t.Say("For %d drawn C files, `children` takes %s, `resolve` %s, and `expand` %s for %d of them.", len(files), listed.median(), resolved.median(), expanded.median(), mentions)
	return t.widePages()
}

func listSiblings(s *product.Server, file string) (time.Duration, error) {
	result, took, err := product.Call[capabilities.ChildrenResult](s, "mention/children", product.Params{"path": path.Dir(file)})
	if err == nil && result.Cursor == "" && !slices.ContainsFunc(result.Items, func(item capabilities.Item) bool { return item.Path == file }) {
		err = fmt.Errorf("%s is not among its folder's children", file)
	}
	return took, err
}

// resolve writes a file in one of four forms: as a mention, with a line, as in a diff, or as a bare name.
func resolve(s *product.Server, file string, form int) (time.Duration, error) {
	reference := []string{"@" + file, file + ":3:1", "b/" + file, path.Base(file)}[form%4]
	result, took, err := product.Call[capabilities.Resolution](s, "mention/resolve", product.Params{"reference": reference})
	ambiguous := result.Status == "ambiguous" && !strings.Contains(reference, "/")
	if err == nil && !ambiguous && (result.Item == nil || result.Item.Path != file) {
		err = fmt.Errorf("%s is %s, and should resolve to %s", reference, result.Status, file)
	}
	return took, err
}

func expand(s *product.Server, files []string) (time.Duration, error) {
	result, took, err := product.Call[capabilities.ExpandResult](s, "mention/expand", product.Params{"text": "Review @" + strings.Join(files, " and @")})
	attached := slices.DeleteFunc(result.Attachments, func(a capabilities.Attachment) bool { return !a.Exact || a.Status == "failed" })
	if err == nil && (len(attached) != len(files) || result.Tokens == 0) {
		err = fmt.Errorf("expand attached %d of %d files, in %d tokens", len(attached), len(files), result.Tokens)
	}
	return took, err
}

func (t *trial) widePages() error {
	tree, err := t.wide()
	if err != nil {
		return err
	}
	s, err := t.inProcess(t.install("wide"), tree)
	if err != nil {
		return err
	}
	params := product.Params{"path": wideFolder}
	sample, err := repeat(4, func(int) (time.Duration, error) {
		page, took, err := product.Call[capabilities.ChildrenResult](s, "mention/children", params)
		params["after"] = page.Cursor
		if err == nil && (page.Total != len(tree.Paths) || len(page.Items) == 0) {
			err = fmt.Errorf("the wide folder lists %d entries of %d, and has %d", len(page.Items), page.Total, len(tree.Paths))
		}
		return took, err
	})
	t.Say("A folder of %d entries takes %s for its first page, and %s for a later one.", len(tree.Paths), report.Time(sample[0]), report.Time(sample[1:].median()))
	return err
}
