package delta_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

func BenchmarkOpen(b *testing.B) {
	const stats = `{\"numRecords\":9,\"minValues\":{\"k\":%[1]d},\"maxValues\":{\"k\":%[1]d},\"nullCount\":{\"k\":0}}`
	for _, c := range []struct {
		commits, filesEach int
		checkpoint         bool
	}{{1, 1, false}, {10, 1, true}, {10_000, 1, true}, {10_000, 1, false}, {1, 100_000, true}, {1, 100_000, false}} {
		b.Run(fmt.Sprintf("commits=%d,files=%d,checkpoint=%t", c.commits, c.commits*c.filesEach, c.checkpoint), func(b *testing.B) {
			h := newHandmade(b)
			all, written := []string{h.protocol(), h.metadata("k long; p integer", "p")}, 0
			for version := range int64(c.commits) {
				for range c.filesEach {
					all = append(all, fmt.Sprintf(`{"add":{"path":"p=%[2]d/part-%040[1]d","partitionValues":{"p":"%[2]d"},"size":1,"stats":"`+stats+`"}}`, len(all), len(all)%100))
				}
				h.commit(version, strings.Join(all[written:], "\n"))
				written = len(all)
			}
			if c.checkpoint {
				h.checkpoint(txlog.CheckpointName(int64(c.commits-1)), "", all...)
				h.put("_delta_log/_last_checkpoint", fmt.Appendf(nil, `{"version":%d}`, c.commits-1))
			}
			for b.Loop() {
				_, err := h.open()
				h.must(err)
			}
		})
	}
}
