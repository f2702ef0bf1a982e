package spirv

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// khrSubgroupOps maps the instructions of the KHR extensions, which have no scope operand, to the core ones.
var khrSubgroupOps = map[spv.Op]spv.Op{
	spv.OpSubgroupBallotKHR: spv.OpGroupNonUniformBallot, spv.OpSubgroupFirstInvocationKHR: spv.OpGroupNonUniformBroadcastFirst,
	spv.OpSubgroupAllKHR: spv.OpGroupNonUniformAll, spv.OpSubgroupAnyKHR: spv.OpGroupNonUniformAny,
	spv.OpSubgroupAllEqualKHR: spv.OpGroupNonUniformAllEqual, spv.OpSubgroupReadInvocationKHR: spv.OpGroupNonUniformBroadcast,
}

// groupReductions is in the order of the opcodes from OpGroupNonUniformIAdd on.
var groupReductions = [...]ir.Combine{ir.CombineAdd, ir.CombineFAdd, ir.CombineMul, ir.CombineFMul,
	ir.CombineSMin, ir.CombineUMin, ir.CombineFMin, ir.CombineSMax, ir.CombineUMax, ir.CombineFMax,
	ir.CombineAnd, ir.CombineOr, ir.CombineXor, ir.CombineAnd, ir.CombineOr, ir.CombineXor}

// amdReductions is likewise from OpGroupIAddNonUniformAMD on.
var amdReductions = [...]ir.Combine{ir.CombineAdd, ir.CombineFAdd, ir.CombineFMin, ir.CombineUMin, ir.CombineSMin,
	ir.CombineFMax, ir.CombineUMax, ir.CombineSMax}

func (vb *valueBuilder) emitLaneID() ir.Value { return vb.EmitSystemValue(ir.LaneID, 0) }

func (vb *valueBuilder) maskToSubgroup(ballot ir.Value) ir.Value {
	if vb.Width >= 32 {
		return ballot
	}
	return vb.EmitBinary(ir.And, ballot, vb.EmitU32(1<<vb.Width-1))
}

// expandBallot spreads a ballot over the four words that SPIR-V gives it.
func (vb *valueBuilder) expandBallot(ballot ir.Value) []ir.Value {
	words := vb.emitBitcast(vb.wrapScalar(ballot), ir.B32)
	return vb.concatScalars(words, vb.buildScalars(4-len(words), func(int) ir.Value { return vb.EmitU32(0) }))
}

func (tr *translator) getBallot(id uint32) ir.Value {
	return tr.maskToSubgroup(tr.emitBitcast(tr.getValue(id)[:tr.BallotType().Bytes()/4], tr.BallotType())[0])
}

func (vb *valueBuilder) extractBallotBit(ballot, lane ir.Value) ir.Value {
	low := vb.EmitConversion(ir.UConvert, ir.B32, vb.EmitBinary(ir.UShr, ballot, lane))
	return vb.EmitBinary(ir.Ne, vb.EmitBinary(ir.And, low, vb.EmitU32(1)), vb.EmitU32(0))
}

// emitCrossLane applies a subgroup instruction to each scalar. Booleans are converted to integers and back.
func (vb *valueBuilder) emitCrossLane(in ir.Instr, values []ir.Value) []ir.Value {
	return vb.buildScalars(len(values), func(i int) ir.Value {
		in.Args[0] = values[i]
		if in.Type = vb.TypeOf(values[i]); in.Type != ir.Bool {
			return vb.Emit(in)
		}
		in.Type, in.Args[0] = ir.B32, vb.emitSelect(values[i], vb.EmitU32(1), vb.EmitU32(0))
		return vb.EmitBinary(ir.Ne, vb.Emit(in), vb.EmitU32(0))
	})
}

func (vb *valueBuilder) emitShuffle(values []ir.Value, lane ir.Value) []ir.Value {
	return vb.emitCrossLane(ir.Instr{Op: ir.Shuffle, Args: [3]ir.Value{1: lane}}, values)
}

// quadSwapPatterns are the patterns that exchange lanes across a row, a column and the diagonal.
var quadSwapPatterns = [...]uint64{0b10_11_00_01, 0b01_00_11_10, 0b00_01_10_11}

func (tr *translator) translateSubgroup(op spv.Op, in spv.Operands) []ir.Value {
	switch op {
	case spv.OpGroupNonUniformElect:
		return tr.wrapScalar(tr.Emit(ir.Instr{Op: ir.Elect, Type: ir.Bool}))
	case spv.OpGroupNonUniformQuadAllKHR:
		return tr.wrapScalar(tr.emitBoolReduction(ir.CombineAnd, spv.GroupOperationClusteredReduce, 4, tr.getScalar(in.GetWord(2))))
	case spv.OpGroupNonUniformQuadAnyKHR:
		return tr.wrapScalar(tr.emitBoolReduction(ir.CombineOr, spv.GroupOperationClusteredReduce, 4, tr.getScalar(in.GetWord(2))))
	case spv.OpGroupNonUniformBallotBitCount:
		return tr.wrapScalar(tr.EmitConversion(ir.UConvert, tr.getScalarType(in.GetWord(0)), tr.emitBallotBitCount(in.GetWord(3), tr.getBallot(in.GetWord(4)))))
	}
	if op >= spv.OpGroupNonUniformIAdd && op <= spv.OpGroupNonUniformLogicalXor {
		return tr.translateGroupArithmetic(groupReductions[op-spv.OpGroupNonUniformIAdd], in)
	}
	values := tr.getValue(in.GetWord(3))
	switch op {
	case spv.OpGroupNonUniformAll:
		return tr.wrapScalar(tr.EmitUnary(ir.All, values[0]))
	case spv.OpGroupNonUniformAny:
		return tr.wrapScalar(tr.EmitUnary(ir.Any, values[0]))
	case spv.OpGroupNonUniformAllEqual:
		return tr.wrapScalar(tr.emitAllEqual(values, tr.getTypeOf(in.GetWord(3))))
	case spv.OpGroupNonUniformBroadcastFirst:
		return tr.emitCrossLane(ir.Instr{Op: ir.ReadFirst}, values)
	case spv.OpGroupNonUniformBallot:
		return tr.expandBallot(tr.EmitUnary(ir.Ballot, values[0]))
	case spv.OpGroupNonUniformInverseBallot:
		return tr.wrapScalar(tr.extractBallotBit(tr.getBallot(in.GetWord(3)), tr.emitLaneID()))
	case spv.OpGroupNonUniformBallotFindLSB:
		return tr.wrapScalar(tr.EmitConversion(ir.UConvert, tr.getScalarType(in.GetWord(0)), tr.EmitUnary(ir.FindLSB, tr.getBallot(in.GetWord(3)))))
	case spv.OpGroupNonUniformBallotFindMSB:
		return tr.wrapScalar(tr.EmitConversion(ir.UConvert, tr.getScalarType(in.GetWord(0)), tr.EmitUnary(ir.FindUMSB, tr.getBallot(in.GetWord(3)))))
	}
	switch operand := tr.getScalarAsU32(in.GetWord(4)); op {
	case spv.OpGroupNonUniformBallotBitExtract:
		return tr.wrapScalar(tr.extractBallotBit(tr.getBallot(in.GetWord(3)), operand))
	case spv.OpGroupNonUniformBroadcast:
		if tr.At(operand).Op != ir.Const {
			operand = tr.EmitUnary(ir.ReadFirst, operand)
		}
		return tr.emitCrossLane(ir.Instr{Op: ir.ReadLane, Args: [3]ir.Value{1: operand}}, values)
	case spv.OpGroupNonUniformShuffle:
		return tr.emitShuffle(values, operand)
	case spv.OpGroupNonUniformShuffleXor:
		return tr.emitShuffle(values, tr.EmitBinary(ir.Xor, tr.emitLaneID(), operand))
	case spv.OpGroupNonUniformShuffleUp:
		return tr.emitShuffle(values, tr.EmitBinary(ir.Sub, tr.emitLaneID(), operand))
	case spv.OpGroupNonUniformShuffleDown:
		return tr.emitShuffle(values, tr.EmitBinary(ir.Add, tr.emitLaneID(), operand))
	case spv.OpGroupNonUniformRotateKHR:
		lane := tr.EmitBinary(ir.Add, tr.emitLaneID(), operand)
		if len(in) > 5 {
			lane = tr.EmitTernary(ir.BitSelect, tr.EmitU32(tr.getLiteral(in.GetWord(5))-1), lane, tr.emitLaneID())
		}
		return tr.emitShuffle(values, lane)
	case spv.OpGroupNonUniformQuadBroadcast:
		if lane, ok := tr.Constant(operand); ok {
			return tr.emitCrossLane(ir.Instr{Op: ir.QuadSwizzle, Imm: lane % 4 * 0b01_01_01_01}, values)
		}
		return tr.emitShuffle(values, tr.EmitTernary(ir.BitSelect, tr.EmitU32(3), operand, tr.emitLaneID()))
	}
	direction := tr.getLiteral(in.GetWord(4))
	if int(direction) >= len(quadSwapPatterns) {
		failMalformed("Direction %d is not 0, 1 or 2", direction)
	}
	return tr.emitCrossLane(ir.Instr{Op: ir.QuadSwizzle, Imm: quadSwapPatterns[direction]}, values)
}

func (vb *valueBuilder) emitAllEqual(values []ir.Value, t *dataType) ir.Value {
	first := vb.emitCrossLane(ir.Instr{Op: ir.ReadFirst}, values)
	return vb.EmitUnary(ir.All, vb.emitLeftFold(ir.And, vb.buildScalars(len(values), func(i int) ir.Value {
		switch {
		case t.scalarType == ir.Bool:
			return vb.EmitUnary(ir.Not, vb.EmitBinary(ir.Xor, values[i], first[i]))
		case t.numericKind == ir.FloatNumber:
			return vb.EmitBinary(ir.FEq, values[i], first[i])
		}
		return vb.EmitBinary(ir.Eq, values[i], first[i])
	})))
}

func (vb *valueBuilder) emitBallotBitCount(group uint32, ballot ir.Value) ir.Value {
	switch group {
	case spv.GroupOperationExclusiveScan:
		return vb.EmitUnary(ir.CountBelow, ballot)
	case spv.GroupOperationInclusiveScan:
		return vb.EmitBinary(ir.Add, vb.EmitUnary(ir.CountBelow, ballot), vb.emitSelect(vb.extractBallotBit(ballot, vb.emitLaneID()), vb.EmitU32(1), vb.EmitU32(0)))
	}
	return vb.EmitUnary(ir.BitCount, ballot)
}

func (tr *translator) translateGroupArithmetic(combine ir.Combine, in spv.Operands) []ir.Value {
	group, values, cluster := in.GetWord(3), tr.getValue(in.GetWord(4)), uint32(tr.Width)
	if group > spv.GroupOperationClusteredReduce {
		failUnsupported("partitioned subgroup operations")
	}
	if group == spv.GroupOperationClusteredReduce {
		if cluster = min(cluster, tr.getLiteral(in.GetWord(5))); cluster == 0 || cluster&(cluster-1) != 0 {
			failMalformed("ClusterSize %d is not a power of two", cluster)
		}
	}
	switch {
	case cluster == 1:
		return values
	case tr.TypeOf(values[0]) == ir.Bool:
		return tr.buildScalars(len(values), func(i int) ir.Value { return tr.emitBoolReduction(combine, group, cluster, values[i]) })
	case group == spv.GroupOperationInclusiveScan:
		return tr.emitCrossLane(ir.Instr{Op: ir.InclusiveScan, Imm: combine.Imm()}, values)
	case group == spv.GroupOperationExclusiveScan:
		return tr.emitCrossLane(ir.Instr{Op: ir.ExclusiveScan, Imm: combine.Imm()}, values)
	}
	return tr.emitCrossLane(ir.Instr{Op: ir.Reduce, Imm: combine.Imm() | uint64(cluster)}, values)
}

// emitBoolReduction counts in a ballot the lanes that are true, or for And those that are false.
func (vb *valueBuilder) emitBoolReduction(combine ir.Combine, group, cluster uint32, v ir.Value) ir.Value {
	if combine == ir.CombineAnd {
		return vb.EmitUnary(ir.Not, vb.emitBoolReduction(ir.CombineOr, group, cluster, vb.EmitUnary(ir.Not, v)))
	}
	ballot := vb.EmitUnary(ir.Ballot, v)
	if int(cluster) < vb.Width {
		start := vb.EmitBinary(ir.And, vb.emitLaneID(), vb.EmitU32(-cluster))
		ballot = vb.EmitBinary(ir.And, vb.EmitBinary(ir.UShr, ballot, start), vb.EmitConst(vb.BallotType(), 1<<cluster-1))
	}
	count := vb.emitBallotBitCount(group, ballot)
	if combine == ir.CombineXor {
		count = vb.EmitBinary(ir.And, count, vb.EmitU32(1))
	}
	return vb.EmitBinary(ir.Ne, count, vb.EmitU32(0))
}
