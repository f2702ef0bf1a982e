package opt

import (
	"math"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// maxAddressSearchDepth is the maximum expression depth at which foldAddress searches for constants.
const maxAddressSearchDepth = 7

const maxAlignment = 16

// foldAddress moves the constant part of an address into the access's offset, so that adjacent accesses share a base:
//
//	load (i+2)<<4  =>  load i<<4 offset=32
//
// It also folds a load of constant data from a constant address.
func foldAddress(b *ir.Builder, in *ir.Instr) ir.Value {
	access := in.Access()
	base, constant := in.Args[0], uint32(0)
	if access.Space == ir.Global {
		if sum := b.At(base); sum.Op == ir.Add {
			if k, ok := b.Constant(sum.Args[1]); ok && k <= math.MaxInt32 && k+uint64(access.Offset) <= math.MaxInt32 {
				base, constant = sum.Args[0], uint32(k)
			}
		}
	} else if k, ok := b.Constant(base); ok && k == 0 && access.Align == maxAlignment && access.Space != ir.Constant {
		return ir.None
	} else if base, constant = splitConstantOffset(b, base, maxAddressSearchDepth); base == ir.None {
		base = b.EmitU32(0)
		if access.Space == ir.Constant && in.Count == 0 {
			return loadConstantData(b, in.Type, access.Offset+constant)
		}
	}
	access.Offset += constant
	aligned := uint32(access.Align) | constant
	access.Align = uint8(aligned & -aligned)
	if access.Space != ir.Global {
		bound := b.Bounds.ComputeBound(base)
		access.Align = max(access.Align, uint8((bound.MaybeSetBits|maxAlignment)&-(bound.MaybeSetBits|maxAlignment)))
		if uint64(bound.Max)+uint64(access.Offset) <= math.MaxUint32 {
			in.Flags &^= ir.MayWrap
		} else if constant != 0 {
			in.Flags |= ir.MayWrap
		}
	}
	in.Args[0], in.Imm = base, access.Imm()
	return ir.None
}

func loadConstantData(b *ir.Builder, t ir.Type, offset uint32) ir.Value {
	var bits uint64
	if end := uint64(offset) + uint64(t.Bytes()); end <= uint64(len(b.ConstData)) {
		for i, data := range b.ConstData[offset:end] {
			bits |= uint64(data) << (8 * i)
		}
	}
	return b.EmitConst(t, bits)
}

// splitConstantOffset splits v into rest + constant. rest is None if it is zero.
func splitConstantOffset(b *ir.Builder, v ir.Value, depth int) (rest ir.Value, constant uint32) {
	in := b.At(v)
	op, x, y := in.Op, in.Args[0], in.Args[1]
	switch {
	case op == ir.Const:
		return ir.None, uint32(in.Imm)
	case depth == 0:
	case op == ir.Add, op == ir.Or && b.Bounds.ComputeBound(x).MaybeSetBits&b.Bounds.ComputeBound(y).MaybeSetBits == 0:
		x, first := splitConstantOffset(b, x, depth-1)
		y, second := splitConstantOffset(b, y, depth-1)
		if x == ir.None || y == ir.None {
			return max(x, y), first + second
		}
		if first|second != 0 {
			return b.EmitBinary(ir.Add, x, y), first + second
		}
	case (op == ir.Shl || op == ir.Mul) && b.At(y).Op == ir.Const:
		factor := uint32(ir.Eval(&ir.Instr{Op: op, Type: ir.B32}, 1, b.At(y).Imm, 0))
		if x, constant := splitScaledOffset(b, x, factor, depth-1); constant != 0 && x != ir.None {
			return b.EmitBinary(op, x, y), constant * factor
		}
	case op == ir.And && b.At(y).Op == ir.Const:
		if low := ^uint32(b.At(y).Imm); low&(low+1) == 0 { // the mask aligns down
			if x, constant := splitConstantOffset(b, x, depth-1); constant != 0 && constant&low == 0 && x != ir.None {
				return b.EmitBinary(op, x, y), constant
			}
		}
	}
	return v, 0
}

// splitScaledOffset splits a value that will be multiplied by factor. It can split through a right shift if the
// multiplication discards the carry bit that the shift would expose.
func splitScaledOffset(b *ir.Builder, v ir.Value, factor uint32, depth int) (rest ir.Value, constant uint32) {
	in := b.At(v)
	count := in.Args[1]
	if in.Op != ir.UShr || b.At(count).Op != ir.Const || depth == 0 {
		return splitConstantOffset(b, v, depth)
	}
	if unit := uint32(1) << (b.At(count).Imm % 32); factor%unit == 0 {
		if x, constant := splitConstantOffset(b, in.Args[0], depth-1); constant != 0 && constant%unit == 0 && x != ir.None {
			return b.EmitBinary(ir.UShr, x, count), constant / unit
		}
	}
	return v, 0
}
