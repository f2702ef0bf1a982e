package opt

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// maxCompareUseDistance is the maximum distance, in instructions, between two uses of a comparison under high Bool pressure.
const maxCompareUseDistance = 40

// boolLiveRange describes an instruction both as a Bool value and as a position in the function.
type boolLiveRange struct {
	// lastUse is the latest user so far, and currentCopy is the rematerialized value that it uses.
	lastUse, currentCopy ir.Value
	// liveBoolCount counts the Bools that are live between two uses here, and overLimitCount the positions so far that exceed the
	// limit.
	liveBoolCount, overLimitCount int32
}

// rematerializeCompares repeats a comparison before a distant use if more than maxLiveBools Bools are live in between.
// Dynamic indexing of a promoted array produces such comparisons.
func (m *loadStoreVectorizer) rematerializeCompares(f *ir.Func, end ir.Value, maxLiveBools int32) {
	m.boolRanges = reuse.ResizeZeroed(m.boolRanges, int(end)+1)
	bools := m.boolRanges
	forEachBoolUse(f, end, func(user, arg ir.Value) {
		if liveRange := &bools[arg]; liveRange.lastUse != ir.None {
			bools[liveRange.lastUse].liveBoolCount++
			bools[user].liveBoolCount--
		}
		bools[arg].lastUse = user
	})
	for v := ir.Value(1); v < end; v++ {
		bools[v].lastUse, bools[v].currentCopy = ir.None, v
		bools[v].liveBoolCount += bools[v-1].liveBoolCount
		if bools[v].overLimitCount = bools[v-1].overLimitCount; bools[v].liveBoolCount > maxLiveBools {
			bools[v].overLimitCount++
		}
	}
	if bools[end-1].overLimitCount == 0 {
		return
	}
	var block, scanned ir.Value
	forEachBoolUse(f, end, func(user, arg ir.Value) {
		for ; scanned < user; scanned++ {
			if f.At(scanned).Op.IsMarker() {
				block = scanned
			}
		}
		original, liveRange := arg, &bools[arg]
		if !f.At(original).Op.IsCompare() || f.At(user).Op == ir.Phi {
			return
		}
		copied := liveRange.currentCopy != original
		if liveRange.lastUse != ir.None && (copied && liveRange.lastUse <= block || user-liveRange.lastUse > maxCompareUseDistance && bools[user].overLimitCount > bools[liveRange.lastUse].overLimitCount) {
			liveRange.currentCopy = f.Append(*f.At(original), f.Lines[original])
			m.insertions = append(m.insertions, pendingInsertion{liveRange.currentCopy, user})
		}
		liveRange.lastUse = user
		replaceArg(f, user, original, liveRange.currentCopy)
	})
}

// forEachBoolUse yields each Bool operand that is not a constant.
func forEachBoolUse(f *ir.Func, end ir.Value, yield func(user, arg ir.Value)) {
	for v := range end {
		for _, arg := range f.Args(v) {
			if arg < v && f.TypeOf(arg) == ir.Bool && f.At(arg).Op > ir.Undef {
				yield(v, arg)
			}
		}
	}
}

func replaceArg(f *ir.Func, user, old, replacement ir.Value) {
	args := f.Args(user)
	for i := range args {
		if args[i] == old {
			args[i] = replacement
		}
	}
}
