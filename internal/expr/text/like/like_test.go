package like

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestAgreesWithRegularExpressions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	spell := func(most int, parts ...string) (s string) {
		for range random.IntN(most) {
			s += parts[random.IntN(len(parts))]
		}
		return s
	}
	translate := strings.NewReplacer("!%", "%", "!!", "!", "%", ".*", "_", ".")
	for range 2000 {
		text := spell(7, "a", "ñ", "%", "%", "_", "!%", "!!")
		pattern, err := Compile(text, '!')
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		reference := regexp.MustCompile("^" + translate.Replace(text) + "$")
		for range 10 {
			s := spell(7, "a", "a", "ñ", "%", "!")
			if want := reference.MatchString(s); pattern.Match(t.Context(), s) != want || want && !strings.Contains(s, pattern.Needle()) {
				t.Fatalf("%q LIKE %q should be %t; the needle is %q", s, text, want, pattern.Needle())
			}
		}
	}
}
