package parquet_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"runtime/metrics"
	"strings"
	"sync/atomic"
	"testing"

	arrowparquet "github.com/apache/arrow-go/v18/parquet"
	"github.com/parquet-go/parquet-go"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/source/sourcetest"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

func allocatedBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func damage(random *rand.Rand, whole []byte) []byte {
	data := bytes.Clone(whole)
	for range 1 + random.IntN(3) {
		switch at := random.IntN(len(data)); random.IntN(4) {
		case 0:
			data[at] ^= 1 << random.IntN(8)
		case 1:
			data[at] = byte(random.Uint32())
		case 2:
			copy(data[at:], "\xfe\xff\xff\xff\x07") // a huge number, whether fixed or of variable length
		default:
			clear(data[at:min(len(data), at+random.IntN(20))])
		}
	}
	return data
}

// Without checksums, damage can go unnoticed. It must never do more harm than an error that names the file.
func TestDamageIsHarmless(t *testing.T) {
	const mostBytes = 100 << 20
	failures, reads := 0, 0
	for seed := range *seeds / 4 {
		random := rand.New(rand.NewPCG(seed, 2))
		s := randomSample(random, []types.Type{randomType(random, 0), randomType(random, 0), randomType(random, 2)}, 300)
		whole := s.writeWithArrow(t, s.randomArrowOptions(random)...)
		spec := store(t, whole)
		for attempt := range 60 {
			must(t, os.WriteFile(spec.Path, damage(random, whole), 0o666))
			before := allocatedBytes()
			spec.Schema = nil
			_, err := sourcetest.Read(t.Context(), spec, vector.BatchRows)
			if err == nil {
				spec.Schema = s.fields
				_, err = sourcetest.Scan(t.Context(), spec, reading.Request{
					Columns: []int{0, 1, 2}, Filters: []reading.Filter{s.randomFilter(random)}, BatchRows: 64,
				})
			}
			if reads++; err != nil {
				failures++
			}
			if used := allocatedBytes() - before; used > mostBytes || err != nil && !strings.Contains(err.Error(), spec.Path) {
				t.Fatalf("seed %d, attempt %d: allocated %d bytes, error %v", seed, attempt, used, err)
			}
		}
	}
	if failures < reads/4 {
		t.Errorf("only %d of %d damaged files were refused", failures, reads)
	}
}

func TestDamageIsExplained(t *testing.T) {
	type row struct{ Word string }
	var checksummed bytes.Buffer
	must(t, parquet.Write(&checksummed, []row{{"alpha"}, {"middle"}, {"omega"}}))
	whole := checksummed.String()
	sourcetest.Check(t, "t.parquet", []sourcetest.Case{
		{Name: "whole", Text: whole, Want: "Word string\nalpha\nmiddle\nomega"},
		{Name: "a changed value", Text: strings.Replace(whole, "middle", "muddle", 1), Error: "t.parquet: column Word: a page does not match its checksum"},
		{Name: "cut short", Text: whole[:len(whole)/2], Error: "t.parquet: it does not end in PAR1"},
		{Name: "empty", Text: "", Error: "t.parquet: it has only 0 bytes"},
		{Name: "a huge footer", Text: whole[:len(whole)-8] + "\xff\xff\xff\xffPAR1", Error: "the footer's length is more than the file's"},
		{Name: "encrypted", Text: whole[:len(whole)-4] + "PARE", Error: "encrypted Parquet is not supported"},
	})
}

func TestAFileThatChangesUnderTheScan(t *testing.T) {
	whole := ascending(5000).writeWithArrow(t, arrowparquet.WithMaxRowGroupLength(1000))
	for name, changed := range map[string][]byte{"cut short": whole[:100], "overwritten": make([]byte, 2*len(whole)), "extended": append(whole, 0)} {
		spec := store(t, whole)
		var reads atomic.Int64
		spec.Store.Fault = func(op storage.Op, _ string) error {
			if op == storage.OpRead && reads.Add(1) == 6 {
				return os.WriteFile(spec.Path, changed, 0o666)
			}
			return nil
		}
		if _, err := sourcetest.Read(t.Context(), spec, vector.BatchRows); !errors.Is(err, storage.ErrChanged) {
			t.Errorf("%s: got error %v", name, err)
		}
	}
}
