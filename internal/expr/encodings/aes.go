package encodings

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// cipherFunctions lists the functions of AES.
func cipherFunctions() []expr.Scalar {
	mode, padding := param.String.Or(expr.StringLiteral("GCM")), param.String.Or(expr.StringLiteral("DEFAULT"))
	bytes := param.Binary.Or(&logical.Literal{Type: types.Binary})
	decrypts := expr.Returns(types.Binary, param.Binary, param.Binary, mode, padding, bytes)
	decrypt := expr.WithState(func(c *crypter) expr.Builder { return expr.Texts(c.decrypt) })
	return []expr.Scalar{
		{Usage: "aes_encrypt(b, key[, mode[, padding[, iv[, aad]]]])", Summary: "b encrypted in the mode 'GCM', 'CBC' or 'ECB'. It starts with the IV, which is random unless it is given.",
			Resolve: expr.Returns(types.Binary, param.Binary, param.Binary, mode, padding, bytes, bytes), Traits: logical.MayBeNull,
			Kernel: expr.WithState(func(c *crypter) expr.Builder { return expr.Texts(c.encrypt) })},
		{Usage: "aes_decrypt(b, key[, mode[, padding[, aad]]])", Summary: "The inverse of aes_encrypt.", Resolve: decrypts, Kernel: decrypt, Traits: logical.MayBeNull},
		{Usage: "try_aes_decrypt(b, key[, mode[, padding[, aad]]])", Summary: "aes_decrypt, or NULL if it fails.", Resolve: decrypts, Kernel: decrypt, Traits: logical.Trying},
	}
}

// cipherMode is a mode of AES, with the only padding that it takes.
type cipherMode struct {
	name, padding string
	ivBytes       int
}

var (
	ecb = &cipherMode{"ECB", "PKCS", 0}
	cbc = &cipherMode{"CBC", "PKCS", aes.BlockSize}
	gcm = &cipherMode{"GCM", "NONE", 12}
)

const bothFunctions = "`aes_encrypt`/`aes_decrypt`"

// crypter keeps what a call has made of its keys. No message shows a key or the data.
type crypter struct{ keys expr.ParseCache[expandedKey] }

type expandedKey struct {
	block  cipher.Block
	sealer cipher.AEAD
}

func expandKey(key string) (k expandedKey, err error) {
	if k.block, err = aes.NewCipher([]byte(key)); err == nil {
		k.sealer, err = cipher.NewGCM(k.block)
	}
	return k, err
}

// setUp reads the key, the mode and the padding.
func (c *crypter) setUp(r *expr.Row) (expandedKey, *cipherMode, error) {
	key, err := c.keys.Get(r.Str(1), expandKey)
	if size := len(r.Str(1)); err != nil {
		return key, nil, r.Fail(diag.AESKeyLength.With("key", bothFunctions, size), "a key of AES has 16, 24 or 32 bytes, not %d", size)
	}
	for _, mode := range [...]*cipherMode{gcm, cbc, ecb} {
		if strings.EqualFold(r.Str(2), mode.name) && (strings.EqualFold(r.Str(3), "DEFAULT") || strings.EqualFold(r.Str(3), mode.padding)) {
			return key, mode, nil
		}
	}
	return key, nil, r.Fail(diag.AESMode.With(r.Shown(2).Bare(), r.Shown(3).Bare(), bothFunctions),
		"AES has no mode %s with the padding %s; there are GCM with NONE, and CBC and ECB with PKCS", r.Shown(2), r.Shown(3))
}

func refuseAAD(r *expr.Row, mode *cipherMode) error {
	return r.Fail(diag.AESModeAAD.With("aes_encrypt", r.Shown(2).Bare()), "only GCM takes additional authenticated data, and %s does not", mode.name)
}

func (c *crypter) encrypt(r *expr.Row) ([]byte, error) {
	plain, iv, aad := r.Bytes(0), r.Bytes(4), r.Bytes(5)
	key, mode, err := c.setUp(r)
	switch {
	case err != nil:
		return nil, err
	case len(iv) > 0 && mode == ecb:
		return nil, r.Fail(diag.AESModeIV.With(r.Name, r.Shown(2).Bare()), "ECB takes no IV")
	case len(iv) > 0 && len(iv) != mode.ivBytes:
		return nil, r.Fail(diag.AESIVLength.With("iv", bothFunctions, len(iv), r.Shown(2).Bare()), "an IV of %s has %d bytes, not %d", mode.name, mode.ivBytes, len(iv))
	case len(aad) > 0 && mode != gcm:
		return nil, refuseAAD(r, mode)
	}
	text, err := r.Reserve(r.Room, int64(mode.ivBytes+len(plain)+aes.BlockSize))
	if err != nil {
		return nil, err
	}
	if text = text[:mode.ivBytes]; copy(text, iv) == 0 {
		_, _ = rand.Read(text) // it never fails
	}
	if mode == gcm {
		return key.sealer.Seal(text, text, plain, aad), nil
	}
	padding := aes.BlockSize - len(plain)%aes.BlockSize
	text = append(text, plain...)
	for range padding {
		text = append(text, byte(padding))
	}
	for at := mode.ivBytes; at < len(text); at += aes.BlockSize {
		if mode == cbc {
			chain(text[at:], text[at-aes.BlockSize:])
		}
		key.block.Encrypt(text[at:], text[at:])
	}
	return text, nil
}

// chain mixes the last block of the encrypted text into a block. The library's CBC would allocate for each row.
func chain(block, last []byte) {
	for i := range aes.BlockSize {
		block[i] ^= last[i]
	}
}

func (c *crypter) decrypt(r *expr.Row) ([]byte, error) {
	sealed, aad := r.Bytes(0), r.Bytes(4)
	key, mode, err := c.setUp(r)
	size := len(sealed)
	switch {
	case err != nil:
		return nil, err
	case size < mode.ivBytes:
		return nil, undecryptable(r, "the value is shorter than its IV")
	case mode == gcm:
		plain, err := key.sealer.Open(r.Room, sealed[:mode.ivBytes], sealed[mode.ivBytes:], aad)
		if err != nil {
			return nil, undecryptable(r, "the tag does not match, so the key, the AAD or the value is wrong")
		}
		return plain, nil
	case len(aad) > 0:
		return nil, refuseAAD(r, mode)
	case size%aes.BlockSize != 0:
		return nil, undecryptable(r, "the value is not made of blocks of 16 bytes")
	case size == mode.ivBytes:
		return r.Room, nil
	}
	plain := append(r.Room, sealed[mode.ivBytes:]...)
	for at := 0; at < len(plain); at += aes.BlockSize {
		if key.block.Decrypt(plain[at:], plain[at:]); mode == cbc {
			chain(plain[at:], sealed[at:])
		}
	}
	padding := plain[len(plain)-1]
	end := len(plain) - int(padding)
	if padding == 0 || padding > aes.BlockSize || slices.ContainsFunc(plain[end:], func(b byte) bool { return b != padding }) {
		return nil, undecryptable(r, "the padding is malformed, so the key or the value is wrong")
	}
	return plain[:end], nil
}

func undecryptable(r *expr.Row, why string) error {
	return r.Fail(diag.AESCryptoError.With([]string{"expr", "key"}, bothFunctions, why), "the value cannot be decrypted: %s", why)
}
