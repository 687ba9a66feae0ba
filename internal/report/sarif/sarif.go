// Package sarif writes advice as a SARIF 2.1.0 log, with what GitHub's code scanning asks for.
package sarif

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Options has what a log says beyond the report.
type Options struct {
	// Version is Tenon's.
	Version string
	// Folder is where relative URIs start.
	Folder string
	// Unnamed stands for the file of SQL that is in none.
	Unnamed string
}

var levels = map[finding.Level]string{finding.Info: "note", finding.Warning: "warning", finding.Error: "error"}

// Write prints the report as a log of one run.
func Write(w io.Writer, report *finding.Report, options Options) error {
	codes := slices.Sorted(maps.Keys(finding.Summaries))
	r := run{
		Tool:       tool{driver{Name: "Tenon", Version: strings.TrimPrefix(options.Version, "v")}},
		ColumnKind: "unicodeCodePoints", Results: []result{}, Invocations: []invocation{{Successful: true}},
		Properties: runProperties{report.Checked, report.Accepted},
	}
	for _, code := range codes {
		r.Tool.Driver.Rules = append(r.Tool.Driver.Rules, newRule(code))
	}
	for _, note := range report.Notes {
		r.Invocations[0].Notifications = append(r.Invocations[0].Notifications, notification{"note", newMessage(note)})
	}
	type likeness struct{ file, fingerprint string }
	earlier := map[likeness]int{}
	for _, f := range report.Findings {
		like := likeness{f.File, f.Fingerprint}
		earlier[like]++
		r.Results = append(r.Results, result{
			RuleID: f.Code, RuleIndex: slices.Index(codes, f.Code), Level: levels[f.Level], Message: newMessage(describe(f)),
			Locations:    []location{options.locate(f.Place)},
			Fingerprints: fingerprints{fmt.Sprintf("%s:%d", f.Fingerprint, earlier[like])},
		})
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(log{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []run{r}})
}

func newRule(code finding.Code) rule {
	summary := newMessage(finding.Summaries[code])
	help := fmt.Sprintf("%s Each result gives its evidence and a fix. To accept one, write -- tenon: ignore %s beside the join.", finding.Summaries[code], code)
	return rule{ID: code, Short: summary, Full: summary, Help: newMessage(help)}
}

// describe starts with a sentence that can stand alone, as a viewer may show no more.
func describe(f finding.Finding) string {
	lines := []string{strings.TrimSuffix(f.Message, ".") + "."}
	if f.Execution != nil {
		lines = append(lines, "- in "+f.Execution.String())
	}
	for _, fact := range f.Evidence {
		lines = append(lines, "- "+fact)
	}
	if f.Fix != "" {
		lines = append(lines, "Fix: "+strings.TrimSuffix(f.Fix, ".")+".")
	}
	if f.Rewrite != nil {
		lines = append(lines, "Rewrite: "+f.Rewrite.Verdict()+".", f.Rewrite.SQL)
	} else if f.NoRewrite != "" {
		lines = append(lines, "No rewrite: "+f.NoRewrite+".")
	}
	return strings.Join(lines, "\n")
}

// newMessage keeps a user's text from being read as a placeholder, {0}, or as a link, [text](target).
func newMessage(text string) message {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return message{strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")}
}

func (o Options) locate(place finding.Place) location {
	at := physicalLocation{Artifact: artifactLocation{o.uri(place.File)}}
	if place.Line > 0 {
		at.Region = &region{Line: place.Line, Column: place.Column}
	}
	return location{at}
}

// uri is relative for a file in the folder. It follows links, as code scanning shows no result in one.
func (o Options) uri(file string) string {
	if file == "" {
		return o.Unnamed
	}
	if scheme, rest, _ := strings.Cut(file, "://"); storage.IsRemote(file) {
		host, path, _ := strings.Cut(rest, "/")
		return (&url.URL{Scheme: scheme, Host: host, Path: "/" + path}).String()
	}
	path := storage.Resolved(file)
	if relative, err := filepath.Rel(storage.Resolved(o.Folder), path); err == nil && filepath.IsLocal(relative) {
		// A colon would make a scheme of the first name.
		return strings.ReplaceAll((&url.URL{Path: filepath.ToSlash(relative)}).EscapedPath(), ":", "%3A")
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
