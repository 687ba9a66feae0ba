//go:build unix

package storage

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tenon-sql/tenon/internal/catalog"
)

func TestAWriteRemovesOnlyAbandonedDrafts(t *testing.T) {
	folder, store := t.TempDir(), &Store{}
	at := func(name string) string { return filepath.Join(folder, name) }
	liveFile, fileErr := store.Create(t.Context(), at("file"))
	liveFolder, folderErr := store.CreateFolder(t.Context(), at("folder"), catalog.Overwrite)
	foreign := at(".tenon-elsewhere")
	if err := errors.Join(fileErr, folderErr, os.WriteFile(foreign, nil, 0o600),
		os.WriteFile(draftBeside(foreign), nil, 0o600), os.MkdirAll(filepath.Join(draftBeside(foreign), "k=1"), 0o700)); err != nil {
		t.Fatal(err)
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if err := os.Chtimes(at(entry.Name()), time.Time{}, time.Now().Add(-time.Minute)); err != nil {
			t.Fatal(err)
		}
	}
	next, err := store.Create(t.Context(), at("next"))
	if err != nil {
		t.Fatal(err)
	}
	next.Abort()
	if err := errors.Join(liveFile.Commit(), liveFolder.Commit()); err != nil {
		t.Fatal(err)
	}
	if entries, _ = os.ReadDir(folder); len(entries) != 3 || entries[0].Name() != ".tenon-elsewhere" {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestAnOverlayRemovesOnlyThoseOfKilledProcesses(t *testing.T) {
	store := &Store{TempDir: t.TempDir()}
	live, killed, next := store.Overlay(), store.Overlay(), store.Overlay()
	for _, overlay := range []*Store{live, killed, next} {
		_, err := overlay.NewStage()
		if err := errors.Join(err, os.Chtimes(overlay.overlay.scratch, time.Time{}, time.Now().Add(-time.Minute))); err != nil {
			t.Fatal(err)
		}
		if overlay == killed {
			_ = killed.overlay.lock.Close()
		}
	}
	if isLocalFolder(killed.overlay.scratch) || !isLocalFolder(live.overlay.scratch) {
		t.Error("the wrong folders went")
	}
	if err := errors.Join(live.Close(), next.Close()); err != nil {
		t.Fatal(err)
	}
}
