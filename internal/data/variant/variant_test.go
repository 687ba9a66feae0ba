package variant_test

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

func spelled(stored string) string {
	return string(spell.AppendVariant(nil, variant.Open(stored), time.UTC))
}

func parsed(t *testing.T, text string) string {
	t.Helper()
	stored, err := new(variant.Builder).ParseJSON(nil, text)
	if err != nil {
		t.Fatalf("%.100s: %v", text, err)
	}
	return string(stored)
}

// randomJSON sometimes needs counts, IDs and offsets of several bytes.
func randomJSON(r *rand.Rand, depth int) any {
	count := r.IntN(5)
	if depth == 0 && r.IntN(4) == 0 {
		count = 300
	}
	switch r.IntN(8 - 2*min(depth, 2)) {
	case 0:
		return []any{nil, true, false}[r.IntN(3)]
	case 1:
		return float64(r.Int64N(1<<r.IntN(50)) - 100)
	case 2:
		return r.NormFloat64() * 1e-5
	case 3:
		return strings.Repeat([]string{"a", "é\n", "😀\"", "\x01\\"}[r.IntN(4)], r.IntN(1<<r.IntN(11)))
	case 4, 6:
		list := make([]any, count)
		for i := range list {
			list[i] = randomJSON(r, depth+1)
		}
		return list
	}
	object := map[string]any{}
	for range count {
		object[[]string{"", "k", "\uffee", "😀"}[r.IntN(4)]+strconv.Itoa(r.IntN(1000))] = randomJSON(r, depth+1)
	}
	return object
}

func TestJSONSurvivesAVariant(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var b variant.Builder
	for range 300 {
		want := randomJSON(r, 0)
		text, _ := json.Marshal(want)
		stored, err := b.ParseJSON(nil, string(text))
		if err != nil {
			t.Fatalf("%.200s: %v", text, err)
		}
		metadata, value := variant.Split(string(stored))
		if imported, err := b.Import(nil, metadata, value); err != nil || string(imported) != string(stored) {
			t.Fatalf("%.200s is not imported as it is: %v", text, err)
		}
		var got any
		if err := json.Unmarshal([]byte(spelled(string(stored))), &got); err != nil || !reflect.DeepEqual(got, want) {
			again, _ := json.Marshal(got)
			same := 0
			for same < min(len(text), len(again)) && text[same] == again[same] {
				same++
			}
			t.Fatalf("...%.100s became ...%.100s: %v", text[max(0, same-40):], again[max(0, same-40):], err)
		}
		object, _ := want.(map[string]any)
		for key := range object {
			if fields := variant.Open(string(stored)).Members(); fields.Find(key).IsMissing() || !fields.Find(key+"x").IsMissing() {
				t.Fatalf("%q is not found rightly in %.200s", key, text)
			}
		}
		var schema, loaded, merged variant.Schema
		schema.Add(variant.Open(string(stored)))
		loaded.Load(string(schema.AppendSaved(nil)))
		if merged.Merge(&loaded); string(merged.AppendSQL(nil)) != string(schema.AppendSQL(nil)) {
			t.Fatalf("the schema %s became %s", schema.AppendSQL(nil), merged.AppendSQL(nil))
		}
	}
}

func TestDamagedBytesAreRefusedOrReadable(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	metadata, value := variant.Split(parsed(t, `{"b":[1,300,1.5,1e3,12345678901234567890.5,null],"a":{"c":"x","":[{}]},"d":"`+strings.Repeat("y", 70)+`"}`))
	var b variant.Builder
	refused := 0
	for range 20_000 {
		parts := [2][]byte{[]byte(metadata), []byte(value)}
		for range 1 + r.IntN(3) {
			if part := &parts[min(1, r.IntN(4))]; r.IntN(8) == 0 {
				*part = (*part)[:r.IntN(len(*part)+1)]
			} else if len(*part) > 0 {
				(*part)[r.IntN(len(*part))] = byte(r.IntN(1 << r.IntN(9)))
			}
		}
		stored, err := b.Import(nil, string(parts[0]), string(parts[1]))
		if err != nil {
			refused++
		} else if text := spelled(string(stored)); !json.Valid([]byte(text)) {
			t.Fatalf("%x is spelled %s", parts, text)
		}
	}
	if refused < 5000 || refused > 19_000 {
		t.Errorf("%d were refused", refused)
	}
}

func TestImportOrdersFieldsAndBoundsTheWork(t *testing.T) {
	const keysBA, noKeys = "\x01\x02\x00\x01\x02ba", "\x01\x00\x00"
	var b variant.Builder
	stored, err := b.Import(nil, keysBA, "\x02\x02\x00\x01\x00\x01\x02\x04\x08")
	if want := `{"a":false,"b":true}`; err != nil || spelled(string(stored)) != want {
		t.Errorf("got %x, %v, want %s", stored, err, want)
	}
	// Both elements of each array are the next array.
	if _, err := b.Import(nil, noKeys, strings.Repeat("\x03\x02\x00\x00\x00", 100)+"\x00"); !diag.Is(err, diag.MalformedVariant) {
		t.Errorf("overlapping values: %v", err)
	}
	if _, err := b.Import(nil, noKeys, "\x44\x00\x00\x00\x00\x00\x00\x00\x00"); !diag.Is(err, diag.UnknownPrimitiveTypeInVariant) {
		t.Errorf("a time: %v", err)
	}
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	parsed(t, nested(variant.MaxDepth))
	_, fromJSON := b.ParseJSON(nil, nested(1_000_000))
	_, fromBytes := b.Import(nil, noKeys, strings.Repeat("\x03\x01\x00\x00", 1_000_000)+"\x00")
	for _, err := range []error{fromJSON, fromBytes} {
		if err == nil || !strings.Contains(err.Error(), "at most 1000 deep") {
			t.Errorf("deep arrays: %v", err)
		}
	}
}

func TestJoinerFollowsTheRulesOfShredding(t *testing.T) {
	field := func(name string, t types.Type) types.Field { return types.Field{Name: name, Type: t} }
	value := field("value", types.Binary)
	shredded := func(typed types.Type) types.Type { return types.Struct(value, field("typed_value", typed)) }
	of := shredded(types.Struct(field("id", shredded(variant.StoredUUID)), field("list", shredded(types.Array(shredded(types.Int32))))))
	of.Fields = append(of.Fields, field("metadata", types.Binary))
	joiner, err := variant.NewJoiner(of)
	if err != nil {
		t.Fatal(err)
	}
	metadata, others := variant.Split(parsed(t, `{"k":1}`))
	null, text := types.NullValue, func(s string) types.Value { return types.Value{Str: s} }
	row := func(items ...types.Value) types.Value { return types.Value{Items: items} }
	absent, yes := row(null, null), text("\x04")
	for _, c := range []struct {
		value, typed types.Value
		want         string
	}{
		{null, null, "null"},
		{yes, null, "true"},
		{null, row(absent, absent), "{}"},
		{text(others), row(row(null, text("0123456789abcdef")), row(yes, null)), `{"id":"30313233-3435-3637-3839-616263646566","k":1,"list":true}`},
		{null, row(absent, row(null, row(row(null, types.IntValue(7)), row(yes, null), absent))), `{"list":[7,true,null]}`},
		{yes, row(absent, absent), "MALFORMED_VARIANT"},
		{null, row(absent, row(null, row(row(yes, types.IntValue(7))))), "MALFORMED_VARIANT"},
		{null, row(row(text("\x18"), null), absent), "MALFORMED_VARIANT"},
	} {
		out, got := vector.New(types.Variant), ""
		if err := joiner.Join(out, vector.Of(of, row(c.value, c.typed, text(metadata)))); err != nil {
			got, _, _ = strings.Cut(err.Error()[1:], "]")
		} else {
			got = spelled(out.StringAt(0))
		}
		if got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
	if _, err := variant.NewJoiner(shredded(types.Int32)); !diag.Is(err, diag.InvalidVariantShreddingSchema) {
		t.Errorf("a struct without metadata: %v", err)
	}
}
