package iceberg_test

import (
	"encoding/binary"
	"maps"
	"math"
	"math/big"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/table/iceberg"
)

// keeps reports whether a snapshot of one file keeps it for a range of its first column.
func keeps(t *testing.T, snapshot *iceberg.Snapshot, low, high any) bool {
	filter := reading.Filter{Bounds: []reading.Bound{{Min: valueOf(low), Max: valueOf(high)}}}
	kept, err := snapshot.Keep(t.Context(), filter)
	must(t, err)
	files, _ := kept.Files()
	return files > 0
}

func metricOf(value any) []object { return []object{{"key": 1, "value": value}} }

func TestBucketsHaveTheSpecsHashes(t *testing.T) {
	for _, c := range []struct {
		of    string
		value any
		hash  int32
	}{
		{"int", 34, 2017239379}, {"long", 34, 2017239379}, {"decimal(9, 2)", 1420, -500754589}, {"decimal(30,2)", 1420, -500754589},
		{"date", 17486, -653330422}, {"timestamp", 1510871468_000000, -2047944441}, {"timestamptz", 1510871468_000000, -2047944441},
		{"string", "iceberg", 1210000089}, {"uuid", "f79c3e09-677c-4bbd-a479-3f349cb785e7", 1488055340},
		{"fixed[4]", "\x00\x01\x02\x03", -188683207}, {"binary", "\x00\x01\x02\x03", -188683207},
	} {
		for _, off := range []int32{0, 1} {
			b := newBuilder(t, "v int", 1)
			b.column(0)["type"] = c.of
			b.setSpec(specField{"bucket[2147483647]", 1, "int"})
			b.commit(b.data().in(c.hash&math.MaxInt32 + off))
			if snapshot := b.open(); keeps(t, snapshot, c.value, c.value) != (off == 0) || !keeps(t, snapshot, c.value, nil) {
				t.Errorf("%s %v in the bucket %d from its own", c.of, c.value, off)
			}
		}
	}
}

func TestWhatSkipsAFile(t *testing.T) {
	long := func(n int64) []byte { return binary.LittleEndian.AppendUint64(nil, uint64(n)) }
	double := func(f float64) []byte { return long(int64(math.Float64bits(f))) }
	const hour = 3_600_000_000
	for name, c := range map[string]struct {
		of, transform  string
		partition      any
		lower, upper   []byte
		nulls, nans    any
		kept, ruledOut row
	}{
		"promoted int":       {of: "long", lower: long(-2)[:4], upper: long(5)[:4], kept: row{-2, 5}, ruledOut: row{-3, 6}},
		"promoted float":     {of: "double", lower: []byte{0, 0, 0x80, 0x3f}, kept: row{1.0}, ruledOut: row{0.5}},
		"NaNs not counted":   {of: "double", lower: double(0), upper: double(1), kept: row{math.NaN(), math.Copysign(0, -1)}, ruledOut: row{-1.0}},
		"no NaNs":            {of: "double", lower: double(-1), upper: double(math.Copysign(0, -1)), nans: 0, kept: row{0.0}, ruledOut: row{math.NaN(), 1.0}},
		"NaN as a bound":     {of: "double", lower: double(math.NaN()), upper: double(1), nans: 0, kept: row{-5.0, 5.0}},
		"cut string":         {of: "string", lower: []byte("ab"), upper: []byte("ab"), kept: row{"ab", "ab€"}, ruledOut: row{"a", "ac"}},
		"empty string":       {of: "string", lower: []byte{}, upper: []byte{}, kept: row{""}},
		"decimal":            {of: "decimal(30,0)", lower: []byte{0xff, 0x7f}, upper: []byte{0, 0x80}, kept: row{-129, 128}, ruledOut: row{-130, 129}},
		"odd length":         {of: "long", lower: []byte{9}, upper: []byte{9}, kept: row{0}},
		"crossed bounds":     {of: "long", lower: long(9), upper: long(1), kept: row{0, 5}},
		"only NULLs":         {of: "long", nulls: 2, ruledOut: row{0}},
		"some NULLs":         {of: "long", nulls: 1, kept: row{0}},
		"NULL partition":     {of: "date", transform: "day", ruledOut: row{0}},
		"void":               {of: "date", transform: "void", kept: row{0}},
		"unknown transform":  {of: "date", transform: "zorder[3]", kept: row{0}},
		"no buckets":         {of: "date", transform: "bucket[0]", partition: 0, kept: row{0}},
		"year":               {of: "date", transform: "year", partition: 2, kept: row{730, 1095}, ruledOut: row{729, 1096}},
		"month":              {of: "date", transform: "month", partition: 1, kept: row{31, 58}, ruledOut: row{30, 59}},
		"hour":               {of: "timestamp", transform: "hour", partition: 2, kept: row{2 * hour, 3*hour - 1}, ruledOut: row{2*hour - 1, 3 * hour}},
		"rounded up by 1969": {of: "timestamp", transform: "day", partition: 0, kept: row{-hour}, ruledOut: row{-25 * hour}},
		"far year":           {of: "timestamp", transform: "year", partition: math.MaxInt32, kept: row{0}},
		"truncate":           {of: "int", transform: "truncate[10]", partition: -10, kept: row{-10, -1}, ruledOut: row{-11, 0}},
		"truncate wraps":     {of: "long", transform: "truncate[10]", partition: math.MaxInt32 - 1, kept: row{math.MinInt32}},
	} {
		b := newBuilder(t, "v int", 1)
		b.column(0)["type"] = c.of
		file := b.data(row{nil}, row{nil})
		for key, value := range (object{"lower_bounds": c.lower, "upper_bounds": c.upper, "null_value_counts": c.nulls, "nan_value_counts": c.nans}) {
			if bound, isBound := value.([]byte); bound != nil || !isBound && value != nil {
				file[key] = metricOf(value)
			}
		}
		if c.transform != "" {
			b.setSpec(specField{c.transform, 1, "int"})
			file.in(c.partition)
		}
		b.commit(file)
		snapshot := b.open()
		for i, value := range slices.Concat(c.kept, c.ruledOut) {
			if got := keeps(t, snapshot, value, value); got != (i < len(c.kept)) {
				t.Errorf("%s: for %v, keeping the file is %v", name, value, got)
			}
		}
	}
}

func TestAFileTakesNothingFromTheOneBeforeIt(t *testing.T) {
	b := newBuilder(t, "v string", 1)
	first, second := b.data(row{"z"}).with("lower_bounds", metricOf([]byte("z"))), b.data(row{"a"}, row{"b"})
	b.commit(first, second, b.positions(row{first, 0}).with("referenced_data_file", first["file_path"]), b.positions(row{second, 0}))
	expectRows(t, b.open(), "b")
	if !keeps(t, b.open(), "b", "b") {
		t.Error("a file without bounds was skipped")
	}
}

// partitioning draws a column's type, a value of it, and a transform with what that makes of the value.
func partitioning(r *rapid.T) (of string, value any, field specField, partition any) {
	width := rapid.IntRange(1, 9).Draw(r, "width")
	field = specField{"truncate[" + string(rune('0'+width)) + "]", 1, "long"}
	switch of = rapid.SampledFrom([]string{"int", "long", "decimal(20,2)", "string", "binary", "date", "timestamptz"}).Draw(r, "type"); of {
	case "int":
		n := rapid.Int32().Draw(r, "n")
		return of, int(n), field, n - (n%int32(width)+int32(width))%int32(width)
	case "long":
		n := rapid.Int().Draw(r, "n")
		return of, n, field, n - (n%width+width)%width
	case "decimal(20,2)":
		n := rapid.IntRange(-1<<62, 1<<62).Draw(r, "n")
		field.avroType = object{"type": "fixed", "name": "d", "size": 9, "logicalType": "decimal", "precision": 20, "scale": 2}
		return of, n, field, big.NewRat(int64(n-(n%width+width)%width), 100)
	case "string":
		runes := rapid.SliceOf(rapid.SampledFrom([]rune("\x00aé\uffff\U0010ffff"))).Draw(r, "text")
		field.avroType = "string"
		return of, string(runes), field, string(runes[:min(width, len(runes))])
	case "binary":
		data := append([]byte{}, rapid.SliceOf(rapid.SampledFrom([]byte{0, 0xfe, 0xff})).Draw(r, "bytes")...)
		field.avroType = "bytes"
		return of, string(data), field, data[:min(width, len(data))]
	}
	at := time.UnixMicro(rapid.Int64Range(-1<<57, 1<<57).Draw(r, "time")).UTC()
	days := at.Truncate(24*time.Hour).Unix() / 86400
	periods := object{"year": at.Year() - 1970, "month": (at.Year()-1970)*12 + int(at.Month()) - 1, "day": days, "hour": at.Truncate(time.Hour).Unix() / 3600}
	if value = int(at.UnixMicro()); of == "date" {
		value, periods["hour"] = int(days), days*24
	}
	field = specField{rapid.SampledFrom([]string{"year", "month", "day", "hour"}).Draw(r, "transform"), 1, "int"}
	return of, value, field, periods[field.transform]
}

func TestPartitionsNeverSkipTheirOwnValues(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		b := newBuilder(t, "v int", 1)
		of, value, field, partition := partitioning(r)
		b.column(0)["type"] = of
		b.setSpec(field)
		b.commit(b.data(row{nil}).in(partition))
		if s := b.open(); !keeps(t, s, value, value) || !keeps(t, s, nil, value) || !keeps(t, s, value, nil) {
			r.Fatalf("%s %v is not sought in partition %v of %s", of, value, partition, field.transform)
		}
	})
}

func TestMetricsNeverSkipTheirOwnValues(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		special := rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1)})
		values := rapid.SliceOfN(rapid.OneOf(special, rapid.Float64()), 1, 4).Draw(r, "values")
		numbers := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
		b := newBuilder(t, "v double", 1)
		file := b.data().with("record_count", len(values))
		metrics := object{"nan_value_counts": len(values) - len(numbers), "null_value_counts": 0}
		if len(numbers) > 0 {
			metrics["lower_bounds"] = binary.LittleEndian.AppendUint64(nil, math.Float64bits(slices.Min(numbers)))
			metrics["upper_bounds"] = binary.LittleEndian.AppendUint64(nil, math.Float64bits(slices.Max(numbers)))
		}
		for _, key := range slices.Sorted(maps.Keys(metrics)) {
			if rapid.Bool().Draw(r, key) {
				// Another column's entry lies on each side.
				other := metrics[key]
				if _, isBound := other.([]byte); isBound {
					other = []byte("other")
				}
				file[key] = []object{{"key": 2, "value": other}, {"key": 1, "value": metrics[key]}, {"key": 0, "value": other}}
			}
		}
		b.commit(file)
		snapshot := b.open()
		for _, value := range values {
			if !keeps(t, snapshot, value, value) {
				r.Fatalf("%v is not sought in a file with %v", value, file)
			}
		}
	})
}

func TestUUIDsAreSpelledInPartitions(t *testing.T) {
	const id = "f79c3e09-677c-4bbd-a479-3f349cb785e7"
	b := newBuilder(t, "a string, b string, c string, id int", 1, 2, 3, 4)
	b.column(0)["type"], b.column(1)["type"], b.column(2)["type"] = "uuid", "uuid", "uuid"
	b.setSpec(specField{"identity", 1, object{"type": "fixed", "name": "u", "size": 16, "logicalType": "uuid"}}, specField{"identity", 2, "u"},
		specField{"identity", 3, object{"type": "string", "logicalType": "uuid"}})
	b.commit(b.file(b.fields[3:], row{1}).in(id, id, id))
	expectRows(t, b.open(), id+"|"+id+"|"+id+"|1")
}
