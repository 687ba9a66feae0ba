package iceberg

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

const (
	mainBranch    = "main"
	byteOrderMark = "\ufeff"
	// maxMetadataBytes bounds what a compressed metadata file may grow to.
	maxMetadataBytes = 512 << 20
)

// metadata is a table's metadata file.
type metadata struct {
	FormatVersion     int                  `json:"format-version"`
	UUID              string               `json:"table-uuid"`
	Location          string               `json:"location"`
	UpdatedMillis     int64                `json:"last-updated-ms"`
	Schemas           []schema             `json:"schemas"`
	CurrentSchemaID   int32                `json:"current-schema-id"`
	Specs             []*partitionSpec     `json:"partition-specs"`
	DefaultSpecID     int32                `json:"default-spec-id"`
	Properties        map[string]string    `json:"properties"`
	CurrentSnapshotID *int64               `json:"current-snapshot-id"`
	Snapshots         []snapshotEntry      `json:"snapshots"`
	Refs              map[string]reference `json:"refs"`
	SnapshotLog       []struct {
		ID     int64 `json:"snapshot-id"`
		Millis int64 `json:"timestamp-ms"`
	} `json:"snapshot-log"`
	MetadataLog []struct {
		File string `json:"metadata-file"`
	} `json:"metadata-log"`
	// OnlySchema and OnlySpec are what version 1 may have in place of the lists.
	OnlySchema *schema          `json:"schema"`
	OnlySpec   []partitionField `json:"partition-spec"`

	// path is where the file was read.
	path string
}

// schema leaves its fields unparsed, since a table has many and a query needs one.
type schema struct {
	ID     int32           `json:"schema-id"`
	Fields json.RawMessage `json:"fields"`
}

type snapshotEntry struct {
	ID           int64           `json:"snapshot-id"`
	ParentID     *int64          `json:"parent-snapshot-id"`
	Millis       int64           `json:"timestamp-ms"`
	SchemaID     *int32          `json:"schema-id"`
	Summary      json.RawMessage `json:"summary"`
	ManifestList string          `json:"manifest-list"`
	// Manifests is what version 1 may have in place of a ManifestList.
	Manifests []string `json:"manifests"`
}

type reference struct {
	ID   int64  `json:"snapshot-id"`
	Type string `json:"type"`
}

func readMetadata(ctx context.Context, file storage.File) (*metadata, error) {
	text, err := file.ReadAll(ctx)
	if err != nil {
		return nil, err
	}
	m, err := parseMetadata(text)
	if err != nil {
		return nil, fmt.Errorf("metadata file %s: %w", file.Path, err)
	}
	m.path = file.Path
	return m, nil
}

func parseMetadata(text []byte) (_ *metadata, err error) {
	if bytes.HasPrefix(text, []byte{0x1f, 0x8b}) {
		if text, err = gunzip(text); err != nil {
			return nil, damaged(err)
		}
	}
	m := &metadata{}
	err = json.Unmarshal(bytes.TrimPrefix(text, []byte(byteOrderMark)), m)
	switch {
	case m.FormatVersion > latestVersion: // only its place among the table's metadata files is of use
		return m, nil
	case err != nil:
		return nil, damaged(err)
	case m.FormatVersion < 1 || m.Location == "" || m.Schemas == nil && m.OnlySchema == nil,
		m.Specs == nil && m.FormatVersion > 1 || slices.Contains(m.Specs, nil):
		return nil, errors.New("it lacks the format-version, location, schema or partition specs of a table")
	}
	if m.Schemas == nil {
		m.Schemas, m.CurrentSchemaID = []schema{*m.OnlySchema}, m.OnlySchema.ID
	}
	if m.Specs == nil {
		m.Specs = []*partitionSpec{{Fields: m.OnlySpec}}
	}
	if main, ok := m.Refs[mainBranch]; ok && main.ID != m.currentID() {
		return nil, damaged(fmt.Errorf("its current snapshot is %d, but branch main is at %d", m.currentID(), main.ID))
	}
	return m, nil
}

const latestVersion = 2

// checkReadable refuses a table that only a cluster may be able to read.
func (m *metadata) checkReadable() error {
	if m.FormatVersion > latestVersion {
		return fmt.Errorf("metadata file %s: format version %d is not supported, only 1 and 2", m.path, m.FormatVersion)
	} else if m.Properties["encryption.key-id"] != "" {
		return fmt.Errorf("metadata file %s: %w", m.path, errEncrypted)
	}
	return nil
}

var errEncrypted = errors.New("encryption is not supported")

func damaged(cause error) error { return fmt.Errorf("it is damaged: %w", cause) }

func gunzip(packed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	// The first pass holds nothing, so a file that is too large costs no memory.
	size, err := io.Copy(io.Discard, io.LimitReader(reader, maxMetadataBytes+1))
	if err != nil {
		return nil, err
	} else if size > maxMetadataBytes {
		return nil, fmt.Errorf("it unpacks to more than %d MiB", maxMetadataBytes>>20)
	}
	text := make([]byte, size)
	if err = reader.Reset(bytes.NewReader(packed)); err == nil {
		_, err = io.ReadFull(reader, text)
	}
	return text, err
}

func (m *metadata) currentID() int64 {
	if m.CurrentSnapshotID == nil {
		return noSnapshot
	}
	return *m.CurrentSnapshotID
}

// snapshot returns nil if there is none with the ID.
func (m *metadata) snapshot(id int64) *snapshotEntry {
	if at := slices.IndexFunc(m.Snapshots, func(s snapshotEntry) bool { return s.ID == id }); at >= 0 {
		return &m.Snapshots[at]
	}
	return nil
}

// partitionSpec returns nil if there is none with the ID.
func (m *metadata) partitionSpec(id int32) *partitionSpec {
	if at := slices.IndexFunc(m.Specs, func(s *partitionSpec) bool { return s.ID == id }); at >= 0 {
		return m.Specs[at]
	}
	return nil
}

func (m *metadata) columns(schemaID int32) ([]field, error) {
	at := slices.IndexFunc(m.Schemas, func(s schema) bool { return s.ID == schemaID })
	if at < 0 {
		return nil, fmt.Errorf("metadata file %s lacks schema %d", m.path, schemaID)
	}
	columns, err := parseSchema(m.Schemas[at].Fields)
	if err != nil {
		return nil, fmt.Errorf("schema %d in %s: %w", schemaID, m.path, err)
	}
	return columns, nil
}
