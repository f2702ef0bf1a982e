package opt

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

const (
	// maxAccessLookback is the maximum number of earlier loads, and of earlier stores, that an access is compared with.
	maxAccessLookback = 48
	// maxForwardRoundCount bounds the rounds of the pass. A rebuild between rounds exposes more redundant accesses.
	maxForwardRoundCount = 3
	// Another round runs if at least one instruction in instrsPerChangeThreshold changed.
	instrsPerChangeThreshold = 24
)

type memoryForwarder struct {
	function *ir.Func
	bounds   ir.BoundsAnalysis
	// bufferHistory covers all memory that may alias Buffer space.
	bufferHistory, sharedHistory accessHistory
	// openScopes holds the markers that open the arms and loop bodies around the current instruction.
	openScopes        []ir.Value
	changeCount       int
	hasUniformityInfo bool
	// guardedLoads lists, in order, the loads that the next rebuild forwards to with a bounds check.
	guardedLoads []guardedLoad
}

// accessHistory lists the non-atomic, non-coherent scalar accesses to one alias class, in program order.
type accessHistory struct {
	loads, stores []memoryLocation
	// lastClobber is the last instruction that may write any location, and lastSyncPoint the last that may make stores
	// visible to others.
	lastClobber, lastSyncPoint ir.Value
	// hasUnknownRead and hasUnknownWrite are set if an instruction that is in neither list may read or write the memory.
	hasUnknownRead, hasUnknownWrite bool
}

// ForwardMemory performs store-to-load forwarding, redundant load elimination and dead store elimination on buffers and shared
// memory:
//
//	store p, x; y = load p             =>  store p, x; y = x
//	x = load p; store q, z; y = load p =>  x = load p; store q, z; y = x
//	store p, x; store p, y             =>  store p, y
//	x = load p; store p, x             =>  x = load p
//
// It modifies f in place, and marks a load ReadOnly if no store may alias it. Data races within a subgroup keep their
// results.
func (o *Optimizer) ForwardMemory(f *ir.Func) *ir.Func {
	w := &o.forwarder
	for round := 1; mayHaveRedundantAccess(f); round++ {
		o.runForwardRound(f)
		if len(w.guardedLoads) > 0 {
			f = o.rebuild(f, o.forwardGuardedLoad)
		}
		if round == maxForwardRoundCount || w.changeCount*instrsPerChangeThreshold < len(f.Instrs) {
			break
		}
		f = o.rebuild(f, nil)
	}
	removeRedundantBarriers(f)
	return f
}

// mayHaveRedundantAccess is a fast filter that is false for most shaders. It looks for a load of writable memory, a store to
// shared memory, or two stores that may have the same offset.
func mayHaveRedundantAccess(f *ir.Func) bool {
	if !f.MayContain(ir.Load, ir.Store) {
		return false
	}
	var offsets uint64
	for i := range f.Instrs {
		switch in := &f.Instrs[i]; {
		case in.Op != ir.Load && in.Op != ir.Store || in.Is(ir.ReadOnly|ir.Coherent) || in.Access().Space == ir.Scratch:
		case in.Op == ir.Load || in.Access().Space == ir.Shared || offsets>>(in.Access().Offset/wordBytes%64)&1 != 0:
			return true
		default:
			offsets |= 1 << (in.Access().Offset / wordBytes % 64)
		}
	}
	return false
}

func (o *Optimizer) runForwardRound(f *ir.Func) {
	w := &o.forwarder
	w.function, w.changeCount, w.hasUniformityInfo, w.openScopes = f, 0, false, append(w.openScopes[:0], ir.None)
	w.bounds.Reset(f)
	w.guardedLoads = w.guardedLoads[:0]
	b, s := &w.bufferHistory, &w.sharedHistory
	*b, *s = accessHistory{loads: b.loads[:0], stores: b.stores[:0]}, accessHistory{loads: s.loads[:0], stores: s.stores[:0]}
	for v := range f.End() {
		in := f.At(v)
		if !in.Op.Has(ir.Effect|ir.ReadsMemory) || in.Is(ir.ReadOnly) {
			continue
		}
		switch in.Op {
		case ir.Load, ir.Store, ir.Atomic, ir.ImageLoad, ir.ImageStore, ir.ImageAtomic:
			o.forwardAccess(v, in)
		case ir.If:
			w.openScopes = append(w.openScopes, v)
		case ir.Else:
			w.openScopes[len(w.openScopes)-1] = v
		case ir.EndIf:
			w.openScopes = w.openScopes[:len(w.openScopes)-1]
		case ir.Loop:
			w.openScopes, b.lastClobber, s.lastClobber = append(w.openScopes, v), v, v
		case ir.EndLoop:
			w.openScopes, b.lastSyncPoint, s.lastSyncPoint = w.openScopes[:len(w.openScopes)-1], v, v
		case ir.Barrier:
			b.lastClobber, s.lastClobber, b.lastSyncPoint, s.lastSyncPoint = v, v, v, v
		default: // lanes may exit here
			b.lastSyncPoint, s.lastSyncPoint = v, v
		}
	}
	for i := 0; i < len(s.stores) && !s.hasUnknownRead; i++ {
		if store := s.stores[i]; !w.mayBeReadAfter(s, &store, ir.None) {
			w.removeStore(store.instr)
		}
	}
	w.markReadOnlyLoads(b)
}

func (o *Optimizer) forwardAccess(v ir.Value, in *ir.Instr) {
	w := &o.forwarder
	h := &w.bufferHistory
	if class := in.AliasClass(); class == ir.Shared {
		h = &w.sharedHistory
	} else if class != ir.Buffer {
		return
	}
	switch {
	case in.Is(ir.Coherent) || in.Op != ir.Load && in.Op != ir.Store || in.Count != 0:
		h.lastClobber, h.lastSyncPoint, h.hasUnknownRead, h.hasUnknownWrite = v, v, true, h.hasUnknownWrite || in.Op.Has(ir.Effect)
	case in.Op == ir.Store:
		w.visitStore(h, w.computeLocation(v))
	default:
		p := w.computeLocation(v)
		if available := o.findAvailableValue(h, &p); available != ir.None {
			w.function.Replace(v, ir.Instr{Op: ir.Or, Type: in.Type, Args: [3]ir.Value{available, available}}) // the next rebuild folds it
			w.changeCount++
		} else {
			h.loads = append(h.loads, p)
		}
	}
}

func (w *memoryForwarder) computeLocation(v ir.Value) memoryLocation {
	p := computeMemoryLocation(w.function, &w.bounds, v)
	p.scopeMarker = w.openScopes[len(w.openScopes)-1]
	return p
}

// findLastWrite returns the last instruction that may have written p, and its location if it is a store that must alias p.
func (w *memoryForwarder) findLastWrite(h *accessHistory, p *memoryLocation) (ir.Value, *memoryLocation) {
	for i := len(h.stores) - 1; i >= 0 && h.stores[i].instr > h.lastClobber; i-- {
		switch store := &h.stores[i]; {
		case store.mustAlias(p):
			return store.instr, store
		case len(h.stores)-i > maxAccessLookback || store.mayAlias(w.function, p):
			return store.instr, nil
		}
	}
	return h.lastClobber, nil
}

// findAvailableValue returns the value that a load from p would return, or None if it is unknown.
func (o *Optimizer) findAvailableValue(h *accessHistory, p *memoryLocation) ir.Value {
	w := &o.forwarder
	if len(h.stores) == 0 || h.stores[len(h.stores)-1].instr < h.lastClobber {
		return ir.None // value numbering has already handled this case
	}
	since, store := w.findLastWrite(h, p)
	if since < h.stores[len(h.stores)-1].instr {
		for i := len(h.loads) - 1; i >= max(0, len(h.loads)-maxAccessLookback) && h.loads[i].instr > since; i-- {
			if load := &h.loads[i]; load.mustAlias(p) && w.dominates(load) {
				return load.instr
			}
		}
	}
	if store == nil || !w.dominates(store) || w.function.Interface.Stage == ir.Fragment { // helper lanes do not write
		return ir.None
	}
	switch data := w.function.At(store.instr).Args[2]; {
	case !o.isUniform(data) && !o.isDistinctPerLane(store):
	case w.isStoreInBounds(store):
		return data
	case store.space == ir.Buffer && store.size == wordBytes && store.baseAlignment >= wordBytes && store.offset%wordBytes == 0:
		w.guardedLoads = append(w.guardedLoads, guardedLoad{p.instr, data})
	}
	return ir.None
}

// dominates reports whether every active lane has executed the earlier access p, and its value is still visible.
func (w *memoryForwarder) dominates(p *memoryLocation) bool {
	_, open := slices.BinarySearch(w.openScopes, p.scopeMarker)
	return open
}

// isStoreInBounds reports whether a store is certain to take effect, so that a load returns its data and not zero.
func (w *memoryForwarder) isStoreInBounds(store *memoryLocation) bool {
	if store.space == ir.Shared {
		return store.computeEndOffset() <= uint64(w.function.Interface.SharedBytes)
	}
	return store.space == ir.Buffer && store.computeEndOffset() <= uint64(w.function.Resource(store.descriptor).FixedBytes)
}

// isUniform reports whether all lanes hold the same value, so that the order of their stores is irrelevant.
func (o *Optimizer) isUniform(v ir.Value) bool {
	w := &o.forwarder
	if shader := w.function.Interface; w.function.At(v).Op == ir.Const || shader.Stage == ir.Compute && shader.Invocations() == 1 {
		return true
	}
	if !w.hasUniformityInfo {
		o.AnalyzeUniformity(w.function)
		w.hasUniformityInfo = true
	}
	return !w.function.At(w.resolveForwardedValue(v)).Is(ir.Divergent)
}

// resolveForwardedValue follows the copies that replaced forwarded loads.
func (w *memoryForwarder) resolveForwardedValue(v ir.Value) ir.Value {
	for in := w.function.At(v); in.Op == ir.Or && in.Args[0] == in.Args[1]; in = w.function.At(v) {
		v = in.Args[0]
	}
	return v
}

func (w *memoryForwarder) visitStore(h *accessHistory, p memoryLocation) {
	f := w.function
	if data := w.resolveForwardedValue(f.At(p.instr).Args[2]); f.At(data).Op == ir.Load && !f.At(data).Is(ir.Coherent) && f.At(data).Count == 0 {
		if load := w.computeLocation(data); load.mustAlias(&p) {
			if since, _ := w.findLastWrite(h, &p); since < data {
				w.removeStore(p.instr)
				return
			}
		}
	}
	since := max(h.lastSyncPoint, w.openScopes[len(w.openScopes)-1])
	for i := len(h.stores) - 1; i >= max(0, len(h.stores)-maxAccessLookback) && h.stores[i].instr > since; i-- {
		if earlier := &h.stores[i]; earlier.mustAlias(&p) {
			if w.mayBeReadAfter(h, earlier, earlier.instr) {
				break
			}
			w.removeStore(earlier.instr)
			h.stores = slices.Delete(h.stores, i, i+1)
		}
	}
	h.stores = append(h.stores, p)
}

// mayBeReadAfter reports whether a load that follows position, among those visited so far, may read store.
func (w *memoryForwarder) mayBeReadAfter(h *accessHistory, store *memoryLocation, position ir.Value) bool {
	for i := len(h.loads) - 1; i >= 0 && h.loads[i].instr > position; i-- {
		if len(h.loads)-i > maxAccessLookback || h.loads[i].mayAlias(w.function, store) {
			return true
		}
	}
	return false
}

func (w *memoryForwarder) removeStore(store ir.Value) {
	*w.function.At(store) = ir.Instr{}
	w.changeCount++
}

func (w *memoryForwarder) markReadOnlyLoads(h *accessHistory) {
	if h.hasUnknownWrite || len(h.stores) > maxAccessLookback {
		return
	}
	for i := range h.loads {
		load := &h.loads[i]
		if !slices.ContainsFunc(h.stores, func(store memoryLocation) bool { return store.mayAlias(w.function, load) }) {
			w.function.At(load.instr).Flags |= ir.ReadOnly
		}
	}
}
