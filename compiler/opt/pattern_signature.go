package opt

import "github.com/shaderbench/shaderbench/compiler/ir"

// instrSignature summarizes the second level of an expression, so that one comparison rejects most rules that would not
// match. Its low four bytes hold the Ops of the first two operands of the first two operands.
type instrSignature uint64

const (
	firstTypeShift = 32 // the type of the first operand

	thirdEqualsFirst  instrSignature = 1 << 40
	thirdEqualsSecond instrSignature = 1 << 41
)

func computeInstrSignature(instrs []ir.Instr, in *ir.Instr) instrSignature {
	x, y := &instrs[in.Args[0]], &instrs[in.Args[1]]
	signature := instrSignature(x.Type) << firstTypeShift
	if !x.Op.IsVariadic() {
		signature |= instrSignature(instrs[x.Args[0]].Op) | instrSignature(instrs[x.Args[1]].Op)<<8
	}
	if !y.Op.IsVariadic() {
		signature |= instrSignature(instrs[y.Args[0]].Op)<<16 | instrSignature(instrs[y.Args[1]].Op)<<24
	}
	if in.Args[2] == in.Args[0] {
		signature |= thirdEqualsFirst
	}
	if in.Args[2] == in.Args[1] {
		signature |= thirdEqualsSecond
	}
	return signature
}

// computePatternSignature returns the bits that the operands of a pattern determine, and their values.
func computePatternSignature(args []patternTerm) (mask, signature instrSignature) {
	requireByte := func(shift int, value uint8) {
		mask, signature = mask|0xff<<shift, signature|instrSignature(value)<<shift
	}
	for i := range min(len(args), 2) {
		for j, inner := range args[i].args[:min(len(args[i].args), 2)] {
			if inner.isConstant() {
				requireByte(16*i+8*j, uint8(ir.Const))
			} else if inner.kind == operationTerm {
				requireByte(16*i+8*j, uint8(inner.op))
			}
		}
		if len(args) > 2 && args[2].isSameVariable(&args[i]) {
			mask, signature = mask|thirdEqualsFirst<<i, signature|thirdEqualsFirst<<i
		}
	}
	if len(args) > 0 && args[0].typ != ir.Void {
		requireByte(firstTypeShift, uint8(args[0].typ))
	}
	return mask, signature
}
