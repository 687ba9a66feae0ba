package shufflesize

// blockBytes is how much of a partition Spark compresses at a time.
const blockBytes = 32 << 10

// codec is the format of one partition in a shuffle file.
type codec struct {
	// compress returns the size of a block of at most blockBytes.
	compress func(block []byte) int
	// blockHeader comes with each block, and frame with each partition that has rows.
	blockHeader, frame int64
}

func newLZ4() codec {
	// An empty block ends the stream.
	const header = 21
	return codec{blockHeader: header, frame: header, compress: func(block []byte) int { return min(lz4Size(block), len(block)) }}
}
