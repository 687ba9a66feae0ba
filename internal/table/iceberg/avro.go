package iceberg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"
)

// The library's own reader of Avro files parses the schema of each anew, and makes a decompressor for each block.
// Both cost more than the rest of opening a table, so the framing is read here and the library decodes the records.

const (
	avroMagic       = "Obj\x01"
	avroMarkerBytes = 16
	maxBlockBytes   = 256 << 20
)

var errCutShort = errors.New("it is cut short")

// avroFile is an Avro object container whose header has been read.
type avroFile struct {
	properties map[string]string
	schema     *avroSchema
	marker     []byte
	// rest is unread. Once err is set, all that is read from it is empty.
	rest []byte
	err  error
}

func openAvro(data []byte) (_ *avroFile, err error) {
	f := &avroFile{properties: map[string]string{}}
	var ok bool
	if f.rest, ok = bytes.CutPrefix(data, []byte(avroMagic)); !ok {
		return nil, errors.New("it is not an Avro file")
	}
	for count := f.long(); count != 0; count = f.long() {
		if count < 0 {
			count, _ = -count, f.long()
		}
		for ; count > 0 && f.err == nil; count-- {
			key := string(f.take(f.long()))
			f.properties[key] = string(f.take(f.long()))
		}
	}
	if f.marker = f.take(avroMarkerBytes); f.err != nil {
		return nil, f.err
	}
	if f.schema, err = avroSchemaOf(f.properties["avro.schema"]); err != nil {
		return nil, damaged(err)
	}
	return f, nil
}

func (f *avroFile) long() int64 {
	n, size := binary.Varint(f.rest)
	if size <= 0 {
		f.rest, f.err = nil, errCutShort
		return 0
	}
	f.rest = f.rest[size:]
	return n
}

func (f *avroFile) take(size int64) (taken []byte) {
	if size < 0 || size > int64(len(f.rest)) {
		f.rest, f.err = nil, errCutShort
		return nil
	}
	taken, f.rest = f.rest[:size], f.rest[size:]
	return taken
}

// eachRecord decodes a file's records into one T. Its strings and slices last only until visit returns.
func eachRecord[T manifestRecord | entryRecord](f *avroFile, visit func(*T) error) error {
	codec, err := newAvroCodec(f.properties["avro.codec"])
	if err != nil {
		return err
	}
	defer codec.close()
	var record T
	for len(f.rest) > 0 {
		count, block := f.long(), f.take(f.long())
		if marker := f.take(avroMarkerBytes); f.err != nil {
			return f.err
		} else if !bytes.Equal(marker, f.marker) {
			return damaged(errors.New("a block lacks its marker"))
		}
		if block, err = codec.unpack(block); err != nil {
			return damaged(err)
		}
		for ; count > 0 && len(block) > 0; count-- {
			if block, err = f.schema.Decode(block, &record, avro.SkipUnknown(), avro.AliasInput()); err != nil {
				return damaged(err)
			} else if err := visit(&record); err != nil {
				return err
			}
		}
		if count != 0 || len(block) > 0 {
			return damaged(errors.New("a block does not have as many records as it says"))
		}
	}
	return nil
}

// avroCodec decompresses a file's blocks. Each lasts until the next.
type avroCodec struct {
	unpack func(block []byte) ([]byte, error)
	close  func()
}

func newAvroCodec(name string) (avroCodec, error) {
	switch name {
	case "", "null":
		return avroCodec{func(block []byte) ([]byte, error) { return block, nil }, func() {}}, nil
	case "deflate":
		i := inflaters.Get().(*inflater)
		return avroCodec{i.inflate, func() { inflaters.Put(i) }}, nil
	case "snappy":
		return bounded(ocf.SnappyCodec()), nil
	case "zstandard":
		codec, err := ocf.ZstdCodec(nil, nil)
		return bounded(codec), err
	}
	return avroCodec{}, fmt.Errorf("the Avro codec %q is not supported", name)
}

func bounded(codec ocf.Codec) avroCodec {
	unpack := func(block []byte) ([]byte, error) {
		return codec.(ocf.BoundedDecompressor).DecompressBounded(block, maxBlockBytes)
	}
	return avroCodec{unpack, func() { _ = codec.Close() }}
}

var inflaters = sync.Pool{New: func() any { return &inflater{reader: flate.NewReader(nil)} }}

type inflater struct {
	reader io.Reader
	block  bytes.Buffer
}

func (i *inflater) inflate(packed []byte) ([]byte, error) {
	if err := i.reader.(flate.Resetter).Reset(bytes.NewReader(packed), nil); err != nil {
		return nil, err
	}
	i.block.Reset()
	size, err := i.block.ReadFrom(io.LimitReader(i.reader, maxBlockBytes+1))
	if size > maxBlockBytes {
		err = fmt.Errorf("a block unpacks to more than %d MiB", maxBlockBytes>>20)
	}
	return i.block.Bytes(), err
}
