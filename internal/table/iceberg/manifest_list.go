package iceberg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

// parallelManifests is how many are read at once.
const parallelManifests = 16

// manifestRecord is a row of a manifest list.
type manifestRecord struct {
	Path        string `avro:"manifest_path"`
	Length      int64  `avro:"manifest_length"`
	SpecID      int32  `avro:"partition_spec_id"`
	Sequence    int64  `avro:"sequence_number"`
	KeyMetadata []byte `avro:"key_metadata"`
}

// unlisted is the Length of a manifest that is in no manifest list, and so has to give its own spec.
const unlisted = -1

// liveFiles returns the files of a snapshot, in the order of its manifests.
func (t *table) liveFiles(ctx context.Context, snapshotID int64) (data, deletes []*file, err error) {
	if snapshotID == noSnapshot {
		return nil, nil, nil
	}
	snapshot := t.snapshot(snapshotID)
	if snapshot == nil {
		return nil, nil, fmt.Errorf("metadata file %s lacks snapshot %d", t.path, snapshotID)
	}
	manifests, err := t.manifestsOf(ctx, snapshot)
	if err != nil {
		return nil, nil, err
	}
	files := make([][]*file, len(manifests))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelManifests)
	for i, manifest := range manifests {
		group.Go(func() error {
			return t.readAvro(ctx, "manifest", manifest.Path, manifest.Length, func(f *avroFile) (err error) {
				files[i], err = t.readManifest(f, manifest)
				return err
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	for _, f := range slices.Concat(files...) {
		if f.content == dataContent {
			data = append(data, f)
		} else {
			deletes = append(deletes, f)
		}
	}
	return data, deletes, nil
}

func (t *table) manifestsOf(ctx context.Context, snapshot *snapshotEntry) (manifests []manifestRecord, err error) {
	if snapshot.ManifestList == "" {
		if snapshot.Manifests == nil {
			return nil, fmt.Errorf("snapshot %d in %s has no manifest list", snapshot.ID, t.path)
		}
		for _, path := range snapshot.Manifests {
			manifests = append(manifests, manifestRecord{Path: path, Length: unlisted})
		}
		return manifests, nil
	}
	err = t.readAvro(ctx, "manifest list", snapshot.ManifestList, unlisted, func(f *avroFile) error {
		if err := f.schema.require(500, 501, 502); err != nil {
			return err
		}
		// Avro has no mark for a file's end, and nothing records a list's length.
		if len(f.rest) == 0 && gjson.GetBytes(snapshot.Summary, "added-data-files").Int() > 0 {
			return errors.New("it is empty, though its snapshot added files")
		}
		return eachRecord(f, func(m *manifestRecord) error {
			if len(m.KeyMetadata) > 0 {
				return errEncrypted
			}
			manifests = append(manifests, manifestRecord{Path: strings.Clone(m.Path), Length: m.Length, SpecID: m.SpecID, Sequence: m.Sequence})
			return nil
		})
	})
	return manifests, err
}

// readAvro passes a file that the metadata names to read, and names it in any error.
func (t *table) readAvro(ctx context.Context, kind, recorded string, length int64, read func(*avroFile) error) error {
	path, err := t.place.find(recorded)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	data, err := t.fetch(ctx, path, length)
	if err != nil {
		return fmt.Errorf("%s: %w", kind, err)
	}
	f, err := openAvro(data)
	if err == nil {
		err = read(f)
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", kind, path, err)
	}
	return nil
}

// fetch returns a file's bytes. Its length shows whether it was cut short between two blocks.
func (t *table) fetch(ctx context.Context, path string, length int64) ([]byte, error) {
	file, err := t.spec.Store.Stat(ctx, path)
	if err != nil {
		return nil, err
	} else if length != unlisted && length != file.Size {
		return nil, fmt.Errorf("%s has %d bytes, but the manifest list says %d", path, file.Size, length)
	}
	return file.ReadAll(ctx)
}
