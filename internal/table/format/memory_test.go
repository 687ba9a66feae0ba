package format

import "testing"

func TestACrewShrinksToItsMemoryButNotToNothing(t *testing.T) {
	crew, members := Crew{Memory: 100}, make([]Member, 8)
	for _, step := range []struct {
		bytes int64
		want  int
	}{{10, 8}, {30, 3}, {10, 3}, {1000, 1}} {
		kept := 0
		for i := range members {
			if crew.Keeps(&members[i], step.bytes) {
				kept++
			}
		}
		if kept != step.want {
			t.Errorf("at %d bytes each, %d stayed, want %d", step.bytes, kept, step.want)
		}
	}
}
