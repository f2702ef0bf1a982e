package spirv

import "github.com/shaderbench/shaderbench/compiler/ir"

// computeExplicitSize returns the end offset of the pointee's last scalar, relative to the pointer.
func (tr *translator) computeExplicitSize(p pointer) uint32 {
	t := tr.getType(p.pointeeTypeID)
	tr.chargeBudget(1)
	if !t.isComposite() {
		return t.size[naturalLayout]
	}
	end, first := uint32(0), uint32(0)
	if t.kind != typeStruct && t.elementCount > 0 {
		first = t.elementCount - 1
	}
	for i := first; i < t.elementCount; i++ {
		inner := p
		inner.offset = 0
		tr.descendToConstituent(&inner, t, i)
		end = max(end, saturateUint32(uint64(inner.offset)+uint64(tr.computeExplicitSize(inner))))
	}
	return end
}

// reflectLayout returns the layout of the pointee, or nil without Options.Reflect.
func (tr *translator) reflectLayout(p pointer) *ir.Layout {
	if !tr.options.EmitReflection {
		return nil
	}
	return tr.buildLayout(p, map[uint32]*ir.Layout{})
}

// buildLayout caches the layouts of physical pointer types, since they may be recursive.
func (tr *translator) buildLayout(p pointer, addresses map[uint32]*ir.Layout) *ir.Layout {
	if known := addresses[p.pointeeTypeID]; known != nil {
		return known
	}
	tr.chargeBudget(64)
	tr.incrementDepth()
	defer func() { tr.nestingDepth-- }()
	t := tr.getType(p.pointeeTypeID)
	l := &ir.Layout{Size: tr.computeExplicitSize(p), Number: t.numericKind}
	switch {
	case t.isAddress():
		l.Type, addresses[p.pointeeTypeID] = ir.B64, l
		l.Element = tr.buildLayout(pointer{pointeeTypeID: t.elementTypeID, layout: explicitLayout}, addresses)
	case t.kind == typeStruct:
		for i, m := range tr.getMembers(t) {
			inner := pointer{layout: explicitLayout}
			tr.descendToConstituent(&inner, t, uint32(i))
			member := ir.Member{Offset: inner.offset, Layout: tr.buildLayout(inner, addresses)}
			if m.nameOffset != 0 {
				member.Name = tr.getOperands(m.nameOffset).SliceFrom(2).DecodeString()
			}
			l.Members = append(l.Members, member)
		}
	case t.isComposite():
		l.Count, l.Matrix, l.Vector = t.elementCount, t.kind == typeMatrix, t.kind == typeVector
		l.Stride = tr.descendToElement(&p, t)
		l.Element = tr.buildLayout(p, addresses)
	case t.scalarType == ir.Bool:
		l.Type, l.Number = ir.B32, ir.UnsignedNumber
	default:
		l.Type = t.scalarType
	}
	return l
}
