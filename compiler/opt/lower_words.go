package opt

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// accessPacking describes how an 8-bit or 16-bit access is packed with adjacent ones into a wider access.
type accessPacking struct {
	// wideType is the type of the wider access, or Void.
	wideType ir.Type
	// groupStart is the index of the group's first access in loadStoreVectorizer.accesses. isLastInGroup marks its last in program
	// order.
	groupStart    int32
	isLastInGroup bool
	// isMisaligned marks a group of loads whose alignment is unknown until run time.
	isMisaligned bool
}

func isNarrowType(t ir.Type) bool { return t == ir.B8 || t == ir.B16 }

// planNarrowPacking finds the groups of narrow accesses that cover an aligned 32-bit or 16-bit unit. With
// canShiftWordPairs, it also finds misaligned groups of loads.
func (m *loadStoreVectorizer) planNarrowPacking(f *ir.Func, canShiftWordPairs bool) {
	m.packings = reuse.ResizeZeroed(m.packings, len(f.Instrs))
	m.collectAccesses(f, isNarrowType, false)
	for i := 0; i < len(m.accesses); {
		if n := m.countMisalignedLoads(f, i); n > 0 && canShiftWordPairs {
			for _, load := range m.accesses[i : i+n] {
				m.packings[load.instr] = accessPacking{wideType: ir.B32, groupStart: int32(i), isMisaligned: true}
			}
			i += n
			continue
		}
		wideType, n := ir.B32, m.countPackableAccesses(f, i, ir.B32)
		if n == 0 {
			wideType, n = ir.B16, m.countPackableAccesses(f, i, ir.B16)
		}
		if run := m.accesses[i : i+n]; n > 0 {
			for _, access := range run {
				m.packings[access.instr] = accessPacking{wideType: wideType, groupStart: int32(i)}
			}
			m.packings[slices.MaxFunc(run, compareProgramOrder).instr].isLastInGroup = true
		}
		i += max(n, 1)
	}
}

// countPackableAccesses returns the number of accesses, starting at index from, that one access of type unit can replace, or
// 0. Buffer loads may leave gaps if the shader reads at or beyond the end of the unit.
func (m *loadStoreVectorizer) countPackableAccesses(f *ir.Func, from int, unit ir.Type) int {
	list, size := m.accesses[from:], unit.Bytes()
	first := list[0]
	start, part := first.offset&^(size-1), first.key.dataType.Bytes()
	if part >= size || uint32(f.At(first.instr).Access().Align) < size {
		return 0
	}
	n, contiguous := 0, true
	for ; n < len(list) && list[n].key == first.key && list[n].offset-start < size; n++ {
		contiguous = contiguous && list[n].offset == start+uint32(n)*part
	}
	reachesEnd := list[n-1].offset+part == start+size
	if contiguous && reachesEnd || first.key.op == ir.Load && first.key.space != ir.Shared && first.key.space != ir.Scratch &&
		(reachesEnd && n > 1 || n < len(list) && list[n].key == first.key) {
		return n
	}
	return 0
}

// countMisalignedLoads returns the number of adjacent buffer loads, starting at index from, if their base is not known to be
// aligned to a word and there are enough to amortize its alignment. Otherwise it returns 0.
func (m *loadStoreVectorizer) countMisalignedLoads(f *ir.Func, from int) int {
	const minLoadCount = 3
	list := m.accesses[from:]
	key, n := list[0].key, 1
	if key.op != ir.Load || key.space != ir.Buffer || key.flags&ir.Coherent != 0 || f.At(list[0].instr).Access().Align >= wordBytes {
		return 0
	}
	for n < len(list) && list[n].key == key && list[n].offset-list[n-1].offset <= key.dataType.Bytes() {
		n++
	}
	if n < minLoadCount {
		return 0
	}
	return n
}

// emitMisalignedWord loads the word at offset past the address of load, by shifting the two aligned words that contain it.
func (e emitter) emitMisalignedWord(load ir.Instr, offset uint32) ir.Value {
	access := load.Access()
	address := e.emitOpImm(ir.Add, load.Args[0], uint64(access.Offset%wordBytes))
	load.Type, load.Args[0] = ir.B32, e.emitOpImm(ir.And, address, 1<<32-wordBytes)
	var words [2]ir.Value
	for i := range uint32(len(words)) {
		load.Imm = ir.Access{Space: access.Space, Align: wordBytes, Offset: access.Offset&^(wordBytes-1) + offset + i*wordBytes}.Imm()
		words[i] = e.Emit(load)
	}
	bitCount := e.emitOpImm(ir.Shl, e.emitOpImm(ir.And, address, wordBytes-1), 3)
	return e.EmitConversion(ir.UConvert, ir.B32, e.EmitBinary(ir.UShr, e.emitPack(words[0], words[1]), bitCount))
}

// lowerToWords rewrites a load or store in terms of word accesses, which MergeAccesses can vectorize.
func (o *Optimizer) lowerToWords(v ir.Value) bool {
	r, e, m := &o.rebuilder, emitter{&o.rebuilder.Builder}, &o.vectorizer
	old := r.OldFunc.At(v)
	t, access := getAccessType(r.OldFunc, old), old.Access()
	if t == ir.B64 && old.Count == 0 && !old.Is(ir.Coherent) && access.Alignment() >= wordBytes {
		r.DefineValue(v, e.splitAccess(r.MapInstr(v)))
		return true
	}
	if !isNarrowType(t) || m.packings[v].wideType == ir.Void {
		return false
	}
	in, p := r.MapInstr(v), m.packings[v]
	if p.isMisaligned {
		distance := access.Offset - m.accesses[p.groupStart].offset
		access.Offset -= distance
		in.Imm = access.Imm()
		word := e.emitMisalignedWord(in, distance&^(wordBytes-1))
		r.DefineValue(v, e.EmitConversion(ir.UConvert, t, e.emitOpImm(ir.UShr, word, uint64(distance%wordBytes*8))))
		return true
	}
	byteOffset := access.Offset % p.wideType.Bytes()
	access.Offset -= byteOffset
	in.Imm = access.Imm()
	if in.Op == ir.Load {
		in.Type, in.Flags = p.wideType, r.MapInstr(m.accesses[p.groupStart].instr).Flags // so that the group's loads are equal
		r.DefineValue(v, e.EmitConversion(ir.UConvert, t, e.emitOpImm(ir.UShr, e.extendTo32(ir.UConvert, e.Emit(in)), uint64(8*byteOffset))))
	} else if p.isLastInGroup {
		var parts [wordBytes]ir.Value
		n := int(p.wideType.Bytes() / t.Bytes())
		for i, store := range m.accesses[p.groupStart:][:n] {
			parts[i] = r.MapValue(r.OldFunc.At(store.instr).Args[2])
		}
		in.Args[2] = e.packParts(parts[:n])
		e.Emit(in)
	}
	return true
}

// packParts packs values of one type, lowest first.
func (e emitter) packParts(parts []ir.Value) ir.Value {
	if len(parts) == 1 {
		return parts[0]
	}
	return e.emitPack(e.packParts(parts[:len(parts)/2]), e.packParts(parts[len(parts)/2:]))
}

// splitAccess splits a 64-bit load or store into two 32-bit accesses.
func (e emitter) splitAccess(in ir.Instr) ir.Value {
	upper, access := in, in.Access()
	access.Offset += wordBytes
	if upper.Imm = access.Imm(); in.Op == ir.Load {
		in.Type, upper.Type = ir.B32, ir.B32
		return e.emitPack(e.Emit(in), e.Emit(upper))
	}
	in.Args[2], upper.Args[2] = e.splitHalves(in.Args[2])
	e.Emit(in)
	return e.Emit(upper)
}
