package encodings

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash/crc32"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/expr/sparkhash"
	"github.com/tenon-sql/tenon/internal/logical"
)

// HashFunctions lists the hashes, checksums and digests.
func HashFunctions() []expr.Scalar {
	hashes := func(name, summary string, result types.Type, algorithm sparkhash.Algorithm) expr.Scalar {
		return expr.Scalar{Usage: name + "(a, ...)", Summary: summary, Traits: logical.TakesNulls | logical.NeverNull | logical.Safe,
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr {
				if !r.Settings.HashMaps && slices.ContainsFunc(logical.TypesOf(r.Args), expr.HasMap) {
					return r.Mismatch(diag.HashMapType.With(r.ShownCall(), r.Written), "equal maps could hash differently")
				}
				if slices.ContainsFunc(logical.TypesOf(r.Args), types.Type.HasVariant) {
					return r.Mismatch(diag.HashVariantType.With(r.ShownCall(), r.Written), "equal variants could hash differently")
				}
				return r.Call(result)
			}, param.Any, param.Any.Many()),
			Kernel: expr.Always(func(out *vector.Vector, args []*vector.Vector, n int) error {
				out.Reset(n)
				algorithm.Rows(args, out.Ints)
				return nil
			})}
	}
	return []expr.Scalar{
		hashes("hash", "Spark's 32-bit Murmur3 hash, which its shuffles use.", types.Int32, sparkhash.Murmur3),
		hashes("xxhash64", "Spark's 64-bit xxHash.", types.Int64, sparkhash.XXHash64),
		{Usage: "crc32(b)", Summary: "The CRC-32 checksum.", Resolve: expr.Returns(types.Int64, param.Binary), Traits: logical.Safe,
			Kernel: expr.Ints(func(r *expr.Row) (int64, error) { return int64(crc32.ChecksumIEEE(r.Bytes(0))), nil })},
		{Usage: "md5(b)", Summary: "The MD5 digest, in hexadecimal.", Resolve: expr.Returns(types.String, param.Binary), Traits: logical.Safe,
			Kernel: expr.Texts(func(r *expr.Row) ([]byte, error) {
				sum := md5.Sum(r.Bytes(0))
				return hex.AppendEncode(r.Room, sum[:]), nil
			})},
		{Usage: "sha1(b)", Aliases: "sha", Summary: "The SHA-1 digest, in hexadecimal.", Resolve: expr.Returns(types.String, param.Binary), Traits: logical.Safe,
			Kernel: expr.Texts(func(r *expr.Row) ([]byte, error) {
				sum := sha1.Sum(r.Bytes(0))
				return hex.AppendEncode(r.Room, sum[:]), nil
			})},
		{Usage: "sha2(b, bits)", Summary: "The SHA-2 digest of 224, 256 (or 0), 384 or 512 bits, in hexadecimal.",
			Resolve: expr.Returns(types.String, param.Binary, param.Int), Kernel: expr.Texts(sha2), Traits: logical.Safe | logical.MayBeNull},
	}
}

func sha2(r *expr.Row) ([]byte, error) {
	switch r.Int(1) {
	case 224:
		sum := sha256.Sum224(r.Bytes(0))
		return hex.AppendEncode(r.Room, sum[:]), nil
	case 0, 256:
		sum := sha256.Sum256(r.Bytes(0))
		return hex.AppendEncode(r.Room, sum[:]), nil
	case 384:
		sum := sha512.Sum384(r.Bytes(0))
		return hex.AppendEncode(r.Room, sum[:]), nil
	case 512:
		sum := sha512.Sum512(r.Bytes(0))
		return hex.AppendEncode(r.Room, sum[:]), nil
	}
	return nil, expr.ErrNull
}
