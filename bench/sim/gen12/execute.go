package gen12

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

func (t *thread) locateFlagWord(in *instruction) *uint32 {
	return &t.registerFile[flagRegister*wordsPerRegister+int(in.flagBit>>5&1)]
}

func (t *thread) readFlags() uint64 {
	return uint64(t.registerFile[flagRegister*wordsPerRegister]) | uint64(t.registerFile[flagRegister*wordsPerRegister+1])<<32
}

// evaluatePredicate returns the channels that pass an instruction's predicate, and those in which it is poisoned.
func (t *thread) evaluatePredicate(in *instruction) (pass, poisoned uint32) {
	flags, poison := uint64(*t.locateFlagWord(in)>>(in.flagBit%32)), t.poisonMask[flagPoisonWord]>>(in.flagBit&63)
	switch all := in.Pred&1 != 0; in.Pred {
	case isa.PredNone:
		return in.channelMask, 0
	case isa.PredNormal:
	case isa.PredAnyV:
		flags, poison = flags|t.readFlags()>>(32+in.flagBit), poison|poison>>32
	case isa.PredAllV:
		flags, poison = flags&(t.readFlags()>>(32+in.flagBit)), poison|poison>>32
	default:
		size := 2 << ((in.Pred - isa.PredAny2) / 2)
		flags, poison = reduceBitGroups(t.readFlags(), size, all)>>in.flagBit, reduceBitGroups(t.poisonMask[flagPoisonWord], size, false)>>in.flagBit
	}
	if in.PredInvert {
		flags = ^flags
	}
	return uint32(flags) & in.channelMask, uint32(poison) & in.channelMask
}

// reduceBitGroups sets each aligned group of bits if any of them is set, or if all are.
func reduceBitGroups(set uint64, size int, all bool) (result uint64) {
	for group := uint64(1)<<size - 1; group != 0; group <<= size {
		if set&group == group || !all && set&group != 0 {
			result |= group
		}
	}
	return result
}

// executeWithPoison is the slow path: it executes one arithmetic instruction and propagates poison per channel.
func (t *thread) executeWithPoison(in *instruction) *sim.Fault {
	mask := in.computeEnabledChannels(t.executionMask)
	predicateMask, poisoned := in.channelMask, uint32(0)
	if in.Pred != isa.PredNone {
		predicateMask, poisoned = t.evaluatePredicate(in)
	}
	if in.Op != isa.Sel {
		mask &= predicateMask | poisoned
	}
	if in.readsState {
		t.syncStateRegisters(in)
	}
	for i := 0; i < 2 && in.hasFlagOperand; i++ {
		// Code may save and restore a flag of which it has written only a part.
		t.setPoison(flagRegister, 1<<i, -boolToBit(uint32(^t.poisonMask[flagPoisonWord]>>(32*i)) == 0))
	}
	if in.needsRoundingCheck && mask != 0 {
		if fault := t.checkRounding(in); fault != nil {
			return fault
		}
	}
	first, second := t.readOperandPoison(&in.src[0], mask), t.readOperandPoison(&in.src[1], mask)
	// A comparison predicated on the flag that it writes is a logical AND or OR, which the comparison alone may determine.
	var undecided uint32
	if in.setsFlag && in.Pred == isa.PredNormal && in.dst.register == nullRegister {
		undecided = poisoned & mask &^ (first | second)
		flags := t.locateFlagWord(in)
		*flags ^= undecided &^ predicateMask << (in.flagBit % 32)
	}
	switch poisoned |= t.readOperandPoison(&in.src[2], mask); {
	case in.Op == isa.Csel:
		poisoned |= first & second
	case in.Op == isa.Sel && in.Cond == isa.CondNone:
		poisoned |= first&predicateMask | second&^predicateMask
	case (in.Op == isa.And || in.Op == isa.Or) && (first^second)&mask != 0:
		poisoned |= first&^(t.findAbsorbingChannels(in, 1, mask)&^second) | second&^(t.findAbsorbingChannels(in, 0, mask)&^first)
	default:
		poisoned |= first | second
	}
	if in.writesAccumulator {
		poisoned = t.poisonAccumulator(in, mask, poisoned)
	}
	t.setOperandPoison(&in.dst, mask, poisoned)
	if in.plan.isEmpty() {
		in.plan = t.planInstruction(in)
	}
	t.runPlan(in.plan)
	for rest := mask; rest != 0 && in.dst.register == flagRegister; rest &= rest - 1 {
		channel := bits.TrailingZeros32(rest)
		first, set := in.dst.locateFlagBits(channel)
		t.setFlagPoison(first, set, -(poisoned >> channel & 1))
	}
	if in.setsFlag {
		if undecided != 0 {
			passes, _ := t.evaluatePredicate(in)
			poisoned &^= undecided &^ passes
		}
		t.setFlagPoison(in.flagBit, mask, poisoned)
	}
	return nil
}

// findAbsorbingChannels returns the channels in which one source of an and is zero, or one of an or is all ones.
func (t *thread) findAbsorbingChannels(in *instruction, source int, mask uint32) (channels uint32) {
	values := &t.sourceValues[0]
	t.loadChannelValues(in, &in.src[source], values, mask)
	for channel := range lanes.IterateMask(uint64(mask)) {
		channels |= boolToBit(uint32(values[channel]) == -boolToBit(in.Op == isa.Or)) << channel
	}
	return channels
}

// setFlagPoison replaces the poison of the flag bits in mask, starting at bit first.
func (t *thread) setFlagPoison(first uint8, mask, poison uint32) {
	t.poisonVersion += uint64(boolToBit(poison&mask != 0))
	t.poisonMask[flagPoisonWord] = t.poisonMask[flagPoisonWord]&^(uint64(mask)<<(first&63)) | uint64(poison&mask)<<(first&63)
}

func (t *thread) poisonAccumulator(in *instruction, mask, poisoned uint32) uint32 {
	first := in.computeAccumulatorIndex(0)
	if in.Op == isa.Mac || in.Op == isa.Mach {
		poisoned |= t.readPairPoison(accumulatorRegister) >> first
	}
	t.setPoison(accumulatorRegister, mask<<first, poisoned<<first)
	return poisoned
}

// syncStateRegisters updates ce0 and the timestamp in the register file, for an instruction that reads them.
func (t *thread) syncStateRegisters(in *instruction) {
	// ce0 does not take the dispatch mask into account.
	t.registerFile[channelEnableRegister*wordsPerRegister] = (t.executionMask | t.undispatchedMask) >> in.Channel
	t.registerFile[timestampRegister*wordsPerRegister] = uint32(t.trace.CurrentCycle())
}

// locateFlagBits returns the flag bits that one channel of a flag register operand occupies.
func (o *operand) locateFlagBits(channel int) (first uint8, set uint32) {
	return uint8(o.computeChannelOffset(channel) % isa.RegisterBytes * 8), uint32(1)<<(8*o.dataType.Size()) - 1
}

// resolveDynamicAccess returns the access ID of an instruction with indirect operands or with descriptors in a0.
func (e *Executor) resolveDynamicAccess(t *thread, in *instruction) (int32, *sim.Fault) {
	if in.message != nil {
		fault := e.readDescriptors(t, in)
		return in.accessID, fault
	}
	mask, hasChanged := in.computeEnabledChannels(t.executionMask), in.lastDynamicAccessID == 0
	operands := [...]*operand{&in.src[0], &in.src[1], &in.src[2], &in.dst}
	for _, o := range &operands {
		if o.layout == layoutIndirect {
			previous := o.indirectTargets.footprint
			t.resolveIndirectOperand(o, mask)
			hasChanged = hasChanged || o.indirectTargets.footprint != previous
		}
	}
	if hasChanged {
		a := e.scoreboardChecker.accesses.values[in.accessID]
		for i, f := range [...]*footprint{&a.readFootprints[0], &a.readFootprints[1], &a.readFootprints[2], &a.writeFootprint} {
			if operands[i].layout == layoutIndirect {
				*f = operands[i].indirectTargets.footprint
			}
		}
		a.computeRegisterSets()
		in.lastDynamicAccessID = e.scoreboardChecker.accesses.intern(a)
	}
	return in.lastDynamicAccessID, nil
}

// resolveIndirectOperand computes the channel offsets of an indirect operand, and the footprint of the channels in mask.
func (t *thread) resolveIndirectOperand(o *operand, mask uint32) {
	low, high := registerFileSizeBytes, 0
	a0, step := t.sliceRegister(addressRegister), int(boolToBit(o.hasPerRowAddress))
	for rest := mask; rest != 0; rest &= rest - 1 {
		channel := bits.TrailingZeros32(rest) & 31
		word := (int(o.addressWord) + step*channel>>(o.widthLog2&7)) & 15
		at := (int(uint16(a0[word/2]>>(word%2*16))) + o.computeChannelOffset(channel)) & (registerFileSizeBytes - 1)
		o.indirectTargets.offsets[channel], low, high = uint16(at), min(low, at), max(high, at)
	}
	if mask == 0 {
		o.indirectTargets.footprint = footprint{}
		return
	}
	f := newRegisterFootprint(low/isa.RegisterBytes, high/isa.RegisterBytes-low/isa.RegisterBytes+1)
	f.byteMask <<= low % isa.RegisterBytes
	if end := high + o.dataType.Size() - int(f.firstRegisterIndex)*isa.RegisterBytes; end < 64 {
		f.byteMask &= 1<<end - 1
	}
	o.indirectTargets.footprint = f
}
