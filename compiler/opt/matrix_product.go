package opt

import (
	"cmp"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

const (
	// maxMatrixSize is the largest number of rows or columns.
	maxMatrixSize = 4
	// maxMatrixChainDepth bounds the nesting of the matrix products that are reassociated, and with it the compile time.
	maxMatrixChainDepth = 4
)

// scaledTerm is the product of element, an old value, and scale, a new one. A scale of None means 1.
type scaledTerm struct{ element, scale ir.Value }

// matrixRow holds the operands of the products in a sum of at most maxMatrixSize.
type matrixRow struct {
	products     [maxMatrixSize][2]ir.Value
	productCount int
}

func isRelaxedFloatOp(in *ir.Instr, op ir.Op) bool {
	return in.Op == op && in.Type == ir.B32 && !in.Is(ir.FloatControls)
}

// appendProducts appends the terms of the old value v, and reports whether all are products that only v uses.
func (row *matrixRow) appendProducts(r *ir.Rebuilder, v ir.Value, depth int) bool {
	in := r.OldFunc.At(v)
	switch {
	case depth > 0 && r.UseCount(v) > 1, depth >= maxMatrixSize:
		return false
	case isRelaxedFloatOp(in, ir.FAdd):
		return row.appendProducts(r, in.Args[0], depth+1) && row.appendProducts(r, in.Args[1], depth+1)
	case !isRelaxedFloatOp(in, ir.FMul) || row.productCount == maxMatrixSize:
		return false
	}
	row.products[row.productCount] = [2]ir.Value(in.Args[:2])
	row.productCount++
	return true
}

// matchElement reads the old value v as an element of a matrix product: a dot product of three or four terms.
func (row *matrixRow) matchElement(r *ir.Rebuilder, v ir.Value, maxUseCount int) bool {
	row.productCount = 0
	return r.OldFunc.At(v).Op == ir.FAdd && r.UseCount(v) <= maxUseCount && row.appendProducts(r, v, 0) && row.productCount > 2
}

// findCommonOperands returns the operand of each product of row that other has too. They are a row of the left matrix.
func (row *matrixRow) findCommonOperands(other *matrixRow) (common [maxMatrixSize]ir.Value, ok bool) {
	for i, operands := range row.products[:row.productCount] {
		index := slices.IndexFunc(operands[:], func(v ir.Value) bool { return slices.Contains(other.products[i][:], v) })
		if index < 0 {
			return common, false
		}
		common[i] = operands[index]
	}
	return common, row.productCount == other.productCount
}

// findElementOperand returns the index of the operand of the old product v that is an unshared sum, or -1.
func findElementOperand(r *ir.Rebuilder, v ir.Value) int {
	if in := r.OldFunc.At(v); isRelaxedFloatOp(in, ir.FMul) {
		return slices.IndexFunc(in.Args[:2], func(arg ir.Value) bool { return r.OldFunc.At(arg).Op == ir.FAdd && r.UseCount(arg) == 1 })
	}
	return -1
}

// startsMatrixChain reports whether the old sum adds the first two terms of a component of (A*B)*v.
func startsMatrixChain(r *ir.Rebuilder, sum *ir.Instr) bool {
	var rows [2]matrixRow
	for i := range rows {
		if index := findElementOperand(r, sum.Args[i]); index < 0 || !rows[i].matchElement(r, r.OldFunc.At(sum.Args[i]).Args[index], 1) {
			return false
		}
	}
	_, ok := rows[0].findCommonOperands(&rows[1])
	return ok
}

// reassociateMatrixChain rewrites a component of (A*B)*v as one of A*(B*v). Value numbering shares B*v between the components.
// A product of matrices outside the current loop is kept.
func (o *Optimizer) reassociateMatrixChain(v ir.Value) bool {
	r := &o.rebuilder
	in, currentLoop := r.OldFunc.At(v), &o.polynomials.currentLoop
	if in.Op == ir.Loop {
		outerLoop := *currentLoop
		*currentLoop = v
		o.copyLoopWithVariables(v, nil)
		*currentLoop = outerLoop
		return true
	}
	if !isRelaxedFloatOp(in, ir.FAdd) {
		return false
	}
	terms, ok := appendScaledTerms(make([]scaledTerm, 0, maxMatrixSize), r, v, 0)
	if !ok || slices.ContainsFunc(terms, func(term scaledTerm) bool { return term.element < *currentLoop }) {
		return false
	}
	slices.SortFunc(terms, func(a, b scaledTerm) int { return cmp.Compare(a.element, b.element) })
	result, ok := tryEmitFactoredSum(r, terms, 0)
	if ok {
		r.DefineValue(v, result)
	}
	return ok
}

// appendScaledTerms appends the terms of the old sum v, and reports whether each is an element of a matrix product times
// a scale.
func appendScaledTerms(terms []scaledTerm, r *ir.Rebuilder, v ir.Value, depth int) (_ []scaledTerm, ok bool) {
	in := r.OldFunc.At(v)
	var row matrixRow
	switch index := findElementOperand(r, v); {
	case depth > 0 && r.UseCount(v) > 1, depth >= maxMatrixSize, len(terms) == maxMatrixSize:
		return terms, false
	case index >= 0:
		return append(terms, scaledTerm{in.Args[index], r.MapValue(in.Args[1-index])}), true
	case depth > 0 && row.matchElement(r, v, 1) && findElementOperand(r, in.Args[0]) < 0 && findElementOperand(r, in.Args[1]) < 0:
		return append(terms, scaledTerm{element: v}), true
	case isRelaxedFloatOp(in, ir.FAdd):
		if terms, ok = appendScaledTerms(terms, r, in.Args[0], depth+1); ok {
			return appendScaledTerms(terms, r, in.Args[1], depth+1)
		}
	}
	return terms, false
}

// tryEmitFactoredSum emits the sum of terms if their elements are a row of a matrix product that has no other use.
// depth counts the products that enclose this one. Each of their rows or columns uses the elements.
func tryEmitFactoredSum(r *ir.Rebuilder, terms []scaledTerm, depth int) (sum ir.Value, ok bool) {
	maxUseCount := 1
	if depth > 0 {
		maxUseCount = maxMatrixSize
	}
	var rows [maxMatrixSize]matrixRow
	var left [maxMatrixSize]ir.Value
	for i, term := range terms {
		if !rows[i].matchElement(r, term.element, maxUseCount) {
			return ir.None, false
		}
		if i > 0 {
			common, ok := rows[0].findCommonOperands(&rows[i])
			if !ok || i > 1 && common != left {
				return ir.None, false
			}
			left = common
		}
	}
	var outerTerms, innerTerms [maxMatrixSize]scaledTerm
	for k := range rows[0].productCount {
		for i, term := range terms {
			operands := rows[i].products[k]
			innerTerms[i] = scaledTerm{operands[1-slices.Index(operands[:], left[k])], term.scale}
		}
		outerTerms[k] = scaledTerm{left[k], emitScaledSum(r, innerTerms[:len(terms)], depth+1)}
	}
	return emitScaledSum(r, outerTerms[:rows[0].productCount], depth+1), true
}

// emitScaledSum emits the sum of two or more terms, whose elements may come from a further matrix product.
func emitScaledSum(r *ir.Rebuilder, terms []scaledTerm, depth int) (sum ir.Value) {
	if depth < maxMatrixChainDepth {
		if sum, ok := tryEmitFactoredSum(r, terms, depth); ok {
			return sum
		}
	}
	for i := range terms {
		product := r.MapValue(terms[i].element)
		if terms[i].scale != ir.None {
			product = r.EmitBinary(ir.FMul, product, terms[i].scale)
		}
		if i > 0 {
			product = r.EmitBinary(ir.FAdd, sum, product)
		}
		sum = product
	}
	return sum
}
