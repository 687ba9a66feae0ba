package expr

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash/crc32"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/sparkhash"
	"github.com/tenon-sql/tenon/internal/logical"
)

func hashFunctions() []Scalar {
	hashes := func(name, summary string, result types.Type, algorithm sparkhash.Algorithm) Scalar {
		return Scalar{usage: name + "(a, ...)", summary: summary, traits: logical.TakesNulls | logical.NeverNull | logical.Safe,
			resolve: checked(func(r *Request) logical.Expr {
				if !r.settings.HashMaps && slices.ContainsFunc(logical.TypesOf(r.args), hasMap) {
					return r.mismatch("HASH_MAP_TYPE", "equal maps could hash differently")
				}
				return r.call(result)
			}, anything, anything.many()),
			kernel: always(func(out *vector.Vector, args []*vector.Vector, n int) error {
				out.Reset(n)
				algorithm.Rows(args, out.Ints)
				return nil
			})}
	}
	return []Scalar{
		hashes("hash", "Spark's 32-bit Murmur3 hash, which its shuffles use.", types.Int32, sparkhash.Murmur3),
		hashes("xxhash64", "Spark's 64-bit xxHash.", types.Int64, sparkhash.XXHash64),
		{usage: "crc32(b)", summary: "The CRC-32 checksum.", resolve: returns(types.Int64, aBinary), traits: logical.Safe,
			kernel: ints(func(r *row) (int64, error) { return int64(crc32.ChecksumIEEE(r.bytes(0))), nil })},
		{usage: "md5(b)", summary: "The MD5 digest, in hexadecimal.", resolve: returns(types.String, aBinary), traits: logical.Safe,
			kernel: texts(func(r *row) ([]byte, error) {
				sum := md5.Sum(r.bytes(0))
				return hex.AppendEncode(r.room, sum[:]), nil
			})},
		{usage: "sha1(b)", aliases: "sha", summary: "The SHA-1 digest, in hexadecimal.", resolve: returns(types.String, aBinary), traits: logical.Safe,
			kernel: texts(func(r *row) ([]byte, error) {
				sum := sha1.Sum(r.bytes(0))
				return hex.AppendEncode(r.room, sum[:]), nil
			})},
		{usage: "sha2(b, bits)", summary: "The SHA-2 digest of 224, 256 (or 0), 384 or 512 bits, in hexadecimal.",
			resolve: returns(types.String, aBinary, anInt), kernel: texts(sha2), traits: logical.Safe | logical.MayBeNull},
	}
}

func hasMap(t types.Type) bool {
	return t.Kind == types.KindMap || slices.ContainsFunc(t.Fields, func(f types.Field) bool { return hasMap(f.Type) })
}

func sha2(r *row) ([]byte, error) {
	switch r.int(1) {
	case 224:
		sum := sha256.Sum224(r.bytes(0))
		return hex.AppendEncode(r.room, sum[:]), nil
	case 0, 256:
		sum := sha256.Sum256(r.bytes(0))
		return hex.AppendEncode(r.room, sum[:]), nil
	case 384:
		sum := sha512.Sum384(r.bytes(0))
		return hex.AppendEncode(r.room, sum[:]), nil
	case 512:
		sum := sha512.Sum512(r.bytes(0))
		return hex.AppendEncode(r.room, sum[:]), nil
	}
	return nil, errNull
}
