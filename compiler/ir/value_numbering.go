package ir

import (
	"math/bits"
	"slices"

	"github.com/shaderbench/shaderbench/internal/reuse"
)

// valueNumbering finds an earlier instruction that computes the same value. Most instructions are the first user of their
// latest operand, and are recorded in that operand's entry. The rest go in an open-addressed hash table.
type valueNumbering struct {
	entries                 []valueNumberEntry // by value; longer than the function
	hashTable, rehashBuffer []Value
	hashEntryCount          int
	hoistRequests           []hoistRequest
	// lastMaskChange is the last instruction that may have changed the set of active lanes.
	lastMaskChange Value
	// lastWrite is, for each address space, the last instruction that may have clobbered it.
	lastWrite [NumSpaces]Value
}

// maxLoadDistance is the maximum distance, in instructions, at which a load is reused instead of repeated.
const maxLoadDistance = 1024

type valueNumberEntry struct {
	// firstUser is the first numbered instruction that has this value as its latest operand.
	firstUser  Value
	scopeIndex int32
}

func (b *Builder) resetNumbering(instrCount int) {
	b.hashTable = reuse.ResizeZeroed(b.hashTable, 1<<bits.Len(uint(max(instrCount, 200))))
	b.hoistRequests = b.hoistRequests[:0]
	b.hashEntryCount, b.lastMaskChange, b.lastWrite = 0, None, [NumSpaces]Value{}
}

// AliasClass returns the address space that represents all memory that an access may alias.
func (in *Instr) AliasClass() Space {
	if in.Op.IsImage() || in.Access().Space == Global {
		return Buffer
	}
	return in.Access().Space
}

// appendOrReuse appends an instruction unless an equal one is still available.
func (b *Builder) appendOrReuse(in *Instr) Value {
	traits := opTraits[in.Op]
	switch {
	case traits&(Effect|Convergent|ReadsMemory) == 0:
		return b.findOrAppend(in, None)
	case traits&Effect != 0:
		v := b.appendInstr(in)
		switch in.Op {
		case Kill, Demote:
			b.lastMaskChange = v
		case Barrier:
			b.lastWrite[Buffer], b.lastWrite[Shared] = v, v
		case Store, Atomic, ImageStore, ImageAtomic:
			b.lastWrite[in.AliasClass()] = v
		}
		return v
	case traits&Convergent != 0:
		return b.findOrAppend(in, b.lastMaskChange)
	case in.Is(Coherent):
		return b.appendInstr(in)
	case in.Is(ReadOnly):
		return b.findOrAppend(in, max(None, b.End()-maxLoadDistance))
	}
	return b.findOrAppend(in, max(b.lastWrite[in.AliasClass()], b.End()-maxLoadDistance))
}

// findOrAppend returns a visible equal instruction that comes after lastClobber, or else appends in.
func (b *Builder) findOrAppend(in *Instr, lastClobber Value) Value {
	latestOperand := max(in.Args[0], in.Args[1], in.Args[2])
	if in.Op.IsVariadic() {
		latestOperand = slices.Max(b.getVariadicOperands(in))
	}
	return b.findOrAppendAfter(in, lastClobber, latestOperand)
}

// findOrAppendAfter is findOrAppend for an instruction whose latest operand is known.
func (b *Builder) findOrAppendAfter(in *Instr, lastClobber, latestOperand Value) Value {
	slot := &b.entries[latestOperand].firstUser
	if *slot == None {
		*slot = b.End()
		return b.appendInstr(in)
	}
	if other := &b.Instrs[*slot]; other.Op != in.Op || !b.areInstrsEqual(in, other) {
		for i := b.hashInstr(in); ; i++ {
			if slot = &b.hashTable[i&uint32(len(b.hashTable)-1)]; *slot == None {
				return b.appendToSlot(in, slot)
			}
			if other = &b.Instrs[*slot]; other.Op == in.Op && b.areInstrsEqual(in, other) {
				break
			}
		}
	}
	if *slot > lastClobber && b.isVisible(*slot) {
		return *slot
	}
	*slot = b.End()
	return b.appendInstr(in)
}

// appendToSlot appends an instruction and records it in an empty slot of the hash table.
func (b *Builder) appendToSlot(in *Instr, slot *Value) Value {
	v := b.appendInstr(in)
	*slot = v
	if b.hashEntryCount++; b.hashEntryCount*2 > len(b.hashTable) {
		b.growHashTable()
	}
	return v
}

// isVisible reports whether v can be used at the insertion point, and hoists it if that is necessary and allowed.
func (b *Builder) isVisible(v Value) bool {
	return b.scopes[b.entries[v].scopeIndex].isOpen || b.tryHoist(v)
}

func (b *Builder) getVariadicOperands(in *Instr) []Value {
	return b.Lists[in.Args[0] : in.Args[0]+in.Args[1]]
}

func (b *Builder) areInstrsEqual(x, y *Instr) bool {
	if x.Op != y.Op || x.Imm != y.Imm || x.Type != y.Type || x.Count != y.Count || x.Flags != y.Flags {
		return false
	}
	if x.Op.IsVariadic() {
		return slices.Equal(b.getVariadicOperands(x), b.getVariadicOperands(y))
	}
	return x.Args[0] == y.Args[0] && x.Args[1] == y.Args[1] && x.Args[2] == y.Args[2]
}

const (
	hashMultiplier = 0x9e3779b97f4a7c15
	hashShift      = 37
)

func hashOpcode(op Op, t Type, imm uint64) uint64 {
	return (imm ^ imm>>29 + uint64(op)<<40 + uint64(t)<<36) * hashMultiplier
}

func (b *Builder) hashInstr(in *Instr) uint32 {
	h := hashOpcode(in.Op, in.Type, in.Imm)
	if in.Op.IsVariadic() {
		for _, v := range b.getVariadicOperands(in) {
			h = (h + uint64(v)) * hashMultiplier
		}
	} else if in.Op != Const {
		h = (h + uint64(in.Args[0]) + uint64(in.Args[1])<<17 + uint64(in.Args[2])<<29) * hashMultiplier
	}
	return uint32(h >> hashShift)
}

func (b *Builder) growHashTable() {
	old := b.hashTable
	b.hashTable, b.rehashBuffer, b.hashEntryCount = reuse.ResizeZeroed(b.rehashBuffer, len(old)*4), old, 0
	mask := uint32(len(b.hashTable) - 1)
	for _, entry := range old {
		if entry == None || !b.scopes[b.entries[entry].scopeIndex].isOpen {
			continue
		}
		i := b.hashInstr(&b.Instrs[entry]) & mask
		for b.hashTable[i] != None {
			i = (i + 1) & mask
		}
		b.hashTable[i] = entry
		b.hashEntryCount++
	}
}
