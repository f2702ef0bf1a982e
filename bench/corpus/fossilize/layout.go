package fossilize

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/workload/vkstate"
)

const (
	maxSetCount, maxBindingNumber = 32, 1 << 20
	// setLayoutFlagMask keeps the flags for push descriptors and for updates after binding.
	setLayoutFlagMask = 0x1 | 0x2
	// nonSeamlessCubeFlag is the one sampler flag that needs no chained structure or image state.
	nonSeamlessCubeFlag = 0x4
	lastCoreBorderColor = 5
)

// checkLimit returns an error if value exceeds limit.
func checkLimit(name string, value, limit int) error {
	if value > limit {
		return fmt.Errorf("%s %d exceeds the limit of %d", name, value, limit)
	}
	return nil
}

// mergeLayout adds the sets and push constants that layout lacks. A library may leave out the sets that it does not use.
func (l *loader) mergeLayout(layout *vkstate.Layout, hash bench.Hash) error {
	var record struct {
		SetLayouts         []bench.Hash
		PushConstantRanges []vkstate.PushConstantRange
	}
	_, err := l.loadRecord(Key{pipelineLayoutTag, hash}, &record)
	if err = cmp.Or(err, checkLimit("descriptor set count", len(record.SetLayouts), maxSetCount)); err != nil {
		return err
	}
	if len(layout.PushConstantRanges) == 0 {
		layout.PushConstantRanges = record.PushConstantRanges
	}
	for i, setHash := range record.SetLayouts {
		if i == len(layout.Sets) {
			layout.Sets = append(layout.Sets, vkstate.SetLayout{})
		}
		if setHash != 0 && len(layout.Sets[i].Bindings) == 0 {
			if layout.Sets[i], err = l.loadSetLayout(setHash); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) loadSetLayout(hash bench.Hash) (set vkstate.SetLayout, err error) {
	var record struct {
		extensionChain
		Flags    uint32
		Bindings []struct {
			Binding, DescriptorType, DescriptorCount, StageFlags uint32
			ImmutableSamplers                                    []bench.Hash
		}
	}
	if _, err := l.loadRecord(Key{setLayoutTag, hash}, &record); err != nil {
		return set, err
	}
	set.Flags = record.Flags & setLayoutFlagMask
	bindingFlags, mutableTypes := record.findExtension(bindingFlagsType).BindingFlags, record.findExtension(mutableDescriptorType).MutableDescriptorTypeLists
	for i, b := range record.Bindings {
		if err := checkLimit("binding number", int(b.Binding), maxBindingNumber); err != nil {
			return set, err
		}
		binding := vkstate.Binding{Binding: b.Binding, DescriptorType: b.DescriptorType, DescriptorCount: b.DescriptorCount, StageFlags: b.StageFlags}
		if i < len(bindingFlags) {
			binding.BindingFlags = bindingFlags[i]
		}
		if i < len(mutableTypes) {
			binding.MutableTypes = mutableTypes[i]
		}
		if len(b.ImmutableSamplers) == int(b.DescriptorCount) && !slices.Contains(b.ImmutableSamplers, 0) {
			if binding.Samplers, err = l.loadSamplers(b.ImmutableSamplers); err != nil {
				return set, err
			}
		}
		set.Bindings = append(set.Bindings, binding)
	}
	return set, nil
}

func (l *loader) loadSamplers(hashes []bench.Hash) (samplers []vkstate.Sampler, err error) {
	for _, hash := range hashes {
		var sampler vkstate.Sampler
		if _, err := l.loadRecord(Key{samplerTag, hash}, &sampler); err != nil {
			return nil, err
		}
		if sampler.Flags &= nonSeamlessCubeFlag; sampler.BorderColor > lastCoreBorderColor {
			sampler.BorderColor = 0 // a custom colour is data, and does not change the instructions
		}
		samplers = append(samplers, sampler)
	}
	return samplers, nil
}
