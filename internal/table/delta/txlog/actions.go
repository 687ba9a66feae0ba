// Package txlog reads the transaction log of a Delta table: its actions, its checkpoints, and the state that they add up to.
package txlog

import (
	"encoding/json"
	"strconv"
)

// Action is one line of a commit, or one row of a checkpoint. At most one field is set.
type Action struct {
	CommitInfo     *CommitInfo     `json:"commitInfo,omitempty"`
	Protocol       *Protocol       `json:"protocol,omitempty"`
	Metadata       *Metadata       `json:"metaData,omitempty"`
	Add            *Add            `json:"add,omitempty"`
	Remove         *Remove         `json:"remove,omitempty"`
	Txn            *Txn            `json:"txn,omitempty"`
	DomainMetadata *DomainMetadata `json:"domainMetadata,omitempty"`
	CDC            *CDC            `json:"cdc,omitempty"`
	Sidecar        *Sidecar        `json:"sidecar,omitempty"`
}

// Protocol says what a client must know to read or write the table. A nil list is left out of the JSON, and an empty one is not.
type Protocol struct {
	MinReaderVersion int      `json:"minReaderVersion"`
	MinWriterVersion int      `json:"minWriterVersion"`
	ReaderFeatures   []string `json:"readerFeatures,omitzero"`
	WriterFeatures   []string `json:"writerFeatures,omitzero"`
}

// Metadata defines the table. Times in actions are milliseconds since the epoch.
type Metadata struct {
	ID               string     `json:"id"`
	Name             string     `json:"name,omitempty"`
	Description      string     `json:"description,omitempty"`
	Format           Format     `json:"format"`
	SchemaString     string     `json:"schemaString"`
	PartitionColumns Names      `json:"partitionColumns"`
	Configuration    Properties `json:"configuration"`
	CreatedTime      *int64     `json:"createdTime,omitempty"`
}

// Format is that of the data files.
type Format struct {
	Provider string     `json:"provider"`
	Options  Properties `json:"options"`
}

// Add puts a file in the table. Its Path is a URI: see Log.Resolve.
type Add struct {
	Path                    string          `json:"path"`
	PartitionValues         PartitionValues `json:"partitionValues"`
	Size                    int64           `json:"size"`
	ModificationTime        int64           `json:"modificationTime"`
	DataChange              bool            `json:"dataChange"`
	Stats                   string          `json:"stats,omitempty"`
	Tags                    Properties      `json:"tags,omitempty"`
	DeletionVector          *DeletionVector `json:"deletionVector,omitempty"`
	BaseRowID               *int64          `json:"baseRowId,omitempty"`
	DefaultRowCommitVersion *int64          `json:"defaultRowCommitVersion,omitempty"`
	ClusteringProvider      string          `json:"clusteringProvider,omitempty"`
}

// Remove takes a file out of the table, and stays as its tombstone.
type Remove struct {
	Path                    string          `json:"path"`
	DeletionTimestamp       *int64          `json:"deletionTimestamp,omitempty"`
	DataChange              bool            `json:"dataChange"`
	ExtendedFileMetadata    bool            `json:"extendedFileMetadata,omitempty"`
	PartitionValues         PartitionValues `json:"partitionValues,omitzero"`
	Size                    *int64          `json:"size,omitempty"`
	Stats                   string          `json:"stats,omitempty"`
	Tags                    Properties      `json:"tags,omitempty"`
	DeletionVector          *DeletionVector `json:"deletionVector,omitempty"`
	BaseRowID               *int64          `json:"baseRowId,omitempty"`
	DefaultRowCommitVersion *int64          `json:"defaultRowCommitVersion,omitempty"`
}

// Removal returns the action that takes the file's rows out of the table at a time.
func (a *Add) Removal(at int64) *Remove {
	values := a.PartitionValues
	if values == nil {
		values = PartitionValues{}
	}
	return &Remove{
		Path: a.Path, DeletionTimestamp: &at, DataChange: true, ExtendedFileMetadata: true, PartitionValues: values, Size: new(a.Size),
		Tags: a.Tags, DeletionVector: a.DeletionVector, BaseRowID: a.BaseRowID, DefaultRowCommitVersion: a.DefaultRowCommitVersion,
	}
}

// DeletionVector says where the positions of a file's deleted rows are.
type DeletionVector struct {
	StorageType    string `json:"storageType"`
	PathOrInlineDV string `json:"pathOrInlineDv"`
	Offset         *int32 `json:"offset,omitempty"`
	SizeInBytes    int32  `json:"sizeInBytes"`
	Cardinality    int64  `json:"cardinality"`
}

// UniqueID tells a vector from the others of its file. That of nil is empty.
func (v *DeletionVector) UniqueID() string {
	if v == nil {
		return ""
	} else if v.Offset == nil {
		return v.StorageType + v.PathOrInlineDV
	}
	return v.StorageType + v.PathOrInlineDV + "@" + strconv.Itoa(int(*v.Offset))
}

// Txn records how far an application has come.
type Txn struct {
	AppID       string `json:"appId"`
	Version     int64  `json:"version"`
	LastUpdated *int64 `json:"lastUpdated,omitempty"`
}

// DomainMetadata holds the configuration of a feature or an application.
type DomainMetadata struct {
	Domain        string `json:"domain"`
	Configuration string `json:"configuration"`
	Removed       bool   `json:"removed"`
}

// CDC names a file of the change data feed.
type CDC struct {
	Path            string          `json:"path"`
	PartitionValues PartitionValues `json:"partitionValues"`
	Size            int64           `json:"size"`
	DataChange      bool            `json:"dataChange"`
	Tags            Properties      `json:"tags,omitempty"`
}

// Sidecar names a file that holds some of a V2 checkpoint's adds and removes.
type Sidecar struct {
	Path             string `json:"path"`
	SizeInBytes      int64  `json:"sizeInBytes"`
	ModificationTime int64  `json:"modificationTime"`
}

// Names is a list that is never null in JSON.
type Names []string

// MarshalJSON implements json.Marshaler.
func (n Names) MarshalJSON() ([]byte, error) { return json.Marshal(append([]string{}, n...)) }

// Properties is a map that is never null in JSON.
type Properties map[string]string

// MarshalJSON implements json.Marshaler.
func (p Properties) MarshalJSON() ([]byte, error) {
	if p == nil {
		return []byte("{}"), nil
	}
	return json.Marshal(map[string]string(p))
}

// PartitionValues has a text for the physical name of each partition column. As in the protocol, an empty one is NULL.
type PartitionValues map[string]string

// MarshalJSON implements json.Marshaler.
func (p PartitionValues) MarshalJSON() ([]byte, error) {
	nullable := make(map[string]*string, len(p))
	for name, text := range p {
		if nullable[name] = nil; text != "" {
			nullable[name] = &text
		}
	}
	return json.Marshal(nullable)
}
