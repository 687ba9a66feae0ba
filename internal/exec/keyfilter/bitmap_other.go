//go:build !amd64

package keyfilter

func (b *bitmap) selectRows(keys []int64, rows []int32) int { return b.selectPortable(keys, 0, rows) }
