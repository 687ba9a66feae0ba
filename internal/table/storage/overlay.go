package storage

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// overlay is what a Store has changed only in its own eyes. New files are in a temporary folder, and a tree
// of mounts says which real path shows at each changed one.
type overlay struct {
	base *Store
	// putting is held from the look for a file to the putting of it.
	putting sync.Mutex

	mutex sync.RWMutex
	root  mount
	// scratch is the temporary folder, once it is made. Its lock tells it from that of a killed process.
	scratch string
	lock    *os.File
}

// mount is a path that has changed, or that leads to one.
type mount struct {
	children map[string]*mount
	// covers hides what was at this path, and shows instead what is really at from, if that is not empty.
	covers bool
	from   string
	// folder says that there is one here, though the real path may have none.
	folder bool
	// imagined stands for rows that belong in the folder and were never made.
	imagined *catalog.Unreachable
}

// Overlay returns a store that shows the same files, and keeps its changes to itself: it writes only
// in a temporary folder, which its Close removes.
func (s *Store) Overlay() *Store {
	return &Store{TempDir: s.TempDir, Fault: s.Fault, overlay: &overlay{base: s}}
}

// IsOverlay reports whether the store keeps its changes to itself.
func (s *Store) IsOverlay() bool { return s.overlay != nil }

// Apply makes an edit in an overlay's eyes.
func (s *Store) Apply(edit *Edit) { s.overlay.apply(edit) }

// NewStage is Site.NewStage for an overlay.
func (s *Store) NewStage() (*Stage, error) {
	folder, err := s.overlay.newFolder()
	return &Stage{store: s, folder: folder, fleeting: true}, err
}

// Imagine has an overlay remember rows that belong in a folder, until that is deleted. They move with it.
func (s *Store) Imagine(folder string, rows *catalog.Unreachable) {
	s.overlay.mutex.Lock()
	defer s.overlay.mutex.Unlock()
	s.overlay.reach(overlayKey(folder), true).imagined = rows
}

// Imagined returns what Imagine was told of a folder, or nil.
func (s *Store) Imagined(folder string) *catalog.Unreachable {
	if s.overlay == nil {
		return nil
	}
	s.overlay.mutex.RLock()
	defer s.overlay.mutex.RUnlock()
	if at := s.overlay.locate(overlayKey(folder)); at.mount != nil {
		return at.imagined
	}
	return nil
}

// overlayKey is the same for all the spellings of a path, and has slashes.
func overlayKey(path string) string {
	if IsRemote(path) {
		return "s3:" + strings.TrimRight(path[strings.Index(path, "//"):], "/")
	}
	return filepath.ToSlash(withoutLinks(Absolute(path)))
}

// withoutLinks is resolve for an absolute path, at one system call for each of its parts.
func withoutLinks(path string) string {
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 {
		return Resolved(path)
	}
	return filepath.Join(withoutLinks(parent), filepath.Base(path))
}

// place is a path of an overlay. Its mount is nil if nothing at or below it has changed.
type place struct {
	*mount
	// shows is the real path whose contents are here, or empty.
	shows string
}

func (p place) child(name string) (below place) {
	if p.mount != nil {
		below.mount = p.children[name]
	}
	if below.mount != nil && below.covers {
		below.shows = below.from
	} else if p.shows != "" {
		below.shows = p.shows + "/" + name
	}
	return below
}

func (o *overlay) locate(key string) place {
	at, covered := place{mount: &o.root}, false
	for name := range strings.SplitSeq(key, "/") {
		at = at.child(name)
		covered = covered || at.mount != nil && at.covers
	}
	if !covered {
		at.shows = key
	}
	return at
}

// reach returns the mount of a path, and makes the folders on the way if the path is to exist.
func (o *overlay) reach(key string, exists bool) *mount {
	at := &o.root
	for name := range strings.SplitSeq(key, "/") {
		if at.children == nil {
			at.children = map[string]*mount{}
		}
		if at.children[name] == nil {
			at.children[name] = &mount{}
		}
		at.folder, at = at.folder || exists, at.children[name]
	}
	return at
}

// apply cannot fail, so an edit is whole. What a move takes from stays where it really is.
func (o *overlay) apply(edit *Edit) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for _, step := range edit.steps {
		if step.from == "" {
			o.reach(overlayKey(step.to), true).folder = true
			continue
		}
		from := overlayKey(step.from)
		shows, source := o.locate(from).shows, o.reach(from, false)
		moved := *source
		moved.covers, moved.from = true, shows
		if *source = (mount{covers: true}); step.to != "" {
			*o.reach(overlayKey(step.to), true) = moved
		}
	}
}

func overlayPrefix() string { return "tenon-overlay-" + machineMark() + "-" }

// newFolder makes a real folder that lasts as long as the overlay.
func (o *overlay) newFolder() (_ string, err error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.scratch == "" {
		removeUnlocked(o.base.tempDir(), overlayPrefix())
		if o.scratch, err = os.MkdirTemp(o.base.tempDir(), overlayPrefix()); err != nil {
			return "", errors.Join(errors.New("cannot make a temporary folder"), err)
		}
		if o.lock, err = os.Open(o.scratch); err != nil {
			return "", err
		}
		_ = tryLock(o.lock) // where nothing can be locked, nothing is removed
	}
	return os.MkdirTemp(o.scratch, "")
}

func (o *overlay) close() error {
	if o == nil || o.scratch == "" {
		return nil
	}
	_ = o.lock.Close()
	return os.RemoveAll(o.scratch)
}
