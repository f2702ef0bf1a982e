package spirv

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

func (vb *valueBuilder) emitDot(a, b []ir.Value) ir.Value {
	sum := vb.emitFMul(a[0], b[0])
	for i := 1; i < len(a); i++ {
		sum = vb.emitFAdd(sum, vb.emitFMul(a[i], b[i]))
	}
	return sum
}

func (vb *valueBuilder) emitMixedPrecisionDot(a, b []ir.Value, sum ir.Value) ir.Value {
	return vb.EmitTernary(ir.FFma, a[1], b[1], vb.EmitTernary(ir.FFma, a[0], b[0], sum))
}

// translateProduct multiplies vectors and matrices, whose scalars are in column-major order.
func (tr *translator) translateProduct(op spv.Op, in spv.Operands) []ir.Value {
	a, b := tr.getValue(in.GetWord(2)), tr.getValue(in.GetWord(3))
	inner := 1
	switch op {
	case spv.OpVectorTimesScalar, spv.OpMatrixTimesScalar, spv.OpOuterProduct:
	case spv.OpDot, spv.OpVectorTimesMatrix:
		inner = len(a)
	default:
		inner = int(tr.getTypeOf(in.GetWord(2)).elementCount)
	}
	if right := tr.getTypeOf(in.GetWord(3)); op != spv.OpOuterProduct && op >= spv.OpVectorTimesMatrix {
		rightRows := len(b)
		if right.kind == typeMatrix {
			rightRows /= int(right.elementCount)
		}
		if rightRows != inner {
			failMalformed("operand %d has %d rows, expected %d", in.GetWord(3), rightRows, inner)
		}
	}
	resultType := tr.TypeOf(a[0])
	if inner > 1 {
		a, b = tr.widenHalves(a), tr.widenHalves(b)
	}
	rows := len(a) / inner
	values := tr.allocateScalars(rows * (len(b) / inner))
	tr.chargeBudget(len(values) * inner)
	for i := range values {
		row, column := a[i%rows:], b[i/rows*inner:]
		values[i] = tr.emitFMul(row[0], column[0])
		for k := 1; k < inner; k++ {
			values[i] = tr.emitFAdd(values[i], tr.emitFMul(row[k*rows], column[k]))
		}
	}
	return tr.convertFloats(values, resultType)
}

// emitMatrixMinor returns the determinant of the selected rows and columns of a matrix of order n.
func (vb *valueBuilder) emitMatrixMinor(m []ir.Value, n int, rows, columns uint) ir.Value {
	column := bits.TrailingZeros(columns)
	sum := ir.None
	for rest, odd := rows, false; rest != 0; rest, odd = rest&(rest-1), !odd {
		row := bits.TrailingZeros(rest)
		term := m[column*n+row]
		if rows != 1<<row {
			term = vb.emitFMul(term, vb.emitMatrixMinor(m, n, rows&^(1<<row), columns&^(1<<column)))
		}
		switch {
		case sum == ir.None:
			sum = term
		case odd:
			sum = vb.emitFSub(sum, term)
		default:
			sum = vb.emitFAdd(sum, term)
		}
	}
	return sum
}

func (tr *translator) getMatrixOrder(matrix uint32) (n int, all uint) {
	t := tr.getTypeOf(matrix)
	if t.elementCount < 2 || t.countScalars() != int(t.elementCount*t.elementCount) {
		failMalformed("id %d has type %s, expected a square matrix", matrix, formatType(t))
	}
	return int(t.elementCount), 1<<t.elementCount - 1
}

func (tr *translator) emitDeterminant(matrix uint32) ir.Value {
	n, all := tr.getMatrixOrder(matrix)
	return tr.emitMatrixMinor(tr.widenHalves(tr.getValue(matrix)), n, all, all)
}

func (tr *translator) emitMatrixInverse(matrix uint32) []ir.Value {
	m := tr.widenHalves(tr.getValue(matrix))
	n, all := tr.getMatrixOrder(matrix)
	factor := tr.EmitUnary(ir.FRcp, tr.emitDeterminant(matrix))
	return tr.buildScalars(n*n, func(i int) ir.Value {
		column, row := i/n, i%n
		cofactor := tr.emitMatrixMinor(m, n, all&^(1<<column), all&^(1<<row))
		if (column+row)%2 == 1 {
			cofactor = tr.EmitUnary(ir.FNeg, cofactor)
		}
		return tr.emitFMul(cofactor, factor)
	})
}
