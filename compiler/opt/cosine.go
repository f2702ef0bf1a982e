package opt

import "github.com/shaderbench/shaderbench/compiler/ir"

// vectorValues holds the components of a vector, and None after them.
type vectorValues [4]ir.Value

// cosineMatcher recognizes the front end's expansions of dot, normalize and reflect.
type cosineMatcher struct {
	*ir.Func
	reflectionDepth int
}

// maxReflectionDepth bounds the nested reflections that are matched.
const maxReflectionDepth = 2

// clampCosine rewrites the old instruction max(dot(a, b), 0) as a saturation if a and b are unit vectors. That is free as a
// modifier of the last product.
func (o *Optimizer) clampCosine(v ir.Value) bool {
	r, m := &o.rebuilder, cosineMatcher{Func: o.rebuilder.OldFunc}
	in := m.At(v)
	if bits, ok := m.Constant(in.Args[1]); !ok || bits != 0 || in.Is(ir.FloatControls) {
		return false
	}
	a, b, ok := m.matchDotProduct(in.Args[0])
	if ok = ok && m.isUnitVector(a) && m.isUnitVector(b); ok {
		r.DefineValue(v, r.EmitUnary(ir.FSat, r.MapValue(in.Args[0])))
	}
	return ok
}

// matchOperation returns the operands of v if it is an op without float controls.
func (m cosineMatcher) matchOperation(v ir.Value, op ir.Op) (x, y ir.Value, ok bool) {
	in := m.At(v)
	return in.Args[0], in.Args[1], in.Op == op && !in.Is(ir.FloatControls)
}

// matchDotProduct returns the vectors of a sum of two to four products, in reverse order. In each product, the earlier value
// belongs to a. The operands keep their negations.
func (m cosineMatcher) matchDotProduct(v ir.Value) (a, b vectorValues, ok bool) {
	for i := range a {
		rest, term, isSum := m.matchOperation(v, ir.FAdd)
		if !isSum {
			term = v
		}
		if a[i], b[i], ok = m.matchOperation(term, ir.FMul); !ok || !isSum {
			return a, b, ok && i > 0
		}
		v = rest
	}
	return a, b, false
}

func (m cosineMatcher) isUnitVector(vector vectorValues) bool {
	for i, v := range vector {
		vector[i], _ = stripNegations(m.Func, v)
	}
	return m.isNormalized(vector) || m.isReflectedUnitVector(vector)
}

// matchScaledVector matches vector as the product of another and a scalar that was computed after it.
func (m cosineMatcher) matchScaledVector(vector vectorValues) (unscaled vectorValues, scale ir.Value, ok bool) {
	_, scale, _ = m.matchOperation(vector[0], ir.FMul)
	for i, v := range vector {
		if v == ir.None {
			break
		}
		x, y, isProduct := m.matchOperation(v, ir.FMul)
		if unscaled[i] = x; !isProduct || y != scale {
			return unscaled, scale, false
		}
	}
	return unscaled, scale, true
}

func (m cosineMatcher) isNormalized(vector vectorValues) bool {
	unscaled, scale, isScaled := m.matchScaledVector(vector)
	squaredLength, _, isRsq := m.matchOperation(scale, ir.FRsq)
	if !isScaled || !isRsq {
		return false
	}
	a, b, ok := m.matchDotProduct(squaredLength)
	return ok && a == unscaled && b == unscaled
}

// isReflectedUnitVector matches incident + normal*(dot(normal, incident)*-2).
func (m cosineMatcher) isReflectedUnitVector(vector vectorValues) bool {
	if m.reflectionDepth++; m.reflectionDepth > maxReflectionDepth {
		return false
	}
	var incident, offset vectorValues
	for i, v := range vector {
		var isSum bool
		if incident[i], offset[i], isSum = m.matchOperation(v, ir.FAdd); !isSum && v != ir.None {
			return false
		}
	}
	normal, scale, isScaled := m.matchScaledVector(offset)
	cosine, factor, isProduct := m.matchOperation(scale, ir.FMul)
	if bits, ok := m.Constant(factor); !isScaled || !isProduct || !ok || bits != m.TypeOf(factor).Format().FromFloat64(-2) {
		return false
	}
	a, b, ok := m.matchDotProduct(cosine)
	return ok && (a == normal && b == incident || a == incident && b == normal) && m.isUnitVector(normal) && m.isUnitVector(incident)
}
