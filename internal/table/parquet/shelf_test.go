package parquet

import (
	"testing"

	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
)

func TestAShelfKeepsTheLatestFootersThatFit(t *testing.T) {
	const loaded, footerBytes = 500, 50
	for room, want := range map[int64]int{0: loaded, 1: leastShelved, 200 * 2 * footerBytes: 200} {
		s, files := &shelf{room: room}, make([]file, loaded)
		for i := range files {
			s.keep(&files[i], &layout{Footer: &meta.Footer{}}, footerBytes)
		}
		for i := range files {
			if kept := files[i].layout.Load() != nil; kept != (i >= loaded-want) {
				t.Fatalf("with room for %d bytes, footer %d is kept: %t", room, i, kept)
			}
		}
	}
}
