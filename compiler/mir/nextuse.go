package mir

import (
	"slices"

	"github.com/shaderbench/shaderbench/internal/reuse"
)

// nextUseTable holds, for each value, the sorted positions of the uses that need it in a register.
type nextUseTable struct {
	valueOffsets []int32
	positions    []int32
}

// The distances added for a loop exit, and given to a value with no further use.
const (
	loopExitDistance = 1 << 24
	infiniteDistance = 1 << 36
)

func (n *nextUseTable) build(f *Func, g *controlFlowGraph, values []spillValue) {
	n.valueOffsets = reuse.ResizeZeroed(n.valueOffsets, len(f.Values)+2)
	forEachUse(f, g, values, func(v Value, _ int32) { n.valueOffsets[v+2]++ })
	for i := 1; i < len(n.valueOffsets); i++ {
		n.valueOffsets[i] += n.valueOffsets[i-1]
	}
	n.positions = reuse.Resize(n.positions, int(n.valueOffsets[len(n.valueOffsets)-1]))
	forEachUse(f, g, values, func(v Value, at int32) {
		n.positions[n.valueOffsets[v+1]] = at
		n.valueOffsets[v+1]++
	})
}

func forEachUse(f *Func, g *controlFlowGraph, values []spillValue, yield func(v Value, at int32)) {
	for b, block := range f.Blocks {
		for at := block.StartIndex; at < block.EndIndex; at++ {
			in := &f.Instrs[at]
			for _, o := range f.Uses(in) {
				if o.IsValue() && in.Op != OpPhi {
					yield(o.Value, at)
				}
			}
		}
		g.forEachPhiUse(f, BlockID(b), func(phi *Instr, operand int32) {
			if o := f.Operands[operand]; o.IsValue() && !values[f.getResultValue(phi)].isMemoryPhi {
				yield(o.Value, block.EndIndex-1)
			}
		})
	}
}

// computeDistance estimates the instructions that run between position at, in block
// b, and the next use of v, which is defined at position def.
func (n *nextUseTable) computeDistance(f *Func, g *controlFlowGraph, v Value, b BlockID, at, def int32) int64 {
	uses := n.positions[n.valueOffsets[v]:n.valueOffsets[v+1]]
	next, _ := slices.BinarySearch(uses, at)
	exits := int64(0)
	for h := g.blocks[b].loopHeader; h != noIndex; h = g.blocks[h].parentLoop {
		start, end := f.Blocks[h].StartIndex, f.Blocks[g.blocks[h].loopEnd].EndIndex
		if next < len(uses) && uses[next] < end {
			break
		}
		if def < start && next > 0 && uses[next-1] >= start {
			first, _ := slices.BinarySearch(uses, start)
			return exits + int64(end-at+uses[first]-start)
		}
		exits += loopExitDistance
	}
	if next == len(uses) {
		return infiniteDistance
	}
	return exits + int64(uses[next]-at)
}
