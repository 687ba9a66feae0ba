package txlog

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

// The storage types of deletion vectors.
const (
	storedByUUID = "u"
	storedInline = "i"
	storedAtPath = "p"
)

const (
	bitmapMagic = 1681511377
	// A bitmap starts with the magic number and a count of buckets, each of which has a key and a header.
	bitmapHeaderBytes, leastBucketBytes = 12, 12
	// In a file, a bitmap has its size before it and its checksum after it.
	sizeBytes, checksumBytes = 4, 4
	encodedUUIDLength        = 20
	z85Alphabet              = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
)

// DeletedRows returns the positions in an added file of the rows that its deletion vector takes out, or nil.
func (l *Log) DeletedRows(ctx context.Context, add *Add) (*roaring64.Bitmap, error) {
	v := add.DeletionVector
	if v == nil {
		return nil, nil
	}
	data, err := l.vectorBytes(ctx, v)
	if err != nil {
		return nil, l.blameVector(add, err)
	}
	rows, err := parseBitmap(data)
	if err == nil && int64(rows.GetCardinality()) != v.Cardinality {
		err = fmt.Errorf("it has %d rows, but the log says %d", rows.GetCardinality(), v.Cardinality)
	} else if stored := gjson.Get(add.Stats, "numRecords"); err == nil && stored.Type == gjson.Number && !rows.IsEmpty() && rows.Maximum() >= stored.Uint() {
		err = fmt.Errorf("it deletes row %d of a file with %d rows", rows.Maximum(), stored.Uint())
	}
	return rows, l.blameVector(add, err)
}

// CheckVector returns an error if an added file's deletion vector should be in a local file, and is not.
func (l *Log) CheckVector(ctx context.Context, add *Add) error {
	v := add.DeletionVector
	if v == nil || v.StorageType == storedInline {
		return nil
	}
	path, err := l.vectorPath(v)
	if err == nil && !storage.IsRemote(path) {
		_, err = l.Store.Stat(ctx, path)
	}
	return l.blameVector(add, err)
}

func (l *Log) blameVector(add *Add, err error) error {
	if err == nil {
		return nil
	}
	return l.Refusal(fmt.Errorf("the deletion vector of %s: %w", add.Path, err))
}

func (l *Log) vectorPath(v *DeletionVector) (string, error) {
	if v.StorageType == storedAtPath {
		return l.Resolve(v.PathOrInlineDV)
	} else if v.StorageType != storedByUUID {
		return "", fmt.Errorf("its storage type %q is not supported", v.StorageType)
	}
	prefix := max(0, len(v.PathOrInlineDV)-encodedUUIDLength)
	id, err := uuid.FromBytes(decodeZ85(v.PathOrInlineDV[prefix:]))
	if err != nil {
		return "", fmt.Errorf("%q does not end in a UUID", v.PathOrInlineDV)
	}
	return storage.Join(l.Table, strings.TrimPrefix(v.PathOrInlineDV[:prefix]+"/deletion_vector_"+id.String()+".bin", "/")), nil
}

func (l *Log) vectorBytes(ctx context.Context, v *DeletionVector) ([]byte, error) {
	if v.SizeInBytes < 0 {
		return nil, fmt.Errorf("its size is %d", v.SizeInBytes)
	} else if v.StorageType == storedInline {
		if data := decodeZ85(v.PathOrInlineDV); len(data) >= int(v.SizeInBytes) {
			return data[:v.SizeInBytes], nil
		}
		return nil, fmt.Errorf("its text is not %d bytes in Z85", v.SizeInBytes)
	}
	path, err := l.vectorPath(v)
	if err != nil {
		return nil, err
	}
	file, err := l.Store.Stat(ctx, path)
	if err != nil {
		return nil, err
	}
	offset := int64(1) // the first byte is the file's version
	if v.Offset != nil {
		offset = int64(*v.Offset)
	}
	return readFramed(ctx, file, offset, int64(v.SizeInBytes))
}

func readFramed(ctx context.Context, file storage.File, offset, size int64) ([]byte, error) {
	if offset < 0 || offset+sizeBytes+size+checksumBytes > file.Size {
		return nil, fmt.Errorf("%s is cut short: it has %d bytes, and the log puts %d at offset %d", file.Path, file.Size, size, offset)
	}
	handle, err := file.Open(ctx)
	if err != nil {
		return nil, err
	}
	frame := make([]byte, sizeBytes+size+checksumBytes)
	_, err = handle.ReadAt(frame, offset)
	if err = errors.Join(err, handle.Close()); err != nil {
		return nil, err
	}
	data := frame[sizeBytes : sizeBytes+size]
	if stored := binary.BigEndian.Uint32(frame); int64(stored) != size {
		return nil, fmt.Errorf("%s is damaged: the size at offset %d is %d, but the log says %d", file.Path, offset, stored, size)
	} else if binary.BigEndian.Uint32(frame[sizeBytes+size:]) != crc32.ChecksumIEEE(data) {
		return nil, fmt.Errorf("%s is damaged: the checksum of the vector at offset %d is wrong", file.Path, offset)
	}
	return data, nil
}

func parseBitmap(data []byte) (*roaring64.Bitmap, error) {
	if len(data) < bitmapHeaderBytes || binary.LittleEndian.Uint32(data) != bitmapMagic {
		return nil, errors.New("it does not start with the magic number of a portable bitmap")
	} else if binary.LittleEndian.Uint64(data[4:]) > uint64(len(data)/leastBucketBytes) {
		return nil, errors.New("its bitmap is damaged: it counts more buckets than it has room for")
	}
	rows := roaring64.New()
	_, err := rows.ReadFrom(bytes.NewReader(data[4:]))
	if err == nil && rows.GetCardinality() == 0 {
		return roaring64.New(), nil // which may have come with an empty bucket
	} else if err == nil {
		err = rows.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("its bitmap is damaged: %w", err)
	}
	return rows, nil
}

// decodeZ85 returns nil for what is not Z85.
func decodeZ85(text string) []byte {
	if len(text)%5 != 0 {
		return nil
	}
	data := make([]byte, 0, len(text)/5*4)
	for ; text != ""; text = text[5:] {
		var word uint64
		for i := range 5 {
			digit := strings.IndexByte(z85Alphabet, text[i])
			if word = word*85 + uint64(digit); digit < 0 || word > math.MaxUint32 {
				return nil
			}
		}
		data = binary.BigEndian.AppendUint32(data, uint32(word))
	}
	return data
}
