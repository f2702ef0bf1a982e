package gen12

import (
	"cmp"
	"slices"

	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

// hardwareRestriction is one of Tiger Lake's restrictions, which the hardware does not check.
type hardwareRestriction struct {
	isViolated bool
	message    string
}

func findViolation(restrictions ...hardwareRestriction) string {
	for _, r := range restrictions {
		if r.isViolated {
			return r.message
		}
	}
	return ""
}

// checkRestrictions returns the restriction that an arithmetic instruction violates, or "".
func checkRestrictions(in *isa.Inst) string {
	sources, channels := in.Src[:in.SourceCount()], int(in.ExecSize)
	violation := cmp.Or(checkTypeRestrictions(in, sources), checkOpcodeRestrictions(in, sources))
	if violation == "" && !in.Dst.IsNull() {
		violation = checkOperandBounds(&in.Dst, channels)
	}
	for i := 0; i < len(sources) && violation == ""; i++ {
		o := &sources[i]
		if o.File != isa.Imm {
			violation = checkOperandBounds(o, channels)
		}
		if violation == "" && o.File <= isa.GRF && in.Op.Format() == isa.FormatBasic {
			violation = checkRegionRestrictions(o, in.ExecSize)
		}
	}
	return violation
}

// typeSet has a bit for each isa.Type.
type typeSet uint32

const (
	floatTypes typeSet = 1<<isa.HF | 1<<isa.F | 1<<isa.DF | 1<<isa.VF
	byteTypes  typeSet = 1<<isa.B | 1<<isa.UB
	qwordTypes typeSet = 1<<isa.Q | 1<<isa.UQ | 1<<isa.DF
	mixedTypes typeSet = 1<<isa.HF | 1<<isa.F
)

func collectTypes(operands []isa.Operand) (set typeSet) {
	for i := range operands {
		set |= 1 << operands[i].Type
	}
	return set
}

// computeExecutionTypeSize returns the size of the type in which an instruction computes.
func computeExecutionTypeSize(in *isa.Inst) int {
	if in.Dst.Type == isa.F && in.Src[0].Type == isa.HF {
		return 4
	}
	return max(2, in.Src[0].Type.Size(), in.Src[1].Type.Size(), in.Src[2].Type.Size())
}

func checkTypeRestrictions(in *isa.Inst, sources []isa.Operand) string {
	dst, first, last := &in.Dst, &sources[0], &sources[len(sources)-1]
	types, size := collectTypes(sources), dst.Type.Size()
	all, floats := types|1<<dst.Type, types&floatTypes != 0
	mixed, step, execution := all&mixedTypes == mixedTypes, size*int(dst.HStride), computeExecutionTypeSize(in)
	regioned := in.ExecSize > 1 && in.Op.Format() == isa.FormatBasic
	byteCopy := in.Op == isa.Mov && size == 1 && first.Type.Size() == 1 && first.Mod == 0 && !in.Saturate
	narrows := regioned && execution > size && !mixed && !byteCopy
	halfAndInteger := dst.Type == isa.HF && !floats || !dst.Type.IsFloat() && types&(1<<isa.HF) != 0
	halfImmediate := first.File == isa.Imm && (collectTypes(sources[1:])|1<<dst.Type)&(1<<isa.HF) == 0
	switch {
	case all&qwordTypes != 0:
		return "Tiger Lake has no 64-bit operations"
	case floats && types&^floatTypes != 0:
		return "sources mix integers and floats"
	case collectTypes(sources[1:])&byteTypes != 0:
		return "only the first source can have a byte type"
	case narrows && step != execution:
		return "a narrower destination must be strided to the execution type"
	case narrows && int(dst.Sub)&(execution-1) > 2-min(size, 2):
		return "a narrower destination must be aligned to the execution type"
	case regioned && halfAndInteger && in.Op != isa.Cmp && (step != 4 || dst.Sub%4 != 0):
		return "converting between half and integer needs a destination of dwords"
	case mixed && !halfImmediate && in.Op != isa.Mov && in.ExecSize > 8 && (dst.Type == isa.F || step == 2):
		return "mixing float and half is limited to 8 channels"
	case last.Type >= isa.UV && (dst.Sub%16 != 0 || step != last.Type.Size()):
		return "a vector immediate needs an aligned destination with its own stride"
	}
	return ""
}

func checkOpcodeRestrictions(in *isa.Inst, sources []isa.Operand) string {
	op, float, wide := in.Op, sources[0].Type.IsFloat(), in.ExecSize > 8
	modifiers := in.Src[0].Mod | in.Src[1].Mod | in.Src[2].Mod
	var left, right isa.Operand
	if !float && (op == isa.Mul || op == isa.Mac || op == isa.Mad) {
		left, right = sources[len(sources)-2], sources[len(sources)-1]
	}
	integerAccumulator := in.Dst.File == isa.ARF && in.Dst.Num&^15 == isa.RegAccumulator && (in.Dst.Type == isa.D || in.Dst.Type == isa.UD)
	switch {
	case in.Channel&(in.ExecSize-1) != 0:
		return "the first channel must be a multiple of the execution size"
	case slices.ContainsFunc(sources, isa.Operand.IsNull):
		return "a source is null"
	case !isCompareOrSelect(op) && (float && lookupFloatOp(in) == nil || !float && lookupIntegerOp(in) == nil):
		return "the operation does not take this type"
	case isCompareOrSelect(op) && op != isa.Sel && in.Cond == isa.CondNone:
		return "the operation needs a condition"
	case op == isa.Sel && (in.Cond == isa.CondNone) == (in.Pred == isa.PredNone):
		return "sel needs either a predicate or a condition"
	case op == isa.Csel && in.Pred != isa.PredNone:
		return "csel cannot be predicated"
	case op.IsLogic() && modifiers&isa.Abs != 0:
		return "a logic operation cannot take (abs)"
	case left.Type.Size() == 4 && right.Type.Size() == 4:
		return "Tiger Lake cannot multiply two dwords"
	case op == isa.Mul && right.Type.Size() == 4:
		return "the dword of a multiplication must come first"
	case op == isa.Mul && left.Type.Size() == 4 && right.Mod != 0:
		return "the word of a multiplication takes no modifier"
	case op == isa.Math && !float && (wide || modifiers != 0):
		return "integer division takes 8 channels at most, and no modifiers"
	case op == isa.Math && wide && sources[0].Type == isa.HF:
		return "half-precision math is limited to 8 channels"
	case wide && (integerAccumulator || op == isa.Mach || op == isa.Addc || op == isa.Subb):
		return "the accumulator holds 8 integers"
	}
	return ""
}

func checkOperandBounds(o *isa.Operand, channels int) string {
	availableBytes := isa.RegisterBytes
	switch {
	case o.File == isa.Indirect && o.VStride == isa.VStrideVxH && int(o.Sub)+channels/int(o.Width) > 16:
		return "a0 holds 16 addresses"
	case o.File == isa.Indirect:
		return ""
	case o.File == isa.GRF:
		availableBytes *= isa.RegisterCount - int(o.Num)
	case o.Num == isa.RegAccumulator:
		availableBytes *= 2
	case o.Num&^15 == isa.RegFlag:
		availableBytes = 4
	}
	switch end := int(o.Sub) + o.ComputeExtent(channels); {
	case int(o.Sub)&(o.Type.Size()-1) != 0:
		return "an operand is not aligned to its type"
	case end > 2*isa.RegisterBytes:
		return "an operand spans more than two registers"
	case end > availableBytes:
		return "an operand runs past the last register"
	}
	return ""
}

func checkRegionRestrictions(o *isa.Operand, channels uint8) string {
	switch {
	case o.Width > channels:
		return "a region is wider than the execution size"
	case o.Width == channels && o.HStride != 0 && o.VStride != o.Width*o.HStride:
		return "a region of one row must have a vertical stride of its length"
	case o.Width == 1 && o.HStride != 0:
		return "a region of width 1 must have no horizontal stride"
	case channels == 1 && o.VStride != 0:
		return "a single channel must have no strides"
	}
	size := o.Type.Size()
	for first, start := uint8(0), int(o.Sub); first < channels && o.Width > 1; first, start = first+o.Width, start+int(o.VStride)*size {
		if start%isa.RegisterBytes+int(o.Width-1)*int(o.HStride)*size >= isa.RegisterBytes {
			return "a row of a region crosses a register boundary"
		}
	}
	return ""
}

// hasSourceOverlapHazard reports whether the first half of an instruction overwrites a source of its second half.
// The hardware splits an instruction that writes two registers into two halves.
func (in *instruction) hasSourceOverlapHazard() bool {
	channels := int(in.ExecSize)
	if channels < 16 || in.dst.dwordMask <= 0xff {
		return false
	}
	for i := range in.SourceCount() {
		if distance := int(in.src[i].register) - int(in.dst.register); distance < -1 || distance > 1 {
			continue
		}
		if _, found := in.dst.computeFootprint(0, channels/2).findOverlap(in.src[i].computeFootprint(channels/2, channels)); found {
			return true
		}
	}
	return false
}
