package storage

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
)

// Edition counts the edits that a Store's sites have made.
type Edition int64

// history lets a running statement find the local files that later edits of this process have moved or deleted.
type history struct {
	edition atomic.Int64
	// moving is held while files are renamed, and guards edits.
	moving sync.RWMutex
	edits  []*pastEdit

	mutex sync.Mutex
	// holds counts the running statements by the edition at which they began.
	holds map[Edition]int
}

// pastEdit is where an edit took files.
type pastEdit struct {
	// edition is the one that it ended.
	edition    Edition
	moves      pastMoves
	emptyTrash func()
}

// pastMoves has the moves of some rounds in turn.
type pastMoves []pastRound

// pastRound has moves by their source, and by their target.
type pastRound struct{ forward, backward map[string]string }

func newPastEdit(rounds []round, trash []string, store *Store) *pastEdit {
	e := &pastEdit{}
	for _, r := range rounds {
		taken := pastRound{map[string]string{}, map[string]string{}}
		for _, move := range r.moves {
			taken.forward[move.from], taken.backward[move.to] = move.to, move.from
		}
		e.moves = append(e.moves, taken)
	}
	e.emptyTrash = func() {
		for _, folder := range trash {
			// A later step may have moved the folder that the trash is in. What cannot be removed now goes with the desk.
			_ = store.removeAll(e.moves.follow(folder))
		}
	}
	return e
}

func movesOf(edits []*pastEdit) (moves pastMoves) {
	for _, e := range edits {
		moves = append(moves, e.moves...)
	}
	return moves
}

func moved(path string, moves map[string]string) string {
	for above := range upFrom(path) {
		if to, ok := moves[above]; ok {
			return to + path[len(above):]
		}
	}
	return path
}

// follow returns where what was at a path is after the moves.
func (m pastMoves) follow(path string) string {
	for _, r := range m {
		path = moved(path, r.forward)
	}
	return path
}

// Edition returns the present one.
func (s *Store) Edition() Edition { return Edition(s.history.edition.Load()) }

// Hold keeps the local files that edits delete from now on, until release is first called. Till then a File that has
// been listed can be opened wherever it has been moved to.
func (s *Store) Hold() (release func()) {
	h := &s.history
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.holds == nil {
		h.holds = map[Edition]int{}
	}
	from := s.Edition()
	h.holds[from]++
	return sync.OnceFunc(func() {
		h.mutex.Lock()
		if h.holds[from]--; h.holds[from] == 0 {
			delete(h.holds, from)
		}
		h.mutex.Unlock()
		if from != s.Edition() {
			h.forgetUnheld()
		}
	})
}

// edit opens no file while move runs. That returns nil if it has left all as it was.
func (h *history) edit(move func() *pastEdit) {
	h.moving.Lock()
	defer h.moving.Unlock()
	if e := move(); e != nil {
		e.edition = Edition(h.edition.Add(1) - 1)
		h.edits = append(h.edits, e)
	}
}

// forgetUnheld removes for good what no running statement can need.
func (h *history) forgetUnheld() {
	h.moving.Lock()
	h.mutex.Lock()
	oldest := Edition(h.edition.Load())
	for from := range h.holds {
		oldest = min(oldest, from)
	}
	held := slices.Clone(h.since(oldest))
	forgotten := h.edits[:len(h.edits)-len(held)]
	h.edits = held
	h.mutex.Unlock()
	h.moving.Unlock()
	for _, e := range forgotten {
		e.emptyTrash()
	}
}

// since returns the edits that are still known and came after a listing.
func (h *history) since(listed Edition) []*pastEdit {
	at, _ := slices.BinarySearchFunc(h.edits, listed, func(e *pastEdit, listed Edition) int { return int(e.edition - listed) })
	return h.edits[at:]
}

// readFlags has O_NONBLOCK, which does nothing to a regular file, as Go otherwise spends four calls on setting and clearing it.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK

func (h *history) open(file *File) (*os.File, error) {
	h.moving.RLock()
	edits, path := h.since(file.edition), file.Path
	if len(edits) > 0 {
		path = movesOf(edits).follow(Absolute(path))
	}
	opened, err := os.OpenFile(path, readFlags, 0)
	h.moving.RUnlock()
	// A listing that held no lock may have seen the files of an edit that it counts as later.
	if errors.Is(err, fs.ErrNotExist) && len(edits) > 0 {
		return os.Open(file.Path)
	}
	return opened, err
}
