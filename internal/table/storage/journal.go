package storage

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
)

// The journal has a line for each round of an edit, which is on disk before the round begins. While there is a journal
// the edit has not happened, and whoever locks the site undoes it. Renaming the journal commits the edit.

// round is changes of which none touches what another does. When it begins each move's source is there, and its target is not.
type round struct {
	// made has the new folders, outermost first.
	made  []string
	moves []editStep
	// uploads has the new objects in S3, and doomed those that are deleted after the commit.
	uploads, doomed []string
}

// journalLine is a round as it is stored.
type journalLine struct {
	Root    escapedPath      `json:"root"`
	Made    []escapedPath    `json:"made,omitempty"`
	Moves   [][2]escapedPath `json:"moves,omitempty"`
	Uploads []escapedPath    `json:"uploads,omitempty"`
	Doomed  []escapedPath    `json:"doomed,omitempty"`
}

// escapedPath is escaped as in a URL, since JSON cannot hold every name. One inside the site is relative to its root.
type escapedPath string

func escape(path string) escapedPath { return escapedPath((&url.URL{Path: path}).EscapedPath()) }

func (p escapedPath) plain() (string, error) { return url.PathUnescape(string(p)) }

func (s *Site) spell(path string) escapedPath {
	if below, ok := pathBelow(s.root, path); ok {
		return escape(below)
	}
	return escape(path)
}

func (s *Site) spellAll(paths []string) (spelled []escapedPath) {
	for _, path := range paths {
		spelled = append(spelled, s.spell(path))
	}
	return spelled
}

// read undoes spell.
func (s *Site) read(spelled escapedPath) (string, error) {
	path, err := spelled.plain()
	if err != nil || IsRemote(path) || filepath.IsAbs(path) {
		return path, err
	}
	return s.At(path)
}

// record adds a round to the journal.
func (s *Site) record(r round, sync bool) error {
	line := journalLine{Root: escape(s.root), Made: s.spellAll(r.made), Uploads: s.spellAll(r.uploads), Doomed: s.spellAll(r.doomed)}
	for _, move := range r.moves {
		line.Moves = append(line.Moves, [2]escapedPath{s.spell(move.from), s.spell(move.to)})
	}
	text, _ := json.Marshal(line)
	existed, _ := isThere(s.path(journalFile))
	err := s.store.appendTo(s.path(journalFile), append(text, '\n'), sync)
	if err == nil && sync && !existed {
		err = s.store.syncFolders(s.metadata)
	}
	return err
}

// recordedRound is a round with the offset of its line.
type recordedRound struct {
	round
	offset int64
}

func (s *Site) readJournal(name string) (rounds []recordedRound, err error) {
	whole, err := s.Record(name)
	if err != nil {
		return nil, err
	}
	offset := 0
	for text := range bytes.Lines(whole) {
		// A line that was cut short, or that a loss of power left with holes, is of a round that never began.
		if !bytes.HasSuffix(text, []byte("\n")) || bytes.IndexByte(text, 0) >= 0 && offset+len(text) == len(whole) {
			break
		}
		var line journalLine
		var r round
		if err = json.Unmarshal(text, &line); err == nil {
			r, err = s.readRound(line)
		}
		if err != nil {
			return nil, Damaged(s.path(name), err)
		}
		if original := s.originalAt(line.Root); original != nil && r.keepWithin(s.root) {
			if interrupted, _ := original.isInterrupted(); interrupted {
				return nil, fmt.Errorf("%s was copied from %s in the middle of a change to files that both share: run a query on that warehouse first", s.root, original.root)
			}
		}
		rounds, offset = append(rounds, recordedRound{r, int64(offset)}), offset+len(text)
	}
	return rounds, nil
}

func (s *Site) readRound(line journalLine) (r round, err error) {
	readAll := func(remote bool, spelled ...escapedPath) []string {
		paths := make([]string, len(spelled))
		for i := 0; i < len(paths) && err == nil; i++ {
			if paths[i], err = s.read(spelled[i]); err == nil && IsRemote(paths[i]) != remote {
				err = fmt.Errorf("%s is out of place", paths[i])
			}
		}
		return paths
	}
	r.made, r.uploads, r.doomed = readAll(false, line.Made...), readAll(true, line.Uploads...), readAll(true, line.Doomed...)
	for _, move := range line.Moves {
		ends := readAll(false, move[:]...)
		r.moves = append(r.moves, editStep{ends[0], ends[1]})
	}
	return r, err
}

// keepWithin drops all that is outside a folder, and reports whether there was any.
func (r *round) keepWithin(folder string) bool {
	before := len(r.made) + len(r.moves) + len(r.uploads) + len(r.doomed)
	r.made = slices.DeleteFunc(r.made, func(path string) bool { return !isWithin(folder, path) })
	r.moves = slices.DeleteFunc(r.moves, func(move editStep) bool { return !isWithin(folder, move.from) || !isWithin(folder, move.to) })
	r.uploads, r.doomed = nil, nil
	return len(r.made)+len(r.moves) < before
}

// touched returns the folders whose entries the round changes, but for those in stages, which are thrown away.
func (r round) touched() []string {
	folders := parentsOf(r.made)
	for _, move := range r.moves {
		if folders = append(folders, filepath.Dir(move.to)); !isStaged(move.from) {
			folders = append(folders, filepath.Dir(move.from))
		}
	}
	return folders
}
