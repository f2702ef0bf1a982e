package gen12

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
)

// readTexelCoordinates reads the coordinates and level of a typed message. Those left out are 0.
func (t *thread) readTexelCoordinates(m *message, channel int) (at [3]int32, level int32, poisoned uint32) {
	var all [4]int32
	for i, register := range m.payloadRegisters[:m.addressRegisterCount] {
		all[i], poisoned = int32(t.sliceRegister(int(register))[channel]), poisoned|t.readRegisterPoison(register)
	}
	return [3]int32(all[:3]), all[3], poisoned & (1 << channel)
}

// executeTypedAccess reads or writes a texel of a storage image for each channel.
func (e *Executor) executeTypedAccess(t *thread, in *instruction, mask uint32) *sim.Fault {
	m := in.message
	d, fault := e.lookupSurface(in)
	if fault != nil {
		return fault
	}
	e.recordTypedAccess(t, in, d.Image, mask)
	if !m.isWrite {
		d = e.selectReadView(d)
	}
	if e.imageAccess.CanAccess(d.Image) && m.addressRegisterCount <= 3 {
		return e.accessTexels(t, in, d.Image, mask)
	}
	for channel := range lanes.IterateMask(uint64(mask)) {
		at, level, poisoned := t.readTexelCoordinates(m, channel)
		var texel [4]uint32
		if d.Image != nil && !m.isWrite {
			texel = d.Image.Fetch(at, level)
		}
		row := 0
		for component := range lanes.IterateMask(uint64(m.componentMask)) {
			if m.isWrite {
				values, poison := t.readPayloadRow(m, m.addressRegisterCount+row, nil)
				texel[component], poisoned = values[channel], poisoned|poison
			} else {
				t.prepareResponseRow(in, row, 1<<channel, poisoned)[channel] = texel[component]
			}
			row++
		}
		if m.isWrite {
			if fault := t.checkSideEffect(in, 1<<channel, poisoned); fault != nil {
				return fault
			}
			if d.Image != nil {
				d.Image.Store(at, level, texel)
			}
		}
	}
	return nil
}

// recordTypedAccess records a load, store or atomic on image, which may be nil.
func (e *Executor) recordTypedAccess(t *thread, in *instruction, image *texture.Image, mask uint32) {
	if observer := t.trace.BeginImageAccess(e.issueOperation(t, in), image); observer != nil {
		for channel := range lanes.IterateMask(uint64(mask)) {
			at, level, _ := t.readTexelCoordinates(in.message, channel)
			image.ReportTexel(observer, at, level)
		}
	}
	t.trace.EndImageAccess(in.message.classifyDirection(), uint64(mask), bits.OnesCount8(in.message.componentMask))
}

// accessTexels is executeTypedAccess for all channels at once.
func (e *Executor) accessTexels(t *thread, in *instruction, image *texture.Image, mask uint32) *sim.Fault {
	m := in.message
	var poisoned uint32
	row := func(register int) *lanes.Array {
		values, poison := t.readPayloadRow(m, register, nil)
		poisoned |= poison
		return values
	}
	var at [3]*lanes.Array
	for axis := range m.addressRegisterCount {
		at[axis] = row(axis)
	}
	if !m.isWrite {
		t.writeTexelResponse(in, e.imageAccess.Fetch(image, m.componentMask, at[:m.addressRegisterCount], uint64(mask)), m.componentMask, mask, poisoned)
		return nil
	}
	channels, next := [4]*lanes.Array{splatOfZero, splatOfZero, splatOfZero, splatOfZero}, m.addressRegisterCount
	for component := range lanes.IterateMask(uint64(m.componentMask)) {
		channels[component], next = row(next), next+1
	}
	if fault := t.checkSideEffect(in, mask, poisoned); fault != nil {
		return fault
	}
	e.imageAccess.Store(image, channels, at[:m.addressRegisterCount], uint64(mask))
	return nil
}

// writeTexelResponse fills a row of the destination for each component in componentMask.
func (t *thread) writeTexelResponse(in *instruction, texels *[4]lanes.Array, componentMask uint8, mask, poisoned uint32) {
	row := 0
	for component := range lanes.IterateMask(uint64(componentMask)) {
		lanes.Copy(t.prepareResponseRow(in, row, mask, poisoned), &texels[component], uint64(mask))
		row++
	}
}
