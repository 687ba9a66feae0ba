package collation

import (
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/types"
)

func mustParse(t *testing.T, name string) types.Collation {
	t.Helper()
	c, ok := Parse(name)
	if !ok {
		t.Fatalf("%s is no collation", name)
	}
	return c
}

func TestEveryCollationHasANameAndAnOrder(t *testing.T) {
	for _, c := range All() {
		if got := mustParse(t, strings.ToLower(c.String())); got != c {
			t.Errorf("%s is read as %s", c, got)
		}
		if keyer := NewKeyer(c); keyer.Compare("a", "b") >= 0 || (keyer.Compare("b", "B") == 0) != c.IgnoresCase() {
			t.Errorf("%s misorders a, b and B", c)
		}
	}
	for _, name := range []string{"", "null", "_CI", "en_US", "unicode_ci_cs", "de_ai_ai", "utf8_binary_cs"} {
		if c, ok := Parse(name); ok {
			t.Errorf("%q is read as %s", name, c)
		}
	}
}

// orders has, for some collations, strings in Spark's order: | parts two that differ, and = two that are equal.
var orders = map[string]string{
	"UTF8_LCASE_RTRIM": "= | a|a=A  |i|i\u0307=İ|σ=ς=Σ|\xff=\ufffd",
	"UNICODE":          "=\x01| |_|-|,|😀|$|1|10|2|a|A|á=a\u0301|b|α|й=и\u0306|й\u0323=и\u0323\u0306|가|あ|ア|一|\u0378|\u0379|\ufffd",
	"UNICODE_CI":       "a=A=ａ|á=Á|ss|ß|あ=ア",
	"UNICODE_AI":       "a=á|A=Á|ab",
	"UNICODE_CI_AI":    "a=Á|ss=ß",
	"cs":               "c|cz|č|h|ch|Ch|i",
	"da":               "A|a|z|æ|ø|å|aa",
	"es":               "nz|ñ=n\u0303|n\u0323\u0303|o",
	"fr_CAN":           "cote|côte|coté|côté",
	"ja":               "z|カー|カア|亜|一|α",
	"ru":               "1|я|a",
	"th":               "กา|เก|ขา|ab=a-b=a b",
	"vi":               "a|ă|ậ=a\u0302\u0323=a\u0323\u0302|b",
	"zh":               "啊|文|中|a",
}

func TestOrders(t *testing.T) {
	for name, order := range orders {
		keyer, last := NewKeyer(mustParse(t, name)), ""
		for i, group := range strings.Split(order, "|") {
			equal := strings.Split(group, "=")
			if i > 0 && keyer.Compare(last, equal[0]) >= 0 {
				t.Errorf("%s: %+q does not come before %+q", name, last, equal[0])
			}
			last = equal[0]
			for _, other := range equal[1:] {
				if keyer.Compare(last, other) != 0 {
					t.Errorf("%s: %+q does not equal %+q", name, last, other)
				}
			}
		}
	}
}

func TestMetadataIsSparks(t *testing.T) {
	collated := types.Map(types.Collated(mustParse(t, "utf8_lcase")), types.Array(types.Collated(mustParse(t, "sr_cyrl_ci"))))
	written := Metadata(types.Field{Name: "m", Type: collated})
	if want := `{"__COLLATIONS":{"m.key":"spark.UTF8_LCASE","m.value.element":"icu.sr_Cyrl_CI"}}`; string(written) != want {
		t.Errorf("got %s, want %s", written, want)
	}
	plain := collated.WithCollation(types.UTF8Binary)
	if read, err := FromMetadata(types.Field{Name: "m", Type: plain, Metadata: written}); err != nil || !read.Type.Equal(collated) || read.Metadata != "" {
		t.Errorf("read %v, %v", read, err)
	}
	if _, err := FromMetadata(types.Field{Name: "m", Type: plain, Metadata: `{"__COLLATIONS":{"m.key":"icu.xx"}}`}); err == nil {
		t.Error("an unknown collation was passed over")
	}
}
