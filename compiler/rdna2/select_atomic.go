package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// atomicOps has the opcodes for 32 and 64 bits. Zero means that the hardware has no such opcode.
var atomicOps = [ir.CompareExchange + 1]struct {
	buffer, global, lds, ldsReturning [2]isa.Op
	image                             isa.Op
}{
	ir.CombineAdd: {
		opcodePair{isa.BufferAtomicAdd, isa.BufferAtomicAddX2}, opcodePair{isa.GlobalAtomicAdd, isa.GlobalAtomicAddX2},
		opcodePair{isa.DSAddU32, isa.DSAddU64}, opcodePair{isa.DSAddRtnU32, isa.DSAddRtnU64}, isa.ImageAtomicAdd,
	},
	ir.CombineUMin: {
		opcodePair{isa.BufferAtomicUmin, isa.BufferAtomicUminX2}, opcodePair{isa.GlobalAtomicUmin, isa.GlobalAtomicUminX2},
		opcodePair{isa.DSMinU32, isa.DSMinU64}, opcodePair{isa.DSMinRtnU32, isa.DSMinRtnU64}, isa.ImageAtomicUmin,
	},
	ir.CombineUMax: {
		opcodePair{isa.BufferAtomicUmax, isa.BufferAtomicUmaxX2}, opcodePair{isa.GlobalAtomicUmax, isa.GlobalAtomicUmaxX2},
		opcodePair{isa.DSMaxU32, isa.DSMaxU64}, opcodePair{isa.DSMaxRtnU32, isa.DSMaxRtnU64}, isa.ImageAtomicUmax,
	},
	ir.CombineSMin: {
		opcodePair{isa.BufferAtomicSmin, isa.BufferAtomicSminX2}, opcodePair{isa.GlobalAtomicSmin, isa.GlobalAtomicSminX2},
		opcodePair{isa.DSMinI32, isa.DSMinI64}, opcodePair{isa.DSMinRtnI32, isa.DSMinRtnI64}, isa.ImageAtomicSmin,
	},
	ir.CombineSMax: {
		opcodePair{isa.BufferAtomicSmax, isa.BufferAtomicSmaxX2}, opcodePair{isa.GlobalAtomicSmax, isa.GlobalAtomicSmaxX2},
		opcodePair{isa.DSMaxI32, isa.DSMaxI64}, opcodePair{isa.DSMaxRtnI32, isa.DSMaxRtnI64}, isa.ImageAtomicSmax,
	},
	ir.CombineAnd: {
		opcodePair{isa.BufferAtomicAnd, isa.BufferAtomicAndX2}, opcodePair{isa.GlobalAtomicAnd, isa.GlobalAtomicAndX2},
		opcodePair{isa.DSAndB32, isa.DSAndB64}, opcodePair{isa.DSAndRtnB32, isa.DSAndRtnB64}, isa.ImageAtomicAnd,
	},
	ir.CombineOr: {
		opcodePair{isa.BufferAtomicOr, isa.BufferAtomicOrX2}, opcodePair{isa.GlobalAtomicOr, isa.GlobalAtomicOrX2},
		opcodePair{isa.DSOrB32, isa.DSOrB64}, opcodePair{isa.DSOrRtnB32, isa.DSOrRtnB64}, isa.ImageAtomicOr,
	},
	ir.CombineXor: {
		opcodePair{isa.BufferAtomicXor, isa.BufferAtomicXorX2}, opcodePair{isa.GlobalAtomicXor, isa.GlobalAtomicXorX2},
		opcodePair{isa.DSXorB32, isa.DSXorB64}, opcodePair{isa.DSXorRtnB32, isa.DSXorRtnB64}, isa.ImageAtomicXor,
	},
	ir.CombineFMin: {
		opcodePair{isa.BufferAtomicFmin, isa.BufferAtomicFminX2}, opcodePair{isa.GlobalAtomicFmin, isa.GlobalAtomicFminX2},
		opcodePair{isa.DSMinF32, isa.DSMinF64}, opcodePair{isa.DSMinRtnF32, isa.DSMinRtnF64}, isa.ImageAtomicFmin,
	},
	ir.CombineFMax: {
		opcodePair{isa.BufferAtomicFmax, isa.BufferAtomicFmaxX2}, opcodePair{isa.GlobalAtomicFmax, isa.GlobalAtomicFmaxX2},
		opcodePair{isa.DSMaxF32, isa.DSMaxF64}, opcodePair{isa.DSMaxRtnF32, isa.DSMaxRtnF64}, isa.ImageAtomicFmax,
	},
	ir.Exchange: {
		opcodePair{isa.BufferAtomicSwap, isa.BufferAtomicSwapX2}, opcodePair{isa.GlobalAtomicSwap, isa.GlobalAtomicSwapX2},
		opcodePair{}, opcodePair{isa.DSWrxchgRtnB32, isa.DSWrxchgRtnB64}, isa.ImageAtomicSwap,
	},
	ir.CompareExchange: {
		opcodePair{isa.BufferAtomicCmpswap, isa.BufferAtomicCmpswapX2}, opcodePair{isa.GlobalAtomicCmpswap, isa.GlobalAtomicCmpswapX2},
		opcodePair{isa.DSCmpstB32, isa.DSCmpstB64}, opcodePair{isa.DSCmpstRtnB32, isa.DSCmpstRtnB64}, isa.ImageAtomicCmpswap,
	},
	ir.CombineFAdd: {lds: opcodePair{isa.DSAddF32}, ldsReturning: opcodePair{isa.DSAddRtnF32}},
}

// selectAtomicData returns an atomic's operand, or a tuple of the new and the expected value.
func (s *selector) selectAtomicData(data ir.Value, combine ir.Combine) mir.Operand {
	if combine == ir.CompareExchange {
		return s.emitCollect(true, s.getOperand(s.irFunc.Component(data, 0)), s.getOperand(s.irFunc.Component(data, 1)))
	}
	return s.getVGPROperand(s.irFunc.Component(data, 0))
}

func (s *selector) selectAtomic(v ir.Value, in *ir.Instr) mir.Operand {
	ops, size, returns := &atomicOps[in.Combine()], countDwords(in.Type), s.valueStates[v].useCount > 0
	a := s.selectAddress(in)
	var op isa.Op
	switch a.space {
	case ir.Buffer:
		op = ops.buffer[size-1]
	case ir.Global:
		op = ops.global[size-1]
	case ir.Shared:
		returns = returns || ops.lds[size-1] == 0
		op = selectValue(returns, ops.ldsReturning, ops.lds)[size-1]
	}
	if op == 0 || in.Type < ir.B32 {
		return s.reportUnsupported("%d-bit atomic %s in address space %d", in.Type.Bits(), in.Combine(), a.space)
	}
	a.flags = selectValue(returns && a.space != ir.Shared, isa.GLC, 0)
	var result mir.Operand
	if returns {
		result = s.newVGPR(size)
	}
	if a.space == ir.Shared && in.Combine() == ir.CompareExchange {
		s.emitMemoryAccess(&a, op, 0, result, s.getVGPROperand(s.irFunc.Component(in.Args[2], 1)), s.getVGPROperand(s.irFunc.Component(in.Args[2], 0)))
	} else if data := s.selectAtomicData(in.Args[2], in.Combine()); returns && a.space == ir.Buffer {
		result = s.newVGPR(s.getOperandSize(data))
		s.emitMemoryAccess(&a, op, 0, result, data.WithFlags(mir.Tied))
	} else {
		s.emitMemoryAccess(&a, op, 0, result, data)
	}
	s.resumeWQMAfterEffect()
	return s.extractLeadingDwords(result, size)
}

// extractLeadingDwords returns the first n dwords of tuple as a separate value.
func (s *selector) extractLeadingDwords(tuple mir.Operand, n int) mir.Operand {
	if s.getOperandSize(tuple) <= n {
		return tuple
	}
	s.emitSplit(tuple, n)
	return s.operandPool[len(s.operandPool)-2]
}
