package spell

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tenon-sql/tenon/internal/data/types"
)

func TestWhatIsWrittenReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pattern, err := CompilePattern("yyyyMMdd'T'hh:mm[:ss].SSSSSS a XXXXX")
	if err != nil {
		t.Fatal(err)
	}
	zone, _ := ParseZone("Australia/Lord_Howe")
	span := types.Interval(types.Day, types.Second)
	for range 3000 {
		n := int64(random.Uint64()) >> random.IntN(64)
		check := func(text []byte, want int64, parse func(string) (int64, bool)) {
			if got, ok := parse(string(text)); !ok || got != want {
				t.Fatalf("%s reads as %d, %t, want %d", text, got, ok, want)
			}
		}
		check(AppendDate(nil, n>>32), n>>32, ParseDate)
		check(AppendTimestamp(nil, n, time.UTC), n, ParseTimestampNTZ)
		check(pattern.Append(nil, n>>4, zone), n>>4, func(s string) (int64, bool) { return pattern.Parse(s, time.UTC) })
		check(appendInterval(nil, n, span), n, func(s string) (int64, bool) { return ParseInterval(s, span) })
		scale := random.IntN(20)
		check(AppendJavaDecimal(nil, types.Widen(n), scale), n, func(s string) (int64, bool) {
			unscaled, err := ParseDecimal(s, types.MaxPrecision, scale)
			return int64(unscaled.Lo), err == nil
		})
		if f := math.Float64frombits(uint64(n)); !math.IsNaN(f) {
			check(AppendFloat(nil, f, 64), n, func(s string) (int64, bool) {
				f, ok := ParseFloat(s, 64)
				return int64(math.Float64bits(f)), ok
			})
		}
	}
}
