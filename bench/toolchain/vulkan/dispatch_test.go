package vulkan

import (
	"unsafe"

	"github.com/shaderbench/shaderbench/bench/sim"
)

// Values of VkStructureType that only running a shader needs.
const (
	structureTypeSubmitInfo                = 4
	structureTypeMemoryAllocateInfo        = 5
	structureTypeBufferCreateInfo          = 12
	structureTypeDescriptorPoolCreateInfo  = 33
	structureTypeDescriptorSetAllocateInfo = 34
	structureTypeWriteDescriptorSet        = 35
	structureTypeCommandPoolCreateInfo     = 39
	structureTypeCommandBufferAllocateInfo = 40
	structureTypeCommandBufferBeginInfo    = 42
)

type bufferCreateInfo struct {
	baseStructure
	_, size uint64
	usage   uint32
	_, _    uintptr
}

type memoryAllocateInfo struct {
	baseStructure
	allocationSize, _ uint64
}

type descriptorPoolCreateInfo struct {
	baseStructure
	_, maxSets uint32
	poolSizes  countedArray[[2]uint32]
}

type descriptorSetAllocateInfo struct {
	baseStructure
	descriptorPool objectHandle
	setLayouts     countedArray[objectHandle]
}

type descriptorBufferInfo struct {
	buffer       objectHandle
	offset, size uint64
}

type writeDescriptorSet struct {
	baseStructure
	dstSet                                                       objectHandle
	dstBinding, dstArrayElement, descriptorCount, descriptorType uint32
	_                                                            uintptr
	bufferInfo                                                   *descriptorBufferInfo
	_                                                            uintptr
}

type commandBufferAllocateInfo struct {
	baseStructure
	commandPool           objectHandle
	_, commandBufferCount uint32
}

type commandBufferBeginInfo struct {
	baseStructure
	_, _ uintptr
}

type submitInfo struct {
	baseStructure
	_              countedArray[objectHandle]
	_              uintptr
	commandBuffers countedArray[objectHandle]
	_              countedArray[objectHandle]
}

// deviceExecutor is a sim.Executor that runs a compute shader on a Vulkan device. Memory type 0 must be host-visible.
type deviceExecutor struct {
	sim.Executor
	*pipelineBuilder
	pipeline  objectHandle
	resources *sim.Resources
}

func (o *deviceExecutor) Bind(r *sim.Resources) error {
	o.resources = r
	return nil
}

// uploadBuffer makes a buffer with a copy of data, and returns its mapped memory too.
func (pb *pipelineBuilder) uploadBuffer(data []byte) (buffer objectHandle, mapped []byte) {
	const uniformAndStorage, paddingBytes = 0x30, 4096
	var memory objectHandle
	var start *byte
	size := uint64(len(data) + paddingBytes)
	pb.callAndCheckResult("vkAllocateMemory", pb.handle, &memoryAllocateInfo{baseStructure: newBaseStructure(structureTypeMemoryAllocateInfo), allocationSize: size}, nil, &memory)
	pb.cleanups = append(pb.cleanups, func() { pb.callVoidFunction("vkFreeMemory", pb.handle, memory, nil) })
	buffer = pb.createObject("Buffer", &bufferCreateInfo{baseStructure: newBaseStructure(structureTypeBufferCreateInfo), size: size, usage: uniformAndStorage})
	pb.callAndCheckResult("vkBindBufferMemory", pb.handle, buffer, memory, 0)
	pb.callAndCheckResult("vkMapMemory", pb.handle, memory, 0, size, 0, &start)
	mapped = unsafe.Slice(start, size)
	clear(mapped[copy(mapped, data):])
	return buffer, mapped
}

func (o *deviceExecutor) Dispatch(groups [3]uint32) (err error) {
	defer recoverCallError(&err)
	const computeBindPoint, maxDescriptorCount = 1, 256
	buffers := map[uint64]objectHandle{}
	for _, b := range o.resources.Memory {
		var mapped []byte
		buffers[b.Address], mapped = o.uploadBuffer(b.Data)
		defer copy(b.Data, mapped)
	}
	sizes := [][2]uint32{{uint32(UniformBuffer), maxDescriptorCount}, {uint32(StorageBuffer), maxDescriptorCount}}
	pool, sets := o.createObject("DescriptorPool", &descriptorPoolCreateInfo{baseStructure: newBaseStructure(structureTypeDescriptorPoolCreateInfo), maxSets: maxDescriptorCount, poolSizes: newCountedArray(sizes)}), make([]objectHandle, len(o.setLayouts))
	o.callAndCheckResult("vkAllocateDescriptorSets", o.handle, &descriptorSetAllocateInfo{newBaseStructure(structureTypeDescriptorSetAllocateInfo), pool, newCountedArray(o.setLayouts)}, sets)
	for _, b := range o.Bindings {
		for element := range b.Count {
			part := o.resources.FindDescriptor(b.Set, b.Binding, element).Buffer
			if len(part.Data) == 0 {
				panicCallErrorf("no buffer is bound at set %d, binding %d", b.Set, b.Binding)
			}
			baseAddress := o.resources.Memory.FindBuffer(part.Address).Address
			o.callVoidFunction("vkUpdateDescriptorSets", o.handle, 1, &writeDescriptorSet{
				baseStructure: newBaseStructure(structureTypeWriteDescriptorSet), dstSet: sets[b.Set], dstBinding: b.Binding, dstArrayElement: element, descriptorCount: 1, descriptorType: uint32(b.Type),
				bufferInfo: &descriptorBufferInfo{buffers[baseAddress], part.Address - baseAddress, uint64(len(part.Data))},
			}, 0, nil)
		}
	}
	var commands, queue objectHandle
	commandPool := o.createObject("CommandPool", &singleFieldStructure{baseStructure: newBaseStructure(structureTypeCommandPoolCreateInfo)})
	o.callAndCheckResult("vkAllocateCommandBuffers", o.handle, &commandBufferAllocateInfo{baseStructure: newBaseStructure(structureTypeCommandBufferAllocateInfo), commandPool: commandPool, commandBufferCount: 1}, &commands)
	o.callAndCheckResult("vkBeginCommandBuffer", commands, &commandBufferBeginInfo{baseStructure: newBaseStructure(structureTypeCommandBufferBeginInfo)})
	o.callVoidFunction("vkCmdBindPipeline", commands, computeBindPoint, o.pipeline)
	o.callVoidFunction("vkCmdBindDescriptorSets", commands, computeBindPoint, o.layout, 0, len(sets), sets, 0, nil)
	if push := o.resources.PushConstants; o.HasPushConstants && len(push) > 0 {
		o.callVoidFunction("vkCmdPushConstants", commands, o.layout, Compute, 0, len(push), push)
	}
	o.callVoidFunction("vkCmdDispatch", commands, groups[0], groups[1], groups[2])
	o.callAndCheckResult("vkEndCommandBuffer", commands)
	o.callVoidFunction("vkGetDeviceQueue", o.handle, 0, 0, &queue)
	o.callAndCheckResult("vkQueueSubmit", queue, 1, &submitInfo{baseStructure: newBaseStructure(structureTypeSubmitInfo), commandBuffers: newCountedArray([]objectHandle{commands})}, nil)
	o.callAndCheckResult("vkQueueWaitIdle", queue)
	return nil
}
