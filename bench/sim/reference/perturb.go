package reference

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// Perturbation makes the interpreter take, at random, the liberties that Vulkan gives to a compiler's floats
// (Monte Carlo arithmetic). Each inexact result gets an error, zeros lose their sign, and operations on NaNs,
// infinities and denormals give arbitrary values, as do underflows and outputs that the shader does not write.
// An operation that makes a NaN, such as the logarithm in pow of a negative number, counts as undefined behaviour.
type Perturbation struct {
	// RelativeError bounds the error of each operation. That of a sum is relative to its largest term,
	// which covers fusing and reassociation.
	RelativeError float64
	Seed          uint64
}

// minFloat16Error is two units in the last place of a 16-bit float.
const minFloat16Error = 0x1p-9

type perturber struct {
	Perturbation
	rng *rand.Rand
}

// PerturbFloats applies a perturbation to all later commands.
func (it *Interpreter) PerturbFloats(perturbation Perturbation) {
	p := &perturber{perturbation, rand.New(rand.NewPCG(perturbation.Seed, 0))}
	for i := range it.code {
		s := &it.code[i]
		run := s.handler
		if run == nil {
			run = (*wave).execFastPath
		}
		switch op := s.instr.Op; {
		case op >= ir.Sample && op <= ir.QueryLod && op != ir.Fetch:
			s.handler = func(w *wave, s *decodedInstr) { p.sampleWithError(w, s, run) }
		case op == ir.Output:
			s.handler = p.execOutput
		case op.Has(ir.Float) || op == ir.Interpolate || s.instr.IsFloatReduction():
			s.handler = func(w *wave, s *decodedInstr) {
				run(w, s)
				p.perturbResult(w, s)
			}
		}
	}
}

func (w *wave) execFastPath(s *decodedInstr) {
	d, a, b, c := &w.registers[s.dst], &w.registers[s.src0], &w.registers[s.src1], &w.registers[s.src2]
	d.poisonMask = a.poisonMask | b.poisonMask | c.poisonMask
	lanes.Run(s.op, d.values, a.values, b.values, c.values, w.execMask)
}

// generateError returns an error between half of the bound for a value of the given magnitude and all of it.
func (p *perturber) generateError(format softfloat.Format, magnitude float64) float64 {
	bound, u := p.RelativeError, p.rng.Float64()-0.5
	if format == softfloat.F16 {
		bound = max(bound, minFloat16Error)
	}
	return (u + math.Copysign(0.5, u)) * bound * magnitude
}

func (p *perturber) generateArbitraryValue(t ir.Type, isFloat bool) uint64 {
	if isFloat {
		return t.Format().FromFloat64(math.Ldexp(p.rng.Float64()-0.5, p.rng.IntN(12)))
	}
	return p.rng.Uint64() & t.Mask() >> p.rng.UintN(max(t.Bits(), 1))
}

func isDenormal(format softfloat.Format, x float64) bool {
	minNormal := 0x1p-126
	if format == softfloat.F16 {
		minNormal = 0x1p-14
	}
	return x != 0 && math.Abs(x) < minNormal && format != softfloat.F64
}

// hasUnderflowed reports whether a product or quotient is zero only by rounding, which another order of factors may avoid.
func hasUnderflowed(op ir.Op, result float64, operands [3]float64) bool {
	return result == 0 && (op == ir.FMul && operands[0]*operands[1] != 0 || op == ir.FDiv && operands[0]/operands[1] != 0)
}

// countFloatOperands returns how many of an operation's first operands are floats.
func countFloatOperands(op ir.Op) int {
	switch op {
	case ir.FLdexp:
		return 1
	case ir.Interpolate:
		return 0
	}
	return op.Arity()
}

func (p *perturber) perturbResult(w *wave, s *decodedInstr) {
	op, result := s.instr.Op, s.results[0]
	isFloat := !op.IsCompare() && op != ir.FToU && op != ir.FToS && op != ir.FExponent
	sharedMagnitude := computeSharedMagnitude(w, s)
	for lane := range lanes.IterateMask(w.execMask) {
		var operands [3]float64
		isUnspecified := false
		for i, arg := range s.args[:countFloatOperands(op)] {
			operands[i] = arg.typ.Format().ToFloat64(w.readLane(arg, lane))
			isUnspecified = isUnspecified || math.IsNaN(operands[i]) || isDenormal(arg.typ.Format(), operands[i])
		}
		if op == ir.FToU || op == ir.FToS {
			limit := math.Ldexp(1, int(result.typ.Bits())-int(op-ir.FToU))
			isUnspecified = isUnspecified || math.Abs(operands[0]) >= limit || op == ir.FToU && operands[0] <= -1
		}
		if isFloat {
			format := result.typ.Format()
			x := format.ToFloat64(w.readLane(result, lane))
			if math.IsNaN(x) && !isUnspecified && w.undefinedBehavior == nil {
				w.reportUndefinedBehavior(s, 1<<lane&^w.helperMask, fmt.Sprintf("%s of %.3g", op, operands[:countFloatOperands(op)]))
			}
			// A compiler may fold a constant NaN through many operations, and only then choose a value, as for a clamp.
			if math.IsNaN(x) && p.Seed%2 == 1 {
				continue
			}
			magnitude := max(computeErrorMagnitude(op, x, operands), sharedMagnitude)
			isUnspecified = isUnspecified || math.IsNaN(x) || math.IsInf(magnitude, 0) || math.IsInf(x, 0) && op == ir.FConvert || hasUnderflowed(op, x, operands)
			if x += p.generateError(format, magnitude); x == 0 || isDenormal(format, x) && p.rng.IntN(2) == 0 {
				x = math.Copysign(0, p.rng.Float64()-0.5)
			}
			w.writeLane(result, lane, format.FromFloat64(x))
		}
		if isUnspecified && p.rng.IntN(4) != 0 {
			w.writeLane(result, lane, p.generateArbitraryValue(result.typ, isFloat))
		}
	}
}

// computeSharedMagnitude returns the largest term of an operation whose terms are not its own lane's operands, or 0.
func computeSharedMagnitude(w *wave, s *decodedInstr) (magnitude float64) {
	switch in := s.instr; {
	case in.Op == ir.Interpolate:
		for _, bits := range w.readVertexInputs(in) {
			magnitude = max(magnitude, math.Abs(softfloat.F32.ToFloat64(uint64(bits))))
		}
	case in.IsFloatReduction() && in.Combine() == ir.CombineFAdd:
		for lane := range lanes.IterateMask(w.execMask) {
			magnitude += math.Abs(in.Type.Format().ToFloat64(w.readLane(s.args[0], lane)))
		}
	}
	return magnitude
}

// hasShortMantissa reports whether x has at most 16 significant bits. Sums and products of such numbers that are
// themselves as short, such as loop counters and texel positions, come out the same in any order.
func hasShortMantissa(x float64) bool { return math.Float64bits(x)&(1<<37-1) == 0 && !math.IsInf(x, 0) }

// computeErrorMagnitude returns the value that the error of a result is relative to, or 0 for an exact result.
func computeErrorMagnitude(op ir.Op, result float64, operands [3]float64) float64 {
	a, b, c := operands[0], operands[1], operands[2]
	switch op {
	case ir.FAdd, ir.FMul, ir.FFma:
		product := a * b
		if op == ir.FAdd {
			product, c = a, b
		}
		if result == product+c && hasShortMantissa(result) && !slices.ContainsFunc(operands[:], func(x float64) bool { return !hasShortMantissa(x) }) {
			return 0
		}
		return max(math.Abs(product), math.Abs(c), math.Abs(result))
	case ir.FSin, ir.FCos:
		return max(math.Abs(a), 1)
	case ir.FLog2:
		return max(math.Abs(result), 1)
	case ir.FConvert:
		if result == a {
			return 0
		}
	case ir.FNeg, ir.FAbs, ir.FMin, ir.FMax, ir.FSat, ir.FFloor, ir.FCeil, ir.FTrunc, ir.FRound, ir.FFract, ir.FMantissa:
		return 0
	}
	return math.Abs(result)
}

// sampleWithError perturbs the coordinates and level, which a compiler may project, scale or narrow in its own way.
func (p *perturber) sampleWithError(w *wave, s *decodedInstr, run func(*wave, *decodedInstr)) {
	var saved [compareArg - coordArg]sim.Lanes
	registers := s.args[coordArg:compareArg]
	for i, arg := range registers {
		values := w.registerValues(arg.lowRegister)[:w.waveSize]
		copy(saved[i][:], values)
		for lane, bits := range values {
			if x := float64(math.Float32frombits(bits)); x != 0 {
				values[lane] = math.Float32bits(float32(x + p.generateError(softfloat.F32, math.Abs(x))))
			}
		}
	}
	run(w, s)
	for i, arg := range slices.Backward(registers) {
		copy(w.registerValues(arg.lowRegister)[:w.waveSize], saved[i][:])
	}
}

func (p *perturber) execOutput(w *wave, s *decodedInstr) {
	w.execOutput(s)
	out, first := w.findOutput(s.instr.Slot())
	for i, part := range s.args {
		// Unwritten built-in outputs are left to their defaults, since they control rasterisation.
		if out != nil && part.lowRegister == undefinedRegister && s.instr.Slot() <= ir.SlotPosition {
			out.WrittenMask |= 1 << (first + i)
			for lane := range lanes.IterateMask(w.execMask) {
				out.Values[first+i][lane] = uint32(p.generateArbitraryValue(ir.B32, true))
			}
		}
	}
}
