package opt

import (
	"cmp"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// guardedLoad is a load of a word that gives data, if the store of data to the same address was within its buffer:
//
//	store p, x; y = load p  =>  store p, x; y = select(p < size, x, 0)
type guardedLoad struct{ load, data ir.Value }

func (o *Optimizer) forwardGuardedLoad(v ir.Value) bool {
	r, e := &o.rebuilder, emitter{&o.rebuilder.Builder}
	if r.OldFunc.At(v).Op != ir.Load {
		return false
	}
	loads := o.forwarder.guardedLoads
	i, found := slices.BinarySearchFunc(loads, v, func(g guardedLoad, v ir.Value) int { return cmp.Compare(g.load, v) })
	if !found || !r.IsLive(loads[i].data) {
		return false
	}
	in := r.MapInstr(v)
	size := e.emitOpImm(ir.And, e.EmitUnary(ir.BufferSize, in.Args[1]), 1<<32-wordBytes)
	isInBounds := e.EmitBinary(ir.ULt, e.emitOpImm(ir.Add, in.Args[0], uint64(in.Access().Offset)), size)
	r.DefineValue(v, e.emitSelect(isInBounds, r.MapValue(loads[i].data), e.EmitU32(0)))
	return true
}

// isDistinctPerLane reports whether the address of an access is a uniform value plus a multiple of the local invocation
// index, so that no two lanes of a subgroup share a byte.
func (o *Optimizer) isDistinctPerLane(p *memoryLocation) bool {
	const maxStrideBytes = 1 << 16
	f, stride := o.forwarder.function, uint64(1)
	for v, depth := p.base, 0; depth < maxAddressSearchDepth && stride <= maxStrideBytes && p.space != ir.Global; depth++ {
		switch in := f.At(v); {
		case in.Op == ir.System:
			return stride >= uint64(p.size) && isInvocationIndex(f, in)
		case (in.Op == ir.Shl || in.Op == ir.Mul) && f.At(in.Args[1]).Op == ir.Const:
			v, stride = in.Args[0], stride*uint64(computeAddressStride(f, v, 0))
		default:
			base, _, ok := splitUniformOffset(f, v)
			if !ok {
				return false
			}
			v = base
		}
	}
	return false
}
