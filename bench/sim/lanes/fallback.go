//go:build !amd64 || purego

package lanes

const isVectorized = false

var (
	scatter         = portableScatter
	hasUniformDelta = hasUniformDeltaPortable
	runRoutine      = portableRunRoutine
	run             = portableRun
	fill            = portableFill
	selectLanes     = portableSelect
	compare         = comparePortable
	gather          = portableGather
)

func scatterRows([]byte, *Array, *[4]Array, int) bool { return false }

// gatherRows loads no lane, so all of them take the general path.
func gatherRows(_ []Array, _ []byte, _ *Array, mask uint64) uint64 { return mask }

func runSequence([]sequenceOp, *Array, *Array, uint64) {
	panic("lanes: runSequence requires isVectorized")
}
