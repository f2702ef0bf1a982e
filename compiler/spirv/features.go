package spirv

import (
	"fmt"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

type storageClass uint32

type decorationKind uint32

var stageByExecutionModel = map[uint32]ir.Stage{
	spv.ExecutionModelVertex:                 ir.Vertex,
	spv.ExecutionModelTessellationControl:    "tessellation-control",
	spv.ExecutionModelTessellationEvaluation: "tessellation-evaluation",
	spv.ExecutionModelGeometry:               "geometry",
	spv.ExecutionModelFragment:               ir.Fragment,
	spv.ExecutionModelGLCompute:              ir.Compute,
	spv.ExecutionModelKernel:                 "kernel",
	spv.ExecutionModelTaskNV:                 "task",
	spv.ExecutionModelMeshNV:                 "mesh",
	spv.ExecutionModelTaskEXT:                "task",
	spv.ExecutionModelMeshEXT:                "mesh",
	spv.ExecutionModelRayGenerationKHR:       "ray-generation",
	spv.ExecutionModelIntersectionKHR:        "intersection",
	spv.ExecutionModelAnyHitKHR:              "any-hit",
	spv.ExecutionModelClosestHitKHR:          "closest-hit",
	spv.ExecutionModelMissKHR:                "miss",
	spv.ExecutionModelCallableKHR:            "callable",
}

func getStage(model uint32) ir.Stage {
	if stage, ok := stageByExecutionModel[model]; ok {
		return stage
	}
	return ir.Stage(fmt.Sprintf("model-%d", model))
}

// unsupportedCapabilities names the features behind instructions and types that are not implemented.
// Declaring one is not an error; it names the feature when such an instruction is reached.
var unsupportedCapabilities = map[uint32]string{
	4: "physical addressing", 6: "OpenCL kernels", 21: "atomic counters",
	4166: "tile images", 4167: "tile images", 4168: "tile images", 4174: "tensors", 4191: "data graphs", 4212: "8-bit floats",
	4471: "ray queries", 4472: "ray queries", 4479: "ray tracing", 5340: "ray tracing",
	4484: "QCOM image processing", 4485: "QCOM image processing", 4486: "QCOM image processing",
	5116: "bfloat16",
	5282: "image footprints", 5291: "fragment density maps", 5297: "partitioned subgroup operations",
	5357: "cooperative matrices", 6022: "cooperative matrices", 5394: "cooperative vectors",
}

// failUnimplemented reports an unsupported feature, by its name if the module declared its capability.
func (m *module) failUnimplemented(kind string, number uint32) {
	if m.unsupportedFeature != "" {
		failUnsupported("%s", m.unsupportedFeature)
	}
	failUnsupported("SPIR-V %s %d", kind, number)
}
