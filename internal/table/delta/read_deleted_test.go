package delta_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

// The protocol's own example of a UUID with a prefix, and the file that it stands for.
const exampleVectorID, exampleVectorFile = "ab^-aqEH.-t@S}K{vb[*k^", "ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin"

func newHandmadeWithVectors(t *testing.T) *handmade {
	h := newHandmade(t)
	h.parquet("f", "SELECT int(id) AS k FROM range(6)")
	h.commit(0, h.protocol("deletionVectors"), h.metadata("k integer"), h.key(7), h.add("f"))
	return h
}

func (h *handmade) bitmap(rows ...uint64) []byte {
	bitmap := roaring64.BitmapOf(rows...)
	bitmap.RunOptimize()
	data, err := bitmap.ToBytes()
	h.must(err)
	return append(binary.LittleEndian.AppendUint32(nil, 1681511377), data...)
}

func (h *handmade) vector(storageType, text string, offset *int32, data []byte, rows int64) string {
	return `"deletionVector":` + h.json(txlog.DeletionVector{StorageType: storageType, PathOrInlineDV: text, Offset: offset, SizeInBytes: int32(len(data)), Cardinality: rows})
}

func (h *handmade) inlineVector(data []byte, rows int64) string {
	const alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
	var text []byte
	for word := range slices.Chunk(data, 4) {
		n := binary.BigEndian.Uint32(append(slices.Clone(word), 0, 0, 0))
		for unit := uint32(85 * 85 * 85 * 85); unit > 0; unit /= 85 {
			text = append(text, alphabet[n/unit%85])
		}
	}
	return h.vector("i", string(text), nil, data, rows)
}

// storeVectors returns the offset of each.
func (h *handmade) storeVectors(vectors ...[]byte) (offsets []*int32) {
	file := []byte{1}
	for _, data := range vectors {
		offsets = append(offsets, new(int32(len(file))))
		file = binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(file, uint32(len(data))), data...), crc32.ChecksumIEEE(data))
	}
	h.put(exampleVectorFile, file)
	return offsets
}

func TestReadDeletionVectors(t *testing.T) {
	h := newHandmadeWithVectors(t)
	two, all := h.bitmap(0, 5), h.bitmap(0, 1, 2, 3, 4, 5)
	offsets := h.storeVectors(two, all)
	inline, byID := h.inlineVector(h.bitmap(0), 1), h.vector("u", exampleVectorID, offsets[0], two, 2)
	byPath := h.vector("p", "file:"+txlog.EncodePath(filepath.ToSlash(h.path(exampleVectorFile))), offsets[1], all, 6)
	stats := `"stats":"{\"numRecords\":6}"`
	h.commit(1, h.add("f", inline, stats), h.remove("f"))
	h.commit(2, h.remove("f", inline), h.add("f", byID, stats))
	h.commit(3, h.add("f", byPath, stats), h.remove("f", byID))
	h.commit(4, h.remove("f", byPath), h.add("f", h.inlineVector(h.bitmap(), 0), stats))
	h.checkpoint(txlog.CheckpointName(2), "", h.protocol("deletionVectors"), h.metadata("k integer"), h.key(7), h.add("f", byID, stats), h.remove("f"))
	for version, want := range []string{"0 1 2 3 4 5 7", "1 2 3 4 5 7", "1 2 3 4 7", "7", "0 1 2 3 4 5 7"} {
		h.gives(fmt.Sprint("SELECT * FROM $t VERSION AS OF ", version), want)
		h.gives(fmt.Sprint("SELECT count(*) FROM $t VERSION AS OF ", version), fmt.Sprint((len(want)+1)/2))
	}
	h.must(os.Remove(h.path(exampleVectorFile)))
	h.refuses("SELECT * FROM $t VERSION AS OF 2", "the deletion vector of f", filepath.Base(exampleVectorFile))
}

func TestReadNamesDamagedVectors(t *testing.T) {
	h := newHandmadeWithVectors(t)
	good := h.bitmap(1, 4)
	offsets := h.storeVectors(good, good)
	file := h.get(exampleVectorFile)
	file[len(file)-1]++
	h.put(exampleVectorFile, file)
	with := func(at int, values ...byte) []byte {
		return slices.Replace(slices.Clone(good), at, at+len(values), values...)
	}
	for want, vector := range map[string]string{
		"checksum":                    h.vector("u", exampleVectorID, offsets[1], good, 2),
		"the size at offset 1":        h.vector("u", exampleVectorID, offsets[0], good[1:], 2),
		"cut short":                   h.vector("u", exampleVectorID, new(int32(1<<30)), good, 2),
		"2 rows, but the log says 3":  h.vector("u", exampleVectorID, offsets[0], good, 3),
		"does not end in a UUID":      h.vector("u", "short", offsets[0], good, 2),
		`storage type "x"`:            h.vector("x", "", nil, good, 2),
		"Z85":                         h.vector("i", "~~~~~", nil, good, 2),
		"magic number":                h.inlineVector(with(0, 0), 2),
		"row 6 of a file with 6":      h.inlineVector(h.bitmap(6), 1) + `,"stats":"{\"numRecords\":6}"`,
		"more buckets":                h.inlineVector(with(10, 0x7f), 2),
		"its bitmap is damaged: inco": h.inlineVector(with(len(good)-4, 4, 0, 1, 0), 2),
	} {
		h.commit(1, h.add("f", vector))
		h.refuses("SELECT sum(k) FROM $t", "the deletion vector of f", want)
	}
}

func TestReadSurvivesAnyByteOfBitmap(t *testing.T) {
	h := newHandmade(t)
	good := h.bitmap(1, 2, 3, 4, 5, 6, 9, 70000, 70002, 1<<33)
	refused := 0
	for at := range good {
		for _, value := range []byte{0, 1, 0x7f, 0xff} {
			var add txlog.Add
			h.must(json.Unmarshal([]byte("{"+h.inlineVector(slices.Replace(slices.Clone(good), at, at+1, value), 10)+"}"), &add))
			if rows, err := h.log().DeletedRows(t.Context(), &add); err != nil {
				refused++
			} else if all := rows.ToArray(); len(all) != 10 || !slices.IsSorted(all) {
				t.Errorf("byte %d as %d gave the rows %v", at, value, all)
			}
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}
