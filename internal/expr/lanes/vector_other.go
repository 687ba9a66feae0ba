//go:build !amd64

package lanes

var hasAVX2 bool

// Other processors have only the Go loops.
var (
	withinAVX2          = withinGo
	lessAVX2, equalAVX2 = lessGo, equalGo
	packAVX2            = packGo
	lookupAVX2          = lookupGo
	mayContainAVX2      = mayContainGo
	linearAVX2          = linearGo
	productAVX2         = productGo
)

func lookupSmallAVX2(dst []uint64, codes []int32, set *[4]uint64) { lookupGo(dst, codes, set[:]) }

func positionsAVX2(dst []int32, words []uint64, _ *[256][8]uint8) int { return positionsGo(dst, words) }
