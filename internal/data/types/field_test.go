package types

import (
	"reflect"
	"testing"
)

func TestWhatEqualityCounts(t *testing.T) {
	plain, collated := Field{Name: "a", Type: String}, String
	collated.Collation++
	for _, c := range []struct {
		differs          string
		field            Field
		equal, sameShape bool
	}{
		{"nullability", Field{Name: "a", Type: String, NotNull: true}, true, true},
		{"metadata", Field{Name: "a", Type: String, Metadata: `{"comment":"x"}`}, true, true},
		{"ID", Field{Name: "a", Type: String, ID: FieldID{Valid: true}}, true, true},
		{"name", Field{Name: "b", Type: String}, false, true},
		{"length", Field{Name: "a", Type: Text(Bounded, 3)}, false, true},
		{"collation", Field{Name: "a", Type: collated}, false, false},
		{"kind", Field{Name: "a", Type: Binary}, false, false},
	} {
		a, b := Array(Struct(plain)), Array(Struct(c.field))
		if a.Equal(b) != c.equal || a.SameShape(b) != c.sameShape {
			t.Errorf("with another %s, Equal is %v and SameShape is %v", c.differs, a.Equal(b), a.SameShape(b))
		}
	}
	if Text(Padded, 2).Equal(Text(Padded, 3)) || Decimal(2, 0).SameShape(Decimal(3, 0)) {
		t.Error("a length or a precision does not count")
	}
}

func TestTypeStaysSmall(t *testing.T) {
	if size := reflect.TypeFor[Type]().Size(); size > 48 {
		t.Errorf("a Type takes %d bytes, and is copied wherever it goes", size)
	}
}

func TestMetadata(t *testing.T) {
	for _, text := range []string{"", "{ }", "null", `["a"]`, `{"a":`} {
		if m := JSONMetadata([]byte(text)); m != "" {
			t.Errorf("%q gives the metadata %s", text, m)
		}
	}
	m := JSONMetadata([]byte(`{"comment": "", "n": 1, "none": null}`))
	for key, want := range map[string]bool{"comment": true, "n": false, "none": false, "absent": false} {
		if text, ok := m.Text(key); text != "" || ok != want {
			t.Errorf("%s of %s is %q, %v", key, m, text, ok)
		}
	}
}
