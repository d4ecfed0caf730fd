package cli

import (
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
)

// finding is one problem, whose File is as the user would write it.
type finding struct {
	capabilities.Problem
	// fromRoot is the file's path from the root. CI systems want the root's own path in the repository before it.
	fromRoot string
}

// reportFormats is the table of the ways to print findings.
var reportFormats = map[string]func(*checker) error{
	"text":   (*checker).printText,
	"json":   func(c *checker) error { return c.out.json(map[string][]finding{"problems": c.findings}) },
	"sarif":  (*checker).printSARIF,
	"github": (*checker).printAnnotations,
}

func (c *checker) level(f finding) string {
	if c.fails(f) {
		return "error"
	}
	return "warning"
}

func (c *checker) printText() error {
	for _, f := range c.findings {
		if place := fmt.Sprintf(":%d:%d: ", f.Line, f.Column); f.Broken {
			c.out.line(c.out.paint(stylePath, f.File), place, visible(f.Message))
		} else {
			c.note("%s%swarning: %s", f.File, place, f.Message)
		}
	}
	return nil
}

// printAnnotations prints the workflow commands of GitHub Actions.
func (c *checker) printAnnotations() error {
	root := c.at.rootFromTop()
	data, property := strings.NewReplacer("%", "%25"), strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	for _, f := range c.findings {
		c.out.line(fmt.Sprintf("::%s file=%s,line=%d,col=%d,endColumn=%d,title=%s::%s",
			c.level(f), property.Replace(visible(path.Join(root, f.fromRoot))), f.Line, f.Column, f.EndColumn, f.Code, data.Replace(visible(f.Message))))
	}
	return nil
}

// printSARIF writes the few objects of SARIF 2.1.0 that it needs. A library for the whole format would
// slow every command's start, so one is used only to validate the output in the tests.
func (c *checker) printSARIF() error {
	type object = map[string]any
	rules, results := []object{}, []object{}
	root := c.at.rootFromTop()
	described := map[capabilities.Finding]bool{}
	for _, f := range c.findings {
		if !described[f.Code] {
			described[f.Code] = true
			rules = append(rules, object{"id": f.Code, "shortDescription": object{"text": f.Code.Meaning()}})
		}
		// Brackets would read as a link, and braces as a placeholder.
		message := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(f.Message)
		results = append(results, object{
			"ruleId": f.Code, "level": c.level(f), "message": object{"text": message},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: path.Join(root, f.fromRoot)}).String()},
				"region":           object{"startLine": f.Line, "startColumn": f.Column, "endLine": f.EndLine, "endColumn": f.EndColumn},
			}}},
		})
	}
	return c.out.json(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{"tool": object{"driver": object{"name": "mentionls", "version": c.Version, "rules": rules, "language": "en"}}, "language": "en", "newlineSequences": []string{"\r\n", "\n", "\r"},
			"columnKind": "utf16CodeUnits", "results": results}},
	})
}
