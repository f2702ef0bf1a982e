package fossilize

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/workload/vkstate"
)

// Pipeline is a complete pipeline, with its libraries merged.
type Pipeline struct {
	// Stages is in the order of VkShaderStageFlagBits.
	Stages []Stage
	State  vkstate.Pipeline
}

// Stage is one shader of a pipeline.
type Stage struct {
	// Name is the name of the stage, such as "vertex".
	Name       string
	SPIRV      []byte
	EntryPoint string
	// SpecConstants holds the bits of specialisation constants, by id.
	SpecConstants map[uint32]uint64
	State         vkstate.Stage
}

const fragmentStageBit, computeStageBit = 0x10, 0x20

var stageNames = map[uint32]string{
	0x1: "vertex", 0x2: "tessellation-control", 0x4: "tessellation-evaluation", 0x8: "geometry",
	fragmentStageBit: "fragment", computeStageBit: "compute", 0x40: "task", 0x80: "mesh",
}

const (
	libraryFlag = 0x800
	// pipelineFlagMask keeps the flags that disable optimization, take the view index from the device, allow a dispatch base,
	// and declare a shading rate attachment or a feedback loop.
	pipelineFlagMask = 0x1 | 0x8 | 0x10 | 0x20_0000 | 0x200_0000 | 0x400_0000
	// stageFlagMask keeps the flags for varying subgroup sizes and for full subgroups.
	stageFlagMask   = 0x1 | 0x2
	maxLibraryCount = 16
)

type pipelineRecord struct {
	extensionChain
	graphicsRecord
	Flags  uint64
	Layout bench.Hash
	Stage  *stageRecord
	Stages []stageRecord
}

type stageRecord struct {
	extensionChain
	Flags, Stage       uint32
	Module             bench.Hash
	Name               string
	SpecializationInfo specializationRecord
	// pipelineRobustness is that of the pipeline or library that has the stage.
	pipelineRobustness vkstate.Robustness
}

type specializationRecord struct {
	Data       []byte
	MapEntries []struct{ ConstantID, Offset, Size uint32 }
}

// linker merges a pipeline with its libraries.
type linker struct {
	*loader
	state        vkstate.Pipeline
	stages       map[uint32]stageRecord
	libraryCount int
	// err is the first error. Linking continues after it, to find the stages.
	err error
}

// LoadPipeline reads one of x.Pipelines from the file that was indexed. It has no stages if it is a library.
// With an error, only the names of the stages that could be identified are valid.
func (x *Index) LoadPipeline(file io.ReaderAt, key Key) (*Pipeline, error) {
	l := &linker{loader: x.newLoader(file), stages: map[uint32]stageRecord{}}
	record := l.loadPipelineRecord(key)
	if record.Flags&libraryFlag != 0 && l.err == nil {
		return new(Pipeline), nil
	}
	l.mergePipeline(key, record)
	pipeline := &Pipeline{State: l.state}
	for _, bit := range slices.Sorted(maps.Keys(l.stages)) {
		pipeline.Stages = append(pipeline.Stages, l.loadStage(l.stages[bit]))
	}
	if len(pipeline.Stages) == 0 {
		l.recordError(errors.New("the pipeline has no shader stage"))
	}
	return pipeline, l.err
}

func (l *linker) recordError(err error) { l.err = cmp.Or(l.err, err) }

func (l *linker) loadPipelineRecord(key Key) *pipelineRecord {
	record := new(pipelineRecord)
	_, err := l.loadRecord(key, record)
	l.recordError(err)
	if flags := record.findExtension(pipelineFlags2Type); flags.SType != 0 {
		record.Flags = flags.Flags
	}
	return record
}

// mergePipeline adds the parts that a record defines, and then those of its libraries.
func (l *linker) mergePipeline(key Key, record *pipelineRecord) {
	l.state.Flags |= uint32(record.Flags & pipelineFlagMask)
	if record.Layout != 0 {
		l.recordError(l.mergeLayout(&l.state.Layout, record.Layout))
	}
	if key.IsCompute() {
		if record.Stage != nil {
			l.addStage(key, record, *record.Stage)
		}
		return
	}
	parts := allParts
	if declared := record.findExtension(libraryPartsType); declared.SType != 0 {
		parts = libraryParts(declared.Flags)
	}
	for _, stage := range record.Stages {
		if isFragment := stage.Stage == fragmentStageBit; isFragment && parts&fragmentShaderPart != 0 || !isFragment && parts&preRasterizationPart != 0 {
			l.addStage(key, record, stage)
		}
	}
	l.recordError(l.mergeGraphicsState(record, parts))
	for _, hash := range record.findExtension(libraryListType).Libraries {
		if l.libraryCount++; l.libraryCount > maxLibraryCount {
			l.recordError(fmt.Errorf("the pipeline's libraries form a cycle, or their count exceeds the limit of %d", maxLibraryCount))
			return
		}
		libraryKey := Key{graphicsPipelineTag, hash}
		l.mergePipeline(libraryKey, l.loadPipelineRecord(libraryKey))
	}
}

func (l *linker) addStage(key Key, record *pipelineRecord, stage stageRecord) {
	if stageNames[stage.Stage] == "" || key.IsCompute() != (stage.Stage == computeStageBit) {
		l.recordError(fmt.Errorf("%s has the invalid stage %#x", key, stage.Stage))
		return
	}
	stage.pipelineRobustness = record.findExtension(robustnessType).Robustness
	l.stages[stage.Stage] = stage
}

func (l *linker) loadStage(record stageRecord) Stage {
	stage := Stage{Name: stageNames[record.Stage], EntryPoint: cmp.Or(record.Name, "main")}
	var moduleErr, constantErr error
	stage.SPIRV, moduleErr = l.loadModule(record.Module)
	stage.SpecConstants, constantErr = record.SpecializationInfo.decodeConstants()
	l.recordError(cmp.Or(moduleErr, constantErr))

	own, device := cmp.Or(record.findExtension(robustnessType).Robustness, record.pipelineRobustness), l.robustness
	stage.State = vkstate.Stage{
		Flags: record.Flags & stageFlagMask, RequiredSubgroupSize: int(record.findExtension(requiredSubgroupSizeType).RequiredSubgroupSize),
		Robustness: vkstate.Robustness{
			StorageBuffers: cmp.Or(own.StorageBuffers, device.StorageBuffers), UniformBuffers: cmp.Or(own.UniformBuffers, device.UniformBuffers),
			VertexInputs: cmp.Or(own.VertexInputs, device.VertexInputs), Images: cmp.Or(own.Images, device.Images),
		},
	}
	return stage
}

func (r specializationRecord) decodeConstants() (map[uint32]uint64, error) {
	constants := map[uint32]uint64{}
	for _, e := range r.MapEntries {
		var bits [8]byte
		if int(e.Size) > len(bits) || uint64(e.Offset)+uint64(e.Size) > uint64(len(r.Data)) {
			return nil, fmt.Errorf("specialisation constant %d: offset %d and size %d do not locate a scalar in %d bytes of data", e.ConstantID, e.Offset, e.Size, len(r.Data))
		}
		if copy(bits[:], r.Data[e.Offset:][:e.Size]) > 0 {
			constants[e.ConstantID] = binary.LittleEndian.Uint64(bits[:])
		}
	}
	return constants, nil
}
