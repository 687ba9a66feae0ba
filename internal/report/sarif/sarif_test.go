package sarif_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/sarif"
)

func logOf(t *testing.T, findings ...finding.Finding) gjson.Result {
	var text strings.Builder
	report := &finding.Report{Findings: findings, Notes: []string{"a note"}}
	if err := sarif.Write(&text, report, sarif.Options{Version: "v1.2.3", Folder: ".", Unnamed: "command-line"}); err != nil || !gjson.Valid(text.String()) {
		t.Fatalf("%v: %s", err, &text)
	}
	return gjson.Parse(text.String())
}

func expect(t *testing.T, in gjson.Result, want map[string]string) {
	t.Helper()
	for path, value := range want {
		if got := in.Get(path + "|@ugly").Raw; got != value {
			t.Errorf("%s is %s, want %s", path, got, value)
		}
	}
}

// The schema allows no other properties than its own, and code scanning needs each of a rule's texts.
func TestALogWithNoFindings(t *testing.T) {
	log := logOf(t)
	expect(t, log, map[string]string{
		"@keys": `["$schema","version","runs"]`, "version": `"2.1.0"`, "runs.#": "1",
		"runs.0.@keys":             `["tool","invocations","columnKind","results","properties"]`,
		"runs.0.tool.driver.@keys": `["name","version","rules"]`,
		"runs.0.results":           "[]", "runs.0.columnKind": `"unicodeCodePoints"`,
		"runs.0.invocations": `[{"executionSuccessful":true,"toolExecutionNotifications":[{"level":"note","message":{"text":"a note"}}]}]`,
	})
	rules := log.Get("runs.0.tool.driver.rules").Array()
	if len(rules) != len(finding.Summaries) {
		t.Errorf("there are %d rules", len(rules))
	}
	for _, rule := range rules {
		expect(t, rule, map[string]string{"@keys": `["id","shortDescription","fullDescription","help"]`})
		if summary := finding.Summaries[finding.Code(rule.Get("id").Str)]; summary == "" || rule.Get("shortDescription.text").Str != summary {
			t.Errorf("the rule %s lacks its summary", rule.Raw)
		}
	}
}

func TestResults(t *testing.T) {
	place := finding.Place{File: "a.sql", Line: 3, Column: 7}
	run := logOf(t,
		finding.Finding{Code: finding.Skew, Level: finding.Info, Place: place, Message: "the key {0}", Evidence: []string{"a[1]"}, Fix: "salt it", Fingerprint: "f"},
		finding.Finding{Code: finding.Skew, Level: finding.Warning, Place: place, Message: `[a\](b)`, Fingerprint: "f"},
		finding.Finding{Code: finding.KeyCast, Level: finding.Error, Place: finding.Place{File: "log"}, Message: "m", Fingerprint: "g"},
	).Get("runs.0")
	expect(t, run, map[string]string{
		"results.0.@keys":        `["ruleId","ruleIndex","level","message","locations","partialFingerprints"]`,
		"results.#.level":        `["note","warning","error"]`,
		"results.0.message.text": `"the key {{0}}.\n- a[1]\nFix: salt it."`,
		"results.1.message.text": `"\\[a\\\\\\](b)."`,
		"results.0.locations":    `[{"physicalLocation":{"artifactLocation":{"uri":"a.sql"},"region":{"startLine":3,"startColumn":7}}}]`,
		"results.2.locations":    `[{"physicalLocation":{"artifactLocation":{"uri":"log"}}}]`,

		"results.#.partialFingerprints.subjectHash/v1": `["f:1","f:2","g:1"]`,
	})
	for _, result := range run.Get("results").Array() {
		expect(t, run, map[string]string{"tool.driver.rules." + result.Get("ruleIndex").Raw + ".id": result.Get("ruleId").Raw})
	}
}

func TestURIs(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	for file, want := range map[string]string{
		"":                       "command-line",
		"./jobs/../jobs/a.sql":   "jobs/a.sql",
		folder + "/jobs/a.sql":   "jobs/a.sql",
		"a:b/é 100%#?[1].sql":    "a%3Ab/%C3%A9%20100%25%23%3F%5B1%5D.sql",
		"/elsewhere/my job.sql":  "file:///elsewhere/my%20job.sql",
		"s3://logs/spark/app #1": "s3://logs/spark/app%20%231",
	} {
		log := logOf(t, finding.Finding{Code: finding.Skew, Level: finding.Info, Place: finding.Place{File: file}})
		expect(t, log, map[string]string{"runs.0.results.0.locations.0.physicalLocation.artifactLocation.uri": `"` + want + `"`})
	}
}
