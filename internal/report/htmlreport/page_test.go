package htmlreport

import (
	"context"
	"fmt"
	"html"
	"math/big"
	"math/bits"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

var (
	longName      = strings.Repeat("a_name_without_a_space_", 8)
	longCondition = strings.Repeat("store_sales.ss_item_sk = item.i_item_sk AND ", 9) + "<last>"
)

// joinOf returns advice on a join of some tables, of which leftOf says how many go to the left of each join.
func joinOf(tables int, leftOf func(tables int) int) Query {
	q := Query{File: longName + ".sql", SQL: strings.Repeat("SELECT ", 99), Plan: &explain.Report{}, Advice: &finding.Advice{}}
	side := &finding.Side{Rows: 1_920_800, Bytes: 1 << 30, HotKeys: []observed.HotKey{{Key: longName, Rows: 999_999, Share: 0.5}}}
	var build func(tables int) *explain.Node
	build = func(tables int) *explain.Node {
		if tables == 1 {
			return &explain.Node{Operator: "Scan", Detail: longName}
		}
		number, huge := len(q.Plan.Joins), new(big.Int).Lsh(big.NewInt(1), 280)
		q.Plan.Joins = append(q.Plan.Joins, &explain.Join{
			Selection: explain.Selection{Strategy: "BroadcastNestedLoopJoin", Type: "LeftOuter", Build: "right"},
			Condition: longCondition, LeftBytes: huge, RightBytes: huge, Checks: []explain.Check{{Rule: "broadcast-size", Passed: true, Reason: longName}},
		})
		q.Advice.Joins = append(q.Advice.Joins, finding.Join{Left: side, Right: side})
		return &explain.Node{Operator: "Join", Join: &number, Inputs: []*explain.Node{build(leftOf(tables)), build(tables - leftOf(tables))}}
	}
	q.Plan.Plan = build(tables)
	q.Advice.Findings = []finding.Finding{{
		Code: "broadcast-underestimated", Level: finding.Info, Join: new(tables - 2), Message: longName, Evidence: []string{longName},
		Excerpt: "  é " + longName + " b\n    ^",
	}}
	return q
}

var shapes = map[string]func(int) int{"left-deep": func(n int) int { return n - 1 }, "right-deep": func(int) int { return 1 }, "bushy": func(n int) int { return n / 2 }}

func pageOf(t *testing.T, queries ...Query) string {
	report := finding.NewReport()
	for _, q := range queries {
		report.Add(q.File, q.Advice)
	}
	report.Findings = append(report.Findings, finding.Finding{Code: "unchecked", Level: finding.Warning, Message: "no plan"})
	var page strings.Builder
	if err := Write(&page, report, queries); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func measure(c chain) (boxes, depth int) {
	for _, s := range c {
		boxes++
		for _, b := range s.Branches {
			below, deeper := measure(b.Chain)
			boxes, depth = boxes+below, max(depth, deeper+1)
		}
	}
	return boxes, depth
}

func TestPlansGrowTallAndNotWide(t *testing.T) {
	const tables = 500
	for name, shape := range shapes {
		if boxes, depth := measure(newDiagram(&section{Query: joinOf(tables, shape)})); boxes != 2*tables-1 || depth >= bits.Len(tables) {
			t.Errorf("%s: %d boxes, indented %d times", name, boxes, depth)
		}
	}
}

func TestFindingsComeFirstAndLinksLead(t *testing.T) {
	page := pageOf(t, joinOf(3, shapes["bushy"]), joinOf(4, shapes["bushy"]))
	rest := page
	for _, want := range []string{
		"checked 5 of 5 joins", "warning · unchecked", `href="#query-1-join-2">see join 2`, "é <mark>" + longName + "</mark> b", `href="#query-2-join-3">see join 3`,
		`id="query-1"`, "&lt;last&gt;", `id="query-1-join-2-box"`, `href="#finding-2"`, `id="query-2"`, `href="#finding-3"`,
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%s is missing or out of order", want)
		}
	}
	for _, link := range regexp.MustCompile(`href="#?([^"]*)"`).FindAllStringSubmatch(page, -1) {
		if n := strings.Count(page, `id="`+link[1]+`"`); n != 1 {
			t.Errorf("%s has %d targets", link[0], n)
		}
	}
}

// TestGeometry needs TENON_TEST_CHROMIUM to name a browser.
func TestGeometry(t *testing.T) {
	browser := os.Getenv("TENON_TEST_CHROMIUM")
	if browser == "" {
		t.Skip("TENON_TEST_CHROMIUM is not set")
	}
	script, err := os.ReadFile("testdata/measure.js")
	if err != nil {
		t.Fatal(err)
	}
	page, frames := pageOf(t, joinOf(19, shapes["left-deep"]), joinOf(32, shapes["bushy"])), "<!DOCTYPE html><meta charset=utf-8>"
	for _, width := range []int{400, 800, 1280} {
		frames += fmt.Sprintf(`<iframe width="%d" srcdoc="%s"></iframe>`, width, html.EscapeString(page))
	}
	folder := t.TempDir()
	path := filepath.Join(folder, "frames.html")
	if err := os.WriteFile(path, fmt.Appendf(nil, "%s<script>%s</script>", frames, script), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	shown, err := exec.CommandContext(ctx, browser, "--headless", "--no-sandbox", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--user-data-dir="+folder, "--dump-dom", "file://"+path).Output()
	if err != nil || !strings.Contains(string(shown), "<html>all is readable") {
		t.Errorf("%v: %.2000s", err, shown)
	}
}
