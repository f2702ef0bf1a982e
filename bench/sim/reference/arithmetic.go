package reference

import (
	"math"

	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// opSignature is an operation with the types of its result and first operand.
type opSignature struct {
	op                      ir.Op
	resultType, operandType ir.Type
}

// fastPath computes an operation on all lanes at once. A test checks each against ir.Eval.
type fastPath struct {
	op lanes.Op
	// constants follow the instruction's own operands.
	constants []uint32
}

var fastPaths = func() map[opSignature]fastPath {
	table := map[opSignature]fastPath{
		{ir.Neg, ir.B32, ir.B32}:      {lanes.Mul, []uint32{math.MaxUint32}},
		{ir.FNeg, ir.B32, ir.B32}:     {lanes.Xor, []uint32{1 << 31}},
		{ir.FAbs, ir.B32, ir.B32}:     {lanes.And, []uint32{1<<31 - 1}},
		{ir.FNeg, ir.B16, ir.B16}:     {lanes.Xor, []uint32{1 << 15}},
		{ir.UConvert, ir.B16, ir.B32}: {lanes.And, []uint32{0xffff}},
		{ir.UConvert, ir.B8, ir.B32}:  {lanes.And, []uint32{0xff}},
		{ir.SConvert, ir.B32, ir.B16}: {lanes.ExtractS, []uint32{0, 16}},
		{ir.SConvert, ir.B32, ir.B8}:  {lanes.ExtractS, []uint32{0, 8}},
		{ir.High, ir.B16, ir.B32}:     {lanes.ShrU, []uint32{16}},
		{ir.FConvert, ir.B32, ir.B16}: {op: lanes.HToF},
		{ir.FConvert, ir.B16, ir.B32}: {op: lanes.FToH},
	}
	for op, fastOp := range map[ir.Op]lanes.Op{
		ir.Add: lanes.Add, ir.Sub: lanes.Sub, ir.Mul: lanes.Mul, ir.UMulHigh: lanes.MulHighU, ir.SMulHigh: lanes.MulHighS,
		ir.UMin: lanes.MinU, ir.UMax: lanes.MaxU, ir.SMin: lanes.MinS, ir.SMax: lanes.MaxS,
		ir.And: lanes.And, ir.Or: lanes.Or, ir.Xor: lanes.Xor, ir.Not: lanes.Not, ir.BitSelect: lanes.Blend,
		ir.Shl: lanes.Shl, ir.UShr: lanes.ShrU, ir.SShr: lanes.ShrS, ir.UBitExtract: lanes.ExtractU, ir.SBitExtract: lanes.ExtractS,
		ir.BitCount: lanes.PopCount, ir.BitReverse: lanes.Reverse,
		ir.FAdd: lanes.AddF, ir.FMul: lanes.MulF, ir.FFma: lanes.FmaF, ir.FDiv: lanes.DivF, ir.FMin: lanes.MinF, ir.FMax: lanes.MaxF,
		ir.FSat: lanes.SaturateF, ir.FRcp: lanes.RcpF, ir.FRsq: lanes.RsqF, ir.FSqrt: lanes.SqrtF, ir.FExp2: lanes.Exp2F, ir.FLog2: lanes.Log2F,
		ir.FSinTurns: lanes.SinTurnsF, ir.FCosTurns: lanes.CosTurnsF,
		ir.FFloor: lanes.FloorF, ir.FCeil: lanes.CeilF, ir.FTrunc: lanes.TruncF, ir.FRound: lanes.RoundEvenF, ir.FFract: lanes.FractF,
		ir.UToF: lanes.UToF, ir.SToF: lanes.SToF, ir.FToU: lanes.FToU, ir.FToS: lanes.FToS,
	} {
		table[opSignature{op, ir.B32, ir.B32}] = fastPath{op: fastOp}
	}
	for op, fastOp := range map[ir.Op]lanes.Op{ir.FAdd: lanes.AddH, ir.FMul: lanes.MulH, ir.FFma: lanes.FmaH} {
		table[opSignature{op, ir.B16, ir.B16}] = fastPath{op: fastOp}
	}
	return table
}()

var comparisonByOp = [ir.NumOps]struct {
	domain   lanes.ComparisonDomain
	relation lanes.Relation
}{
	ir.Eq: {lanes.Unsigned, lanes.Equal}, ir.Ne: {lanes.Unsigned, lanes.Less | lanes.Greater},
	ir.ULt: {lanes.Unsigned, lanes.Less}, ir.ULe: {lanes.Unsigned, lanes.Less | lanes.Equal},
	ir.SLt: {lanes.Signed, lanes.Less}, ir.SLe: {lanes.Signed, lanes.Less | lanes.Equal},
	ir.FEq: {lanes.Float, lanes.Equal}, ir.FNe: {lanes.Float, lanes.Less | lanes.Greater | lanes.Unordered},
	ir.FLt: {lanes.Float, lanes.Less}, ir.FLe: {lanes.Float, lanes.Less | lanes.Equal},
}

// decodeArithmetic chooses the fastest way to compute an instruction.
func (d *decoder) decodeArithmetic(in *ir.Instr, s *decodedInstr) {
	from := s.args[0].typ
	fastOp, ok := fastPaths[opSignature{in.Op, in.Type, from}]
	switch {
	case ok:
		s.op = fastOp.op
		for _, bits := range fastOp.constants {
			s.args = append(s.args, scalarRegisters{lowRegister: d.internConstant(bits)})
		}
	case in.Op == ir.Select:
		s.handler = (*wave).execSelect
	case in.Type == ir.Bool && in.Op >= ir.And && in.Op <= ir.Not:
		s.handler = (*wave).execBoolLogic
	case in.Op.IsCompare() && from == ir.B32:
		s.handler, s.comparisonDomain, s.relation = (*wave).execCompare, comparisonByOp[in.Op].domain, comparisonByOp[in.Op].relation
	case (in.Op == ir.FSin || in.Op == ir.FCos) && from == ir.B32:
		if s.handler, s.op = (*wave).execSinCos, lanes.SinTurnsF; in.Op == ir.FCos {
			s.op = lanes.CosTurnsF
		}
		s.args = append(s.args, scalarRegisters{lowRegister: d.internConstant(math.Float32bits(softfloat.InvTwoPi))})
	default:
		s.handler = (*wave).execScalarizedOp
	}
}

// execScalarizedOp computes any arithmetic, a lane at a time.
func (w *wave) execScalarizedOp(s *decodedInstr) {
	var args [3]scalarRegisters
	copy(args[:], s.args)
	poison, divides := w.computePoisonMask(s.args), s.instr.Op >= ir.UDiv && s.instr.Op <= ir.SRem
	for lane := range lanes.IterateMask(w.execMask) {
		b := w.readLane(args[1], lane)
		if divides && b == 0 {
			poison |= 1 << lane
		}
		w.writeLane(s.results[0], lane, ir.Eval(s.instr, w.readLane(args[0], lane), b, w.readLane(args[2], lane)))
	}
	w.setPoisonMask(s, poison)
}

func (w *wave) execSelect(s *decodedInstr) {
	d, a, b, c := &w.registers[s.dst], &w.registers[s.src0], &w.registers[s.src1], &w.registers[s.src2]
	d.poisonMask = a.poisonMask | a.boolMask&b.poisonMask | ^a.boolMask&c.poisonMask
	if s.instr.Type == ir.Bool {
		d.boolMask = a.boolMask&b.boolMask | ^a.boolMask&c.boolMask
		return
	}
	lanes.Select(d.values, c.values, b.values, a.boolMask, w.execMask)
	if s.instr.Type == ir.B64 {
		lanes.Select(w.registerValues(s.results[0].highRegister), w.registerValues(s.args[2].highRegister), w.registerValues(s.args[1].highRegister), a.boolMask, w.execMask)
	}
}

// execBoolLogic executes a Bool operation. The result is not poison if a defined operand alone determines it.
func (w *wave) execBoolLogic(s *decodedInstr) {
	d, a, b := &w.registers[s.dst], &w.registers[s.src0], &w.registers[s.src1]
	d.poisonMask = a.poisonMask | b.poisonMask
	switch s.instr.Op {
	case ir.And:
		d.boolMask = a.boolMask & b.boolMask
		d.poisonMask &= (a.poisonMask | a.boolMask) & (b.poisonMask | b.boolMask)
	case ir.Or:
		d.boolMask = a.boolMask | b.boolMask
		d.poisonMask &= (a.poisonMask | ^a.boolMask) & (b.poisonMask | ^b.boolMask)
	case ir.Xor:
		d.boolMask = a.boolMask ^ b.boolMask
	default:
		d.boolMask = ^a.boolMask
	}
}

func (w *wave) execCompare(s *decodedInstr) {
	d, a, b := &w.registers[s.dst], &w.registers[s.src0], &w.registers[s.src1]
	d.boolMask, d.poisonMask = lanes.Compare(s.comparisonDomain, s.relation, a.values, b.values, w.execMask), a.poisonMask|b.poisonMask
}

func (w *wave) execSinCos(s *decodedInstr) {
	d, a := &w.registers[s.dst], &w.registers[s.src0]
	lanes.Run(lanes.MulF, d.values, a.values, w.registerValues(s.src1), a.values, w.execMask)
	lanes.Run(s.op, d.values, d.values, d.values, d.values, w.execMask)
	d.poisonMask = a.poisonMask
}
