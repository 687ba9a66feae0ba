package xmltree

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func evaluate(ctx context.Context, text, path string) (Result, error) {
	var d Document
	if d.Parse(text); d.Err != nil {
		return Result{}, d.Err
	}
	compiled, err := Compile(path)
	if err != nil {
		return Result{}, err
	}
	return compiled.Evaluate(ctx, &d)
}

func TestWhatIsRefused(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "entity")
	if err := os.WriteFile(secret, []byte("secret"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ text, path, want string }{
		{`<!DOCTYPE a [<!ENTITY e SYSTEM "file://` + secret + `">]><a>&e;</a>`, "a", "entity &e;"},
		{strings.Repeat("<a>", Deepest+1), "a", "limit of 1000"},
		{`<a k="1" k="2"/>`, "a", "k twice"},
		{"<a/><b/>", "a", "second root"},
		{"<a></b>", "a", "</b> closes no"},
		{"<a/>", "lower-case(a)", "lower-case is unknown"},
		{"<a/>", "$v", "no variables"},
		{"<a/>", "count(1)", "count needs nodes"},
		{"<a/>", "a|1", "| needs nodes"},
		{"<a/>", "(1)[1]", "[ needs nodes"},
		{"<a/>", "concat(a)", "does not take 1"},
		{"<a/>", "a)", "closes nothing"},
		{"<a/>", strings.Repeat("(", longestPath+1), "at most 10000 bytes"},
		{"<a>" + strings.Repeat("x", 1<<18) + strings.Repeat("<b/>", 300) + "</a>", "//b[/a = 'y']", "limit of 67 million"},
	} {
		if _, err := evaluate(t.Context(), c.text, c.path); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40s in %.40s: got %v, want %s", c.path, c.text, err, c.want)
		}
	}
}

func TestManySiblingsStayWithinTheSteps(t *testing.T) {
	text := "<a>" + strings.Repeat("<b>1</b>", 19999) + "<b>2</b></a>"
	for path, want := range map[string]string{
		"a/b[last()]": "2", "count(a/b[. = 1])": "19999", "count(//b | //a)": "20001", "count(//b[position() = last()])": "1",
		"count(a/b[following-sibling::b])": "19999", "count(a/b[preceding-sibling::b[1] = .])": "19998", "a/b = a/b/text()": "true",
	} {
		if result, err := evaluate(t.Context(), text, path); err != nil || result.String() != want {
			t.Errorf("%s: got %q and %v, want %s", path, result.String(), err, want)
		}
	}
}

func TestAWalkStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := evaluate(ctx, "<a>"+strings.Repeat("<b/>", 200)+"</a>", "count(//b[//b[//c]])"); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}

func TestAnyPathGivesAResultOrAnError(t *testing.T) {
	tokens := strings.Fields(`a b * / // . .. @k [ ] ( ) | , 1 'x' = + - div and text() last() count( substring( sum( not( name( following:: preceding:: ancestor::`)
	random, results := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		path := ""
		for range 1 + random.IntN(7) {
			path += tokens[random.IntN(len(tokens))] + " "
		}
		result, err := evaluate(t.Context(), `<a k="1"><b>2</b><!--c--><b k="3"/></a>`, path)
		if err != nil {
			continue
		}
		if results++; result.IsNodes() && !result.Bool() && result.String() != "" {
			t.Errorf("%s finds nothing, but has the text %q", path, result.String())
		}
	}
	if results < 100 {
		t.Fatalf("only %d paths were sound", results)
	}
}
