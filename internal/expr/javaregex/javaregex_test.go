package javaregex

import (
	"strings"
	"testing"
	"time"

	"github.com/dlclark/regexp2/v2"
)

func TestOnlyRiskyPatternsAreTimed(t *testing.T) {
	for pattern, want := range map[string]bool{
		`(a+)+b`: true, `(?:a|aa)*b`: true, `((a?)b){2,}`: true, strings.Repeat(".*", manyRepeats): true,
		`(ab)+`: false, `(\d+)-(\d+)`: false, `[(+]+\)*`: false,
	} {
		regex, err := Compile(pattern)
		if err != nil || regex.patience == patience != want {
			t.Errorf("%s: want timed %t; error %v", pattern, want, err)
		}
	}
}

func TestEndlessSearchFails(t *testing.T) {
	defer regexp2.StopTimeoutClock()
	regex, err := Compile(`^(a|aa|aaa)+\1$`)
	if err != nil {
		t.Fatal(err)
	}
	regex.patience = time.Millisecond
	if err := regex.Each(t.Context(), strings.Repeat("a", 200)+"b", func(*Match) bool { return true }); err == nil {
		t.Error("no error")
	}
}

func FuzzCompile(f *testing.F) {
	for _, pattern := range []string{`[`, `[^`, `[^&&]`, `[a&&`, `[[]`, `\`, `[\`, `\p{`, `\x{`, `(?`, `)`, `\Q`, `(?u)`, "\xff"} {
		f.Add(pattern)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		regex, err := Compile(pattern)
		if err != nil {
			return
		}
		const text = "añb [1]"
		_ = regex.Each(t.Context(), text, func(m *Match) bool {
			if !strings.Contains(text, m.Group(regex.Groups)) {
				t.Errorf("%q matched %q", pattern, m.Group(regex.Groups))
			}
			return true
		})
	})
}
