package corpus

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// passthroughShader is Amber's vertex shader, which copies the vec4 at location 0 to the position.
var passthroughShader = assemblePassthroughShader()

func assemblePassthroughShader() []byte {
	const (
		main = iota + 1
		input
		position
		voidType
		functionType
		floatType
		vec4Type
		inputPointerType
		outputPointerType
		label
		loaded
		idBound
	)
	var s spv.Section
	s.Add(spv.OpCapability, spv.CapabilityShader)
	s.Add(spv.OpMemoryModel, spv.AddressingModelLogical, spv.MemoryModelGLSL450)
	s.Add(spv.OpEntryPoint, slices.Concat([]uint32{spv.ExecutionModelVertex, main}, spv.EncodeString("main"), []uint32{input, position})...)
	s.Add(spv.OpDecorate, input, spv.DecorationLocation, 0)
	s.Add(spv.OpDecorate, position, spv.DecorationBuiltIn, spv.BuiltInPosition)
	s.Add(spv.OpTypeVoid, voidType)
	s.Add(spv.OpTypeFunction, functionType, voidType)
	s.Add(spv.OpTypeFloat, floatType, 32)
	s.Add(spv.OpTypeVector, vec4Type, floatType, 4)
	s.Add(spv.OpTypePointer, inputPointerType, spv.StorageClassInput, vec4Type)
	s.Add(spv.OpTypePointer, outputPointerType, spv.StorageClassOutput, vec4Type)
	s.Add(spv.OpVariable, inputPointerType, input, spv.StorageClassInput)
	s.Add(spv.OpVariable, outputPointerType, position, spv.StorageClassOutput)
	s.Add(spv.OpFunction, voidType, main, 0, functionType)
	s.Add(spv.OpLabel, label)
	s.Add(spv.OpLoad, vec4Type, loaded, input)
	s.Add(spv.OpStore, position, loaded)
	s.Add(spv.OpReturn)
	s.Add(spv.OpFunctionEnd)
	return spv.Encode(spv.Version10, idBound, s)
}

// decodeHexModule reads a module written as hexadecimal bytes.
func decodeHexModule(text string) ([]byte, error) {
	var module []byte
	for word := range strings.FieldsSeq(text) {
		b, err := strconv.ParseUint(strings.TrimPrefix(word, "0x"), 16, 8)
		if err != nil {
			return nil, fmt.Errorf("%.20q is not a hexadecimal byte", word)
		}
		module = append(module, byte(b))
	}
	return module, nil
}

// isBuiltFrom reports whether a module's debug information holds exactly these sources.
func isBuiltFrom(module []byte, files []sourceFile) bool {
	for _, file := range files {
		if !bytes.Contains(module, []byte(file.text+"\x00")) {
			return false
		}
	}
	return true
}
