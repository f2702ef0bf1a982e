package opt

import (
	"math"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// splitHalves splits a B64. The rewrite rules fold this with the Pack of an earlier expansion.
func (e emitter) splitHalves(x ir.Value) (low, high ir.Value) {
	return e.EmitConversion(ir.UConvert, ir.B32, x), e.EmitUnary(ir.High, x)
}

func (e emitter) emitPack(low, high ir.Value) ir.Value { return e.EmitBinary(ir.Pack, low, high) }

// isNativeInt64Faster reports whether, on a target with HasInt64, the 64-bit instruction is faster than its folded
// expansion.
func isNativeInt64Faster(b *ir.Builder, in *ir.Instr) bool {
	x := b.At(in.Args[0])
	if x.Type != ir.B64 {
		return false
	}
	switch k, constant := b.Constant(in.Args[1]); in.Op {
	case ir.Add, ir.Sub:
		return !constant || uint32(k) != 0
	case ir.Shl, ir.UShr, ir.SShr:
		return !constant || k%64 < 32 && x.Op != ir.Pack
	case ir.ULt, ir.ULe, ir.SLt, ir.SLe:
		return x.Op != ir.Pack || b.At(in.Args[1]).Op != ir.Pack && !constant
	case ir.BitCount, ir.FindLSB:
		return x.Op == ir.Ballot
	}
	return false
}

// lowerInt64 expands a 64-bit integer operation into operations on 32-bit halves.
func (e emitter) lowerInt64(in ir.Instr) ir.Value {
	op, x, y := in.Op, in.Args[0], in.Args[1]
	switch op {
	case ir.Neg:
		return e.lowerInt64Binary(ir.Sub, e.EmitConst(ir.B64, 0), x)
	case ir.Abs:
		return e.emitConditionalNegate(e.emitSignMask(x), x)
	case ir.UMin, ir.UMax, ir.SMin, ir.SMax:
		return e.lowerInt64MinMax(op, x, y)
	case ir.UMulHigh, ir.SMulHigh:
		return e.lowerInt64MulHigh(op, x, y)
	case ir.UDiv, ir.URem:
		return e.lowerInt64Division(op, x, y)
	case ir.SDiv, ir.SRem:
		return e.lowerSignedDivision(op, x, y)
	case ir.Shl, ir.UShr, ir.SShr:
		return e.lowerInt64Shift(op, x, y)
	case ir.BitSelect:
		return e.EmitBinary(ir.Or, e.EmitBinary(ir.And, x, y), e.EmitBinary(ir.And, e.EmitUnary(ir.Not, x), in.Args[2]))
	case ir.FindSMSB:
		return e.EmitUnary(ir.FindUMSB, e.EmitBinary(ir.Xor, x, e.emitSignMask(x)))
	}
	if op.Arity() == 2 {
		return e.lowerInt64Binary(op, x, y)
	}
	low, high := e.splitHalves(x)
	low, high = e.EmitUnary(op, low), e.EmitUnary(op, high)
	switch op {
	case ir.BitReverse:
		return e.emitPack(high, low)
	case ir.BitCount:
		return e.EmitBinary(ir.Add, low, high)
	case ir.FindLSB:
		return e.EmitBinary(ir.UMin, low, e.emitOpImm(ir.Or, high, 32))
	case ir.FindUMSB:
		return e.EmitBinary(ir.SMax, low, e.emitOpImm(ir.Or, high, 32))
	}
	return e.emitPack(low, high)
}

func (e emitter) lowerInt64Binary(op ir.Op, x, y ir.Value) ir.Value {
	xLow, xHigh := e.splitHalves(x)
	yLow, yHigh := e.splitHalves(y)
	lowOp := op
	if op == ir.SLt || op == ir.SLe {
		lowOp = op - ir.SLt + ir.ULt
	}
	low := e.EmitBinary(lowOp, xLow, yLow)
	switch op {
	case ir.Add:
		return e.emitPack(low, e.EmitBinary(ir.Add, e.EmitBinary(ir.Add, xHigh, yHigh), e.emitBoolToInt(e.EmitBinary(ir.ULt, low, xLow))))
	case ir.Sub:
		return e.emitPack(low, e.EmitBinary(ir.Sub, e.EmitBinary(ir.Sub, xHigh, yHigh), e.emitBoolToInt(e.EmitBinary(ir.ULt, xLow, yLow))))
	case ir.Mul:
		if e.isSignExtension(xLow, xHigh) && e.isSignExtension(yLow, yHigh) {
			return e.emitPack(low, e.EmitBinary(ir.SMulHigh, xLow, yLow))
		}
		cross := e.EmitBinary(ir.Add, e.EmitBinary(ir.Mul, xLow, yHigh), e.EmitBinary(ir.Mul, xHigh, yLow))
		return e.emitPack(low, e.EmitBinary(ir.Add, cross, e.EmitBinary(ir.UMulHigh, xLow, yLow)))
	case ir.Eq:
		return e.EmitBinary(ir.And, low, e.EmitBinary(op, xHigh, yHigh))
	case ir.Ne:
		return e.EmitBinary(ir.Or, low, e.EmitBinary(op, xHigh, yHigh))
	case ir.ULt, ir.ULe, ir.SLt, ir.SLe:
		strict := op - (lowOp - ir.ULt)
		return e.EmitBinary(ir.Or, e.EmitBinary(strict, xHigh, yHigh), e.EmitBinary(ir.And, e.EmitBinary(ir.Eq, xHigh, yHigh), low))
	}
	return e.emitPack(low, e.EmitBinary(op, xHigh, yHigh))
}

// isSignExtension reports whether high consists of copies of the sign bit of low.
func (e emitter) isSignExtension(low, high ir.Value) bool {
	if bits, ok := e.Constant(low); ok {
		return high == e.EmitU32(uint32(int32(bits)>>31))
	}
	shift := e.At(high)
	count, ok := e.Constant(shift.Args[1])
	return shift.Op == ir.SShr && shift.Args[0] == low && ok && count == 31
}

func (e emitter) lowerInt64MinMax(op ir.Op, x, y ir.Value) ir.Value {
	compare := ir.ULt
	if op >= ir.SMin {
		compare = ir.SLt
	}
	less := e.EmitBinary(compare, x, y)
	if op == ir.UMax || op == ir.SMax {
		x, y = y, x
	}
	// A 64-bit select would simplify back to the minimum or maximum.
	xLow, xHigh := e.splitHalves(x)
	yLow, yHigh := e.splitHalves(y)
	return e.emitPack(e.emitSelect(less, xLow, yLow), e.emitSelect(less, xHigh, yHigh))
}

func (e emitter) lowerInt64MulHigh(op ir.Op, x, y ir.Value) ir.Value {
	low := func(v ir.Value) ir.Value { return e.emitOpImm(ir.And, v, 1<<32-1) }
	high := func(v ir.Value) ir.Value { return e.emitOpImm(ir.UShr, v, 32) }
	mad := func(a, b, c ir.Value) ir.Value { return e.EmitBinary(ir.Add, e.EmitBinary(ir.Mul, a, b), c) }
	first := mad(high(x), low(y), high(e.EmitBinary(ir.Mul, low(x), low(y))))
	second := mad(low(x), high(y), low(first))
	result := e.EmitBinary(ir.Add, mad(high(x), high(y), high(first)), high(second))
	if op == ir.UMulHigh {
		return result
	}
	return e.EmitBinary(ir.Sub, result, e.EmitBinary(ir.Add, e.EmitBinary(ir.And, e.emitSignMask(x), y), e.EmitBinary(ir.And, e.emitSignMask(y), x)))
}

func (e emitter) lowerInt64Shift(op ir.Op, x, count ir.Value) ir.Value {
	// Bits move from the source half into the destination half.
	destination, source := e.splitHalves(x)
	if k, ok := e.Constant(count); ok && op == ir.Shl && k > 0 && k < 32 && e.isSignExtension(destination, source) {
		return e.emitPack(e.emitOpImm(ir.Shl, destination, k), e.emitOpImm(ir.SShr, destination, 32-k))
	}
	carryShift, mainShift, fill := ir.Shl, ir.UShr, e.EmitU32(0)
	switch op {
	case ir.Shl:
		destination, source, carryShift, mainShift = source, destination, ir.UShr, ir.Shl
	case ir.SShr:
		fill = e.emitSignMask(source)
	}
	// Shifting in two steps makes the carry zero when the count is zero.
	carried := e.EmitBinary(carryShift, e.emitOpImm(carryShift, source, 1), e.emitOpImm(ir.And, e.EmitUnary(ir.Not, count), 31))
	if bits, constant := e.Constant(count); constant && bits%32 == 0 {
		carried = e.EmitU32(0)
	}
	shifted, crossesHalf := e.EmitBinary(op, source, count), e.emitOpImm(ir.Ne, e.emitOpImm(ir.And, count, 32), 0)
	destination, source = e.emitSelect(crossesHalf, shifted, e.EmitBinary(ir.Or, e.EmitBinary(mainShift, destination, count), carried)), e.emitSelect(crossesHalf, fill, shifted)
	if op == ir.Shl {
		return e.emitPack(source, destination)
	}
	return e.emitPack(destination, source)
}

// lowerInt64Scan expands a 64-bit integer reduction or scan for a target that supports only 32 bits.
func (e emitter) lowerInt64Scan(in ir.Instr) ir.Value {
	scan32 := func(x ir.Value) ir.Value {
		return e.Emit(ir.Instr{Op: in.Op, Type: ir.B32, Args: [3]ir.Value{x}, Imm: in.Imm})
	}
	low, high := e.splitHalves(in.Args[0])
	switch in.Combine() {
	case ir.CombineAnd, ir.CombineOr, ir.CombineXor:
		return e.emitPack(scan32(low), scan32(high))
	case ir.CombineAdd:
		// Sums of the 16-bit parts of the low half cannot overflow, so no carry is lost.
		middleSum := e.emitOpImm(ir.Shl, e.emitPack(scan32(e.emitOpImm(ir.UShr, low, 16)), e.EmitU32(0)), 16)
		return e.EmitBinary(ir.Add, e.emitPack(scan32(e.emitOpImm(ir.And, low, 0xffff)), scan32(high)), middleSum)
	}
	if in.Op == ir.Reduce && in.Combine() != ir.CombineMul {
		// The low halves are reduced as unsigned, over only the lanes that have the extreme high half.
		extremeHigh, lowCombine := scan32(high), ir.CombineUMin
		if in.Combine() == ir.CombineUMax || in.Combine() == ir.CombineSMax {
			lowCombine = ir.CombineUMax
		}
		in.Imm = lowCombine.Imm() | uint64(in.Cluster())
		return e.emitPack(scan32(e.emitSelect(e.EmitBinary(ir.Eq, high, extremeHigh), low, e.EmitConst(ir.B32, lowCombine.Identity(ir.B32)))), extremeHigh)
	}
	return e.emitPointerJumpingScan(in)
}

// emitPointerJumpingScan scans by shuffles, in a logarithmic number of steps. Each lane links to the previous active lane,
// so inactive lanes are never read, and each step doubles the length of the links.
func (e emitter) emitPointerJumpingScan(in ir.Instr) ir.Value {
	clusterSize := e.Width
	if in.Op == ir.Reduce {
		clusterSize = in.Cluster()
	}
	laneID, activeLanes := e.EmitSystemValue(ir.LaneID, 0), e.EmitUnary(ir.Ballot, e.EmitBool(true))
	shiftLaneMask := func(mask uint64, shift ir.Value) ir.Value {
		return e.EmitBinary(ir.Shl, e.EmitConst(e.BallotType(), mask), shift)
	}
	if clusterSize < e.Width {
		activeLanes = e.EmitBinary(ir.And, activeLanes, shiftLaneMask(1<<clusterSize-1, e.emitOpImm(ir.And, laneID, uint64(-clusterSize))))
	}
	// readLinked reads x in the lane that link names, or returns fallback for a link of -1.
	readLinked := func(x, link, fallback ir.Value) ir.Value {
		return e.emitSelect(e.emitOpImm(ir.SLt, link, 0), fallback, e.EmitBinary(ir.Shuffle, x, link))
	}
	previous := e.EmitUnary(ir.FindUMSB, e.EmitBinary(ir.And, activeLanes, e.EmitUnary(ir.Not, shiftLaneMask(math.MaxUint64, laneID))))
	x, identity := in.Args[0], e.EmitConst(in.Type, in.Combine().Identity(in.Type))
	for link, distance := previous, 1; distance < clusterSize; distance *= 2 {
		x, link = e.EmitBinary(in.Combine().Op(), x, readLinked(x, link, identity)), readLinked(link, link, link)
	}
	switch in.Op {
	case ir.ExclusiveScan:
		return readLinked(x, previous, identity)
	case ir.Reduce:
		return e.EmitBinary(ir.Shuffle, x, e.EmitUnary(ir.FindUMSB, activeLanes))
	}
	return x
}
