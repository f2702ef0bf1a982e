package gen12

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

// A dword of the register file, or a flag bit, is poisoned while its value depends on an uninitialized register.
// Instructions propagate poison, which faults when it reaches a branch, a store or an output.

// poisonMask has a byte for each register, with a bit for each dword. The flag bits follow, in flagPoisonWord.
type poisonMask [32]uint64

const flagPoisonWord = 31

// readPairPoison returns the poison bits of two consecutive registers.
func (t *thread) readPairPoison(register uint8) uint32 {
	poison := t.poisonMask[register>>3] >> (register & 7 * 8)
	if register&7 == 7 {
		poison |= t.poisonMask[(register+1)>>3] << 8
	}
	return uint32(uint16(poison))
}

func (t *thread) readRegisterPoison(register uint8) uint32 {
	return uint32(uint8(t.poisonMask[register>>3] >> (register & 7 * 8)))
}

// setPoison replaces the poison bits of the dwords in mask, which spans two registers.
func (t *thread) setPoison(register uint8, mask, poison uint32) {
	t.poisonVersion += uint64(boolToBit(poison&mask != 0))
	word, shift := &t.poisonMask[register>>3], register&7*8
	*word = *word&^(uint64(mask)<<shift) | uint64(poison&mask)<<shift
	if shift == 56 {
		word = &t.poisonMask[(register+1)>>3]
		*word = *word&^uint64(mask>>8) | uint64(poison&mask>>8)
	}
}

func (t *thread) readDwordPoison(offset int) uint32 {
	return uint32(t.poisonMask[offset>>8&31]>>(offset>>2&63)) & 1
}

// readOperandPoison returns the channels in which a source is poisoned. Channels outside mask may be set too.
func (t *thread) readOperandPoison(o *operand, mask uint32) (channels uint32) {
	if o.layout == layoutIndirect {
		if t.readDwordPoison(addressRegister<<5+2*int(o.addressWord)) != 0 {
			return mask
		}
		if o.indirectTargets.registerCount > 2 || t.readPairPoison(o.indirectTargets.firstRegisterIndex) != 0 {
			for channel := range lanes.IterateMask(uint64(mask)) {
				channels |= t.readDwordPoison(int(o.indirectTargets.offsets[channel])) << channel
			}
		}
		return channels
	}
	switch poison := t.readPairPoison(o.register) & uint32(o.dwordMask); {
	case poison == 0:
		return 0
	case o.layout == layoutPacked || o.layout == layoutDwordStrided:
		return poison >> (o.byteOffset >> 2 & 7)
	case o.layout == layoutBroadcast || poison == uint32(o.dwordMask):
		return mask
	}
	for channel := range bits.Len32(mask) {
		channels |= t.readDwordPoison(o.computeChannelOffset(channel)) << channel
	}
	return channels
}

// setOperandPoison records a write to the channels in mask. A sub-dword write can clear poison, but never sets it.
func (t *thread) setOperandPoison(o *operand, mask, poisoned uint32) {
	if o.dataType.Size() < 4 {
		mask &^= poisoned
	}
	if o.register == nullRegister {
		return
	}
	if o.layout == layoutPacked || o.layout == layoutDwordStrided {
		first := o.byteOffset >> 2 & 7
		t.setPoison(o.register, mask<<first, poisoned<<first)
		return
	}
	if o.layout != layoutIndirect && mask&poisoned == 0 && t.readPairPoison(o.register)&uint32(o.dwordMask) == 0 {
		return
	}
	for channel := range lanes.IterateMask(uint64(mask)) {
		at := o.computeChannelOffset(channel)
		if o.layout == layoutIndirect {
			at = int(o.indirectTargets.offsets[channel])
		}
		t.setPoison(uint8(at>>5), 1<<(at>>2&7), -(poisoned >> channel & 1))
	}
}

// poisonEffect summarizes what a block's arithmetic reads and writes in one word of the poisonMask.
// It applies only if the block reads no poison.
type poisonEffect struct {
	readMasks, writeMasks predicatedMasks
	wordIndex             uint8
}

// predicatedMasks holds three masks. Each byte of the first is ANDed with the execution mask of channels 0 to 7,
// each byte of the second with that of channels 8 to 15, and the third is unconditional.
type predicatedMasks [3]uint64

const unconditionalMaskIndex = 2

// effectBuilder collects the effects of a block's instructions.
type effectBuilder struct {
	// isExact is set if no other channels than knownEnabledChannels are enabled.
	knownEnabledChannels uint32
	isExact              bool
	effects              [len(poisonMask{})]poisonEffect
	effectCount          uint8
	// effectIndices maps each word to its index in effects plus 1, or to 0.
	effectIndices [len(poisonMask{})]uint8
}

// computePoisonEffects summarizes a block's arithmetic, given the channels that are known to be enabled. If isExact, the
// summary holds only for that execution mask, and does not take the dwords of disabled channels for reads.
func (p *program) computePoisonEffects(code []instruction, enabled uint32, isExact bool) []poisonEffect {
	s := &p.effectBuilder
	s.knownEnabledChannels, s.isExact, s.effectCount, s.effectIndices = enabled, isExact, 0, [len(s.effectIndices)]uint8{}
	for i := range code {
		in := &code[i]
		if in.executionKind != kindArithmetic {
			continue
		}
		flagBit := 64*flagPoisonWord + int(in.flagBit)
		for j := range in.src {
			s.recordOperand(in, &in.src[j], false)
		}
		if in.Pred != isa.PredNone {
			s.recordChannels(in, flagBit, false)
		}
		// A predicated write is recorded as a read, so that its destination must already be free of poison.
		isUnconditional := in.Pred == isa.PredNone || in.Op == isa.Sel
		if s.recordOperand(in, &in.dst, isUnconditional); in.setsFlag {
			s.recordChannels(in, flagBit, isUnconditional)
		}
	}
	return append(p.poisonEffects.Alloc(int(s.effectCount) + 1)[:0], s.effects[:s.effectCount]...) // never nil
}

// selectPoisonEffects returns the summary of a block under an execution mask, which it computes when first needed.
func (e *Executor) selectPoisonEffects(b *basicBlock, mask uint32) []poisonEffect {
	effects, enabled := &b.generalEffects, uint32(0)
	if b.exactEffects == nil {
		effects, enabled, b.exactMask = &b.exactEffects, mask, mask
	} else if mask == e.allChannelsMask {
		effects, enabled = &b.fullEffects, mask
	}
	if *effects == nil {
		*effects = e.computePoisonEffects(b.body(), enabled, effects != &b.generalEffects)
	}
	return *effects
}

func (s *effectBuilder) recordOperand(in *instruction, o *operand, write bool) {
	switch {
	case o.layout == layoutImmediate || o.register == nullRegister:
	case o.register == flagRegister:
		for channel := range int(in.ExecSize) {
			first, set := o.locateFlagBits(channel)
			s.recordBits(64*flagPoisonWord+int(first), set, unconditionalMaskIndex, write && in.NoMask)
		}
	case o.layout == layoutPacked || o.layout == layoutDwordStrided:
		s.recordChannels(in, int(o.byteOffset/4), write)
	case s.isExact:
		for channel := range lanes.IterateMask(uint64(in.computeEnabledChannels(s.knownEnabledChannels))) {
			s.recordBits(o.computeChannelOffset(channel)/4, 1, unconditionalMaskIndex, write)
		}
	default:
		s.recordBits(int(o.register)*wordsPerRegister, uint32(o.dwordMask), unconditionalMaskIndex, write && in.computeEnabledChannels(s.knownEnabledChannels) == in.channelMask)
	}
}

// recordChannels records a bit for each channel of an instruction, from the first on.
func (s *effectBuilder) recordChannels(in *instruction, first int, write bool) {
	switch {
	case s.isExact || in.computeEnabledChannels(s.knownEnabledChannels) == in.channelMask:
		s.recordBits(first, in.computeEnabledChannels(s.knownEnabledChannels), unconditionalMaskIndex, write)
	case first%8 != int(in.Channel%8) || in.Channel+in.ExecSize > 16:
		s.recordBits(first, in.channelMask, unconditionalMaskIndex, false)
	default:
		s.recordBits(first, in.channelMask&0xff, int(in.Channel/8), write)
		s.recordBits(first+8, in.channelMask>>8, 1, write)
	}
}

func (s *effectBuilder) recordBits(first int, set uint32, part int, write bool) {
	word, shift := first/64, first%64
	for _, mask := range [2]uint64{uint64(set) << shift, uint64(set) >> (64 - shift)} {
		if mask != 0 && word < len(s.effectIndices) {
			if s.effectIndices[word] == 0 {
				s.effects[s.effectCount], s.effectCount = poisonEffect{wordIndex: uint8(word)}, s.effectCount+1
				s.effectIndices[word] = s.effectCount
			}
			if e := &s.effects[s.effectIndices[word]-1]; write {
				e.writeMasks[part] |= mask
			} else {
				e.readMasks[part] |= mask &^ (e.writeMasks[part] | e.writeMasks[unconditionalMaskIndex])
			}
		}
		word++
	}
}

// tryApplyEffects clears the poison of everything that a block writes, unless the block reads poison.
func (t *thread) tryApplyEffects(effects []poisonEffect) (applied bool) {
	const everyByte = 0x0101010101010101
	low, high := uint64(uint8(t.executionMask))*everyByte, uint64(uint8(t.executionMask>>8))*everyByte
	var poisoned uint64
	for i := range effects {
		e := &effects[i]
		poisoned |= t.poisonMask[e.wordIndex&31] & (e.readMasks[0]&low | e.readMasks[1]&high | e.readMasks[unconditionalMaskIndex])
	}
	if poisoned != 0 {
		return false
	}
	for i := range effects {
		e := &effects[i]
		t.poisonMask[e.wordIndex&31] &^= e.writeMasks[0]&low | e.writeMasks[1]&high | e.writeMasks[unconditionalMaskIndex]
	}
	return true
}
