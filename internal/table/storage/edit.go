package storage

import (
	"path/filepath"
	"strings"
)

// Edit is changes to files and folders, in order, that Site.Change makes all or none of. The zero value is empty.
type Edit struct {
	steps []editStep
	owned ownedLogs
}

// ownedLogs has the canonical folders whose logs do not stop an edit.
type ownedLogs map[string]bool

func (o ownedLogs) has(folder string) bool { return len(o) > 0 && o[Canonical(folder)] }

// Own lets the edit move or delete the table whose log is directly in a folder. Logs above and below that still stop it.
func (e *Edit) Own(folder string) {
	if e.owned == nil {
		e.owned = ownedLogs{}
	}
	e.owned[Canonical(folder)] = true
}

// editStep moves from to to. With no to it deletes, and with no from it makes a folder.
type editStep struct{ from, to string }

// Move renames a file or folder, and makes the folders above its new name. Nothing may have that name by then.
func (e *Edit) Move(from, to string) { e.steps = append(e.steps, editStep{from, to}) }

// Delete removes a file, or a folder with all that it holds, if it is there.
func (e *Edit) Delete(path string) { e.steps = append(e.steps, editStep{from: path}) }

// MakeFolder makes a folder and those above it, unless it is there.
func (e *Edit) MakeFolder(path string) { e.steps = append(e.steps, editStep{to: path}) }

// inRounds groups local steps, as early as their order allows, so that none in a round touches what another does.
// Whether such a step has been taken can then be told from the disk alone.
func inRounds(steps []editStep) (rounds [][]editStep) {
	// at and within count the rounds up to the last that touches a path itself, and anything in it.
	at, within := map[string]int{}, map[string]int{}
	for _, step := range steps {
		var paths []string
		for _, path := range []string{step.from, step.to} {
			if path != "" {
				paths = append(paths, strings.ToLower(path)) // the file system may ignore case
			}
		}
		round, moves := 0, step.from != ""
		for _, path := range paths {
			if moves {
				round = max(round, within[path])
			}
			for above := range upFrom(path) {
				round = max(round, at[above])
			}
		}
		for _, path := range paths {
			if moves {
				at[path] = round + 1
			}
			for above := range upFrom(path) {
				within[above] = max(within[above], round+1)
			}
		}
		if round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round] = append(rounds[round], step)
	}
	return rounds
}

// refilled returns the local paths at or below which steps put something.
func refilled(steps []editStep) map[string]bool {
	filled := map[string]bool{}
	for _, step := range steps {
		for path := step.to; path != "" && !IsRemote(path) && !filled[path]; path = filepath.Dir(path) {
			filled[path] = true
		}
	}
	return filled
}
